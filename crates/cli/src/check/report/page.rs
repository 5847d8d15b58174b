//! The report's HTML. Every name passes through [`text`], and the page runs no script.

use std::collections::HashMap;
use std::fmt::Display;

use akimbo_core::Error;
use akimbo_core::audit::Finding;
use akimbo_core::formats::html::escape;

use super::{Picture, worst_fault};
use crate::check::outcome::{Case, Outcome, ReportedFinding, Summary};

/// Millimetres from which a fault takes the next darker colour.
const HEATS: [f32; 3] = [25.0, 50.0, 100.0];

/// How every report starts, and no other page.
const OPENING: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Akimbo check: "#;

/// The names of the pictures on a page; `None` if it is not a report.
pub(super) fn pictures_of(page: &[u8]) -> Option<Vec<String>> {
    let page = str::from_utf8(page).ok()?.replace("\r\n", "\n");
    let name = |rest: &str| Some(format!("worst-{:02}.png", rest.split_once(".png")?.0.parse::<u32>().ok()?));
    Some(page.strip_prefix(OPENING)?.split("<img src=\"worst-").skip(1).filter_map(name).collect())
}

pub(super) fn page(outcome: &Outcome, pictures: &[Picture], undrawn: Option<&Error>) -> String {
    let sections = [
        summary(outcome),
        errors(outcome),
        heat_map(outcome),
        gallery(outcome, pictures, undrawn),
        findings(outcome),
    ];
    format!(
        r#"{OPENING}{}</title>
<style>
{}</style>
</head>
<body>
{}</body>
</html>
"#,
        text(&outcome.character),
        include_str!("style.css"),
        sections.concat()
    )
}

fn summary(outcome: &Outcome) -> String {
    let Summary { cases, failed_cases, faults, totals, .. } = outcome.summary();
    let share = |part: u32, whole: u32| match whole {
        0 => "none".to_owned(),
        _ => format!("{:.1}%", 100.0 * f64::from(part) / f64::from(whole)),
    };
    let figures = [
        (format!("{failed_cases} of {cases}"), "cases fail"),
        (share(totals.hand_sunk, totals.samples), "hands sunk"),
        (share(totals.forearm_sunk, totals.samples), "forearms sunk"),
        (share(totals.upper_arm_sunk, totals.samples), "upper arms sunk"),
        (share(totals.touches_held, totals.touches), "touches held"),
        (share(totals.thigh_sunk, totals.leg_samples), "thighs in the trunk"),
        (share(totals.leg_sunk, totals.leg_samples), "legs in each other"),
        (share(totals.floor_sunk, totals.floor_samples), "frames under the floor"),
        (share(totals.supports_held, totals.supports), "supports held"),
        (format!("{:.0} mm", totals.deepest_hand_mm), "deepest hand"),
    ];
    let of_scenes = [
        (share(totals.partner_sunk, totals.scene_samples), "frames in a partner"),
        (share(totals.object_sunk, totals.scene_samples), "frames in an object"),
        (share(totals.holds_held, totals.holds), "holds held"),
        (share(totals.seats_held, totals.seats), "seats held"),
    ];
    let figures = figures.into_iter().chain(of_scenes.into_iter().filter(|_| totals.scene_samples > 0));
    let figures: String = figures.map(|(value, name)| format!("<li><b>{value}</b> {name}</li>")).collect();
    let verdict = match (faults, outcome.errors.len()) {
        (0, 0) => "No faults".to_owned(),
        (0, _) => "No faults in what could be checked".to_owned(),
        (1, _) => "1 fault".to_owned(),
        _ => format!("{faults} faults"),
    };
    format!(
        "<h1>{verdict}</h1>\n<p>{}, with correction <code>{}</code>. Tolerances {}.</p>\n\
         <ul class=\"figures\">{figures}</ul>\n",
        text(&outcome.character),
        text(&outcome.correction),
        outcome.tolerances.describe(),
    )
}

fn errors(outcome: &Outcome) -> String {
    let item =
        |(clip, error): &(String, Error)| format!("<h3>{}</h3>\n<pre>{}</pre>\n", text(clip), text(error));
    section("Not checked", outcome.errors.iter().map(item).collect())
}

fn heat_map(outcome: &Outcome) -> String {
    if outcome.cases.is_empty() {
        return String::new();
    }
    let places: HashMap<_, _> =
        (0..).zip(&outcome.cases).map(|(index, case)| ((case.clip, case.body), index)).collect();
    let heads: String =
        outcome.bodies.iter().map(|body| format!("<th scope=\"col\">{}</th>", text(body))).collect();
    let row = |(clip, name): (usize, &String)| {
        let cell = |body| {
            places.get(&(clip, body)).map_or("<td></td>".into(), |&index| cell(index, &outcome.cases[index]))
        };
        let cells: String = (0..outcome.bodies.len()).map(cell).collect();
        format!("<tr><th scope=\"row\">{}</th>{cells}</tr>\n", text(name))
    };
    let rows: String = outcome.clips.iter().enumerate().map(row).collect();
    let heats: String =
        (1..).zip(HEATS).map(|(heat, mm)| format!(" <span class=\"heat{heat}\">from {mm}</span>")).collect();
    let map = format!(
        "<p class=\"key\">The worst fault, in millimetres: <span class=\"clean\">✓ clean</span> \
         <span class=\"noted\">! warned or accepted</span> <span class=\"heat0\">slight</span>{heats}</p>\n\
         <div class=\"scroll\"><table class=\"map\">\n<tr><td></td>{heads}</tr>\n{rows}</table></div>\n"
    );
    section("Clips against bodies", map)
}

fn cell(index: usize, case: &Case) -> String {
    let (class, label, finding) = match (worst_fault(case), case.faults().next(), case.findings.first()) {
        (Some(fault), ..) => {
            let heat = HEATS.iter().filter(|&&mm| fault.mm >= mm).count();
            (format!("heat{heat}"), format!("{:.0}", fault.mm), fault)
        }
        (None, Some(stale), _) => ("heat0".into(), "stale".into(), stale),
        (None, None, Some(reported)) => ("noted".into(), "!".into(), &reported.finding),
        (None, None, None) => return "<td class=\"clean\">✓</td>".into(),
    };
    format!(
        "<td class=\"{class}\"><a href=\"#case-{index}\" title=\"{}\">{label}</a></td>",
        text(finding.describe())
    )
}

fn gallery(outcome: &Outcome, pictures: &[Picture], undrawn: Option<&Error>) -> String {
    let figure = |picture: &Picture| {
        let case = &outcome.cases[picture.case];
        let what = worst_fault(case).map_or("no fault".to_owned(), |fault| text(fault.describe()));
        let (title, Picture { file, time, .. }) = (title(outcome, case), picture);
        let beside = if case.actor.is_some() { "" } else { " beside its source, and" };
        format!(
            "<figure><figcaption><b>{title}</b> at {time:.2} s: {what}</figcaption>\
             <img src=\"{file}\" alt=\"{title},{beside} before and after correction\"></figure>\n"
        )
    };
    let excuse =
        undrawn.map(|error| format!("<p>Pictures could not be drawn.</p>\n<pre>{}</pre>\n", text(error)));
    section("Worst frames", pictures.iter().map(figure).chain(excuse).collect())
}

fn findings(outcome: &Outcome) -> String {
    let row = |reported: &ReportedFinding| {
        let (class, status) = match (reported.fails(), reported.is_accepted) {
            (true, _) => ("heat1", "fault"),
            (false, true) => ("clean", "accepted"),
            (false, false) => ("noted", "warning"),
        };
        let (Finding { from, to, time, .. }, what) = (&reported.finding, text(reported.finding.describe()));
        format!(
            "<tr><td><span class=\"{class}\">{status}</span></td><td>{from:.2} to {to:.2} s</td><td>{time:.2} s</td><td>{what}</td></tr>\n"
        )
    };
    let table = |(index, case): (usize, &Case)| {
        format!(
            "<h3 id=\"case-{index}\">{}</h3>\n<table class=\"findings\">\n\
             <tr><td></td><th>When</th><th>Worst at</th><th>What</th></tr>\n{}</table>\n",
            title(outcome, case),
            case.findings.iter().map(row).collect::<String>()
        )
    };
    let found = outcome.cases.iter().enumerate().filter(|(_, case)| !case.findings.is_empty());
    section("Findings", found.map(table).collect())
}

fn title(outcome: &Outcome, case: &Case) -> String {
    format!("{} on {}", text(&outcome.clips[case.clip]), text(&outcome.bodies[case.body]))
}

/// Nothing, if there is nothing to put under the heading.
fn section(heading: &str, content: String) -> String {
    if content.is_empty() { content } else { format!("<h2>{heading}</h2>\n{content}") }
}

/// Safe between tags and in an attribute in double quotes.
fn text(plain: impl Display) -> String {
    escape(&plain.to_string())
}
