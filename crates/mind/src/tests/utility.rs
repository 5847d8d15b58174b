use crate::utility::{Chooser, Curve};

#[test]
fn points_are_joined_by_lines_and_flat_beyond() {
    let curve = Curve::Points(vec![[-100.0, 8.0], [0.0, 2.0], [0.0, 1.0], [100.0, 0.0]]);
    assert_eq!([-200.0, -50.0, 0.0, 50.0, 200.0].map(|level| curve.at(level)), [8.0, 5.0, 1.0, 0.5, 0.0]);
    assert_eq!(Curve::Points(Vec::new()).at(3.0), 0.0);
}

#[test]
fn a_power_may_rise_toward_low_levels() {
    let curve = Curve::Power { from: 100.0, to: -100.0, exponent: 2.0, height: 4.0 };
    assert_eq!([150.0, 0.0, -150.0].map(|level| curve.at(level)), [0.0, 1.0, 4.0]);
    let step = Curve::Power { from: 1.0, to: 1.0, exponent: 2.0, height: 4.0 };
    assert_eq!([0.0, 1.0].map(|level| step.at(level)), [0.0, 4.0]);
}

#[test]
fn a_logistic_is_half_way_at_its_midpoint() {
    let curve = Curve::Logistic { midpoint: 10.0, steepness: 5.0, height: 2.0 };
    assert_eq!([-1e6, 10.0, 1e6].map(|level| curve.at(level)), [0.0, 1.0, 2.0]);
}

#[test]
fn a_draw_is_in_proportion_and_only_among_the_best() {
    let mut counts = [0; 5];
    for roll in 0..600 {
        let drawn =
            Chooser::among(3, 0.0).choose(&[1.0, 0.5, 3.0, 2.0, -1.0], None, (roll as f32 + 0.5) / 600.0);
        counts[drawn.unwrap()] += 1;
    }
    assert_eq!(counts, [100, 0, 300, 200, 0]);
}

#[test]
fn chance_never_overrules_a_far_better_option() {
    assert_eq!(Chooser::among(3, 0.5).choose(&[4.0, 9.0, 1.0], None, 1.0), Some(1));
}

#[test]
fn inertia_holds_the_current_option_until_it_is_outbid() {
    let chooser = Chooser::best().with_inertia(2.0);
    assert_eq!(chooser.choose(&[5.0, 4.0], Some(1), 0.0), Some(1));
    assert_eq!(chooser.choose(&[6.5, 4.0], Some(1), 0.0), Some(0));
}

#[test]
fn nothing_worthless_is_chosen() {
    assert_eq!(Chooser::best().choose(&[0.0, -3.0, f32::NAN], Some(9), 0.5), None);
    assert_eq!(Chooser::best().choose(&[f32::NAN, 1.0, 1.0], None, f32::NAN), Some(1));
}
