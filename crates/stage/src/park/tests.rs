use std::collections::{BTreeSet, HashSet};

use super::*;
use crate::measured_body::MeasuredBody;

/// Tailoring is done on the spot, or never.
fn park(count: usize, seed: u64, is_tailored: bool) -> Park {
    let tailorings =
        TailoringCache::with_spawner(usize::MAX, move |task| is_tailored.then(task).unwrap_or(()));
    Park::new(count, seed, tailorings, || {}).unwrap()
}

fn visible(park: &Park, pixels: impl Fn(usize) -> f32) -> Vec<Visible> {
    (0..park.visitors.len())
        .map(|visitor| Visible { member: visitor, pixels: pixels(visitor), is_framed: true })
        .collect()
}

#[test]
fn every_visitor_has_a_body_and_an_outfit_of_its_own_and_a_seed_gives_one_park() {
    let [first, again, other] = [1, 1, 2].map(|seed| park(120, seed, false));
    let distinct = |key: fn(&akimbo_core::Shape) -> String| {
        first.visitors.iter().map(|visitor| key(visitor.body.shape())).collect::<HashSet<_>>().len()
    };
    assert_eq!(distinct(|shape| format!("{:?}", shape.sliders)), 120);
    assert_eq!(
        distinct(|shape| format!(
            "{:?}",
            shape.wear.iter().map(|name| shape.colors.get(name)).collect::<Vec<_>>()
        )),
        120
    );
    assert!(distinct(|shape| shape.wear.join(" ")) > 40);
    assert!(first.places().eq(again.places()) && !first.places().eq(other.places()));
}

#[test]
fn a_large_crowd_has_no_more_outfits_than_can_be_drawn() {
    let (adult, notes) = (Character::built_in("adult").unwrap(), ParkNotes::load().unwrap());
    let shapes = looks::draw_all(&adult, &notes, 1000, &mut Pcg32::seed_from_u64(1));
    let outfits: HashSet<BTreeSet<&String>> =
        shapes.iter().map(|shape| shape.wear.iter().collect()).collect();
    assert_eq!((shapes.len(), outfits.len()), (1000, looks::MOST_OUTFITS));
}

#[test]
fn visitors_stroll_and_gather_and_keep_out_of_each_other_and_of_the_furniture() {
    let mut park = park(200, 1, false);
    let (mut overlaps, mut samples, mut deepest) = (0, 0, 0.0_f32);
    let (mut walked, mut chatted) = (vec![0.0; 200], vec![false; 200]);
    for _ in 0..900 {
        park.advance(0.2);
        let Traffic { movers, obstacles, .. } = &park.traffic;
        for (index, mover) in movers.iter().enumerate() {
            let others = movers[..index].iter().map(|other| (other.at, other.radius));
            let discs = others.chain(obstacles.iter().map(|disc| (disc.at, disc.radius)));
            let depth =
                discs.map(|(at, radius)| radius + mover.radius - at.distance(mover.at)).fold(0.0, f32::max);
            (overlaps, samples, deepest) =
                (overlaps + usize::from(depth > 0.05), samples + 1, deepest.max(depth));
            walked[index] += 0.2 * mover.speed;
            chatted[index] |= park.errands[index].circle(&mut park.places).is_some();
            let [min, max] = park.grounds.extent();
            assert!(mover.at.cmpgt(min - 0.5).all() && mover.at.cmplt(max + 0.5).all(), "{}", mover.at);
        }
    }
    println!("{overlaps} overlaps in {samples}, the deepest {deepest} m");
    assert!(overlaps * 500 < samples && deepest < 0.3);
    assert!(walked.iter().all(|&metres| metres > 5.0), "{walked:.0?}");
    assert!(chatted.iter().filter(|&&has| has).count() > 180);
}

#[test]
fn a_planted_foot_stays_where_it_is() {
    let mut park = park(30, 1, false);
    let near = visible(&park, |_| 130.0);
    let bodies: Vec<MeasuredBody> =
        park.visitors.iter().map(|visitor| MeasuredBody::new(visitor.body.clone()).unwrap()).collect();
    let (mut last, mut slips) = (Vec::<Vec<Vec3>>::new(), Vec::new());
    for _ in 0..240 {
        park.advance(1.0 / 60.0);
        park.pose(&near);
        let heels_and_balls = |(visitor, measured): (usize, &MeasuredBody)| {
            let [at, facing] = park.place(visitor);
            let turn = glam::Quat::from_rotation_y(facing.x.atan2(facing.y));
            let points = measured.rig.legs.iter().zip(measured.soles).flat_map(|(leg, sole)| {
                let rows = &park.visitors[visitor].skinning.rows[3 * park.order.places(leg.end.0)[0]..];
                sole.map(|rest| Vec3::from_array([0, 1, 2].map(|row| rows[row].dot(rest.extend(1.0)))))
            });
            points.map(|posed| on_floor(at) + turn * posed).collect()
        };
        let now: Vec<Vec<Vec3>> = bodies.iter().enumerate().map(heels_and_balls).collect();
        for ((now, last), _) in
            now.iter().zip(&last).zip(&park.traffic.movers).filter(|(_, mover)| mover.speed > 0.5)
        {
            slips
                .push(60.0 * now.iter().zip(last).map(|(now, last)| now.distance(*last)).fold(1.0, f32::min));
        }
        last = now;
    }
    slips.sort_by(f32::total_cmp);
    println!("the stillest heel or ball moves at a median of {} m/s", slips[slips.len() / 2]);
    assert!(slips.len() > 1000 && slips[slips.len() / 2] < 0.06);
}

#[test]
fn far_visitors_are_posed_less_often_and_in_turn_and_those_out_of_view_never() {
    let mut park = park(61, 1, false);
    for (pixels, each_frame) in [(200.0, 60), (100.0, 30), (40.0, 15), (10.0, 10)] {
        let seen = &visible(&park, |_| pixels)[..60];
        let mut frame = || {
            park.advance(1.0 / 60.0);
            park.pose(seen).all
        };
        // Each first waits out the turn that it was given at its last size.
        (0..6).for_each(|_| _ = frame());
        let posed: Vec<usize> = (0..12).map(|_| frame()).collect();
        assert!(posed.iter().sum::<usize>().abs_diff(12 * each_frame) <= 1, "{posed:?}");
        assert!(posed.iter().all(|posed| posed.abs_diff(each_frame) * 4 <= each_frame), "{posed:?}");
    }
    assert!(park.visitors[60].skinning.rows.is_empty());
    assert!(park.visitors[0].skinning.rows.len() < park.order.first_morph_row() / 2);
}

#[test]
fn the_nearest_fade_to_full_and_back() {
    let mut park = park(12, 1, true);
    let mut tailored = |pixels: fn(usize) -> f32| {
        for _ in 0..3 {
            park.advance(0.25);
            park.pose(&visible(&park, pixels));
        }
        (0..12).filter(|&visitor| park.visitors[visitor].acting.is_tailored()).collect::<Vec<_>>()
    };
    assert_eq!(tailored(|visitor| 400.0 - visitor as f32), (0..TAILORED).collect::<Vec<_>>());
    assert_eq!(tailored(|visitor| if visitor == 9 { 400.0 } else { 100.0 }), [9]);
    assert!(park.tailorings.borrow().bytes() > 0);
}
