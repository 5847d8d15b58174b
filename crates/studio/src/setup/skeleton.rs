//! The character with its skeleton drawn over it, at rest or playing a clip.

use akimbo_core::rig::{JointId, Role, Skeleton};
use akimbo_core::{Frame, Pose};
use akimbo_render::{Camera, Figure, Scene};
use egui::{Align2, Color32, Pos2, Stroke, Ui};
use glam::{Affine3A, Vec3};

use super::roles;
use super::trial::Trial;
use crate::{Pane, Studio, Viewport, theme, widgets};

/// A joint is under the pointer within this many points.
const PICKING: f32 = 12.0;

pub(super) struct SkeletonView {
    viewport: Viewport,
    /// Of the character that the camera was set for.
    height: f32,
    pub is_playing: bool,
    /// Where each joint was last drawn.
    joints: Vec<Option<Pos2>>,
}

impl Default for SkeletonView {
    fn default() -> Self {
        let viewport = Viewport::new(Camera { target: Vec3::Y, yaw: 0.0, pitch: 0.08, distance: 4.0 });
        Self { viewport, height: 0.0, is_playing: false, joints: Vec::new() }
    }
}

impl SkeletonView {
    /// Returns the joint that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        studio: &mut Studio,
        trial: &Trial,
        chosen: Option<Role>,
    ) -> Option<JointId> {
        self.frame(trial, ui.available_width() / ui.available_height().max(1.0));
        let joints = self.pose(ui, trial);
        let palette: Vec<Affine3A> =
            joints.iter().zip(trial.body.inverse_binds()).map(|(at, bind)| *at * *bind).collect();
        let pane = self.viewport.show(ui, "Skeleton");
        let mut scene = Scene::new(pane.camera);
        scene.figures.push(Figure { palette: &palette, ..Figure::at_rest(&trial.model) });
        pane.draw(ui, &mut studio.graphics, scene);
        self.joints = joints.iter().map(|joint| pane.project(joint.translation.into())).collect();
        let hovered = self.hovered(&pane, trial.skeleton());
        self.paint(&pane, trial.skeleton(), chosen, hovered);
        hovered.filter(|_| pane.response.clicked())
    }

    /// Sets the camera anew when the character's size has changed by much.
    fn frame(&mut self, trial: &Trial, aspect: f32) {
        let height = trial.height().max(0.01);
        if !(0.8..1.25).contains(&(self.height / height)) {
            let camera = Camera { target: Vec3::Y * height / 2.0, distance: height, ..self.viewport.camera };
            let points = trial.vertices().map(|&point| camera.target.lerp(point, 1.15));
            (self.viewport.camera, self.height) = (camera.backed_to_show(points, aspect), height);
        }
    }

    /// In model space, kept over the middle of the floor.
    fn pose(&self, ui: &Ui, trial: &Trial) -> Vec<Affine3A> {
        let Some(animation) = trial.animation.as_ref().filter(|_| self.is_playing) else {
            return trial.skeleton().rest_model().to_vec();
        };
        ui.ctx().request_repaint();
        let character = trial.body.character();
        let (mut pose, mut frame) = (Pose::new(character), Frame::new(character));
        let time = ui.input(|input| input.time) % f64::from(animation.duration().max(0.01));
        animation.sample(time as f32, &mut pose);
        frame.solve_uncorrected(&trial.body, &pose);
        let hips =
            trial.skeleton().role(Role::Hips).map(|hips| Vec3::from(frame.model()[hips.index()].translation));
        let back = Affine3A::from_translation(-hips.unwrap_or_default().with_y(0.0));
        frame.model().iter().map(|joint| back * *joint).collect()
    }

    /// Of joints in one place, one that has a role.
    fn hovered(&self, pane: &Pane, skeleton: &Skeleton) -> Option<JointId> {
        let pointer = pane.response.hover_pos().or(pane.response.interact_pointer_pos())?;
        let gap = |joint: JointId| {
            let gap = self.joints[joint.index()]?.distance(pointer);
            (gap < PICKING)
                .then(|| (joint, gap + if skeleton.roles().of(joint).is_some() { 0.0 } else { 0.5 }))
        };
        Some(skeleton.ids().filter_map(gap).min_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    fn paint(&self, pane: &Pane, skeleton: &Skeleton, chosen: Option<Role>, hovered: Option<JointId>) {
        let (painter, at) = (&pane.painter, |joint: JointId| self.joints[joint.index()]);
        let hips = skeleton.role(Role::Hips);
        for joint in skeleton.ids() {
            // Lines from the root to the hips and to controls would only hide the body's own.
            let parent = skeleton
                .parent(joint)
                .filter(|&parent| hips.is_none_or(|hips| skeleton.is_under(parent, hips)));
            if let Some((from, to)) = parent.and_then(at).zip(at(joint)) {
                painter.line_segment([from, to], Stroke::new(3.0, Color32::from_black_alpha(110)));
                painter.line_segment([from, to], Stroke::new(1.2, Color32::from_white_alpha(220)));
            }
        }
        for point in self.joints.iter().flatten() {
            painter.circle(*point, 2.5, theme::TEXT, Stroke::new(1.0, theme::DEEP));
        }
        for (role, point) in skeleton.roles().iter().filter_map(|(role, joint)| Some((role, at(joint)?))) {
            let radius = if matches!(role, Role::Finger(..)) { 2.5 } else { 5.0 };
            painter.circle(point, radius, roles::colour(role), Stroke::new(1.0, theme::DEEP));
        }
        let marked = chosen.and_then(|role| skeleton.role(role)).filter(|&joint| Some(joint) != hovered);
        for (joint, point) in marked.into_iter().chain(hovered).filter_map(|joint| Some((joint, at(joint)?)))
        {
            let (name, role) = (&skeleton.joint(joint).name, skeleton.roles().of(joint));
            let text = role.map_or_else(|| name.clone(), |role| format!("{name}  ·  {}", roles::label(role)));
            painter.circle_stroke(point, 9.0, Stroke::new(2.0, Color32::WHITE));
            let colour = role.map_or(theme::TEXT, roles::colour);
            widgets::tag(painter, point - egui::vec2(0.0, 14.0), Align2::CENTER_BOTTOM, &text, colour);
        }
    }
}
