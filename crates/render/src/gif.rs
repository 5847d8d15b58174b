//! Looping GIFs with one palette, in which a frame holds only what changed.

use akimbo_core::{Error, Result};
use image::{Rgba, RgbaImage};

use super::palette::Palette;

/// The index that lets the frame before show through.
const UNCHANGED: u8 = 255;
/// A pixel is redrawn once a channel has drifted by more than this many levels since it was last drawn.
const UNSEEN_DRIFT: u8 = 3;

/// The bytes of a GIF in the colours of `samples`, of which there is at least one. All images have one size.
/// One frame is held at a time, so the film may be long.
pub fn looping_gif(
    samples: &[RgbaImage],
    frames: impl IntoIterator<Item = Result<RgbaImage>>,
    centiseconds: u16,
) -> Result<Vec<u8>> {
    let mut palette = Palette::for_images(samples, UNCHANGED.into());
    let side = |pixels: u32| u16::try_from(pixels).map_err(unwritable);
    let (width, height) = (side(samples[0].width())?, side(samples[0].height())?);
    let mut colors = palette.bytes();
    colors.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &colors).map_err(unwritable)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(unwritable)?;

    let mut shown = vec![None; usize::from(width) * usize::from(height)];
    for image in frames {
        let frame = gif::Frame {
            delay: centiseconds,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width,
            height,
            buffer: changes(&image?, &mut shown, &mut palette).into(),
            ..Default::default()
        };
        encoder.write_frame(&frame).map_err(unwritable)?;
    }
    encoder.into_inner().map_err(unwritable)
}

/// What a pixel shows: the colour that was meant, and the entry that stands for it.
type Shown = Option<([u8; 3], u8)>;

/// The frame that turns what is shown into `image`.
fn changes(image: &RgbaImage, shown: &mut [Shown], palette: &mut Palette) -> Vec<u8> {
    let change = |((x, y, pixel), shown): ((u32, u32, &Rgba<u8>), &mut Shown)| {
        let color = [pixel[0], pixel[1], pixel[2]];
        if shown.is_some_and(|(meant, _)| levels_between(meant, color) <= UNSEEN_DRIFT) {
            return UNCHANGED;
        }
        let index = palette.index(color, x, y);
        match shown.replace((color, index)) {
            Some((_, old)) if old == index => UNCHANGED,
            _ => index,
        }
    };
    image.enumerate_pixels().zip(shown).map(change).collect()
}

fn levels_between(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the GIF cannot be made: {error}"), "try a smaller picture")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A two-way gradient, crossed by a small magenta square.
    fn film(number: usize) -> RgbaImage {
        RgbaImage::from_fn(128, 128, |x, y| match (x / 4, y / 4) {
            (column, 9) if column as usize == number => Rgba([255, 0, 255, 255]),
            _ => Rgba([40 + x as u8, 60 + y as u8, 150, 255]),
        })
    }

    #[test]
    fn every_frame_plays_back_true_from_one_palette() {
        let bytes = looping_gif(&[film(0), film(5)], (0..9).map(|number| Ok(film(number))), 5).unwrap();
        let mut decoder = gif::DecodeOptions::new().read_info(bytes.as_slice()).unwrap();
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        let colors = decoder.global_palette().unwrap().to_vec();
        let mut screen = vec![UNCHANGED; 128 * 128];
        for number in 0..9 {
            let frame = decoder.read_next_frame().unwrap().unwrap();
            assert!(frame.palette.is_none() && frame.delay == 5);
            let drawn: Vec<_> =
                frame.buffer.iter().enumerate().filter(|&(_, &index)| index != UNCHANGED).collect();
            assert!(number == 0 || drawn.len() == 32, "frame {number} redraws {} pixels", drawn.len());
            drawn.into_iter().for_each(|(place, &index)| screen[place] = index);
            for (&index, meant) in screen.iter().zip(film(number).pixels()) {
                let shown = &colors[3 * usize::from(index)..][..3];
                assert!(
                    shown.iter().zip(meant.0).all(|(a, b)| a.abs_diff(b) <= 14),
                    "{shown:?} for {meant:?}"
                );
            }
        }
        assert!(decoder.read_next_frame().unwrap().is_none());
    }

    #[test]
    fn dithering_hides_the_steps_of_a_short_palette() {
        let ramp = RgbaImage::from_fn(200, 4, |x, _| Rgba([x as u8, x as u8, x as u8, 255]));
        let mut palette = Palette::for_images(&[ramp], 8);
        let colors = palette.bytes();
        let mut error = |grey: u8| {
            let shown =
                (0..16).map(|cell| colors[3 * usize::from(palette.index([grey; 3], cell % 4, cell / 4))]);
            (shown.map(f32::from).sum::<f32>() / 16.0 - f32::from(grey)).abs()
        };
        // The nearest of eight greys would be wrong by 6 levels on average.
        let mean = (20..180).map(&mut error).sum::<f32>() / 160.0;
        assert!(mean < 1.5, "{mean}");
    }
}
