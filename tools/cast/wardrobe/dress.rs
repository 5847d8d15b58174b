//! A spotted summer dress, with a round collar, puffed sleeves, a sash and a gathered skirt.

use akimbo_core::rig::smoothstep;
use glam::vec2;

use super::bodice::{Bodice, Sleeve, plain_rows};
use super::bottoms::flare;
use super::cloth::{Cloth, Fabric, Row, round};
use super::mannequin::{Mannequin, Region};
use super::trims::{CREASE, line};
use crate::math::{cos, lerp};

const COTTON: Fabric = Fabric("dress", 0x33458f, 0.85);
const TRIM: Fabric = Fabric("dress.trim", 0xfaf4e6, 0.85);
const WAIST: f32 = 1078.0;
const GATHERS: usize = 10;

pub fn dress(mannequin: &Mannequin, cloth: &mut Cloth) {
    let room = [(800.0, 11.0), (900.0, 16.0), (WAIST, 10.0), (1200.0, 9.0), (1400.0, 7.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |y| 0.4 * smoothstep(880.0, 980.0, y)), 74.0);
    let on = &bodice.surface;
    let sash = [
        (-22.0, 0.0, CREASE, TRIM),
        (-19.0, 4.0, 1.0, TRIM),
        (19.0, 4.0, 1.0, TRIM),
        (22.0, 0.0, CREASE, COTTON),
    ];
    let sash = sash.map(|(up, lift, shade, fabric)| (WAIST + up, lift, shade, fabric));
    let rows = [&sash[..], &plain_rows(WAIST + 32.0, COTTON)].concat();
    cloth
        .single(Region::Trunk)
        .tube(&round(32), &rows, |angle, station, lift| bodice.off(angle, station, lift));
    for place in line(vec2(0.0, WAIST + 70.0), vec2(0.0, bodice.neckline(0.0) - 56.0), 3) {
        cloth.button(on, place, [7.5, 1.0], TRIM);
    }
    let fall = [(3.0, 14.0), (16.0, 44.0), (40.0, 50.0), (90.0, 36.0), (180.0, 30.0)];
    bodice.turned_collar(cloth, [3.0, 9.0], &fall, TRIM);
    skirt(cloth, &bodice);

    let puff = [
        (396.0, -7.0, 0.3, TRIM),
        (392.0, 0.0, 1.0, TRIM),
        (405.0, 0.0, 0.9, TRIM),
        (406.0, -1.0, CREASE, COTTON),
        (414.0, 8.0, 0.9, COTTON),
        (440.0, 14.0, 1.0, COTTON),
        (475.0, 14.0, 1.0, COTTON),
        (510.0, 9.0, 1.0, COTTON),
    ];
    Sleeve::new(mannequin, &[(390.0, 7.0), (520.0, 8.0)], 0.3).sew(cloth, &puff, 0.0);
}

fn skirt(cloth: &mut Cloth, bodice: &Bodice) {
    let plain = [590., 630., 675., 730., 785., 835., 880., 925., 970., 1015., WAIST - 18.0];
    let hem = [(560.0, 0.0, 1.0, TRIM)].into_iter();
    let rows: Vec<Row> = hem.chain(plain.map(|station| (station, 0.0, 1.0, COTTON))).collect();
    let crest = |angle: f32| 0.5 - 0.5 * cos(GATHERS as f32 * angle);
    let place = |angle: f32, station: f32, lift: f32| {
        let depth = lerp(1.0, 17.0, smoothstep(WAIST + 40.0, 560.0, station));
        bodice.surface.off(angle, station, lift + depth * crest(angle) + flare(angle, station))
    };
    let angles = round(6 * GATHERS);
    let point = |column: usize, row: usize| {
        (place(angles[column], rows[row].0, 0.0), lerp(0.7, 1.0, crest(angles[column]).sqrt()))
    };
    cloth.single(Region::Trunk).sheet([angles.len(), rows.len()], point, |_, row| Some(rows[row].3));

    // Each spot is centred on a vertex, so that it bends as the cloth does.
    for (row, &(station, ..)) in rows.iter().enumerate().take(rows.len() - 1).skip(2) {
        for &angle in angles[..angles.len() - 1].iter().skip(2 * (row % 2)).step_by(4) {
            let per_degree = place(angle + 1.0, station, 0.0).distance(place(angle, station, 0.0));
            cloth.tube(&round(7), &[(9.0, 1.3, 1.0, TRIM), (0.0, 1.3, 1.0, TRIM)], |round, radius, lift| {
                place(angle + radius * cos(round) / per_degree, station + radius * cos(round - 90.0), lift)
            });
        }
    }
}
