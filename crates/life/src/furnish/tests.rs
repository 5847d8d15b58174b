use glam::{IVec2, Vec2, ivec2};

use super::room::Room;
use crate::catalogue::{KindId, RoomPlanId};
use crate::layout::Layout;
use crate::lot::{Lot, Object, Wall};
use crate::{Build, Command, World};

const INSIDE: IVec2 = ivec2(2, 2);

/// One empty room with a door and a window.
fn empty(size: IVec2) -> World {
    let catalogue = crate::content::Content::plain().unwrap();
    let (mut lot, far) = (Lot::new("room", size + 4).unwrap(), size + 1);
    let corners = [IVec2::ONE, ivec2(far.x, 1), far, ivec2(1, far.y), IVec2::ONE];
    let openings =
        [([ivec2(2, far.y), ivec2(3, far.y)], Wall::Door), ([ivec2(2, 1), ivec2(3, 1)], Wall::Window)];
    for (ends, wall) in corners.array_windows().map(|&ends| (ends, Wall::Plain)).chain(openings) {
        lot.draw_wall(ends, Some(wall), &catalogue).unwrap();
    }
    World::new(catalogue, lot, 20_000, 0)
}

fn furnish(world: &mut World, plan: &str, seed: u64) {
    for purchase in world.furnishing(world.catalogue.id(plan).unwrap(), INSIDE, seed).unwrap() {
        world.apply(Command::Build(purchase)).unwrap();
    }
}

fn all<'a>(world: &'a World, kind: &str) -> Vec<&'a Object> {
    let kind: KindId = world.catalogue.id(kind).unwrap();
    world.lot.objects().iter().filter(|object| object.kind == kind).collect()
}

fn ahead(object: &Object, metres: f32) -> Vec2 {
    object.to_lot(Vec2::Y * metres)
}

#[test]
fn every_plan_gives_its_first_pieces_and_leaves_all_of_them_usable() {
    for (seed, size) in [ivec2(4, 4), ivec2(6, 5), ivec2(3, 7)].into_iter().enumerate() {
        let bare = empty(size);
        for plan in bare.catalogue.ids::<RoomPlanId>() {
            let (mut world, name) = (bare.clone(), bare.catalogue.name(plan));
            furnish(&mut world, name, seed as u64);
            let room = Room::around(INSIDE, &world.lot, &Layout::new(&world.lot, &world.catalogue)).unwrap();
            assert_eq!(room.unusable(&world.lot, &world.catalogue), 0, "{name} {size}");
            for piece in &bare.catalogue[plan].pieces[..3] {
                assert!(!all(&world, bare.catalogue.name(piece.kind)).is_empty(), "{name} {size}: {piece:?}");
            }
        }
    }
}

#[test]
fn a_kitchen_has_a_row_along_a_wall_and_chairs_drawn_up_to_its_table() {
    let mut world = empty(ivec2(7, 6));
    furnish(&mut world, "kitchen", 1);
    let row = ["fridge", "counter", "stove", "kitchen-sink"].map(|kind| all(&world, kind)[0]);
    assert!(
        row.iter()
            .all(|piece| piece.turn == row[0].turn
                && !world.layout.is_open(piece.position, ahead(piece, -0.6)))
    );
    let table = all(&world, "table")[0];
    let top = table.bounds(&world.catalogue[table.kind]);
    assert_eq!(all(&world, "chair").iter().filter(|chair| top.contains(ahead(chair, 1.0))).count(), 4);
}

#[test]
fn a_sofa_faces_the_television_that_was_there_already() {
    let mut world = empty(ivec2(6, 6));
    let tv = Build::Buy { kind: world.catalogue.id("tv").unwrap(), at: ivec2(6, 3), turn: 3 };
    world.apply(Command::Build(tv)).unwrap();
    furnish(&mut world, "living-room", 2);
    let (sets, sofa) = (all(&world, "tv"), all(&world, "sofa")[0]);
    assert_eq!(sets.len(), 1);
    assert_eq!(ahead(sofa, 3.0), sets[0].position);
}

#[test]
fn it_spends_no_more_than_there_is_and_says_why_it_can_do_nothing() {
    let mut world = empty(ivec2(5, 5));
    let bathroom = world.catalogue.id("bathroom").unwrap();
    assert!(world.furnishing(bathroom, IVec2::ZERO, 0).unwrap_err().cause().contains("outdoors"));
    world.state.funds = 490 + 25 * i64::from(world.catalogue.tuning.prices.floor);
    furnish(&mut world, "bathroom", 0);
    assert_eq!(world.lot.floor(INSIDE), Some("tile"));
    assert_eq!(
        (all(&world, "toilet").len(), all(&world, "shower").len(), all(&world, "basin").len()),
        (1, 0, 1)
    );
    assert!(world.furnishing(bathroom, INSIDE, 0).unwrap_err().cause().contains("money"));
}
