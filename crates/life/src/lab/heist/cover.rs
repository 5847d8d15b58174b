//! Choosing cover: every tile that can be reached is scored on five counts.

use glam::{IVec2, Vec2};

use crate::lab::ground::Terrain;
use crate::lab::walker::{Walker, direction};
use crate::lot::tiles;

pub const FACTORS: [&str; 5] = ["Distance", "Flanking", "Angle", "Cover", "Visibility"];
/// Metres of route at which a place gets nothing for being near.
const FAR: f32 = 16.0;
/// Metres from a screen at which a place no longer counts as behind it.
const SHELTER: f32 = 3.0;
/// Metres from a threat within which no place is worth much.
const DANGER: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub at: Vec2,
    /// Each from 0 to 1, in the order of [`FACTORS`]: near to the seeker, but not to a threat; round to the
    /// threat's side or back; in the direction away from it; close behind a screen; out of every threat's sight.
    pub factors: [f32; 5],
    /// Their weighted mean.
    pub score: f32,
}

/// The nearest threat is the one to hide from. With no threat there are no candidates.
pub(crate) fn candidates(
    terrain: &Terrain,
    size: IVec2,
    seeker: Vec2,
    threats: &[&Walker],
    weights: [f32; 5],
) -> Vec<Candidate> {
    let gap = |threat: &Walker| threat.position.distance(seeker);
    let Some(threat) = threats.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))) else { return Vec::new() };
    let routes = terrain.mesh.distances(terrain.mesh.nearest(seeker).unwrap_or(seeker));
    let unlike = |a: Vec2, b: Vec2| (1.0 - a.normalize_or_zero().dot(b.normalize_or_zero())) / 2.0;
    let total = weights.iter().sum::<f32>().max(1e-6);
    let candidate = |at: Vec2| {
        let (route, to_threat) = (routes.to(at)?, threat.position - at);
        let screen = terrain.reach(at, to_threat.try_normalize()?, to_threat.length());
        let blind = threats.iter().filter(|threat| !terrain.is_clear(threat.position, at)).count();
        let factors = [
            (1.0 - route / FAR).max(0.0) * (to_threat.length() / DANGER).min(1.0),
            unlike(direction(threat.facing), -to_threat),
            unlike(at - seeker, threat.position - seeker),
            if screen < to_threat.length() { (1.0 - screen / SHELTER).max(0.0) } else { 0.0 },
            blind as f32 / threats.len() as f32,
        ];
        let score = factors.iter().zip(weights).map(|(factor, weight)| factor * weight).sum::<f32>() / total;
        Some(Candidate { at, factors, score })
    };
    tiles(IVec2::ZERO, size).filter_map(|tile| candidate(tile.as_vec2() + 0.5)).collect()
}

pub fn best(candidates: &[Candidate]) -> Option<&Candidate> {
    candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score))
}
