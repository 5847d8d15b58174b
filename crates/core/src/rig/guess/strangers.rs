//! Rigs that no table knows: made at random, with meaningless names and whatever a rigger might add.

use glam::{Affine3A, Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::rig::{Finger, Joint, JointId, Role, Side, Skeleton, Transform, assign_roles};

/// Joints by their places in model space.
#[derive(Default)]
struct Rig {
    joints: Vec<(String, Option<usize>, Vec3)>,
    roles: Vec<(Role, usize)>,
}

impl Rig {
    fn add(&mut self, parent: impl Into<Option<usize>>, place: Vec3) -> usize {
        self.named(&format!("j{}", self.joints.len()), parent, place)
    }

    fn named(&mut self, name: &str, parent: impl Into<Option<usize>>, place: Vec3) -> usize {
        self.joints.push((name.to_owned(), parent.into(), place));
        self.joints.len() - 1
    }

    fn cast(&mut self, role: Role, parent: usize, place: Vec3) -> usize {
        self.roles.push((role, self.joints.len()));
        self.add(parent, place)
    }

    fn chain(&mut self, parent: usize, start: Vec3, step: Vec3, count: usize) {
        (0..count).fold(parent, |parent, n| self.add(parent, start + step * n as f32));
    }

    /// `twists` lie on the bones: none, beside the limb's joints, or between them.
    fn limb(&mut self, roles: [Role; 3], parent: usize, places: [Vec3; 3], twists: u32) -> usize {
        let mut last = self.cast(roles[0], parent, places[0]);
        for bone in 0..2 {
            if twists > 0 {
                let twist = self.add(last, places[bone].midpoint(places[bone + 1]));
                last = if twists == 2 { twist } else { last };
            }
            last = self.cast(roles[bone + 1], last, places[bone + 1]);
        }
        last
    }

    fn skeleton(&self, whole: Affine3A, random: &mut Pcg32) -> Skeleton {
        let own_axes = |place: &Vec3| {
            let axes =
                Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| random.random_range(-2.0..2.0))));
            whole * Affine3A::from_rotation_translation(axes, *place)
        };
        let models: Vec<Affine3A> = self.joints.iter().map(|(.., place)| place).map(own_axes).collect();
        let joint = |((name, parent, _), model): (&(String, Option<usize>, Vec3), &Affine3A)| Joint {
            name: name.clone(),
            parent: parent.map(|parent| JointId(parent as u16)),
            rest: Transform::from_affine(parent.map_or(*model, |parent| models[parent].inverse() * *model)),
        };
        Skeleton::new(self.joints.iter().zip(&models).map(joint).collect()).unwrap()
    }
}

fn stranger(random: &mut Pcg32) -> Rig {
    let [leg, back, arm, width, neck] =
        [0.82, 0.47, 0.54, 0.18, 0.16].map(|usual| usual * random.random_range(0.75..1.25));
    let [collars, fingers, palms, tips, skirt, pigtails, tail, wings, targets, sword, face] =
        [(); 11].map(|()| random.random::<bool>());
    let (droop, twists, backs) =
        (random.random_range(0.0..1.3), random.random_range(0..3), random.random_range(1..6));
    let (mut rig, up) = (Rig::default(), |height: f32| Vec3::Y * (0.08 + leg + height));
    let root = rig.add(None, Vec3::ZERO);
    let hips = rig.cast(Role::Hips, root, up(0.05));
    let chest =
        (1..=backs).fold(hips, |below, n| rig.add(below, up(0.05 + 0.7 * back * n as f32 / backs as f32)));
    let throat = rig.add(chest, up(back + 0.3 * neck));
    let head = rig.cast(Role::Head, throat, up(back + neck));
    rig.chain(head, up(back + neck + 0.2), Vec3::ZERO, usize::from(tips));
    rig.chain(hips, up(0.0) - Vec3::Z * 0.1, Vec3::new(0.0, -0.1, -0.15), 6 * usize::from(tail));
    for side in Side::BOTH {
        let at = |x: f32, y: f32, z: f32| up(y) + Vec3::new(x * side.sign(), 0.0, z);
        let along = Vec3::new(side.sign() * f32::cos(droop), -f32::sin(droop), 0.0);
        let collar = if collars { rig.cast(Role::Shoulder(side), chest, at(0.03, back, 0.0)) } else { chest };
        let places = [0.0, 0.53, 1.0].map(|share| at(width, back, 0.0) + along * arm * share);
        let hand = rig.limb(Role::arm(side), collar, places, twists);
        for (finger, z) in Finger::ALL.into_iter().zip([0.05, 0.025, 0.0, -0.02, -0.04]).filter(|_| fingers) {
            let place = |out: f32| places[2] + along * out + Vec3::Z * z;
            let is_thumb = finger == Finger::Thumb;
            let palm = if palms && !is_thumb {
                rig.add(hand, places[2] + along * 0.025 + Vec3::Z * z / 2.0)
            } else {
                hand
            };
            let start = if is_thumb { 0.02 } else { 0.09 };
            let last = (0..3).fold(palm, |parent, n| {
                rig.cast(Role::Finger(side, finger, n), parent, place(start + 0.03 * f32::from(n)))
            });
            rig.chain(last, place(start + 0.08), Vec3::ZERO, usize::from(tips));
        }
        rig.chain(hand, places[2] + along * 0.15, Vec3::ZERO, usize::from(tips && !fingers));
        rig.chain(hand, places[2] + Vec3::Z * 0.7, Vec3::ZERO, usize::from(sword && side == Side::Right));
        let places = [0.0, 0.51, 1.0].map(|share| at(0.09, -leg * share, 0.0));
        let foot = rig.limb(Role::leg(side), hips, places, twists);
        rig.chain(foot, at(0.09, -leg - 0.06, 0.13), Vec3::Z * 0.07, 1 + usize::from(tips));
        for z in [-0.12, 0.12].into_iter().filter(|_| skirt) {
            rig.chain(hips, at(0.12, 0.0, z), Vec3::new(0.02 * side.sign(), -0.14, z / 5.0), 4);
        }
        rig.chain(head, at(0.1, back + neck + 0.1, -0.05), Vec3::NEG_Y * 0.13, 7 * usize::from(pigtails));
        rig.chain(head, at(0.03, back + neck + 0.06, 0.08), Vec3::ZERO, usize::from(face));
        rig.chain(
            chest,
            at(0.05, back - 0.1, -0.12),
            Vec3::new(0.15 * side.sign(), 0.08, -0.1),
            3 * usize::from(wings && fingers),
        );
        if targets {
            let target = rig.add(root, places[2]);
            rig.add(target, at(0.09, -leg / 2.0, 0.5));
        }
    }
    rig
}

#[test]
fn roles_are_found_by_shape_among_twists_skirts_hair_wings_and_targets() {
    let mut faults = Vec::new();
    for seed in 0..400 {
        let random = &mut Pcg32::seed_from_u64(seed);
        let rig = stranger(random);
        let turn = Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| random.random_range(-2.0..2.0))));
        let scale = Vec3::splat(10_f32.powf(random.random_range(-2.0..3.0)));
        let roles = super::guess_roles(
            &rig.skeleton(Affine3A::from_scale_rotation_translation(scale, turn, Vec3::ZERO), random),
        );
        let wrong = rig.roles.iter().find(|&&(role, joint)| roles.get(role) != Some(JointId(joint as u16)));
        faults.extend(wrong.map(|&(role, joint)| {
            format!("seed {seed}: {} is {:?}, not {joint}", role.name(), roles.get(role))
        }));
    }
    // A twist joint in the arm itself can pass for a shoulder, and the shoulder for a collarbone.
    assert!(faults.len() <= 1, "{faults:#?}");
}

/// Rigify's deforming bones, each chain of which hangs from a control or from nothing.
fn rigify(has_controls: bool) -> Skeleton {
    let mut rig = Rig::default();
    let root = rig.named("root", None, Vec3::ZERO);
    let control = |rig: &mut Rig, name: &str, place| {
        if has_controls { rig.named(&format!("ORG-{name}"), root, place) } else { root }
    };
    let chain = |rig: &mut Rig, names: &[(&str, [f32; 3])], side: Side| {
        let place = |[x, y, z]: [f32; 3]| Vec3::new(x * side.sign(), y, z);
        let name = |name: &str| name.replace('#', &side.name()[..1].to_uppercase());
        let top = control(rig, &name(names[0].0), place(names[0].1));
        names
            .iter()
            .fold(top, |parent, &(own, at)| rig.named(&format!("DEF-{}", name(own)), parent, place(at)));
    };
    let names: Vec<String> =
        (0..7).map(|n| if n == 0 { "spine".to_owned() } else { format!("spine.00{n}") }).collect();
    let heights = [1.01, 1.16, 1.29, 1.47, 1.66, 1.72, 1.78];
    chain(
        &mut rig,
        &names.iter().zip(heights).map(|(name, y)| (&**name, [0.0, y, 0.0])).collect::<Vec<_>>(),
        Side::Left,
    );
    for side in Side::BOTH {
        let thigh =
            [("thigh.#", [0.1, 1.07, 0.0]), ("thigh.#.001", [0.1, 0.8, 0.0]), ("shin.#", [0.1, 0.54, 0.02])];
        let foot =
            [("shin.#.001", [0.1, 0.31, 0.01]), ("foot.#", [0.1, 0.08, 0.0]), ("toe.#", [0.1, 0.02, 0.1])];
        chain(&mut rig, &[thigh, foot].concat(), side);
        chain(&mut rig, &[("shoulder.#", [0.02, 1.6, 0.05])], side);
        chain(&mut rig, &[("breast.#", [0.12, 1.48, 0.05])], side);
        let arm = [
            ("upper_arm.#", [0.2, 1.58, 0.0]),
            ("upper_arm.#.001", [0.32, 1.51, 0.0]),
            ("forearm.#", [0.44, 1.45, 0.0]),
        ];
        chain(
            &mut rig,
            &[&arm[..], &[("forearm.#.001", [0.55, 1.38, 0.0]), ("hand.#", [0.66, 1.31, 0.0])]].concat(),
            side,
        );
        chain(&mut rig, &[("f_index.01.#", [0.75, 1.25, 0.02]), ("f_index.02.#", [0.77, 1.21, 0.02])], side);
    }
    rig.skeleton(Affine3A::IDENTITY, &mut Pcg32::seed_from_u64(0))
}

#[test]
fn rigifys_loose_bones_are_hung_into_one_body_and_rest_where_they_did() {
    for has_controls in [true, false] {
        let (own, rehung) = assign_roles(rigify(has_controls), None, &[]).unwrap();
        let rehung = rehung.unwrap();
        let skeleton = &rehung.skeleton;
        let name = |joint: Option<JointId>| &*skeleton.joint(joint.unwrap()).name;
        let roles = [
            Role::Hips,
            Role::Head,
            Role::Shoulder(Side::Left),
            Role::LowerArm(Side::Left),
            Role::LowerLeg(Side::Right),
        ];
        assert_eq!(
            roles.map(|role| name(skeleton.role(role))),
            ["DEF-spine", "DEF-spine.006", "DEF-shoulder.L", "DEF-forearm.L", "DEF-shin.R"]
        );
        let loose = ["DEF-shoulder.L", "DEF-upper_arm.L", "DEF-thigh.L", "DEF-breast.L", "DEF-f_index.01.L"];
        let parents = loose.map(|joint| name(skeleton.parent(skeleton.find(joint).unwrap())));
        assert_eq!(parents, ["DEF-spine.003", "DEF-shoulder.L", "DEF-spine", "DEF-spine.003", "DEF-hand.L"]);
        assert!(
            skeleton
                .ids()
                .zip(rehung.originals)
                .all(|(new, old)| skeleton.position(new).distance(own.position(old)) < 1e-5)
        );
    }
}
