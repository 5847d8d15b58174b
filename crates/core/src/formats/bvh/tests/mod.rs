//! One motion, saved as each kind of tool saves it, must read the same.

mod faults;
mod real;

use std::fmt::Write;

use glam::{EulerRot, Quat, Vec3};

use crate::motion::Clip;
use crate::rig::{Role, Side};

const FRAMES: usize = 30;

/// Depth, name and offset in metres.
fn joints(has_hands: bool) -> Vec<(usize, String, Vec3)> {
    let trunk = [("Hips", 0.0), ("Spine", 0.1), ("Chest", 0.2), ("Neck", 0.2), ("Head", 0.1), ("", 0.15)];
    let mut joints = Vec::new();
    let mut chain = |depth: usize, prefix: &str, chain: &[(&str, Vec3)]| {
        for (step, &(name, offset)) in chain.iter().enumerate() {
            joints.push((
                depth + step,
                if name.is_empty() { String::new() } else { [prefix, name].concat() },
                offset,
            ));
        }
    };
    chain(0, "", &trunk.map(|(name, y)| (name, Vec3::Y * y)));
    for side in Side::BOTH {
        let arm = [("Arm", 0.18), ("ForeArm", 0.28), (if has_hands { "Hand" } else { "" }, 0.25), ("", 0.1)];
        let arm = arm.map(|(name, x)| (name, Vec3::X * x * side.sign()));
        chain(3, side.name(), &arm[..3 + usize::from(has_hands)]);
    }
    for side in Side::BOTH {
        let (hip, toes) = (Vec3::X * 0.1 * side.sign(), Vec3::new(0.0, -0.06, 0.14));
        chain(
            1,
            side.name(),
            &[("UpLeg", hip), ("Leg", Vec3::Y * -0.42), ("Foot", Vec3::Y * -0.4), ("", toes)],
        );
    }
    joints
}

#[derive(Clone, Copy)]
struct Style {
    units_a_metre: f32,
    /// From model space to the file's, for the rest pose and for the motion.
    axes: [Quat; 2],
    mixes_orders: bool,
    /// Position channels on every joint, which hold this share of its offset.
    positions: Option<f32>,
    has_hands: bool,
    starts_in_t_pose: bool,
}

const CLEAN: Style = Style {
    units_a_metre: 100.0,
    axes: [Quat::IDENTITY; 2],
    mixes_orders: false,
    positions: None,
    has_hands: true,
    starts_in_t_pose: false,
};

impl Style {
    fn order(self, joint: usize) -> EulerRot {
        use EulerRot::{XYZ, XZY, YXZ, YZX, ZXY, ZYX};
        [ZXY, XYZ, YZX, ZYX, XZY, YXZ][if self.mixes_orders { joint % 6 } else { 0 }]
    }

    fn text(self) -> String {
        let joints = joints(self.has_hands);
        let mut text = "HIERARCHY\n".to_owned();
        for (index, (depth, name, offset)) in joints.iter().enumerate() {
            let kind = if name.is_empty() { "End Site" } else { ["ROOT ", "JOINT "][index.min(1)] };
            let Vec3 { x, y, z } = self.axes[0] * offset * self.units_a_metre;
            writeln!(text, "{kind}{name}\n{{\n\tOFFSET {x} {y} {z}").unwrap();
            if !name.is_empty() {
                let moves = index == 0 || self.positions.is_some();
                let turns: String = format!("{:?}", self.order(index))
                    .chars()
                    .map(|axis| format!(" {axis}rotation"))
                    .collect();
                writeln!(
                    text,
                    "\tCHANNELS {}{turns}",
                    if moves { "6 Xposition Yposition Zposition" } else { "3" }
                )
                .unwrap();
            }
            text += &"}\n".repeat(depth + 1 - joints.get(index + 1).map_or(0, |next| next.0));
        }
        let frames = self.starts_in_t_pose.then_some(None).into_iter().chain((0..FRAMES).map(Some));
        let rows: Vec<String> = frames.map(|frame| self.row(frame)).collect();
        format!("{text}MOTION\nFrames: {}\nFrame Time: 0.0083333\n{}\n", rows.len(), rows.join("\n"))
    }

    /// The actor turns and waves. No frame is the T-pose.
    fn row(self, frame: Option<usize>) -> String {
        let time = frame.unwrap_or(0) as f32 / 120.0;
        let mut cells: Vec<f32> = Vec::new();
        for (index, (_, name, offset)) in
            joints(self.has_hands).iter().enumerate().filter(|joint| !joint.1.1.is_empty())
        {
            let turn = match frame {
                Some(_) if index == 0 => Quat::from_rotation_y(0.4 + time),
                Some(_) if name.ends_with("Arm") => Quat::from_scaled_axis(Vec3::new(0.3, time - 0.5, 0.7)),
                _ => Quat::IDENTITY,
            };
            let outer = self.axes[usize::from(index == 0)];
            let place = if index == 0 {
                Some(Vec3::new(time, 0.9, 0.0))
            } else {
                self.positions.map(|share| offset * share)
            };
            cells.extend(place.iter().flat_map(|&place| (outer * place * self.units_a_metre).to_array()));
            let angles: [f32; 3] = (outer * turn * self.axes[0].inverse()).to_euler(self.order(index)).into();
            cells.extend(angles.map(f32::to_degrees));
        }
        cells.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// Where each required role is on each frame.
fn paths(clip: &Clip) -> Vec<Vec3> {
    let places = |&time: &f32| {
        let model = clip.skeleton.to_model(&clip.pose_at(time));
        Role::required().map(move |role| model[clip.skeleton.role(role).unwrap().index()].translation.into())
    };
    clip.frame_times().iter().flat_map(places).collect()
}

/// Returns the warnings.
#[track_caller]
fn assert_reads_as_clean(text: &str) -> Vec<String> {
    let (clean, clip) = (read(&CLEAN.text(), "clean").unwrap(), read(text, "other").unwrap());
    assert_eq!((clip.rate, clip.duration), (clean.rate, clean.duration));
    let worst = paths(&clean).iter().zip(paths(&clip)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
    assert!(worst < 1e-4, "a joint is {worst} m away");
    clip.warnings
}

fn read(text: &str, name: &str) -> crate::Result<crate::Clip> {
    super::read(text, name, &[])
}

#[test]
fn a_clean_file_gives_the_motion_that_was_written() {
    let clip = read(&CLEAN.text(), "wave").unwrap();
    assert_eq!((clip.name(), clip.rate, clip.warnings()), ("wave", 120.0, &[][..]));
    let elbow = clip.skeleton.role(Role::LowerArm(Side::Left)).unwrap();
    let arm = Quat::from_scaled_axis(Vec3::new(0.3, -0.4, 0.7)) * Vec3::X * 0.28;
    let expected = Vec3::new(0.1, 1.2, 0.0) + Quat::from_rotation_y(0.5) * (Vec3::X * 0.18 + arm);
    let found = Vec3::from(clip.skeleton.to_model(&clip.pose_at(0.1))[elbow.index()].translation);
    assert!(found.distance(expected) < 1e-4, "{found} is not {expected}");
}

#[test]
fn each_joint_may_have_its_own_rotation_order() {
    assert_reads_as_clean(&Style { mixes_orders: true, ..CLEAN }.text());
}

#[test]
fn position_channels_may_replace_the_offset_or_add_to_it() {
    for share in [1.0, 0.0] {
        assert_reads_as_clean(&Style { positions: Some(share), ..CLEAN }.text());
    }
}

#[test]
fn z_may_be_up_in_the_whole_file_or_only_in_its_motion() {
    let z_up = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    for axes in [[z_up, z_up], [Quat::IDENTITY, z_up], [z_up, Quat::IDENTITY]] {
        assert_reads_as_clean(&Style { axes, ..CLEAN }.text());
    }
}

#[test]
fn the_unit_may_be_metres_inches_or_millimetres() {
    for units_a_metre in [1.0, 39.37, 1000.0] {
        assert_reads_as_clean(&Style { units_a_metre, ..CLEAN }.text());
    }
}

#[test]
fn an_added_t_pose_is_left_out() {
    let warnings = assert_reads_as_clean(&Style { starts_in_t_pose: true, ..CLEAN }.text());
    assert_eq!(warnings, ["the first frame is a reference pose, and is left out"]);
}

#[test]
fn end_sites_stand_in_for_missing_hands() {
    assert_reads_as_clean(&Style { has_hands: false, ..CLEAN }.text());
}

#[test]
fn the_spelling_of_the_text_does_not_matter() {
    let clean = CLEAN.text();
    let mixed = clean.lines().zip(["\n", "\r\n", "\r"].iter().cycle()).flat_map(|(line, end)| [line, end]);
    for text in [
        mixed.collect(),
        format!("\u{feff}{clean}"),
        format!("\n{}\0\0", clean.replace('\n', " \t\n\n")),
        clean.replace(" 0.", " ."),
        clean.replace('.', ","),
        clean.replace("\n{", " {").replace("Frames: ", "Frames:"),
        clean.replace("left", "Actor 1:left "),
        clean.to_lowercase(),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(assert_reads_as_clean(&text), [""; 0]);
    }
}

#[test]
fn fewer_rows_than_promised_play_with_a_warning() {
    let warnings = assert_reads_as_clean(&CLEAN.text().replace("Frames: 30", "Frames: 900"));
    assert_eq!(warnings, ["`Frames:` promises 900 frames but the file holds 30; those are played"]);
}

#[test]
fn a_last_row_that_is_cut_short_is_left_out() {
    let warnings = assert_reads_as_clean(&(CLEAN.text() + "1.5 90 -"));
    assert_eq!(warnings, ["the last frame is cut short, and is left out"]);
}

#[test]
fn names_may_be_in_any_script() {
    assert_reads_as_clean(&CLEAN.text().replace("JOINT ", "JOINT Zoë 花子:"));
}

#[test]
fn the_first_frame_stands_in_for_a_rest_pose_that_is_no_body() {
    // The legs rest folded along Z, and only their position channels bring them down.
    let text = Style { positions: Some(1.0), ..CLEAN }.text().replace(" -0 ", " 0 ").replace(" -0\n", " 0\n");
    let folded = text.replace("OFFSET 0 -40 0", "OFFSET 0 0 -40").replace("OFFSET 0 -42 0", "OFFSET 0 0 42");
    assert_ne!(folded, text);
    let knee = |clip: Clip| clip.skeleton.position(clip.skeleton.role(Role::LowerLeg(Side::Left)).unwrap()).y;
    assert!((knee(read(&folded, "folded").unwrap()) - 0.48).abs() < 1e-3);
}
