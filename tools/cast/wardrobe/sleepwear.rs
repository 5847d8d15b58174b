//! Striped pyjamas, and slippers.

use glam::vec2;

use super::bodice::{Bodice, Sleeve, plain_rows};
use super::cloth::{Cloth, Fabric, Row, round, rows_of};
use super::last::{ShoeLast, vamp};
use super::legs::{Legs, WAIST};
use super::mannequin::{Mannequin, Region};
use super::tops::{folded, hem};
use super::trims::{CREASE, line, panel};

const BLUE: u32 = 0x7d9bd8;
const PALE: u32 = 0xeef1f8;

/// A plain cuff from one station to another, with a line of piping above it.
fn cuff([from, to]: [f32; 2], cotton: Fabric, piping: Fabric) -> Vec<Row> {
    let band = rows_of(cotton, &[(from + 8.0, -13.0, 0.3), (from, 0.0, 0.85), (from + 3.0, 2.0, 1.0)]);
    [band, vec![(to - 6.0, 2.0, 1.0, piping), (to - 3.0, 4.0, 1.0, piping), (to, 0.0, 0.8, cotton)]].concat()
}

/// Every other column, from this station up.
fn stripes(from: f32, fabric: Fabric) -> impl Fn(usize, f32) -> Option<Fabric> {
    move |column, station| (column % 2 == 1 && station >= from).then_some(fabric)
}

pub fn top(mannequin: &Mannequin, cloth: &mut Cloth) {
    const COTTON: Fabric = Fabric("pyjama-top", BLUE, 0.9);
    const STRIPE: Fabric = Fabric("pyjama-top.stripe", PALE, 0.9);
    let room = [(860.0, 27.0), (1000.0, 25.0), (1200.0, 13.0), (1400.0, 9.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.06), 76.0);
    let rows = [hem(858.0, 12.0, COTTON), plain_rows(915.0, COTTON)].concat();
    cloth.single(Region::Trunk).striped_tube(&round(56), &rows, folded(&bodice, 5.0), stripes(0.0, STRIPE));
    let (on, top) = (&bodice.surface, bodice.neckline(0.0));
    cloth.patch(on, panel([-6.4, 6.4], [858.0, top]), [-1.0, 3.5], 1.0, COTTON);
    for place in line(vec2(0.0, 930.0), vec2(0.0, top - 50.0), 4) {
        cloth.button(on, place, [8.5, 4.0], STRIPE);
    }
    cloth.patch(on, panel([19.0, 46.0], [1190.0, 1268.0]), [-1.0, 3.5], 1.0, COTTON);
    cloth.tape(on, &line(vec2(20.0, 1252.0), vec2(45.0, 1252.0), 3), [5.0, 4.5], 1.0, STRIPE);
    let fall = [(5.0, 62.0), (36.0, 46.0), (90.0, 32.0), (180.0, 26.0)];
    bodice.turned_collar(cloth, [5.0, 14.0], &fall, COTTON);

    let sleeve = Sleeve::new(mannequin, &[(0.0, 11.0), (300.0, 15.0), (520.0, 11.0)], 0.04);
    sleeve.sew_striped(cloth, &round(18), &cuff([24.0, 70.0], COTTON, STRIPE), 5.0, stripes(70.0, STRIPE));
}

pub fn bottoms(mannequin: &Mannequin, cloth: &mut Cloth) {
    const COTTON: Fabric = Fabric("pyjama-bottoms", BLUE, 0.9);
    const STRIPE: Fabric = Fabric("pyjama-bottoms.stripe", PALE, 0.9);
    let legs = Legs::new(mannequin, &[(100.0, 14.0), (600.0, 16.0), (880.0, 11.0), (WAIST, 8.0)], 0.03);
    legs.sew(cloth, &cuff([92.0, 136.0], COTTON, STRIPE), COTTON, stripes(136.0, STRIPE));
    legs.drawstring(cloth, STRIPE);
}

pub fn slippers(mannequin: &Mannequin, cloth: &mut Cloth) {
    const FELT: Fabric = Fabric("slippers", 0xc9707e, 1.0);
    const FLEECE: Fabric = Fabric("slippers.trim", 0xf6ecd6, 1.0);
    const SOLE: Fabric = Fabric("slippers.soles", 0xb79a72, 0.9);
    let opening = &[(0.0, 76.0), (40.0, 68.0), (90.0, 54.0), (180.0, 56.0)];
    let last = ShoeLast::new(mannequin, &[(20.0, 12.0), (60.0, 10.0), (90.0, 7.0)], opening).round_toed();
    last.thin_sole(cloth, [10.0, 2.5], SOLE, FELT);
    let roll = [(0.74, 0.0, CREASE), (0.77, 6.0, 0.9), (0.9, 9.0, 1.0), (1.0, 5.0, 1.0), (1.0, -9.0, 0.4)];
    last.upper(cloth, &[&vamp(FELT)[..7], &rows_of(FLEECE, &roll)].concat(), |_, _| None);
    let ball = [(0.0, -1.0, 0.6), (0.75, -0.66, 0.7), (1.0, 0.0, 0.9), (0.75, 0.66, 1.0), (0.0, 1.0, 1.0)];
    let centre = last.off(0.0, 0.5, 10.0);
    cloth.boss(centre, last.off(0.0, 0.5, 26.0) - centre, 9, &rows_of(FLEECE, &ball));
}
