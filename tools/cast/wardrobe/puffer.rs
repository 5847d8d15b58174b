//! A quilted down jacket, at least 5 cm thick over the trunk and hips even in its seams.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2};

use super::bodice::{Bodice, NECK, Sleeve, left};
use super::cloth::{Cloth, Fabric, Row, round, rows_of, scatter, symmetric};
use super::mannequin::{Mannequin, Region};
use super::surface::TOP;
use super::trims::line;
use crate::math::lerp;

const SHELL: Fabric = Fabric("puffer", 0xf2622e, 0.48);
const STRIPE: Fabric = Fabric("puffer.stripe", 0xfbefd9, 0.48);
const KNIT: Fabric = Fabric("puffer.trim", 0x27304a, 0.9);
const METAL: Fabric = Fabric("puffer.zip", 0xe8e2d4, 0.3);
const SEAM_SHADE: f32 = 0.5;

pub fn puffer(mannequin: &Mannequin, cloth: &mut Cloth) {
    const SEAMS: [f32; 9] = [796.0, 882.0, 970.0, 1058.0, 1146.0, 1232.0, 1312.0, 1398.0, NECK];
    let room =
        [(800.0, 58.0), (1050.0, 60.0), (1230.0, 60.0), (1300.0, 55.0), (1380.0, 30.0), (1440.0, 20.0)];
    let bodice = Bodice::crew(Bodice::block(mannequin, &room, |_| 0.22), 88.0);
    let hem = [(800.0, -45.0, 0.3, KNIT), (778.0, -39.0, 0.7, KNIT), (776.0, -30.0, 1.0, KNIT)];
    let mut rows = [&hem[..], &baffles(&SEAMS, |_| 17.0, 4)].concat();
    // The lowest baffle rolls under, to the band that draws the hem in.
    (rows[3].1, rows[4].1) = (-27.0, -3.0);
    let angles = symmetric(&[
        0., 2.5, 6., 13., 22., 32., 43., 54., 66., 78., 90., 102., 114., 126., 139., 152., 166., 180.,
    ]);
    quilt(cloth.single(Region::Trunk), &angles, &rows, |angle, station, lift| {
        let stitched_down = lerp(0.1, 1.0, smoothstep(1.5, 8.0, left(angle)));
        bodice.off(angle, station, lift.min(lift * stitched_down))
    });
    collar(&bodice, cloth);
    lining(&bodice, &angles, hem[0], cloth);
    zips(&bodice, &rows[hem.len()..], cloth);
    sleeves(mannequin, cloth);
}

/// Rows that swell between the seams, by a height that depends on the station. One baffle is the stripe.
fn baffles(seams: &[f32], height: impl Fn(f32) -> f32, stripe: usize) -> Vec<Row> {
    const PILLOW: [(f32, f32, f32); 5] = [
        (0.0, 0.0, SEAM_SHADE),
        (0.09, 0.55, 0.84),
        (0.33, 0.97, 1.0),
        (0.67, 0.97, 1.0),
        (0.91, 0.55, 0.92),
    ];
    let pillows = seams.windows(2).enumerate().flat_map(|(index, ends)| {
        let (fabric, height) = (if index == stripe { STRIPE } else { SHELL }, height(ends[0]));
        PILLOW.map(|(share, swell, shade)| (lerp(ends[0], ends[1], share), height * swell, shade, fabric))
    });
    pillows.chain([(seams[seams.len() - 1], 0.0, SEAM_SHADE, SHELL)]).collect()
}

/// A tube whose filling puckers beside the seams.
fn quilt(cloth: &mut Cloth, angles: &[f32], rows: &[Row], place: impl Fn(f32, f32, f32) -> Vec3) {
    let point = |column: usize, row: usize| {
        let (station, lift, shade, _) = rows[row];
        let depth = if lift > 0.0 && shade < 1.0 { 0.2 } else { 0.04 };
        let pucker = depth * scatter(row * 64 + column % (angles.len() - 1));
        (place(angles[column], station, lift + lift.max(0.0) * pucker), shade * (1.0 + 0.3 * pucker))
    };
    cloth.sheet([angles.len(), rows.len()], point, |_, row| Some(rows[row].3));
}

/// A padded stand collar that parts under the chin.
fn collar(bodice: &Bodice, cloth: &mut Cloth) {
    let profile = [
        (-8.0, 2.0, SEAM_SHADE, SHELL),
        (8.0, 17.0, 0.85, SHELL),
        (28.0, 23.0, 1.0, SHELL),
        (48.0, 19.0, 1.0, SHELL),
        (60.0, 8.0, 1.0, KNIT),
        (60.0, -3.0, 1.0, KNIT),
        (44.0, -12.0, 0.8, KNIT),
        (0.0, -30.0, 0.3, KNIT),
    ];
    let angles = symmetric(&[0., 5., 13., 26., 44., 66., 90., 112., 135., 158., 180.]);
    cloth.tube(&angles, &profile, |angle, up, out| {
        let (open, parting) = (smoothstep(0.0, 70.0, left(angle)), smoothstep(0.0, 12.0, left(angle)));
        bodice.collar(
            angle,
            up * lerp(0.3, 0.6, parting) + up * 0.2 * open,
            out.min(out * lerp(0.2, 1.0, parting)),
        )
    });
}

/// Dark, since one sees far up the back between the thighs of a sitter. It faces outward as the shell does, so
/// that the skin under it still counts as covered.
fn lining(bodice: &Bodice, angles: &[f32], lip: Row, cloth: &mut Cloth) {
    let above =
        [(826.0, -16.0, 0.3), (854.0, -6.0, 0.3), (882.0, -5.0, 0.3), (926.0, -4.0, 0.3), (970.0, -4.0, 0.3)];
    let rows = [vec![lip], rows_of(KNIT, &above)].concat();
    let behind: Vec<f32> = angles.iter().copied().filter(|&angle| left(angle) > 60.0).collect();
    cloth.tube(&behind, &rows, |angle, station, lift| bodice.off(angle, station, lift));
}

/// The front zip has a point on each of the shell's `rows`, so that it bends as they do and rolls under with them.
fn zips(bodice: &Bodice, rows: &[Row], cloth: &mut Cloth) {
    let front: Vec<Vec2> = rows.iter().map(|row| vec2(0.0, row.0)).collect();
    let sunk = |station| rows.iter().find(|row| row.0 == station).map_or(0.0, |row| row.1.min(0.0));
    let over = |place: Vec2, lift| bodice.off(0.0, place.y, lift + 4.5 + sunk(place.y));
    cloth.single(Region::Trunk).zip(&front, 17.0, [KNIT, METAL], over);
    let on = &bodice.surface;
    cloth.zip_pull(on, bodice.neckline(0.0) - 22.0, 11.0, METAL);

    let pocket = line(vec2(24.0, 930.0), vec2(50.0, 922.0), 4);
    let over = |place: Vec2, lift| on.off(place.x, place.y, lift + 16.0);
    cloth.pair(Region::Trunk).zip(&pocket, 13.0, [KNIT, METAL], over);
}

/// They taper to a knitted cuff that stops short of the wrist, and leaves the hand free.
fn sleeves(mannequin: &Mannequin, cloth: &mut Cloth) {
    const SEAMS: [f32; 8] = [48.0, 116.0, 186.0, 258.0, 332.0, 406.0, 482.0, 580.0];
    let room = [(0.0, 5.0), (40.0, 6.0), (130.0, 15.0), (260.0, 21.0), (440.0, 28.0), (540.0, 30.0)];
    let sleeve = Sleeve::new(mannequin, &room, 0.3);
    let place = |angle, station, lift| sleeve.0.off(angle, station, lift);
    let mut rows = baffles(&SEAMS, |station| lerp(10.0, 15.0, smoothstep(40.0, 330.0, station)), 4);
    rows.push((TOP, 0.0, SEAM_SHADE, SHELL));
    quilt(cloth.pair(Region::Arm), &round(16), &rows, place);
    let cuff = [(16.0, -5.0, 0.4, KNIT), (12.0, 0.0, 1.0, KNIT), (54.0, 0.5, 0.8, KNIT)];
    cloth.ribbing(12, &cuff, place);
}
