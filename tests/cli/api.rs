//! What is promised to users for good: the library's items, and the program's commands and flags.
//!
//! After a deliberate change, `UPDATE_API=1 cargo test --test cli api` rewrites `tests/api.txt`.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Desk, ROOT, files_under};

#[test]
fn the_promised_surface_is_the_recorded_one() {
    let now: String = library().into_iter().chain(program()).map(|line| line + "\n").collect();
    let path = format!("{ROOT}/tests/api.txt");
    if std::env::var_os("UPDATE_API").is_some() {
        std::fs::write(&path, &now).unwrap();
    }
    let recorded = std::fs::read_to_string(path).unwrap();
    let [now, recorded] = [&now, &recorded].map(|text| text.lines().collect::<BTreeSet<_>>());
    let (lost, new): (Vec<_>, Vec<_>) =
        (recorded.difference(&now).collect(), now.difference(&recorded).collect());
    assert!(
        lost.is_empty() && new.is_empty(),
        "lost: {lost:#?}\nnew: {new:#?}\nIf this is meant, run again with UPDATE_API=1."
    );
}

#[test]
fn no_promised_signature_holds_a_type_of_glam_or_of_an_inner_crate() {
    let is_glam =
        |word: &str| ["Vec2", "Vec3", "Vec3A", "Vec4", "Quat", "Mat3", "Mat4", "Affine3A"].contains(&word);
    for line in library() {
        assert!(!words(&line).any(|word| is_glam(word) || word.starts_with("akimbo_")), "{line}");
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// A line for each exported item, derive, trait, method, field and variant. Stable Rust cannot list them, so
/// this reads the source, and relies on rustfmt's layout.
fn library() -> BTreeSet<String> {
    let lib = std::fs::read_to_string(format!("{ROOT}/src/lib.rs")).unwrap();
    let modules = |lib: &str, start: &str| -> Vec<String> {
        lib.lines().filter_map(|line| Some(line.strip_prefix(start)?.strip_suffix(';')?.to_owned())).collect()
    };
    let exports = modules(&lib, "pub use ");
    let mut lines: BTreeSet<String> = exports
        .iter()
        .flat_map(|line| words(line).skip(1))
        .filter(|&word| word != "as")
        .map(str::to_owned)
        .collect();
    lines.extend(modules(&lib, "mod ").iter().flat_map(|module| declared(&code("src", module), "")));

    // The types that are not wrapped.
    let meshes = declared(&code("crates/core/src", "host/mesh"), "");
    lines.extend(meshes.into_iter().filter(|line| line.starts_with("Host")));
    let looks = ["Filter", "MapKind", "Outline", "Sampler", "Shading", "Toon", "Wrap"];
    let materials =
        ["body/material", "body/texture"].map(|module| declared(&code("crates/core/src", module), ""));
    lines.extend(
        materials
            .concat()
            .into_iter()
            .filter(|line| words(line).next().is_some_and(|name| looks.contains(&name))),
    );
    let errors = declared(&code("crates/core/src", "error"), "");
    lines.extend(errors.into_iter().filter(|line| line.starts_with("ErrorKind: ")));

    let mind = "crates/mind/src";
    for module in modules(&std::fs::read_to_string(format!("{ROOT}/{mind}/lib.rs")).unwrap(), "pub mod ") {
        lines.extend(declared(&code(mind, &module), &format!("mind::{module}::")));
    }
    lines
}

/// The source of a module, which is a file or a folder, without its comments.
fn code(folder: &str, module: &str) -> String {
    let path = Path::new(ROOT).join(folder).join(module);
    let files = if path.is_dir() { files_under(&path) } else { vec![path.with_extension("rs")] };
    let text: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap() + "\n").collect();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

/// The promises of the public items of a module, and of the `impl` blocks of those.
fn declared(code: &str, prefix: &str) -> Vec<String> {
    let head = |item: &str| item.lines().find(|line| !line.starts_with('#')).unwrap_or("").to_owned();
    let name = |head: &str| {
        let subject = head.rsplit(" for ").next().unwrap();
        let subject = subject
            .strip_prefix("impl<")
            .and_then(|rest| rest.split_once("> "))
            .map_or(subject, |parts| parts.1);
        let keywords = ["pub", "struct", "enum", "trait", "type", "fn", "const", "impl"];
        words(subject).find(|word| !keywords.contains(word)).unwrap_or("").to_owned()
    };
    let is_public = |head: &str| head.starts_with("pub ") && !head.starts_with("pub use");
    let items: Vec<(&str, String)> = items(code).into_iter().map(|item| (item, head(item))).collect();
    let public: Vec<String> =
        items.iter().filter(|(_, head)| is_public(head)).map(|(_, head)| name(head)).collect();
    let mut lines = Vec::new();
    for (item, head) in &items {
        if is_public(head) || head.starts_with("impl") && public.contains(&name(head)) {
            lines.extend(
                promises(item, head).iter().map(|promise| format!("{prefix}{}: {promise}", name(head))),
            );
        }
    }
    lines
}

/// The top-level items: each starts after an empty line, at the margin.
fn items(code: &str) -> Vec<&str> {
    let starts =
        code.match_indices("\n\n").map(|(at, _)| at + 2).filter(|&at| !code[at..].starts_with([' ', '\n']));
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([code.len()]).collect();
    bounds.windows(2).map(|pair| &code[pair[0]..pair[1]]).collect()
}

fn promises(item: &str, head: &str) -> Vec<String> {
    let signature = |text: &str| {
        let end = [
            text.find(" {"),
            text.find("\n    {"),
            text.find(";\n"),
            text.find(",\n").filter(|_| !text.lines().next().unwrap().contains("fn ")),
        ];
        let flat = text[..end.into_iter().flatten().min().unwrap_or(text.len())]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        flat.replace("( ", "(").replace(", )", ")").replace("(mut self", "(self")
    };
    let mut found: Vec<String> =
        item.lines().filter(|line| line.starts_with("#[")).map(str::to_owned).collect();
    // How a wrapper is cast is its own affair: that derive adds nothing that a user can call.
    found.retain(|line| line != "#[repr(transparent)]");
    found.iter_mut().for_each(|line| *line = line.replace(", RefCastCustom", ""));
    if head.starts_with("pub struct") {
        found.push("pub struct".to_owned());
    } else if head.starts_with("pub ") || head.contains(" for ") {
        found.push(signature(&item[item.find(head).unwrap()..]));
    }
    let is_member = |rest: &&str| {
        rest.starts_with("pub ")
            || head.starts_with("pub trait") && rest.starts_with("fn ")
            || head.starts_with("pub enum") && rest.starts_with(char::is_uppercase)
    };
    found.extend(
        item.match_indices("\n    ")
            .map(|(at, indent)| &item[at + indent.len()..])
            .filter(is_member)
            .map(signature),
    );
    found
}

/// A line for each command, argument and flag, as `--help` gives them.
fn program() -> Vec<String> {
    let desk = Desk::new();
    let section = |help: &str, heading: &str| -> Vec<String> {
        let rows =
            help.lines().skip_while(|&line| line != heading).skip(1).take_while(|line| !line.is_empty());
        let entries = rows.filter(|row| !row.starts_with("       "));
        entries.map(|row| row.trim_start().split("  ").next().unwrap().to_owned()).collect()
    };
    let commands =
        section(&desk.ok(&["-h"]).out, "Commands:").into_iter().filter(|command| command != "help");
    let mut lines = Vec::new();
    for command in [String::new()].into_iter().chain(commands) {
        let help = desk.ok(&command.split_whitespace().chain(["-h"]).collect::<Vec<_>>()).out;
        let headings = help.lines().filter(|&line| {
            line.ends_with(':') && !line.starts_with(' ') && !["Commands:", "Examples:"].contains(&line)
        });
        let entries = headings.flat_map(|heading| section(&help, heading));
        lines.extend(entries.map(|entry| format!("akimbo {command} {entry}").replace("  ", " ")));
    }
    lines
}
