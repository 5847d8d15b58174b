//! A character that another engine draws and animates.

use akimbo_core::host;
use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::{Body, Character, Correction, Error, Frame, HostGeometry, HostMesh, Result, Shape, Transform};

/// Makes a [`HostRig`] of an engine's scene tree, as it is: in any order, unit and pose, and with any axis up.
/// Nothing is checked until [`HostRigBuilder::build`].
#[derive(Debug, Clone)]
#[must_use]
pub struct HostRigBuilder(host::HostRigBuilder);

impl HostRigBuilder {
    /// `name` is for messages.
    pub fn new(name: &str) -> Self {
        Self(host::HostRigBuilder::new(name))
    }

    /// Says that the engine's axes are left-handed, as Unity's are. That holds for all that it gives and gets.
    pub fn left_handed(self) -> Self {
        Self(self.0.left_handed())
    }

    /// Adds a node, which is known by its place among them, from 0: a bone, or anything that a bone or a mesh hangs
    /// from. Its `parent` may come later. Leave out the object by which the game moves the whole character.
    pub fn node(self, name: &str, parent: Option<usize>, local: Transform) -> Self {
        Self(self.0.node(name, parent, local.inner()))
    }

    /// Adds a mesh: the skin, or a garment, hair or a prop. A rigid one on a node with no parent stands beside the
    /// character, as a shadow or a name plate does, and is left as it is.
    pub fn mesh(self, mesh: HostMesh) -> Self {
        Self(self.0.mesh(mesh))
    }

    /// Gives a role, by its VRM name such as `leftUpperArm`, to the node of this name. The others are guessed.
    pub fn role(self, role: &str, node: &str) -> Self {
        Self(self.0.role(role, node))
    }

    /// Lets the node of this name, and all that hang from it, swing as hair, a tail or cloth does. They meet the body in
    /// whatever shape it has. `stiffness` and `damping` run from 0 to 1, and 0.5 suits most.
    pub fn springs(self, node: &str, stiffness: f32, damping: f32) -> Self {
        Self(self.0.springs(node, stiffness, damping))
    }

    /// Passes on the `role` in a node's `extras`, as a bake has it. If any node has one, nothing is guessed. Words that are
    /// no VRM role are ignored, and [`HostRigBuilder::role`] outranks these.
    pub fn stated_role(self, node: usize, role: &str) -> Self {
        Self(self.0.stated_role(node, role))
    }

    /// Finds the bind pose and the roles, makes the body sliders and places the slots, as for a file. It blocks.
    ///
    /// # Errors
    /// If an index is out of range, a list has the wrong length, a number is not finite, a name is unknown, the nodes
    /// form a loop, or there is no triangle.
    pub fn build(self) -> Result<HostRig> {
        self.0.build().map(HostRig).map_err(Error)
    }
}

/// An engine's nodes and meshes, and the [`Character`] that they make. Cloning is cheap, and one serves every instance.
#[derive(Debug, Clone, RefCastCustom)]
#[repr(transparent)]
pub struct HostRig(host::HostRig);

impl HostRig {
    /// For its sliders, presets and warnings. Its joints are not in the order of the nodes.
    pub fn character(&self) -> &Character {
        Character::wrap(self.0.character())
    }

    /// How many transforms a pose of it has.
    pub fn node_count(&self) -> usize {
        self.0.node_count()
    }

    /// The node that is the joint of this name, or of this VRM role such as `leftHand`.
    pub fn node(&self, joint: &str) -> Option<usize> {
        self.0.node(joint)
    }

    #[ref_cast_custom]
    fn wrap(inner: &host::HostRig) -> &Self;
}

/// One shape of a [`HostRig`], ready to be drawn and corrected. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct HostBody(host::HostBody);

impl HostBody {
    /// Shapes the meshes and measures the body. It blocks for longer than a frame, so a game calls it on another thread.
    ///
    /// # Errors
    /// If a slider is unknown or outside its range, or the shape wears a garment.
    pub fn new(rig: &HostRig, shape: &Shape) -> Result<Self> {
        host::HostBody::new(&rig.0, &shape.0).map(Self).map_err(Error)
    }

    /// That which it is a shape of.
    pub fn rig(&self) -> &HostRig {
        HostRig::wrap(self.0.rig())
    }

    /// The same body, for the rest of the crate.
    pub fn body(&self) -> &Body {
        Body::wrap(self.0.body())
    }

    /// One for each of the rig's meshes, in their order.
    pub fn geometry(&self) -> &[HostGeometry] {
        self.0.geometry()
    }
}

/// An engine's one call a frame, for one instance of a character: it turns a pose of the nodes, made for the character
/// as it came, into a clean one for a [`HostBody`].
#[derive(Debug, Clone)]
pub struct Corrector(host::Corrector);

impl Corrector {
    /// It starts at [`Correction::Live`].
    pub fn new(body: &HostBody) -> Self {
        Self(host::Corrector::new(&body.0))
    }

    /// Goes on with another shape, at once. Swap the meshes in the same frame.
    ///
    /// # Errors
    /// If the body is of another rig.
    pub fn set_body(&mut self, body: &HostBody) -> Result<()> {
        self.0.set_body(&body.0).map_err(Error)
    }

    /// Even `Off` gives the nodes the body's own bones. `Full` needs the whole clip, so here it is `Live`.
    pub fn set_correction(&mut self, correction: Correction) {
        self.0.set_correction(correction.inner());
    }

    /// The floor's height in metres over the soles of the rig at rest, which is 0 at first; or `None` for one who swims,
    /// climbs or falls.
    pub fn set_floor(&mut self, height: Option<f32>) {
        self.0.set_floor(height);
    }

    /// Whether `live` corrects the neutral body too, as poses from captures, trackers or physics need. Otherwise a pose stays
    /// there as it was keyed, and correction fades in as sliders move the skin by up to 2 cm.
    pub fn set_clean(&mut self, cleans: bool) {
        self.0.set_clean(cleans);
    }

    /// The columns of the matrix from the space of the topmost nodes to a world whose Y is up. By it, [springs](HostRigBuilder::springs)
    /// feel the engine move and turn the character.
    pub fn set_placement(&mut self, matrix: [[f32; 4]; 4]) {
        self.0.set_placement(glam::Affine3A::from_mat4(glam::Mat4::from_cols_array_2d(&matrix)));
    }

    /// Forgets earlier frames, as after a cut.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Corrects each node's local transform in place, `seconds` after the last call. It does not allocate.
    ///
    /// A translation, rotation or scale that still holds what the last call wrote stands for what that call was given.
    /// So an engine need not put back the nodes that its clips leave alone.
    ///
    /// # Errors
    /// If there is not one for each node, or a number is not finite. They are then left as they are.
    pub fn correct(&mut self, nodes: &mut [Transform], seconds: f32) -> Result<()> {
        let corrected = self.0.correct(nodes.iter().map(|node| node.inner()), seconds).map_err(Error)?;
        nodes.iter_mut().zip(corrected).for_each(|(node, corrected)| *node = Transform::wrap(*corrected));
        Ok(())
    }

    /// Takes the last correction off the nodes, for a character that goes on without Akimbo.
    ///
    /// # Errors
    /// As for [`Corrector::correct`].
    pub fn restore(&mut self, nodes: &mut [Transform]) -> Result<()> {
        let given = self.0.uncorrected(nodes.iter().map(|node| node.inner())).map_err(Error)?;
        nodes.iter_mut().zip(given).for_each(|(node, given)| *node = Transform::wrap(*given));
        Ok(())
    }

    /// The last pose as it was solved, in the character's model space.
    pub fn frame(&self) -> &Frame {
        Frame::view(self.0.frame())
    }
}
