//! What is promised to users for good: the library's items, and the program's commands and flags.
//!
//! After a deliberate change, `UPDATE_API=1 cargo test --test cli api` rewrites `tests/api.txt`.

use std::collections::BTreeSet;

use crate::support::{Desk, ROOT, exports, sources};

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
fn no_promised_signature_holds_a_type_of_glam() {
    let is_glam =
        |word: &str| ["Vec2", "Vec3", "Vec3A", "Vec4", "Quat", "Mat3", "Mat4", "Affine3A"].contains(&word);
    for line in library() {
        assert!(!words(&line).any(is_glam), "{line}");
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// A line for each exported item, derive, trait, method, field and variant. Stable Rust cannot list them, so
/// this reads the source, and relies on rustfmt's layout.
fn library() -> BTreeSet<String> {
    let exports = exports();
    let mut lines: BTreeSet<String> = exports.iter().map(|(name, _)| name.clone()).collect();
    for (path, text) in sources() {
        // `mind` is public as a whole, a module to a file.
        let module = path.strip_suffix(".rs").filter(|module| module.starts_with("mind/"));
        let prefix = module.map_or(String::new(), |module| module.replace('/', "::") + "::");
        let code: String = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .flat_map(|line| [line, "\n"])
            .collect();
        let has_namesake = |name: &str| {
            let declares = |line: &&str| {
                words(line)
                    .collect::<Vec<_>>()
                    .windows(2)
                    .any(|pair| ["struct", "enum"].contains(&pair[0]) && pair[1] == name)
            };
            code.lines().filter(declares).any(|line| !line.starts_with("pub "))
        };
        for item in items(&code) {
            let head = item.lines().find(|line| !line.starts_with('#')).unwrap_or("");
            let subject = head.rsplit(" for ").next().unwrap();
            let is_keyword = |word: &&str| {
                ["pub", "struct", "enum", "trait", "type", "fn", "const", "impl", "mod"].contains(word)
            };
            let subject = subject
                .strip_prefix("impl<")
                .and_then(|rest| rest.split_once("> "))
                .map_or(subject, |parts| parts.1);
            let name = words(subject).find(|word| !is_keyword(word));
            let is_public = |name: &str| module.is_some() || exports.iter().any(|(export, _)| export == name);
            let Some(name) = name.filter(|&name| is_public(name) && !has_namesake(name)) else {
                continue;
            };
            if head.starts_with("pub ") || head.starts_with("impl") {
                lines.extend(
                    promises(item, head).into_iter().map(|promise| format!("{prefix}{name}: {promise}")),
                );
            }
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
