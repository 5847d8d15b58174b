//! A report as people read it: a heading for each list, and lines that fit a terminal.

use akimbo_core::contact::SourceKind;

use super::report::{Character, Mesh, Report, Rig, Slider, TakeReport};
use super::scene::{Actor, Contact, Object};
use crate::output::{as_text, counted};

const WIDTH: usize = 100;

pub(super) fn describe(report: &Report) -> String {
    let mut page = Page(format!("{} ({})\n", as_text(&report.name), report.kind));
    if let Some(character) = &report.character {
        page.0 += &format!("{:.2} m tall\n", character.height);
        page.0.extend(character.credit.iter().map(|credit| as_text(credit) + "\n"));
    }
    if let Some(rig) = &report.rig {
        page.rig(rig);
    }
    if let Some(character) = &report.character {
        page.character(character);
    }
    if let Some(body) = &report.body {
        page.0 += &format!("{:.3} m tall on {}\n", body.height, as_text(&body.character));
        page.list("Sliders", body.values.iter().map(|(name, value)| format!("{name}={value}")));
        page.rows("Meshes", body.meshes.iter().map(mesh));
    }
    if let Some(scene) = &report.scene {
        page.0 += &format!("{:.2} s{}\n", scene.seconds, if scene.looped { ", a loop" } else { "" });
        page.rows("Actors", scene.actors.iter().map(actor));
        page.rows(
            "Clips",
            scene.actors.iter().map(|actor| format!("{} plays {}", actor.name, take(&actor.take))),
        );
        page.rows("Objects", scene.objects.iter().map(object));
        page.rows("Contacts", scene.contacts.iter().map(contact));
    }
    #[cfg(feature = "life")]
    if let Some(content) = &report.content {
        page.list("Traits", content.traits.iter().map(|own| own.name.clone()));
        page.list("Topics", content.topics.iter().map(|topic| topic.name.clone()));
        page.list("Rules of conversation", content.rules.iter().map(|rule| rule.name.clone()));
    }
    page.rows("Takes", report.takes.iter().map(take));
    page.rows("Warnings", report.warnings.iter().cloned());
    page.0
}

struct Page(String);

impl Page {
    fn rig(&mut self, rig: &Rig) {
        let roles =
            rig.joints.iter().filter_map(|joint| Some(format!("{}={}", joint.role.as_ref()?, joint.name)));
        self.list("Joints with a role", roles);
        let others = rig.joints.iter().filter(|joint| joint.role.is_none());
        self.list("Other joints", others.map(|joint| &joint.name));
        self.list("Missing roles", &rig.missing_roles);
    }

    fn character(&mut self, character: &Character) {
        self.rows("Meshes", character.meshes.iter().map(mesh));
        self.list("Morph targets", &character.morphs);
        self.list("Slots", &character.slots);
        self.heading("Sliders", character.sliders.len());
        let kind = |slider: &Slider| {
            format!("{}, {} to {}, default {}:", slider.group, slider.min, slider.max, slider.default)
        };
        for alike in character.sliders.chunk_by(|a, b| kind(a) == kind(b)) {
            self.wrap(&format!("  {}", kind(&alike[0])), "     ", alike.iter().map(|slider| &slider.name));
        }
        self.list("Bodies", &character.bodies);
        self.list("Garments", &character.garments);
        self.list("Built-in clips", &character.clips);
        self.list("Built-in scenes", &character.scenes);
    }

    /// An empty list has none.
    fn heading(&mut self, title: &str, count: usize) {
        if count > 0 {
            self.0 += &format!("\n{title} ({count})\n");
        }
    }

    fn rows(&mut self, title: &str, rows: impl ExactSizeIterator<Item = String>) {
        self.heading(title, rows.len());
        self.0.extend(rows.map(|row| format!("  {}\n", as_text(&row))));
    }

    fn list(&mut self, title: &str, items: impl IntoIterator<Item: AsRef<str>>) {
        let items: Vec<_> = items.into_iter().collect();
        self.heading(title, items.len());
        if !items.is_empty() {
            self.wrap(" ", " ", items);
        }
    }

    fn wrap(&mut self, first: &str, indent: &str, items: impl IntoIterator<Item: AsRef<str>>) {
        let mut line = as_text(first);
        for item in items {
            if line.len() + item.as_ref().len() + 2 > WIDTH && line != indent {
                self.0 += &(std::mem::replace(&mut line, indent.to_owned()) + "\n");
            }
            line += &format!(" {},", as_text(item.as_ref()));
        }
        self.0 += &format!("{}\n", line.trim_end_matches(','));
    }
}

fn mesh(Mesh { name, vertices, triangles, materials }: &Mesh) -> String {
    format!("{name}: {vertices} vertices, {triangles} triangles; materials {}", materials.join(", "))
}

fn actor(Actor { name, character, body, wear, at, turn, .. }: &Actor) -> String {
    let wear = if wear.is_empty() { String::new() } else { format!(", wearing {}", wear.join(", ")) };
    let place = match (at, turn) {
        (None, None) => "where its clip has it".to_owned(),
        _ => place(at.unwrap_or_default(), turn.unwrap_or_default()),
    };
    format!("{name}: {body} on {character}{wear}; {place}")
}

fn object(Object { name, model, at, turn, size: [width, height, depth], triangles, .. }: &Object) -> String {
    let (place, triangles) = (place(*at, *turn), counted(*triangles, "triangle"));
    format!("{name}: {model}, {width:.2} m wide, {height:.2} m high, {depth:.2} m deep, {triangles}; {place}")
}

fn place(at: [f32; 3], turn: f32) -> String {
    if turn == 0.0 { format!("at {at:?}") } else { format!("at {at:?}, turned {turn}°") }
}

fn contact(Contact { actor, by, on, part, from, to }: &Contact) -> String {
    let part = part.as_ref().map(|part| format!("'s {part}")).unwrap_or_default();
    format!("{from:.2} to {to:.2} s: {actor}'s {by} on {on}{part}")
}

fn take(take: &TakeReport) -> String {
    let rate =
        take.rate.map(|rate| format!(" at {} fps", (rate * 100.0).round() / 100.0)).unwrap_or_default();
    let markup = take.markup.as_ref().map_or("no markup".to_owned(), |markup| {
        let (stale, looped) =
            (if markup.stale { "stale " } else { "" }, if markup.looped { ", a loop" } else { "" });
        format!("{stale}markup of {}{looped}", counted(markup.spans, "span"))
    });
    let source = take.source_body.map_or("", |source| match source {
        SourceKind::Mesh => "; made on this file's mesh",
        SourceKind::Cast => "; made on the cast's adult",
        SourceKind::Character => "; made on the character",
        SourceKind::StandIn => "; made on an unknown body, for which a plain one stands in",
    });
    format!("{}: {:.2} s{rate}; {markup}{source}", take.name, take.seconds)
}
