//! A felt hat and a knitted one. They sit on the bare head, and press any hair under them.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::cloth::{Cloth, Fabric, round, scatter};
use super::mannequin::{Mannequin, Region};
use super::scalp::{DOME, skull};
use super::surface::{Surface, TOP};
use super::trims::CREASE;
use crate::math::{bell, cos, lerp, sin, turn};

pub fn hat(mannequin: &Mannequin, cloth: &mut Cloth) {
    const FELT: Fabric = Fabric("hat", 0x9a6238, 0.95);
    const RIBBON: Fabric = Fabric("hat.band", 0x3a2f38, 0.6);
    /// Heights above the brim and lifts off the crown, from inside the head out over the brim to the top.
    const PROFILE: [(f32, f32, f32, Fabric); 18] = [
        (30.0, -1e3, 0.2, FELT),
        (2.0, -9.0, 0.3, FELT),
        (-2.0, 2.0, 0.55, FELT),
        (-4.0, 30.0, 0.8, FELT),
        (-4.0, 59.0, 0.8, FELT),
        (-1.5, 62.0, 0.85, FELT),
        (1.0, 59.0, 1.0, FELT),
        (0.5, 30.0, 1.0, FELT),
        (2.0, 3.0, 0.6, RIBBON),
        (4.0, 2.0, 1.0, RIBBON),
        (24.0, 0.0, 1.0, RIBBON),
        (25.0, -2.0, 0.7, FELT),
        (54.0, -4.0, 1.0, FELT),
        (84.0, -11.0, 1.0, FELT),
        (100.0, -21.0, 1.0, FELT),
        (104.0, -36.0, 1.0, FELT),
        (99.0, -58.0, 0.75, FELT),
        (96.0, -1e3, 0.65, FELT),
    ];
    let head = Surface::new(&skull(mannequin).eased(|_| 13.0).taut(8.0), 30.0);
    let (middle, tilt) = (vec3(0.0, 43.0, -4.0), turn(Vec3::X, -8.0));
    cloth.single(Region::Head).tube(&round(32), &PROFILE, |angle, height, lift| {
        let band = (head.at(angle, 44.0) - middle).with_y(0.0);
        let pinch = 9.0
            * smoothstep(30.0, 85.0, height)
            * bell((sin(angle).abs() - 0.6) / 0.45)
            * smoothstep(0.0, 0.4, cos(angle));
        let curl = smoothstep(5.0, 70.0, lift) * (15.0 * sin(angle) * sin(angle) - 7.0 * cos(angle));
        let out = band.normalize() * (band.length() + lift - pinch).max(0.0);
        middle + tilt * (out + Vec3::Y * (height + curl))
    });
}

pub fn beanie(mannequin: &Mannequin, cloth: &mut Cloth) {
    const WOOL: Fabric = Fabric("beanie", 0xe6a92c, 1.0);
    const CREAM: Fabric = Fabric("beanie.trim", 0xf6ecd6, 1.0);
    let block = skull(mannequin).eased(|y| lerp(10.0, 22.0, smoothstep(60.0, 125.0, y))).taut(8.0);
    let head = Surface::new(&block, 30.0);
    let crown = head.at(0.0, TOP);
    // Stations are shares of the way from the edge to the crown. Below 0 it closes inside the head.
    let place = |angle: f32, share: f32, lift: f32| {
        if share < 0.0 {
            return DOME + Vec3::Y * 40.0;
        }
        let edge = 26.0 + 21.0 * cos(angle);
        let top = head.first(angle, edge, |at| at.distance(crown) < 4.0);
        head.off(angle, lerp(edge, top, share), lift)
    };
    let rows = [
        (-1.0, 0.0, 0.2, WOOL),
        (0.02, -7.0, 0.3, WOOL),
        (0.0, 3.0, 0.8, WOOL),
        (0.04, 8.0, 0.95, WOOL),
        (0.2, 9.0, 0.95, WOOL),
        (0.235, 0.0, CREASE, WOOL),
        (0.33, 1.0, 1.0, CREAM),
        (0.41, 1.0, 1.0, WOOL),
        (0.54, 1.0, 1.0, WOOL),
        (0.68, 1.0, 1.0, WOOL),
        (0.83, 1.0, 0.95, WOOL),
        (1.0, 0.0, 0.6, WOOL),
    ];
    cloth.single(Region::Head).ribbing(28, &rows, place);

    const SIDES: usize = 14;
    let tuft = |column: usize, row: usize| {
        let (around, up) =
            (360.0 * ((column % SIDES) as f32 + 0.5 * row as f32) / SIDES as f32, 22.5 * row as f32 - 90.0);
        let rough = cos(up) * scatter(row * SIDES + column % SIDES);
        let out = vec3(sin(around) * cos(up), sin(up), cos(around) * cos(up));
        (crown + vec3(0.0, 20.0, -4.0) + out * (27.0 + 3.0 * rough), 0.85 + 0.15 * rough + 0.1 * out.y)
    };
    cloth.sheet([SIDES + 1, 9], tuft, |_, _| Some(CREAM));
}
