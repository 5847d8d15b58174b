use super::*;
use crate::contact::{Actor, Crowd, Pose, Tailoring, tailor};

#[derive(Clone)]
struct Member {
    body: Body,
    tailoring: Tailoring,
    other: Animation,
    time: f32,
    /// Of the tailoring, and of the other clip.
    shares: [f32; 2],
    solved: usize,
    model: Vec<[[f32; 4]; 4]>,
    local: Vec<([f32; 3], [f32; 4], [f32; 3])>,
}

impl Actor for Member {
    fn body(&self) -> &Body {
        &self.body
    }

    fn animate(&mut self, pose: &mut Pose, spare: &mut Pose) {
        self.tailoring.sample(self.time, self.shares[0], pose);
        self.other.sample(self.time, spare);
        pose.blend(spare, self.shares[1]);
    }

    fn receive(&mut self, _: &Pose, frame: &mut Frame) {
        self.solved += 1;
        self.model.splice(.., frame.joints());
        self.local.splice(.., frame.local_joints());
    }
}

/// Runs of eight are wholly tailored, wholly steered, or mixed, and some have the neutral body's legs.
fn members(count: usize) -> Vec<Member> {
    let clips = ["arms-crossed", "walk", "sit-down", "clap"].map(|name| built_in(&adult(), name));
    let bodies = ["sumo", "neutral", "wispy"].map(preset);
    // A sleeper's root, back and legs are tailored, and crossed arms have their fingers.
    let tailored = [built_in(&adult(), "sleep"), clips[0].clone(), clips[0].clone()];
    let tailorings = [0, 1, 2].map(|it| tailor(&bodies[it], &tailored[it].excerpt(1.0, 2.0).unwrap()));
    let member = |index: usize| Member {
        body: bodies[index % 3].clone(),
        tailoring: tailorings[index % 3].clone(),
        other: clips[index % 4].clone(),
        time: index as f32 * 0.137 % 2.0,
        shares: match index / 8 % 3 {
            0 => [1.0, 0.0],
            1 => [0.0, (index % 5) as f32 / 4.0],
            _ => [(index % 4) as f32 / 3.0, (index % 5) as f32 / 4.0],
        },
        solved: 0,
        model: vec![Default::default(); adult().joint_names().len()],
        local: vec![Default::default(); adult().joint_names().len()],
    };
    (0..count).map(member).collect()
}

#[test]
fn a_crowd_gives_what_a_frame_gives_and_allocates_nothing() {
    let (all, mut crowd) = (members(107), Crowd::new(&adult()));
    for (count, threads) in [(107, 1), (0, 1), (1, 1), (11, 1), (107, 3), (0, 2)] {
        let mut together = all[..count].to_vec();
        if threads == 1 {
            assert_eq!(allocation_counter::measure(|| crowd.solve(&mut together)).count_total, 0);
        } else {
            crowd.solve_on_threads(&mut together, threads);
        }
        let (mut pose, mut spare, mut frame) =
            (Pose::new(&adult()), Pose::new(&adult()), Frame::new(&adult()));
        for (mut alone, together) in all.iter().cloned().zip(together) {
            alone.animate(&mut pose, &mut spare);
            frame.solve(&alone.body, &pose);
            alone.receive(&pose, &mut frame);
            let numbers = |member: &Member| -> Vec<f32> {
                let local =
                    member.local.iter().flat_map(|(place, turn, size)| [&place[..], turn, size].concat());
                member.model.as_flattened().as_flattened().iter().copied().chain(local).collect()
            };
            assert_eq!(together.solved, 1);
            assert!(numbers(&alone).iter().zip(numbers(&together)).all(|(a, b)| (a - b).abs() < 5e-5));
        }
    }
}
