//! Captioned panels in rows and columns.

use akimbo_core::{Error, Result};
use akimbo_render::framing::{Ensemble, Pose, Shot};
use akimbo_render::{Camera, Dot, Label, Overlay, Picture, Renderer, Scene, View, Viewport};
use glam::{IVec2, UVec2, Vec2, Vec3};
use image::RgbaImage;

/// sRGB.
pub(super) const INK: [u8; 3] = [52, 64, 84];
const FAINT_INK: [u8; 3] = [112, 118, 130];

/// Pixels.
const SMALLEST_PANEL: u32 = 16;

/// What a caption says of its panel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    /// It continues the panel before.
    Minor,
    Fault,
    Corrected,
}

impl Tone {
    pub fn color(self) -> [u8; 3] {
        match self {
            Self::Plain => INK,
            Self::Minor => [132, 146, 164],
            Self::Fault => [214, 72, 62],
            Self::Corrected => [24, 140, 98],
        }
    }
}

pub(super) struct Panel {
    pub ensemble: Ensemble,
    /// The moment that it always shows. Without one it plays.
    pub time: Option<f32>,
    pub shot: Shot,
    pub caption: String,
    pub tone: Tone,
    pub marks: Vec<Dot>,
    /// To stand over the actors' heads, if any.
    pub names: Vec<String>,
}

impl Panel {
    pub fn new(ensemble: Ensemble, time: Option<f32>, shot: Shot, caption: String, tone: Tone) -> Self {
        Self { ensemble, time, shot, caption, tone, marks: Vec::new(), names: Vec::new() }
    }
}

pub(super) struct Sheet {
    /// Row by row; at least one.
    pub panels: Vec<Panel>,
    pub columns: u32,
    /// Seconds that it plays; 0 for a still.
    pub duration: f32,
    /// A line under the panels, such as the makers' credit.
    pub footnote: Option<String>,
    pub slots: bool,
}

/// Pixels.
struct Layout {
    gap: u32,
    panel: UVec2,
    caption: u32,
    footnote: u32,
}

impl Sheet {
    fn grid(&self) -> UVec2 {
        UVec2::new(self.columns, (self.panels.len() as u32).div_ceil(self.columns))
    }

    /// A size at which the panels suit their subjects, and none is wider or higher than `longest` pixels.
    pub fn natural_size(&self, longest: f32, room: Vec2) -> UVec2 {
        let widest = self.panels.iter().map(|panel| panel.shot.aspect()).fold(0.0, f32::max);
        let aspect = (widest * 0.95).clamp(0.55, 1.3);
        let size = Vec2::new(aspect, 1.0) / aspect.max(1.0) * longest * self.grid().as_vec2();
        (size * (room / size).min_element().min(1.0)).round().as_uvec2().max(UVec2::ONE)
    }

    pub fn check_room(&self, size: UVec2) -> Result<()> {
        if self.layout(size).panel.min_element() < SMALLEST_PANEL {
            let cause = format!("{} panels do not fit in {}x{} pixels", self.panels.len(), size.x, size.y);
            return Err(Error::new(cause, "choose a larger `--size`, other `--columns`, or fewer panels"));
        }
        Ok(())
    }

    pub fn image(&self, renderer: &mut Renderer, size: UVec2, time: f32) -> Result<RgbaImage> {
        self.compose(size, time, |camera| camera, |picture| renderer.image(&picture, size))
    }

    /// Hands `draw` the sheet as it looks at `time`, filling `size` pixels from a target's top left.
    pub fn compose<T>(
        &self,
        size: UVec2,
        time: f32,
        steer: impl Fn(Camera) -> Camera,
        draw: impl FnOnce(Picture) -> T,
    ) -> T {
        let layout = self.layout(size);
        let poses: Vec<Vec<Pose>> =
            self.panels.iter().map(|panel| panel.ensemble.poses(panel.time.unwrap_or(time))).collect();
        let mut picture = Picture::default();
        for (index, (panel, poses)) in (0..).zip(self.panels.iter().zip(&poses)) {
            let time = panel.time.unwrap_or(time);
            let cell = layout.panel + UVec2::Y * layout.caption + layout.gap;
            let corner = UVec2::new(index % self.columns, index / self.columns) * cell + layout.gap;
            let viewport = Viewport { corner, size: layout.panel };
            let camera = steer(panel.shot.camera(&panel.ensemble.actors, time, viewport.aspect()));
            let actors = panel.ensemble.actors.iter().zip(poses).filter(|_| self.slots);
            let mut dots: Vec<Dot> = actors.flat_map(|(actor, pose)| actor.slots(pose, time)).collect();
            dots.extend_from_slice(&panel.marks);
            let tag = |(name, pose)| name_tag(name, pose, camera, viewport, layout.caption * 2 / 3);
            picture.overlays.extend(panel.names.iter().map(String::as_str).zip(poses).filter_map(tag));
            let scene = Scene { figures: panel.ensemble.figures(poses), dots, ..Scene::new(camera) };
            picture.views.push(View { scene, viewport, rounding: 1.5 * layout.gap as f32 });
            // The plate straddles the panel's lower edge.
            let center = corner + UVec2::new(layout.panel.x / 2, layout.panel.y + layout.caption / 5);
            let label = Label::new(&panel.caption, center.as_ivec2(), layout.caption, layout.panel.x);
            picture.overlays.push(Overlay::Label(Label { plate: Some(panel.tone.color()), ..label }));
        }
        if let Some(text) = &self.footnote {
            let center =
                IVec2::new(size.x as i32 / 2, size.y as i32 - (layout.footnote + layout.gap) as i32 / 2);
            let label =
                Label::new(text, center, layout.footnote * 3 / 4, size.x.saturating_sub(2 * layout.gap));
            picture.overlays.push(Overlay::Label(Label { color: FAINT_INK, bold: false, ..label }));
        }
        draw(picture)
    }

    fn layout(&self, size: UVec2) -> Layout {
        let grid = self.grid();
        let scale = (size / grid).as_vec2().element_product().sqrt();
        let [gap, caption] =
            [(scale / 55.0).min(16.0), (scale / 21.0).clamp(12.0, 60.0)].map(|side| side.round() as u32);
        let footnote = if self.footnote.is_some() { (caption * 4 / 5).max(16) } else { 0 };
        let taken = (grid + 1) * gap + UVec2::Y * (grid.y * caption + footnote);
        Layout { gap, panel: size.saturating_sub(taken) / grid, caption, footnote }
    }
}

/// An actor's name over its head, so many pixels high, if that is in view.
fn name_tag(name: &str, pose: &Pose, camera: Camera, viewport: Viewport, height: u32) -> Option<Overlay> {
    let clip = camera.world_to_clip(viewport.aspect()) * (pose.crown() + Vec3::Y * 0.03).extend(1.0);
    let share = Vec2::new(clip.x, -clip.y) / clip.w / 2.0 + 0.5;
    let center = share * viewport.size.as_vec2() - Vec2::Y * height as f32 / 2.0;
    let label = Label::new(name, viewport.corner.as_ivec2() + center.as_ivec2(), height, viewport.size.x / 4);
    let is_in_view = clip.w > 0.0 && center.min_element() > 0.0 && share.max_element() < 1.0;
    is_in_view.then_some(Overlay::Label(Label { plate: Some(INK), ..label }))
}
