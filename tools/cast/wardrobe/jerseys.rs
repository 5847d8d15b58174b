//! A polo shirt, a Breton top and a roll-neck.

use akimbo_core::rig::smoothstep;
use glam::vec2;

use super::bodice::{Bodice, Sleeve, left, plain_rows};
use super::cloth::{Cloth, Fabric, Row, round, rows_of};
use super::mannequin::{Mannequin, Region};
use super::tops::{body, hem, neckband};
use super::trims::{CREASE, line, panel};
use crate::math::lerp;

pub fn polo(mannequin: &Mannequin, cloth: &mut Cloth) {
    const PIQUE: Fabric = Fabric("polo", 0x2f7f62, 0.95);
    const TRIM: Fabric = Fabric("polo.trim", 0xfaf4e6, 0.9);
    let room = [(900.0, 18.0), (1000.0, 19.0), (1200.0, 10.0), (1400.0, 8.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.1), 70.0);
    body(cloth, &bodice, &[hem(900.0, 11.0, PIQUE), plain_rows(950.0, PIQUE)].concat(), 6.0);
    let (on, top) = (&bodice.surface, bodice.neckline(0.0));
    cloth.patch(on, panel([-6.5, 6.5], [top - 125.0, top]), [-1.0, 3.0], 0.85, PIQUE);
    for place in line(vec2(0.0, top - 102.0), vec2(0.0, top - 38.0), 2) {
        cloth.button(on, place, [5.5, 3.5], TRIM);
    }
    let badge = [(72.0, 1240.0), (86.0, 1256.0), (72.0, 1272.0), (58.0, 1256.0)];
    cloth.patch(on, badge.map(|(x, y)| on.front(x, y)), [0.0, 2.0], 1.0, TRIM);
    let fall = [(6.0, 44.0), (40.0, 32.0), (90.0, 25.0), (180.0, 18.0)];
    bodice.turned_collar(cloth, [6.0, 20.0], &fall, TRIM);

    let tipped = [
        (362.0, -8.0, 0.3, PIQUE),
        (356.0, -1.0, 0.9, PIQUE),
        (362.0, -0.5, 1.0, TRIM),
        (370.0, -0.5, 1.0, PIQUE),
        (380.0, -0.5, 0.6, PIQUE),
        (388.0, 2.0, 1.0, PIQUE),
    ];
    Sleeve::new(mannequin, &[(350.0, 9.0), (520.0, 8.0)], 0.1).sew(cloth, &tipped, 0.0);
}

/// With a wide neck and three-quarter sleeves. Its own colour is that of the stripes.
pub fn breton(mannequin: &Mannequin, cloth: &mut Cloth) {
    const STRIPE: Fabric = Fabric("breton", 0x2b3f78, 0.9);
    const GROUND: Fabric = Fabric("breton.ground", 0xf8f3e6, 0.9);
    const PITCH: f32 = 38.0;
    let stripes = |from: f32, count: usize| -> Vec<Row> {
        let starts = (0..count).map(|index| from + PITCH * index as f32);
        starts.flat_map(|at| [(at, 0.0, 1.0, STRIPE), (at + 16.0, 0.0, 1.0, GROUND)]).collect()
    };
    let room = [(900.0, 17.0), (1000.0, 17.0), (1200.0, 9.0), (1400.0, 7.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.16), 82.0);
    let yoke = plain_rows(1212.0, GROUND).into_iter().filter(|row| row.0 > 1340.0);
    body(cloth, &bodice, &[hem(905.0, 10.0, GROUND), stripes(940.0, 11), yoke.collect()].concat(), 4.0);
    cloth.tube(&round(28), &neckband(8.0, STRIPE), |angle, up, out| bodice.collar(angle, up, out));
    let rows = [hem(120.0, 6.0, GROUND), stripes(152.0, 9)].concat();
    Sleeve::new(mannequin, &[(110.0, 6.0), (300.0, 9.0), (520.0, 8.0)], 0.15).sew(cloth, &rows, 2.0);
}

/// Close-fitting, and ribbed all over the body.
pub fn roll_neck(mannequin: &Mannequin, cloth: &mut Cloth) {
    const WOOL: Fabric = Fabric("roll-neck", 0xc9893a, 1.0);
    let room = [(900.0, 19.0), (1000.0, 17.0), (1200.0, 10.0), (1400.0, 9.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.3), 68.0);
    let welt = rows_of(WOOL, &[(924.0, -10.0, 0.3), (914.0, 0.0, 0.9), (946.0, 0.0, 0.8)]);
    let rows = [welt, plain_rows(956.0, WOOL)].concat();
    cloth.single(Region::Trunk).ribbing(32, &rows, |angle, station, lift| bodice.off(angle, station, lift));
    let roll = [
        (-4.0, 0.0, CREASE),
        (-2.0, 9.0, 0.85),
        (14.0, 8.0, 1.0),
        (34.0, 4.0, 1.0),
        (40.0, -3.0, 1.0),
        (28.0, -11.0, 0.3),
    ];
    cloth.ribbing(20, &rows_of(WOOL, &roll), |angle, up, out| {
        bodice.collar(angle, up * lerp(0.8, 1.0, smoothstep(20.0, 90.0, left(angle))), out)
    });
    let sleeve = Sleeve::new(mannequin, &[(0.0, 6.0), (300.0, 9.0), (520.0, 9.0)], 0.15);
    let cuff = rows_of(WOOL, &[(20.0, -5.0, 0.3), (14.0, 1.0, 0.95), (68.0, 1.0, 0.9)]);
    cloth.pair(Region::Arm).ribbing(10, &cuff, |angle, station, lift| sleeve.0.off(angle, station, lift));
    sleeve.sew(cloth, &rows_of(WOOL, &[(62.0, -2.0, CREASE), (72.0, 1.5, 0.88)]), 3.0);
}
