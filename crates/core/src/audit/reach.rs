//! Whether a body leaves its arm any way to a place.

use glam::Vec3A;

use super::meaning::obstacles;
use super::playback::Sample;
use super::posed::PosedSurface;
use crate::rig::{Side, even_directions};

/// The places for the elbow that are tried, evenly over the sphere round the shoulder.
const ELBOWS: usize = 120;
/// The shares of the way from the elbow to the place at which the arm must be clear of the body.
const CLEAR: [f32; 4] = [0.0, 0.2, 0.4, 0.6];

/// Whether the elbow can be raised by no more than `most_lift` radians to where a straight forearm and hand, clear of
/// the body, come to `place`.
pub(super) fn can_reach(
    posed: &PosedSurface,
    sample: &Sample,
    side: Side,
    place: Vec3A,
    most_lift: f32,
) -> bool {
    let (rig, model, probes) =
        (&posed.surface.rig, sample.frame.model(), &posed.surface.probes[side.index()]);
    let (chain, down) = (rig.arm(side).limb.chain(model), rig.down(model));
    let (hand, forearm) = (posed.points(&probes.hand), posed.points(&probes.forearm));
    let mean = |distances: &mut dyn ExactSizeIterator<Item = f32>| {
        let count = distances.len().max(1);
        distances.sum::<f32>() / count as f32
    };
    let (along, length) = (chain.end - chain.middle).normalize_and_length();
    let radius =
        mean(&mut forearm.iter().map(|point| (point - chain.middle).reject_from_normalized(along).length()));
    let reach = length + mean(&mut hand.iter().map(|point| point.distance(chain.end)));
    let elbows = even_directions(ELBOWS).filter(|way| way.angle_between(down) <= most_lift);
    elbows.map(|way| chain.root + way * chain.root.distance(chain.middle)).any(|elbow| {
        let way = CLEAR.map(|share| elbow.lerp(place, share));
        (0.7 * length..reach).contains(&elbow.distance(place))
            && posed.least(&way, obstacles(side), 0.5 * radius).is_none()
    })
}
