//! Trainers, boots, loafers and flats.

use glam::vec2;

use super::cloth::{Cloth, Fabric};
use super::last::{ShoeLast, collar, vamp};
use super::mannequin::Mannequin;
use super::trims::CREASE;

pub fn shoes(mannequin: &Mannequin, cloth: &mut Cloth) {
    const CANVAS: Fabric = Fabric("shoes", 0xd8463e, 0.85);
    const RUBBER: Fabric = Fabric("shoes.soles", 0xf7f3ea, 0.6);
    const STRIPE: Fabric = Fabric("shoes.stripe", 0x27304a, 0.6);
    let room = [(20.0, 9.0), (60.0, 7.0), (90.0, 5.0)];
    let opening = &[(0.0, 94.0), (40.0, 88.0), (90.0, 74.0), (140.0, 80.0), (180.0, 86.0)];
    let last = ShoeLast::new(mannequin, &room, opening);
    let wall = [
        (1.0, 3.0, 0.9, RUBBER),
        (11.0, 4.0, 1.0, STRIPE),
        (14.0, 4.0, 1.0, RUBBER),
        (22.0, 3.0, 1.0, RUBBER),
        (24.0, -3.0, 0.7, RUBBER),
    ];
    last.sole(cloth, &wall);
    last.upper(cloth, &[&vamp(CANVAS)[..], &collar(3.0, RUBBER)].concat(), |angle, share| {
        (angle < 56.0 && share < 0.25 || angle > 162.0).then_some(RUBBER)
    });
    last.laces(cloth, [0.48, 0.86], 4, CANVAS, RUBBER);
}

pub fn boots(mannequin: &Mannequin, cloth: &mut Cloth) {
    const LEATHER: Fabric = Fabric("boots", 0x96592f, 0.55);
    const RUBBER: Fabric = Fabric("boots.soles", 0x33291f, 0.8);
    const FLEECE: Fabric = Fabric("boots.trim", 0xeddcba, 1.0);
    let room = [(20.0, 12.0), (70.0, 11.0), (140.0, 17.0), (240.0, 18.0)];
    let last = ShoeLast::new(mannequin, &room, &[(0.0, 236.0), (180.0, 228.0)]);
    let wall = [
        (0.0, 5.0, 0.8, RUBBER),
        (19.0, 6.0, 1.0, FLEECE),
        (23.0, 5.0, 0.6, FLEECE),
        (24.0, -3.0, 0.3, FLEECE),
    ];
    last.sole(cloth, &wall);
    let shaft = [
        (0.0, 0.7),
        (0.05, 1.0),
        (0.1, 1.0),
        (0.17, 1.0),
        (0.18, 0.6),
        (0.19, 0.9),
        (0.28, 0.9),
        (0.37, 0.9),
        (0.46, 0.9),
        (0.56, 0.9),
        (0.66, 0.9),
        (0.76, 0.9),
    ];
    let shaft = shaft.map(|(share, shade)| (share, 0.0, shade, LEATHER));
    let cuff = [
        (0.86, 0.0, CREASE, FLEECE),
        (0.87, 6.0, 0.9, FLEECE),
        (0.94, 8.0, 1.0, FLEECE),
        (1.0, 4.0, 1.0, FLEECE),
        (0.99, -12.0, 0.4, FLEECE),
    ];
    last.upper(cloth, &[&shaft[..], &cuff].concat(), |_, _| None);
    last.laces(cloth, [0.34, 0.8], 6, LEATHER, FLEECE);
}

pub fn loafers(mannequin: &Mannequin, cloth: &mut Cloth) {
    const LEATHER: Fabric = Fabric("loafers", 0x6e3a26, 0.38);
    const SOLE: Fabric = Fabric("loafers.soles", 0x2a211c, 0.7);
    const BRASS: Fabric = Fabric("loafers.brass", 0xd9ae5c, 0.35);
    let opening = &[(0.0, 78.0), (40.0, 70.0), (90.0, 56.0), (140.0, 62.0), (180.0, 70.0)];
    let last = ShoeLast::new(mannequin, &[(20.0, 10.0), (60.0, 6.0), (90.0, 5.0)], opening).round_toed();
    last.thin_sole(cloth, [11.0, 3.5], SOLE, LEATHER);
    last.upper(cloth, &[&vamp(LEATHER)[..], &collar(1.5, LEATHER)].concat(), |_, _| None);
    let saddle = last.station(0.0, 0.76);
    last.strap(cloth, last.surface.at(0.0, saddle), [84.0, 22.0], LEATHER);
    cloth.button(&last.surface, vec2(0.0, saddle), [7.0, 3.0], BRASS);
}

/// Cut low over the toes, with a bar across the instep.
pub fn flats(mannequin: &Mannequin, cloth: &mut Cloth) {
    const LEATHER: Fabric = Fabric("flats", 0xa82f3c, 0.35);
    const SOLE: Fabric = Fabric("flats.soles", 0xc9a877, 0.7);
    let opening = &[(0.0, 50.0), (40.0, 49.0), (90.0, 50.0), (140.0, 56.0), (180.0, 62.0)];
    let last = ShoeLast::new(mannequin, &[(20.0, 9.0), (60.0, 4.5), (90.0, 4.0)], opening).round_toed();
    last.thin_sole(cloth, [6.0, 1.5], SOLE, LEATHER);
    last.upper(cloth, &[&vamp(LEATHER)[..], &collar(1.2, LEATHER)].concat(), |_, _| None);
    let instep = last.surface.at(0.0, last.surface.first(0.0, 20.0, |at| at.y > 68.0));
    last.strap(cloth, instep, [76.0, 11.0], LEATHER);
}
