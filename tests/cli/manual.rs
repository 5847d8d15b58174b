//! The README and the manual lead only to what a clone has.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use crate::support::{ROOT, files_under};

fn pages() -> Vec<PathBuf> {
    let mut pages = files_under(Path::new(ROOT).join("docs"));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.extend(["README.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name)));
    pages
}

/// A page's lines, but for those in blocks of code.
fn prose(page: &Path) -> Vec<String> {
    let text = read_to_string(page).unwrap();
    text.split("```").step_by(2).flat_map(str::lines).map(str::to_owned).collect()
}

/// The name by which a link reaches a heading, if the line is one.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    Some(title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect())
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_heading = || prose(&target).iter().filter_map(|line| anchor(line)).any(|name| name == heading);
    target.exists() && (heading.is_empty() || has_heading())
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut links: Vec<(PathBuf, String)> = Vec::new();
    for page in pages() {
        let text = prose(&page).join("\n");
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        links
            .extend(targets.filter(|link| !link.contains("://")).map(|link| (page.clone(), link.to_owned())));
    }
    assert!(!links.is_empty());
    links.retain(|(page, link)| !leads_somewhere(page, link));
    assert_eq!(links, []);
}

#[test]
fn no_page_names_the_data_beside_the_checkout() {
    let mut pages = pages();
    pages.retain(|page| read_to_string(page).unwrap().contains("../shared"));
    assert!(pages.is_empty(), "{pages:?}");
}
