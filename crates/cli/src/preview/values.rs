//! The values of `--focus`, `--view` and `--size`.

use akimbo_render::framing::Focus;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::UVec2;

/// Pixels. Below the first there is no room for a panel; every driver draws the second.
const SIDES: std::ops::RangeInclusive<u32> = 64..=8192;
const NAMED_VIEWS: [(&str, f32); 4] =
    [("front", 0.0), ("three-quarter", 35.0), ("side", 90.0), ("back", 180.0)];

/// Where the camera stands.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Angle {
    pub name: String,
    /// From the body's front toward its left.
    pub radians: f32,
}

pub(super) fn focus() -> impl TypedValueParser<Value = Focus> {
    PossibleValuesParser::new(["body", "face", "hands"]).map(|name| match name.as_str() {
        "face" => Focus::Face,
        "hands" => Focus::Hands,
        _ => Focus::Body,
    })
}

pub(super) fn angle(text: &str) -> Result<Angle, String> {
    if let Some((name, degrees)) = NAMED_VIEWS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        return Ok(Angle { name: (*name).to_owned(), radians: degrees.to_radians() });
    }
    let degrees = text.parse().ok().filter(|degrees: &f32| degrees.is_finite());
    let degrees = degrees.ok_or("choose front, three-quarter, side or back, or give degrees")?;
    Ok(Angle { name: format!("{degrees}°"), radians: (degrees % 360.0).to_radians() })
}

pub(crate) fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    let (least, most) = SIDES.into_inner();
    sides
        .map(UVec2::from)
        .ok_or(format!("give a width and a height from {least} to {most} pixels, such as 1280x720"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_is_a_name_or_degrees() {
        assert_eq!(angle("Side").unwrap().radians, angle("450").unwrap().radians);
        assert_eq!(angle("-30").unwrap().name, "-30°");
        assert!(["top", "nan", "inf", ""].iter().all(|text| angle(text).is_err()));
    }

    #[test]
    fn a_size_is_two_sides_that_can_be_drawn() {
        assert_eq!(size("640X480"), Ok(UVec2::new(640, 480)));
        assert!(["640", "0x480", "640x99999", "-640x480", "1x2x3"].iter().all(|text| size(text).is_err()));
    }
}
