//! A shell in one pose, and which of its pieces lie near a point.

use bytemuck::cast;
use glam::{Affine3A, Mat4, Vec3A, Vec4};

use super::shell::{Line, PIECES, Piece, Shell};

const FOURS: usize = PIECES.div_ceil(4);

#[derive(Clone, Copy)]
pub(super) struct Figure<'a> {
    pub shell: &'a Shell,
    pub palette: &'a [Affine3A],
    /// By fours of pieces: the X, Y and Z of where each one's line starts, then of the way to its end; and its reach.
    lines: [[Vec4; 7]; FOURS],
}

impl<'a> Figure<'a> {
    pub fn new(shell: &'a Shell, palette: &'a [Affine3A]) -> Self {
        let mut lines = [[Vec4::ZERO; 7]; FOURS];
        for (lines, four) in lines.iter_mut().zip(shell.lines.as_chunks::<4>().0) {
            let (mut starts, mut ways) = ([Vec3A::ZERO; 4], [Vec3A::ZERO; 4]);
            for (lane, Line { ends, carriers, .. }) in four.iter().enumerate() {
                starts[lane] = palette[carriers[0].index()].transform_point3a(ends[0]);
                ways[lane] = palette[carriers[1].index()].transform_point3a(ends[1]) - starts[lane];
            }
            let (starts, ways) = (cast::<_, Mat4>(starts).transpose(), cast::<_, Mat4>(ways).transpose());
            let reaches = Vec4::new(four[0].reach, four[1].reach, four[2].reach, four[3].reach);
            *lines =
                [starts.x_axis, starts.y_axis, starts.z_axis, ways.x_axis, ways.y_axis, ways.z_axis, reaches];
        }
        Self { shell, palette, lines }
    }

    /// A bit for each piece that may come within `range` of a point.
    #[inline]
    pub fn near(&self, point: Vec3A, range: f32) -> u32 {
        let four = |[x, y, z, u, v, w, reach]: &[Vec4; 7]| {
            let (x, y, z) = (point.x - x, point.y - y, point.z - z);
            let share =
                ((x * u + y * v + z * w) / (u * u + v * v + w * w + 1e-9)).clamp(Vec4::ZERO, Vec4::ONE);
            let (x, y, z) = (x - u * share, y - v * share, z - w * share);
            (x * x + y * y + z * z).sqrt().cmplt(reach + range).bitmask()
        };
        self.lines.iter().rev().fold(0, |bits, lines| bits << 4 | four(lines))
    }

    /// The pieces whose bits are set, each with its number.
    #[inline]
    pub fn pieces(&self, mut bits: u32) -> impl Iterator<Item = (usize, &'a Piece)> {
        let shell = self.shell;
        std::iter::from_fn(move || {
            let number = bits.trailing_zeros() as usize;
            bits &= bits.wrapping_sub(1);
            Some((number, shell.pieces.get(number)?.as_ref()?))
        })
    }
}
