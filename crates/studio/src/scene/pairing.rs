//! Notices two captures that were made together, and offers to pair them.

use std::path::{Path, PathBuf};

use akimbo_core::contact::Performance;
use akimbo_core::formats::clip::ClipFile;
use akimbo_core::formats::file;
use akimbo_core::formats::scene::SceneFile;
use akimbo_core::motion::frame_times;
use akimbo_core::{Access, Clip, Correction};
use glam::Vec3A;

use super::draft::Draft;
use super::opening::Opening;
use crate::dialogs::questions::{WIDTH, list};
use crate::document::name_of;
use crate::{Job, Studio, widgets};

const CAPTURES: [&str; 5] = ["bvh", "fbx", "glb", "gltf", "vrma"];
/// Metres between hips. Partners come as near as the first at some time. They are seldom as near as the second, as
/// copies of one take are, and clips that each start at the origin.
const NEAR: f32 = 2.0;
const SAME_PLACE: f32 = 0.12;
/// The greatest share of their time that partners may spend in the same place.
const SELDOM: f32 = 0.1;
/// Moments a second at which they are compared.
const RATE: f32 = 5.0;

#[derive(Default)]
pub(super) struct Pairing {
    /// The clip that was opened last, which may still be on its way.
    last: Option<PathBuf>,
    job: Option<Job<Option<[PathBuf; 2]>>>,
    offered: Option<[PathBuf; 2]>,
}

impl Pairing {
    /// For each file that the user opens, before the document does.
    pub fn notice(&mut self, path: &Path, studio: &mut Studio) {
        if !CAPTURES.contains(&file::extension(path).as_str()) {
            return;
        }
        let (second, document) = (file::whole(path), &studio.document);
        let coming = self.last.replace(second.clone()).filter(|_| document.busy().is_some());
        let Some(first) = coming.or(document.source().file().map(Path::to_owned)) else { return };
        let (pair, access) = ([first, second], document.access().clone());
        let compare = move |_: &_| were_made_together(&pair, &access).then_some(pair);
        self.job = Some(studio.jobs.start("Comparing the clips", compare));
    }

    /// Says whether it is asking.
    pub fn offer(&mut self, ctx: &egui::Context, studio: &mut Studio, opening: &mut Opening) -> bool {
        self.offered = self.offered.take().or_else(|| Job::finish(&mut self.job).flatten());
        let Some(pair) = &self.offered else { return false };
        let ([is_taken, is_declined], is_dismissed) =
            widgets::dialog(ctx, "Pair these clips?", WIDTH, |ui| {
                ui.label(
                    "They seem to have been captured together. In a scene, both are fitted to each other.",
                );
                list(ui, &pair.each_ref().map(|path| name_of(path)));
                widgets::answers(ui, |ui| {
                    [widgets::primary_button(ui, "Pair them").clicked(), ui.button("Keep apart").clicked()]
                })
            });
        if is_taken {
            let mut file = SceneFile::pair(pair.each_ref());
            file.actors
                .iter_mut()
                .for_each(|actor| actor.character = studio.document.character_source().into());
            studio.document.access().allow(file.files());
            opening.start_new(Draft::new(file, None, SceneFile::default()), studio);
        }
        self.offered.take_if(|_| is_taken || is_declined || is_dismissed);
        true
    }
}

/// A file that cannot be read is no partner, and the document says why.
pub(super) fn were_made_together(pair: &[PathBuf; 2], access: &Access) -> bool {
    let read = |path: &PathBuf| ClipFile::open(path, access).and_then(|file| file.clip(None)).ok();
    let is_one_file = same_file::is_same_file(&pair[0], &pair[1]).unwrap_or(true);
    !is_one_file
        && read(&pair[0]).zip(read(&pair[1])).is_some_and(|(first, second)| share_a_clock(&first, &second))
        && gaps(pair, access).is_some_and(|gaps| {
            let together = gaps.iter().filter(|&&gap| gap < SAME_PLACE).count();
            gaps[0] >= SAME_PLACE
                && together as f32 <= SELDOM * gaps.len() as f32
                && gaps.iter().any(|&gap| gap < NEAR)
        })
}

/// With the same joints, whatever each performer's prefix.
fn share_a_clock(first: &Clip, second: &Clip) -> bool {
    let names = |clip: &Clip| -> Vec<String> {
        let bare = |name: &str| name.rsplit([':', '|']).next().unwrap_or(name).to_owned();
        clip.skeleton.joints().iter().map(|joint| bare(&joint.name)).collect()
    };
    first.duration > 0.0
        && (first.rate / second.rate - 1.0).abs() < 0.01
        && (first.duration - second.duration).abs() * first.rate < 1.5
        && names(first) == names(second)
}

/// The level distance between their hips in their shared world, from the start to the end.
fn gaps(pair: &[PathBuf; 2], access: &Access) -> Option<Vec<f32>> {
    let scene = SceneFile::pair(pair.each_ref()).load(access).ok()?.scene;
    let times = frame_times(scene.duration(), RATE);
    let path = |performance: &Performance| -> Option<Vec<Vec3A>> {
        let (hips, mut player) = (performance.body().humanoid()?.hips, performance.player());
        Some(
            times.iter().map(|&time| player.at(time).model()[hips.index()].translation.with_y(0.0)).collect(),
        )
    };
    let paths: Vec<_> =
        Performance::of_scene(&scene, Correction::Off).iter().map(path).collect::<Option<_>>()?;
    Some(paths[0].iter().zip(&paths[1]).map(|(first, second)| first.distance(*second)).collect())
}
