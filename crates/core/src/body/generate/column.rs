//! The trunk, the head or a limb as a stack of ellipses, and how a profile swells it.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::recipe::{Profile, spline, station};
use crate::rig::smoothstep;

/// From -0.6 to 2.2 along.
const STATIONS: usize = 15;

/// A place on the skin, and how much skin it stands for.
pub(super) type SkinSample = (Vec3, f32);

/// One bone of a column: `along` grows by 1 over its length.
#[derive(Clone, Copy)]
struct Bone {
    start: Vec3,
    length: f32,
    /// Across, to the front, and along.
    axes: [Vec3; 3],
}

impl Bone {
    fn new(start: Vec3, end: Vec3) -> Self {
        let along = (end - start).normalize_or(Vec3::Y);
        // An animal's trunk lies level, with its front below.
        let ahead = if along.z.abs() < 0.9 { Vec3::Z } else { Vec3::NEG_Y };
        let front = ahead.reject_from_normalized(along).normalize();
        Self { start, length: start.distance(end).max(1e-4), axes: [along.cross(front), front, along] }
    }

    /// Metres across and to the front, and lengths along.
    fn local(&self, point: Vec3) -> Vec3 {
        Vec3::from(self.axes.map(|axis| axis.dot(point - self.start))) / Vec3::new(1.0, 1.0, self.length)
    }
}

pub(super) struct Column {
    /// The same twice, for a column of one bone.
    bones: [Bone; 2],
    is_jointed: bool,
    /// At each station, the ellipse's centre and its two radii.
    ellipses: [Vec4; STATIONS],
    /// Metres. A stubby column swells as if it were no stouter than this, so that it does not become a disc.
    most_radius: f32,
}

impl Column {
    /// `joints` are two or three. `stoutest` is the largest radius that counts in full, over the first bone's length.
    pub fn new(joints: &[Vec3], skin: &[SkinSample], stoutest: f32) -> Self {
        let last = joints.len() - 1;
        let bones = [Bone::new(joints[0], joints[1]), Bone::new(joints[last - 1], joints[last])];
        let most_radius = stoutest * bones[0].length;
        let plain = Vec4::new(0.0, 0.0, most_radius, most_radius);
        let mut column = Self { bones, is_jointed: last > 1, ellipses: [plain; STATIONS], most_radius };
        let skin: Vec<SkinSample> = skin.iter().map(|&(point, area)| (column.local(point).0, area)).collect();
        let ellipse = |index| {
            // The second fit leaves out a cape, a tail or a sword that pulled the first aside.
            let first = fit(&skin, station(index), None)?;
            fit(&skin, station(index), Some(first)).or(Some(first))
        };
        column.ellipses = std::array::from_fn(|index| ellipse(index).unwrap_or(plain));
        column
    }

    pub fn along(&self, point: Vec3) -> f32 {
        self.local(point).0.z
    }

    /// The metres that a share of 1 stands for.
    pub fn unit(&self, along: f32) -> f32 {
        let radius = self.ellipse(along).zw().element_sum() / 2.0;
        radius.min((radius * self.most_radius).sqrt())
    }

    /// How far a point moves. That grows from nothing on the axis to the profile's measure on the skin, and is
    /// level beyond, so whatever stands off the skin rides on it.
    pub fn shift(&self, profile: &Profile, point: Vec3) -> Vec3 {
        let (local, [across, front]) = self.local(point);
        let (along, ellipse) = (local.z, self.ellipse(local.z));
        let place = (local.xy() - ellipse.xy()) / ellipse.zw();
        let way = place / (0.5 + place.length_squared().powi(2)).powf(0.25) * 1.1;
        let mounds = (-((way.x.abs() - 0.5) / 0.38).powi(2)).exp() * smoothstep(-0.3, 0.3, way.x.abs());
        let ahead = profile.front.at(along) + profile.front_pair.at(along) * mounds;
        let behind = profile.back.at(along) + profile.back_pair.at(along) * mounds;
        let forward = way.y * (behind + (ahead - behind) * smoothstep(-0.7, 0.7, way.y));
        let drop = profile.sag * ahead * way.y.max(0.0).powi(2);
        let filled = way * self.waist(along) * profile.fill;
        (across * way.x * profile.side.at(along) + front * forward - Vec3::Y * drop) * self.unit(along)
            + across * filled.x
            + front * filled.y
    }

    /// The metres by which each radius falls short of the straight line between those at the two ends of the waist.
    fn waist(&self, along: f32) -> Vec2 {
        const ENDS: [f32; 2] = [-0.25, 0.75];
        let ([low, high], share) =
            (ENDS.map(|end| self.ellipse(end).zw()), (along - ENDS[0]) / (ENDS[1] - ENDS[0]));
        let lack = (low.lerp(high, share) - self.ellipse(along).zw()).max(Vec2::ZERO);
        if (0.0..1.0).contains(&share) { lack } else { Vec2::ZERO }
    }

    fn ellipse(&self, along: f32) -> Vec4 {
        spline(along, |index| self.ellipses[index.clamp(0, STATIONS as i32 - 1) as usize])
    }

    /// The point in the column's terms, and the directions across and to the front there.
    fn local(&self, point: Vec3) -> (Vec3, [Vec3; 2]) {
        let [upper, lower] = &self.bones;
        let (above, below) = (upper.local(point), lower.local(point) + Vec3::Z);
        let share = if self.is_jointed { smoothstep(0.75, 1.25, above.z.midpoint(below.z)) } else { 0.0 };
        (above.lerp(below, share), [0, 1].map(|axis| upper.axes[axis].lerp(lower.axes[axis], share)))
    }
}

/// The ellipse with the mean and the spread of the skin near one station, as far as that is `near` another.
fn fit(skin: &[SkinSample], along: f32, near: Option<Vec4>) -> Option<Vec4> {
    let (mut total, mut sum, mut squares) = (0.0, Vec2::ZERO, Vec2::ZERO);
    for &(local, area) in skin {
        let strays = near.map_or(0.0, |near| ((local.xy() - near.xy()) / near.zw()).length());
        // The long tail lets a station with no skin of its own borrow from the nearest.
        let weight = area * smoothstep(1.7, 1.3, strays) / (1.0 + ((local.z - along) / 0.15).powi(6));
        (total, sum, squares) =
            (total + weight, sum + local.xy() * weight, squares + local.xy().powf(2.0) * weight);
    }
    let centre = sum / total;
    let radii = ((squares / total - centre * centre).max(Vec2::splat(1e-8)) * 2.0).map(f32::sqrt);
    // A flat card has no depth to measure by.
    let radii = radii.max(Vec2::splat(0.3 * radii.max_element()));
    (total > 0.0 && centre.is_finite()).then(|| Vec4::new(centre.x, centre.y, radii.x, radii.y))
}
