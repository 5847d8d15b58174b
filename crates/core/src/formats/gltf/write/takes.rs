//! What an animation holds besides the channels that are keyed for it.

use serde_json::{Value, json};

use super::draft::Draft;
use crate::formats::gltf::references::{field, index, list, push, take};
use crate::motion::Clip;

/// Starts an animation for each clip, with its `extras`. One that has the name of a take of the character's file
/// takes that one's place, and starts as what Akimbo does not play of it.
pub(super) fn begin(draft: &mut Draft, clips: &[(Clip, Value)]) {
    const SAME_LENGTH_S: f32 = 1e-4;
    let (origin, takes) = (draft.origin, if draft.has_meshes { &draft.contents.takes[..] } else { &[] });
    let mut replaced = 0;
    for (clip, extras) in clips {
        let own = takes.iter().find(|take| take.name == clip.name);
        replaced += usize::from(own.is_some());
        let mut json = own.map_or(json!({}), |take| take.json.clone());
        if own
            .and_then(|take| take.duration)
            .is_some_and(|whole| (whole - clip.duration).abs() > SAME_LENGTH_S)
        {
            take(&mut json, "channels");
            take(&mut json, "samplers");
            draft.warn(origin, "a part of a take has only the channels of joints and morph targets");
        }
        let notes = field(&mut json, "extras");
        *notes = extras.clone();
        if notes.is_null() || notes.is_object() {
            *field(notes, "rate") = json!(clip.rate);
        }
        push(&mut draft.json, "animations", json);
    }
    if replaced < takes.len() {
        draft.warn(origin, "its own takes are left out, but for those that are given as clips");
    }
}

/// Adds to the `keyed` channels what their animation was begun with.
pub(super) fn merge(keyed: &mut Value, mut begun: Value) {
    let first = list(&keyed["samplers"]).len();
    for mut channel in list(&take(&mut begun, "channels")).iter().cloned() {
        *field(&mut channel, "sampler") = json!(index(&channel["sampler"]).map(|sampler| first + sampler));
        push(keyed, "channels", channel);
    }
    for sampler in list(&take(&mut begun, "samplers")) {
        push(keyed, "samplers", sampler.clone());
    }
    for (key, value) in begun.as_object().into_iter().flatten().filter(|(key, _)| *key != "name") {
        *field(keyed, key) = value.clone();
    }
}
