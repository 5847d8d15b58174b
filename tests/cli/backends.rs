//! OpenGL, which is the fallback, draws what Vulkan does.

use image::RgbImage;

use crate::support::Desk;

/// Of the squares of this many pixels, in which a Sim that is missing or black would show.
const SQUARE: u32 = 8;

fn draw(desk: &Desk, backend: &str, args: &[&str]) -> RgbImage {
    let mut command = desk.command(&[args, &["--size", "480x272", "--out", "a.png"]].concat());
    let output = command.env("WGPU_BACKEND", backend).output().unwrap();
    assert!(output.status.success(), "{backend}: {output:?}");
    image::open(desk.path("a.png")).unwrap().into_rgb8()
}

#[track_caller]
fn looks_alike(args: &[&str]) {
    let desk = Desk::new();
    let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
        let picture = draw(&desk, backend, args);
        image::imageops::thumbnail(&picture, picture.width() / SQUARE, picture.height() / SQUARE).into_raw()
    });
    let gaps: Vec<u8> = vulkan.iter().zip(&gl).map(|(a, b)| a.abs_diff(*b)).collect();
    let (mean, most) =
        (gaps.iter().map(|&gap| f32::from(gap)).sum::<f32>() / gaps.len() as f32, gaps.iter().max());
    assert!(mean < 1.0 && most < Some(&12), "levels apart: {mean} on average, {most:?} at most");
    assert!(vulkan.iter().max().unwrap() - vulkan.iter().min().unwrap() > 100, "the picture is blank");
}

#[test]
fn a_preview() {
    looks_alike(&["preview", "hands-on-hips", "--body", "sumo", "--wear", "puffer", "--slots"]);
}

#[test]
fn the_house() {
    looks_alike(&["live", "--days", "0.2"]);
}

#[test]
fn the_crowd() {
    looks_alike(&["live", "--crowd", "60"]);
}
