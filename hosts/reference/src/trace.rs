//! A host's wrists against those of the character and the clip as the crate reads them from the same file.
//!
//! A trace has a line for each frame: `frame`, the clip's time, the seconds since the last frame, the weight of the body
//! that is shown, and the left and the right wrist in the file's scene. Other lines are passed on.

use akimbo_core::{Body, Character, Clip, Frame, Live, Pose, Shape};
use glam::Vec3;

use crate::Result;

/// Millimetres that no frame may be off by.
const MOST: f32 = 1.0;

/// `level` is `slots` or `live`, or `keys` for a file that is played as it is.
pub fn compare(file: &str, level: &str) -> Result {
    let is_corrected = level != "keys";
    let (character, clip) = (Character::load(file)?, Clip::load(file, None)?);
    let hands = [character.joint("leftHand")?, character.joint("rightHand")?];
    let wrists = |frame: &Frame| hands.map(|hand| Vec3::from(frame.model()[hand.index()].translation));
    let gap = |a: [Vec3; 2], b: [Vec3; 2]| 1000.0 * a[0].distance(b[0]).max(a[1].distance(b[1]));
    let (mut pose, mut frame) = (Pose::new(&character), Frame::new(&character));
    let mut live = Live::new(&Body::new(&character, &Shape::default())?);
    let (mut gaps, mut bodies, mut moved, mut last) = (Vec::new(), 0, 0.0_f32, 0.0);
    for line in std::io::stdin().lines() {
        let line = line?;
        let Some(numbers) = line.strip_prefix("frame ") else {
            eprintln!("{line}");
            continue;
        };
        let numbers =
            numbers.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<f32>, _>>()?;
        let &[time, seconds, weight, lx, ly, lz, rx, ry, rz] = &numbers[..] else {
            return Err(format!("`{line}` is no frame").into());
        };
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(format!("`{line}` is not finite").into());
        }
        if is_corrected && live.body().shape().sliders.get("weight") != Some(&weight) {
            live.set_body(&Body::new(&character, &Shape::default().with_slider("weight", weight))?);
            live.set_share(live.body().departed());
            bodies += 1;
        }
        let keys = clip.pose_at(time).into_iter();
        pose.set_joints(
            &character,
            keys.map(|key| (key.translation.into(), key.rotation.into(), key.scale.into())),
        );
        frame.solve_uncorrected(live.body(), &pose);
        let copied = wrists(&frame);
        match level {
            "keys" => {}
            "slots" => frame.solve_unmarked(live.body(), &mut pose),
            _ => {
                frame.solve(live.body(), &pose);
                live.correct(&mut frame, &pose, seconds);
            }
        }
        let gap_now = gap(wrists(&frame), [Vec3::new(lx, ly, lz), Vec3::new(rx, ry, rz)]);
        // Frames in which a host waits for a body count once.
        match gaps.last_mut().filter(|_| last == time) {
            Some(earlier) => *earlier = gap_now.max(*earlier),
            None => gaps.push(gap_now),
        }
        (moved, last) = (moved.max(gap(wrists(&frame), copied)), time);
    }
    let (worst, frames) = (gaps.iter().copied().fold(0.0, f32::max), gaps.len());
    println!("{worst:.3} mm at worst in {frames} frames; {bodies} bodies; corrected by {moved:.0} mm");
    if frames < 170 || is_corrected && (bodies < 18 || moved < 20.0) {
        return Err("the trace shows too little".into());
    }
    match worst <= MOST {
        true => Ok(()),
        false => Err("a wrist is too far from the crate's".into()),
    }
}
