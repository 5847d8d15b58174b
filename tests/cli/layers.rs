//! Each folder of `src/` uses only those before it.

use crate::support::{exports, sources};

const LAYERS: [&str; 15] = [
    "error", "rig", "motion", "body", "contact", "audit", "formats", "mind", "life", "content", "stage",
    "render", "studio", "cli", "fuzz",
];

fn rank(name: &str) -> Option<usize> {
    LAYERS.iter().position(|&layer| layer == name)
}

/// The first name of every path that starts at the crate's root, in `crate::a` and in `crate::{a, b::c}`.
fn roots(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let items = rest
            .strip_prefix('{')
            .map_or(vec![rest], |group| group.split(';').next().unwrap().split(',').collect());
        names.extend(
            items
                .iter()
                .filter_map(|item| item.trim_start().split(|letter: char| !letter.is_alphanumeric()).next()),
        );
    }
    names
}

#[test]
fn no_layer_uses_a_later_one() {
    let exports = exports();
    let mut faults = Vec::new();
    for (path, text) in sources().iter().filter(|(path, _)| !["lib.rs", "main.rs"].contains(&path.as_str())) {
        let own =
            rank(path.split(['/', '.']).next().unwrap()).unwrap_or_else(|| panic!("{path} is in no layer"));
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        // `super` reaches the root too, from a file that is near enough to it.
        let depth = path.trim_end_matches("/mod.rs").split('/').count();
        let code = code.replace(&"super::".repeat(depth), "crate::");
        for name in roots(&code) {
            let module = exports.iter().find(|(export, _)| export == name).map_or(name, |(_, module)| module);
            if rank(module).is_some_and(|used| used > own) {
                faults.push(format!("{path} uses {module}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn paths_are_found_alone_and_in_groups() {
    assert_eq!(roots("use crate::{Body, rig::Side}; fn a() { crate::cli::run() }"), ["Body", "rig", "cli"]);
}
