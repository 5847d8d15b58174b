use glam::{Quat, Vec3};

use super::guess_roles;
use crate::rig::{Finger, Joint, JointId, Role, Side, Skeleton, Transform};

/// A body in T-pose from three chains of names. `#` in a name stands for one of `sides`, and a name that
/// starts with `+` is an extra joint, half way to the next.
fn body(trunk: &str, arm: &str, leg: &str, sides: [&str; 2]) -> Skeleton {
    let mut joints: Vec<Joint> = Vec::new();
    let mut chain = |mut parent: Option<JointId>, names: &str, offsets: &[Vec3]| {
        let (mut ids, mut gone) = (Vec::new(), Vec3::ZERO);
        for name in names.split(',') {
            let is_extra = name.starts_with('+');
            let offset = offsets[ids.len()] * if is_extra { 0.5 } else { 1.0 } - gone;
            let name = name.trim_start_matches('+').to_owned();
            joints.push(Joint { name, parent, rest: Transform::from_translation(offset) });
            parent = Some(JointId(joints.len() as u16 - 1));
            gone = if is_extra { offset } else { Vec3::ZERO };
            ids.extend(parent.filter(|_| !is_extra));
        }
        ids
    };
    let spine = chain(None, trunk, &[0.9, 0.15, 0.2, 0.25].map(|y| Vec3::Y * y));
    for (side, word) in Side::BOTH.into_iter().zip(sides) {
        let out = Vec3::X * side.sign();
        chain(Some(spine[2]), &arm.replace('#', word), &[0.03, 0.15, 0.28, 0.25, 0.05].map(|x| out * x));
        let bones = [out * 0.1, Vec3::Y * -0.42, Vec3::Y * -0.4, Vec3::new(0.0, -0.06, 0.13)];
        chain(Some(spine[0]), &leg.replace('#', word), &bones);
    }
    Skeleton::new(joints).unwrap()
}

fn names<const N: usize>(skeleton: &Skeleton, roles: [Role; N]) -> [&str; N] {
    let found = guess_roles(skeleton);
    roles.map(|role| found.get(role).map_or("", |joint| &skeleton.joint(joint).name))
}

fn left_limbs(skeleton: &Skeleton) -> String {
    let arm = [Role::Shoulder, Role::UpperArm, Role::LowerArm, Role::Hand].map(|role| role(Side::Left));
    let leg = [Role::UpperLeg, Role::LowerLeg, Role::Foot, Role::Toes].map(|role| role(Side::Left));
    [names(skeleton, arm), names(skeleton, leg)].concat().join(",")
}

const TRUNK: &str = "hips,spine,chest,+neck,head";
const LEG: &str = "thigh.#,shin.#,foot.#,toe.#";

#[test]
fn the_naming_of_each_common_tool_is_understood() {
    let rigs = [
        ("a:#Shoulder,a:#Arm,a:#ForeArm,a:#Hand", "a:#UpLeg,a:#Leg,a:#Foot,a:#ToeBase", ["Left", "Right"]),
        ("clavicle_#,upperarm_#,lowerarm_#,hand_#", "thigh_#,calf_#,foot_#,ball_#", ["l", "r"]),
        ("#Collar,#Shldr,#ForeArm,#Hand", "#Thigh,#Shin,#Foot,#Toe", ["l", "r"]),
        ("#Collar,#Shoulder,#Elbow,#Wrist", "#Hip,#Knee,#Ankle,#Toe", ["Left", "Right"]),
        ("#clavicle,#humerus,#radius,#hand", "#femur,#tibia,#foot,#toes", ["l", "r"]),
        (
            "B # Clavicle,B # UpperArm,B # Forearm,B # Hand",
            "B # Thigh,B # Calf,B # Foot,B # Toe0",
            ["L", "R"],
        ),
        ("#SHOULDER,#ARM,#FOREARM,#HAND", "#UPLEG,#LEG,#FOOT,#TOEBASE", ["LEFT", "RIGHT"]),
    ];
    for (arm, leg, sides) in rigs {
        let skeleton = body(TRUNK, arm, leg, sides);
        assert_eq!(left_limbs(&skeleton), format!("{arm},{leg}").replace('#', sides[0]));
        assert_eq!(guess_roles(&skeleton).missing(), []);
    }
}

#[test]
fn a_rig_with_no_neck_and_both_a_wrist_and_a_hand_has_its_roles() {
    let skeleton =
        body("hips,spine,chest,head", "collar.#,upperarm.#,lowerarm.#,wrist.#,hand.#", LEG, ["l", "r"]);
    assert_eq!(
        names(&skeleton, [Role::Chest, Role::Neck, Role::Head, Role::Hand(Side::Right)]),
        ["chest", "", "head", "hand.r"]
    );
}

#[test]
fn twist_joints_inside_an_arm_are_passed_over() {
    let skeleton = body(TRUNK, "#Shoulder,#Arm,+#ArmRoll,#ForeArm,+#ForeArmTwist,#Hand", LEG, ["L", "R"]);
    assert!(left_limbs(&skeleton).starts_with("LShoulder,LArm,LForeArm,LHand,"));
}

#[test]
fn an_arm_without_an_elbow_is_not_given_one() {
    let skeleton = body(TRUNK, "arm-#", "leg-#", ["left", "right"]);
    assert_eq!(left_limbs(&skeleton), ",arm-left,,,leg-left,,,");
}

#[test]
fn names_that_say_nothing_leave_it_to_the_shape_however_the_rig_is_turned() {
    let mut joints = body("j0,j1,j2,+j3,j4", "#0,#1,#2,#3", "#4,#5,#6,#7", ["p", "q"]).joints().to_vec();
    for turn in [Quat::IDENTITY, Quat::from_rotation_x(1.57), Quat::from_rotation_y(3.1)] {
        joints[0].rest.rotation = turn;
        let skeleton = Skeleton::new(joints.clone()).unwrap();
        assert_eq!(left_limbs(&skeleton), "p0,p1,p2,p3,p4,p5,p6,p7");
        assert_eq!(names(&skeleton, [Role::Hips, Role::Neck, Role::Head]), ["j0", "j3", "j4"]);
    }
}

#[test]
fn an_animal_on_four_legs_gets_no_limbs() {
    let mut joints = body(TRUNK, "collar.#,arm.#,forearm.#,hand.#", LEG, ["l", "r"]).joints().to_vec();
    joints[1].rest.rotation = Quat::from_rotation_x(1.57);
    for joint in joints.iter_mut().filter(|joint| joint.name.starts_with("arm")) {
        joint.rest.rotation = Quat::from_rotation_y(-1.57 * joint.rest.translation.x.signum());
    }
    assert_eq!(left_limbs(&Skeleton::new(joints).unwrap()), ",,,,,,,");
}

#[test]
fn a_person_who_was_saved_crawling_keeps_their_limbs() {
    let mut joints =
        body(TRUNK, "collar.#,arm.#,forearm.#,hand.#,thumb.#", LEG, ["l", "r"]).joints().to_vec();
    joints[1].rest.rotation = Quat::from_rotation_x(1.57);
    for joint in joints.iter_mut().filter(|joint| joint.name.starts_with("arm")) {
        joint.rest.rotation = Quat::from_rotation_y(-1.57 * joint.rest.translation.x.signum());
    }
    assert_eq!(guess_roles(&Skeleton::new(joints).unwrap()).missing(), []);
}

#[test]
fn numbered_fingers_count_from_the_thumb() {
    for numbers in [["0", "1", "4"], ["1-1", "2-1", "5-1"]] {
        let skeleton = body(TRUNK, "collar.#,arm.#,forearm.#,hand.#", LEG, ["l", "r"]);
        let mut joints = skeleton.joints().to_vec();
        let fingers = numbers.map(|number| format!("finger{number}.l"));
        let rest = Transform::from_translation(Vec3::X * 0.08);
        joints.extend(fingers.clone().map(|name| Joint { name, parent: skeleton.find("hand.l"), rest }));
        let bases =
            [Finger::Thumb, Finger::Index, Finger::Little].map(|one| Role::Finger(Side::Left, one, 0));
        assert_eq!(names(&Skeleton::new(joints).unwrap(), bases), fingers);
    }
}

/// Adds a chain of four joints, each a `step` from the last, on either side of a joint.
fn with_chains(skeleton: &Skeleton, parent: &str, name: &str, step: Vec3) -> Skeleton {
    let mut joints = skeleton.joints().to_vec();
    for (side, word) in Side::BOTH.into_iter().zip(["l", "r"]) {
        for number in 0..4 {
            let above =
                if number == 0 { skeleton.find(parent) } else { Some(JointId(joints.len() as u16 - 1)) };
            let offset = if number == 0 { Vec3::X * 0.12 } else { step } * Vec3::new(side.sign(), 1.0, 1.0);
            joints.push(Joint {
                name: format!("{name}{number}.{word}"),
                parent: above,
                rest: Transform::from_translation(offset),
            });
        }
    }
    Skeleton::new(joints).unwrap()
}

#[test]
fn hair_and_a_skirt_do_not_stand_in_for_limbs_that_are_missing() {
    let armless = with_chains(&body(TRUNK, "stub.#", LEG, ["l", "r"]), "head", "hair", Vec3::X * 0.25);
    assert_eq!(left_limbs(&armless), ",,,,thigh.l,shin.l,foot.l,toe.l");
    let legless = body(TRUNK, "collar.#,arm.#,forearm.#,hand.#", "stub.#", ["l", "r"]);
    let skirted = with_chains(&legless, "hips", "skirt", Vec3::NEG_Y * 0.35);
    assert_eq!(left_limbs(&skirted), "collar.l,arm.l,forearm.l,hand.l,,,,");
}

#[test]
fn nothing_in_a_hand_is_a_head_or_a_leg() {
    let mut joints = body("hips,spine,chest", "collar.#,arm.#,forearm.#,hand.#,leg.#", "stub.#", ["l", "r"])
        .joints()
        .to_vec();
    let hand = joints.iter().position(|joint| joint.name == "hand.l").map(|index| JointId(index as u16));
    joints.push(Joint {
        name: "axe_head".to_owned(),
        parent: hand,
        rest: Transform::from_translation(Vec3::Z),
    });
    assert_eq!(names(&Skeleton::new(joints).unwrap(), [Role::Head, Role::UpperLeg(Side::Left)]), ["", ""]);
}

#[test]
fn a_guess_from_shape_is_doubted_where_nothing_shows_the_front_or_a_limb_is_out_of_proportion() {
    let doubts =
        |skeleton: Skeleton| super::doubts(&skeleton.clone().with_roles(guess_roles(&skeleton)), true);
    let nameless = |leg| body("j0,j1,j2,+j3,j4", "#0,#1,#2,#3", leg, ["p", "q"]);
    assert_eq!(doubts(nameless("#4,#5,#6,#7")), [""; 0]);
    assert!(doubts(nameless("#4,#5,#6"))[0].contains("tells front from back"));
    let mut joints = nameless("#4,#5,#6,#7").joints().to_vec();
    joints
        .iter_mut()
        .filter(|joint| joint.name.ends_with(['5', '6']))
        .for_each(|joint| joint.rest.translation *= 1.6);
    assert!(doubts(Skeleton::new(joints).unwrap())[0].contains("the legs were guessed"));
}
