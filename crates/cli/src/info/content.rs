//! The house's traits, topics and rules of conversation.

use std::path::PathBuf;

use akimbo_core::{Access, Result};
use akimbo_life::catalogue::{Catalogue, Id, RuleId, TopicId, TraitId};
use akimbo_life::content::Content;
use serde::Serialize;

use super::report::Report;

#[derive(Serialize)]
pub(super) struct Listing {
    pub traits: Vec<Trait>,
    pub topics: Vec<Topic>,
    pub rules: Vec<Rule>,
}

#[derive(Serialize)]
pub(super) struct Trait {
    pub name: String,
    label: String,
    about: String,
    opposites: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Topic {
    pub name: String,
    label: String,
    subject: String,
}

#[derive(Serialize)]
pub(super) struct Rule {
    pub name: String,
    say: String,
    /// A topic or a subject.
    about: Option<String>,
    reply: String,
}

pub(super) fn added(mut report: Report, folders: &[PathBuf], access: &Access) -> Result<Report> {
    let catalogue = &*Content::catalogue(folders, access)?;
    akimbo_stage::check(folders)?;
    let own = |id: TraitId| {
        let opposites = catalogue.ids().filter(|&other| catalogue.are_opposites(id, other));
        let opposites = opposites.map(|id| name(catalogue, id)).collect();
        let (label, about) = (catalogue[id].label.clone(), catalogue[id].about.clone());
        Trait { name: name(catalogue, id), label, about, opposites }
    };
    let topic = |id: TopicId| Topic {
        name: name(catalogue, id),
        label: catalogue[id].label.clone(),
        subject: name(catalogue, catalogue[id].subject),
    };
    let rule = |id: RuleId| Rule {
        name: name(catalogue, id),
        say: name(catalogue, catalogue[id].speech),
        about: catalogue[id].about.map(|tag| name(catalogue, tag)),
        reply: catalogue[id].reply.to_string(),
    };
    report.warnings.extend(catalogue.warnings.iter().cloned());
    report.content = Some(Listing {
        traits: catalogue.ids().map(own).collect(),
        topics: catalogue.ids().map(topic).collect(),
        rules: catalogue.ids().map(rule).collect(),
    });
    Ok(report)
}

fn name(catalogue: &Catalogue, id: impl Id) -> String {
    catalogue.name(id).to_owned()
}
