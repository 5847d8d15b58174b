//! A host's one call a frame.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{HostBody, HostRig};
use crate::rig::Transform;
use crate::{Body, Correction, Error, Frame, Live, Pose, Result, Springs};

/// A number that a host has stored and given back differs by less than this share of its size.
const ROUNDING: f32 = 1e-6;

/// Turns poses of a host's nodes on the neutral body into clean ones on a [`HostBody`].
#[derive(Debug, Clone)]
pub struct Corrector {
    rig: HostRig,
    correction: Correction,
    cleans: bool,
    /// How much of `live` its body has, unless it `cleans`.
    share: f32,
    live: Live,
    springs: Springs,
    pose: Pose,
    frame: Frame,
    model: Vec<Affine3A>,
    /// By node: the last pose that was given, and what was made of it. Empty before the first.
    given: Vec<Transform>,
    written: Vec<Transform>,
    /// Room for the next pose.
    nodes: Vec<Transform>,
}

impl Corrector {
    pub fn new(body: &HostBody) -> Self {
        let (rig, character) = (body.rig(), body.rig().character());
        let [given, written, nodes] = [(); 3].map(|()| Vec::with_capacity(rig.node_count()));
        Self {
            rig: rig.clone(),
            correction: Correction::Live,
            cleans: false,
            share: body.body().departed(),
            live: Live::new(body.body()),
            springs: Springs::new(body.body()),
            pose: Pose::new(character),
            frame: Frame::new(character),
            model: character.skeleton().rest_model().to_vec(),
            given,
            written,
            nodes,
        }
    }

    pub fn body(&self) -> &Body {
        self.live.body()
    }

    pub fn set_body(&mut self, body: &HostBody) -> Result<()> {
        if !Arc::ptr_eq(&self.rig.0, &body.rig().0) {
            return Err(Error::new("the body is of another rig", "make a corrector for that one"));
        }
        self.live.set_body(body.body());
        self.springs.set_body(body.body());
        self.share = body.body().departed();
        Ok(())
    }

    pub fn set_correction(&mut self, correction: Correction) {
        if correction != self.correction {
            // `slots` leaves its steering in the pose.
            (self.correction, self.pose) = (correction, Pose::new(self.rig.character()));
            self.reset();
        }
    }

    /// Whether `live` cleans the neutral body too, where otherwise it fades in as a body departs from that.
    pub fn set_clean(&mut self, cleans: bool) {
        self.cleans = cleans;
    }

    pub fn set_floor(&mut self, height: Option<f32>) {
        self.live.set_floor(height);
        self.springs.set_floor(height);
    }

    /// From the space that the host's topmost nodes are in to its world.
    pub fn set_placement(&mut self, placement: Affine3A) {
        let rig = &self.rig.0;
        self.springs.set_placement(rig.handedness.matrix(placement) * rig.links.upright().inverse());
    }

    pub fn reset(&mut self) {
        self.live.reset();
        self.springs.reset();
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Takes each node's local transform, `seconds` after the last time, and gives the corrected ones.
    pub fn correct(
        &mut self,
        nodes: impl ExactSizeIterator<Item = Transform>,
        seconds: f32,
    ) -> Result<&[Transform]> {
        self.take(nodes)?;
        self.solve(seconds);
        Ok(&self.written)
    }

    fn solve(&mut self, seconds: f32) {
        std::mem::swap(&mut self.given, &mut self.nodes);
        let (links, body) = (&self.rig.0.links, self.live.body());
        self.pose.set_locals(body.character(), links.joints(&self.given, &mut self.model));
        match self.correction {
            Correction::Off => self.frame.solve_uncorrected(body, &self.pose),
            Correction::Slots => self.frame.solve_unmarked(body, &mut self.pose),
            Correction::Live | Correction::Full => {
                self.frame.solve(body, &self.pose);
                self.live.set_share(if self.cleans { 1.0 } else { self.share });
                self.live.correct(&mut self.frame, &self.pose, seconds);
            }
        }
        if self.correction != Correction::Off {
            self.frame.swing(&mut self.springs, seconds);
        }
        self.written.clone_from(&self.given);
        links.write(self.frame.locals(), self.frame.model(), &mut self.written);
    }

    /// The same nodes without what the last [`Corrector::correct`] did to them.
    pub fn uncorrected(&mut self, nodes: impl ExactSizeIterator<Item = Transform>) -> Result<&[Transform]> {
        self.take(nodes)?;
        Ok(&self.nodes)
    }

    /// Puts the pose of the neutral body into `self.nodes`. An engine rewrites only what its clips animate, so all
    /// else still holds the last result, which would be corrected over and over.
    fn take(&mut self, nodes: impl ExactSizeIterator<Item = Transform>) -> Result<()> {
        let count = self.rig.node_count();
        if nodes.len() != count {
            let cause = format!("the pose has {} transforms, and the rig {count} nodes", nodes.len());
            return Err(Error::new(cause, "give one for each node, in their order"));
        }
        self.nodes.clear();
        self.nodes.extend(nodes);
        if let Some(node) = self.nodes.iter().position(|node| !node.is_finite()) {
            let cause = format!("the transform of node {node} holds a NaN or an infinity");
            return Err(Error::new(cause, "give finite numbers"));
        }
        let is_same = |a: Vec3, b: Vec3| a.abs_diff_eq(b, ROUNDING * b.abs().max_element());
        for (node, (given, written)) in self.nodes.iter_mut().zip(self.given.iter().zip(&self.written)) {
            if is_same(node.translation, written.translation) {
                node.translation = given.translation;
            }
            if node.rotation.abs_diff_eq(written.rotation, ROUNDING) {
                node.rotation = given.rotation;
            }
            if is_same(node.scale, written.scale) {
                node.scale = given.scale;
            }
        }
        Ok(())
    }
}
