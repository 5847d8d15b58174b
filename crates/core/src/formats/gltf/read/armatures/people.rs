//! Which of a file's people plays.

use std::collections::BTreeMap;

use super::Survey;
use super::glimpse::Glimpses;
use crate::rig::{Figure, JointId, Move, Role};
use crate::{Error, Result, Topic};

impl Survey<'_> {
    /// Figures that rest in one place and move alike are one person, such as a control rig and what it steers.
    pub(super) fn people(&self, figures: Vec<Figure>, glimpses: &Glimpses) -> Vec<Vec<Figure>> {
        /// As a share of the figure's size.
        const SAME_PLACE: f32 = 0.05;
        let are_one = |a: &Figure, b: &Figure| {
            let pairs = Role::required().filter_map(|role| a.roles.get(role).zip(b.roles.get(role)));
            let pairs: Vec<Move> = pairs.collect();
            let size = self.skeleton.span(&pairs.iter().map(|pair| pair.0).collect::<Vec<_>>());
            let gaps =
                pairs.iter().map(|&(a, b)| self.skeleton.position(a).distance(self.skeleton.position(b)));
            gaps.sum::<f32>() < SAME_PLACE * size * pairs.len() as f32 && !glimpses.move_apart(&pairs)
        };
        let mut people: Vec<Vec<Figure>> = Vec::new();
        for figure in figures {
            match people.iter_mut().find(|person| are_one(&person[0], &figure)) {
                Some(person) => person.push(figure),
                None => people.push(vec![figure]),
            }
        }
        people
    }

    pub(super) fn joints_of(&self, person: &[Figure]) -> impl Iterator<Item = JointId> {
        person.iter().flat_map(|figure| self.skeleton.subtree(figure.top))
    }

    /// The person's number, and a warning if the choice was ours.
    pub(super) fn choose(
        &self,
        people: &[Vec<Figure>],
        glimpses: &Glimpses,
    ) -> Result<(usize, Option<String>)> {
        const LISTED: usize = 6;
        let (names, hints) = (self.names(people), &self.document.hints);
        let members = |person: &Vec<Figure>| {
            let mut joints: Vec<JointId> = self.joints_of(person).collect();
            joints.sort();
            joints
        };
        let members: Vec<Vec<JointId>> = people.iter().map(members).collect();
        let has = |joints: &[JointId], name: &str| {
            joints.iter().any(|&joint| self.skeleton.joint(joint).name.eq_ignore_ascii_case(name))
        };
        if let Some(wanted) = &hints.person {
            let named = names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
            let chosen = named.or_else(|| members.iter().position(|joints| has(joints, wanted)));
            let alone = || self.skeleton.find(wanted).filter(|_| people.len() < 2).map(|_| 0);
            let unknown =
                || Error::unknown("person", wanted, names.iter().map(String::as_str)).about(Topic::Role);
            return Ok((chosen.or_else(alone).ok_or_else(unknown)?, None));
        }
        if people.len() < 2 {
            return Ok((0, None));
        }
        let sizes = self.mesh_sizes();
        let rank = |joints: &[JointId]| {
            let hinted =
                hints.roles.iter().filter(|(_, name)| name.as_ref().is_some_and(|name| has(joints, name)));
            let is_drawn = joints.iter().any(|joint| sizes[joint.index()] > 0.0);
            (hinted.count(), self.stated_among(joints), glimpses.are_keyed(joints), is_drawn)
        };
        let chosen = (0..people.len()).rev().max_by_key(|&person| rank(&members[person])).unwrap_or(0);
        let more = if names.len() > LISTED { " and others" } else { "" };
        let warning = format!(
            "the file holds {} people ({}{more}), and only `{}` plays; to choose another, write `person = \"{}\"` \
             in a character file beside it",
            names.len(),
            names[..names.len().min(LISTED)].join(", "),
            names[chosen],
            names[usize::from(chosen == 0)],
        );
        Ok((chosen, Some(warning)))
    }

    /// Those of their topmost joints, made distinct.
    fn names(&self, people: &[Vec<Figure>]) -> Vec<String> {
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        let name = |person: &Vec<Figure>| {
            let name = &self.skeleton.joint(person[0].top).name;
            match *uses.entry(name).and_modify(|count| *count += 1).or_insert(1) {
                1 => name.clone(),
                count => format!("{name}.{count}"),
            }
        };
        people.iter().map(name).collect()
    }
}
