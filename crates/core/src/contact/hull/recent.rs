//! Keeps what has been measured of the bodies that were last tailored, so that the next clip need not measure it again.
//!
//! That takes some megabytes a body. A crowd has thousands of bodies, so each character keeps only a few.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::BodyMeshes;
use crate::body::{Body, Shape};
use crate::rig::Humanoid;

const MOST_BODIES: usize = 12;

/// A body holds its own, which so goes when the body does.
type Place = Mutex<Option<BodyMeshes>>;

/// The places that are filled, the latest last.
#[derive(Default)]
struct Recent(Mutex<VecDeque<Weak<Place>>>);

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BodyMeshes {
    pub fn of(body: &Body, rig: &Humanoid) -> Self {
        // Every clip is studied on a neutral body of its own.
        if *body.shape() == Shape::default() {
            return Self::clone(&body.character().derived(|| Self::new(body.solid_meshes(rig), rig)));
        }
        let place = body.derived(Place::default);
        let meshes = locked(&place).get_or_insert_with(|| Self::new(body.solid_meshes(rig), rig)).clone();
        let (recent, own) = (body.character().derived(Recent::default), Arc::downgrade(&place));
        let mut places = locked(&recent.0);
        places.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&own));
        places.push_back(own);
        let oldest = (places.len() > MOST_BODIES).then(|| places.pop_front()?.upgrade()).flatten();
        drop(places);
        oldest.inspect(|place| *locked(place) = None);
        meshes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Character;

    #[test]
    fn only_the_latest_bodies_are_kept_and_none_outlives_its_body() {
        let adult = Character::built_in("adult").unwrap();
        let measure = |body: &Body| Arc::downgrade(&BodyMeshes::of(body, body.humanoid().unwrap()).all);
        let bodies: Vec<Body> =
            (0..=MOST_BODIES as u64).map(|it| Body::new(&adult, &adult.random_shape(it)).unwrap()).collect();
        let kept: Vec<_> = bodies.iter().map(measure).collect();
        assert!(kept.iter().map(Weak::strong_count).eq((0..=MOST_BODIES).map(|it| it.min(1))));
        assert!(measure(&bodies[1]).ptr_eq(&kept[1]));
        drop(bodies);
        assert!(kept.iter().all(|it| it.strong_count() == 0));
    }
}
