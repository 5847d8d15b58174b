//! A walk with a wave added to it, cleaned live, and the other hand sent to a rail.

use akimbo::{Animation, Body, Character, Clip, Frame, IkTarget, Limb, Live, Mask, Pose};

fn main() -> akimbo::Result<()> {
    let character = Character::built_in("adult")?;
    let body = Body::new(&character, &character.preset("athlete")?)?;
    let walk = Animation::new(&character, &Clip::built_in("walk")?, None)?;
    let wave = Animation::new(&character, &Clip::built_in("wave")?, None)?;

    let arm = Mask::new(&character).with("rightShoulder", 1.0)?;
    let [mut pose, mut waving, mut start] = [(); 3].map(|()| Pose::new(&character));
    wave.sample(0.0, &mut start);
    let (mut frame, mut live) = (Frame::new(&character), Live::new(&body));
    let rail = IkTarget { pole: Some([0.4, 1.0, -1.0]), ..IkTarget::at([0.35, 1.1, 0.25]) };
    for tick in 0..90 {
        let time = tick as f32 / 60.0;
        walk.sample(time, &mut pose);
        wave.sample(time, &mut waving);
        pose.add(&waving, &start, 1.0, Some(&arm));
        frame.solve(&body, &pose);
        live.correct(&mut frame, &pose, 1.0 / 60.0);
        frame.reach(&body, Limb::LeftArm, rail);
    }

    let joints: Vec<_> = frame.joints().collect();
    let place = |role| character.joint(role).map_or([0.0; 4], |joint| joints[joint][3]);
    println!("the wrists are at {:.2?} and {:.2?}", place("leftHand"), place("rightHand"));
    assert!(rail.position.iter().zip(place("leftHand")).all(|(wanted, found)| (wanted - found).abs() < 1e-3));
    assert!(place("rightHand")[1] > 1.4);
    Ok(())
}
