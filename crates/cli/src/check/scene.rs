//! One scene, measured as it is cast, with the cache in between.

use akimbo_core::audit::{Audit, audit_scene, fingerprint};
use akimbo_core::contact::Performance;
use akimbo_core::formats::scene::{ActorEntry, LoadedScene, SceneFile};
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{builtin, file};
use akimbo_core::{Access, Result};

use super::checked_body::{self, CheckedBody};
use super::take::{Measured, RunContext};
use crate::options;

pub(super) struct CheckedScene {
    file: SceneFile,
    pub loaded: LoadedScene,
}

/// One actor's results.
pub(super) struct CheckedActor {
    pub name: String,
    /// It is named as `--actor` would cast it.
    pub body: CheckedBody,
    pub is_stale: bool,
    pub measured: Measured,
}

impl CheckedScene {
    /// Prints its warnings.
    pub fn read(context: &RunContext, source: &Source, access: &Access) -> Result<Self> {
        let file = context.args.scene.find(&source.clip, access)?;
        Ok(Self { loaded: options::load_scene(&file, &context.args.clip, context.is_batch, access)?, file })
    }

    pub fn measure(&self, context: &RunContext) -> Result<Vec<CheckedActor>> {
        let (args, LoadedScene { scene, takes, label, .. }) = (context.args, &self.loaded);
        let cache = context.cache.as_ref().map(|cache| {
            let takes = takes.iter().map(|take| (&take.clip, take.markup.as_ref()));
            fingerprint::of_scene(scene, takes, &args.method(args.clip.to)).map(|key| (cache, key))
        });
        let cache = cache.transpose()?;
        let known = cache.and_then(|(cache, key)| cache.get::<Vec<Audit>>(key));
        let known = known.filter(|audits| audits.len() == takes.len());
        let is_cached = known.is_some();
        let audit =
            || audit_scene(scene, &Performance::of_scene(scene, args.correction.level()), args.settings());
        let audits = known.map_or_else(audit, Ok).map_err(|error| error.in_file(label))?;
        cache.filter(|_| !is_cached).inspect(|(cache, key)| cache.put(*key, &audits));
        let actor = |(index, audit): (usize, Audit)| CheckedActor {
            name: self.file.actors[index].name.clone(),
            body: CheckedBody::new(&casting(&self.file.actors[index]), scene.actors()[index].body.clone()),
            is_stale: takes[index].is_stale(),
            measured: Measured { audit, is_cached },
        };
        Ok(audits.into_iter().enumerate().map(actor).collect())
    }
}

/// Such as `a=sumo`, `b=child` or `b=child/wispy`.
fn casting(ActorEntry { name, character, body, .. }: &ActorEntry) -> String {
    let (is_adult, body) =
        (character.eq_ignore_ascii_case(builtin::DEFAULT_CHARACTER), checked_body::short(body));
    match file::stem(character.as_ref()) {
        _ if is_adult => format!("{name}={body}"),
        character if body == "neutral" => format!("{name}={character}"),
        character => format!("{name}={character}/{body}"),
    }
}
