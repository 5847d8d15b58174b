use glam::vec2;
use rand::{RngExt, SeedableRng};

use super::*;

fn rect(x0: f32, z0: f32, x1: f32, z1: f32) -> Rect {
    Rect::between(vec2(x0, z0), vec2(x1, z1))
}

/// A wall across a lot, with a gap of 0.7 m in its middle and one of 1.2 m at its end.
fn two_gaps(radius: f32) -> Navmesh {
    Navmesh::new(rect(0.0, 0.0, 10.0, 6.0), &[rect(0.0, 3.0, 4.0, 3.1), rect(4.7, 3.0, 8.8, 3.1)], radius)
}

#[test]
fn a_wide_body_goes_round_a_narrow_gap() {
    let (from, to) = (vec2(4.35, 1.0), vec2(4.35, 5.0));
    assert_eq!(two_gaps(0.25).route(from, to).unwrap().points, [from, to]);
    assert!(two_gaps(0.45).route(from, to).unwrap().length > 10.0);
    assert_eq!(two_gaps(0.65).route(from, to), None);
    assert!(!two_gaps(0.65).connects(from, to));
}

#[test]
fn a_route_goes_round_one_who_stands_in_the_way() {
    let (mesh, from, to) = (two_gaps(0.25), vec2(1.0, 1.5), vec2(8.0, 1.5));
    let other = rect(3.7, 1.2, 4.3, 1.8);
    let route = mesh.route_around(from, to, &[other]).unwrap();
    assert!(route.points.array_windows().all(|&[a, b]| !other.grown(0.25).is_hit(a, b)));
    assert!((7.05..7.3).contains(&route.length), "{}", route.length);
}

#[test]
fn walls_that_only_meet_leave_no_crack() {
    let mesh =
        Navmesh::new(rect(0.0, 0.0, 4.0, 4.0), &[rect(0.0, 2.0, 2.0, 2.0), rect(2.0, 2.0, 4.0, 2.0)], 0.0);
    assert!(!mesh.sees(vec2(2.0, 1.0), vec2(2.0, 3.0)));
    assert_eq!(mesh.route(vec2(2.0, 1.0), vec2(2.0, 3.0)), None);
}

#[test]
fn a_body_too_wide_for_the_lot_has_nowhere_to_stand() {
    assert_eq!(two_gaps(4.0).nearest(vec2(5.0, 1.0)), None);
}

#[test]
fn in_random_clutter_routes_are_clear_and_agree_with_regions_and_distances() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(7);
    let mut point = || vec2(random.random_range(0.0..12.0), random.random_range(0.0..12.0));
    let (mut routed, mut refused) = (0, 0);
    for _ in 0..30 {
        let obstacles: Vec<Rect> = (0..45)
            .map(|_| (point(), point() / 8.0))
            .map(|(at, size)| Rect::between(at, at + size))
            .collect();
        let mesh = Navmesh::new(rect(0.0, 0.0, 12.0, 12.0), &obstacles, 0.3);
        let from = mesh.nearest(point()).unwrap();
        let distances = mesh.distances(from);
        for to in (0..10).map(|_| mesh.nearest(point()).unwrap()) {
            let route = mesh.route(from, to);
            assert_eq!(route.is_some(), mesh.connects(from, to));
            assert_eq!(route.is_some(), distances.to(to).is_some());
            let Some(route) = route else {
                refused += 1;
                continue;
            };
            routed += 1;
            assert!((distances.to(to).unwrap() - route.length).abs() < 2e-3);
            for &[a, b] in route.points.array_windows() {
                let steps = (0..=50).map(|step| a.lerp(b, step as f32 / 50.0));
                steps.for_each(|at| {
                    assert!(obstacles.iter().all(|rect| rect.nearest(at).distance(at) > 0.2999))
                });
            }
        }
    }
    assert!(routed > 50 && refused > 10, "{routed} {refused}");
}
