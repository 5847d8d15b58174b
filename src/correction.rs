//! The levels of correction.

/// How much is done to make motion fit a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Correction {
    /// Joint rotations are copied.
    Off,
    /// Hands follow their slots, and feet stay planted. It sees one frame.
    Slots,
    /// Limbs also keep out of the body and the floor, and touches stay in place. It sees this frame and earlier ones.
    Live,
    /// The same from the whole clip, with the back, the fingers and an animator's edits.
    Full,
}

impl Correction {
    pub(crate) fn inner(self) -> akimbo_core::Correction {
        match self {
            Self::Off => akimbo_core::Correction::Off,
            Self::Slots => akimbo_core::Correction::Slots,
            Self::Live => akimbo_core::Correction::Live,
            Self::Full => akimbo_core::Correction::Full,
        }
    }
}
