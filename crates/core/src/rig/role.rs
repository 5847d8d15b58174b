//! What a joint is for in a humanoid, by the names of VRM 1.0.

use super::JointId;
use crate::{Error, Result};

/// The character's own left, which is +X, or right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    /// The sign of X on this side.
    pub fn sign(self) -> f32 {
        [1.0, -1.0][self.index()]
    }

    pub fn name(self) -> &'static str {
        ["left", "right"][self.index()]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    Eye(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    Foot(Side),
    Toes(Side),
    /// The collarbone.
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    Hand(Side),
    /// One of a finger's three joints, counted from the hand.
    Finger(Side, Finger, u8),
}

impl Role {
    const CENTRAL: [Self; 7] =
        [Self::Hips, Self::Spine, Self::Chest, Self::UpperChest, Self::Neck, Self::Head, Self::Jaw];
    const SIDED: [fn(Side) -> Self; 9] = [
        Self::Eye,
        Self::UpperLeg,
        Self::LowerLeg,
        Self::Foot,
        Self::Toes,
        Self::Shoulder,
        Self::UpperArm,
        Self::LowerArm,
        Self::Hand,
    ];
    const COUNT: usize = 55;

    /// Every role, each after the roles above it in a body.
    pub fn all() -> impl Iterator<Item = Self> {
        let sided = Self::SIDED.into_iter().flat_map(|role| Side::BOTH.map(role));
        let fingers = Side::BOTH.into_iter().flat_map(|side| {
            Finger::ALL.into_iter().flat_map(move |finger| (0..3).map(move |n| Self::Finger(side, finger, n)))
        });
        Self::CENTRAL.into_iter().chain(sided).chain(fingers)
    }

    /// The roles without which a skeleton cannot be retargeted or corrected.
    pub fn required() -> impl Iterator<Item = Self> {
        let limbs = [Self::UpperLeg, Self::LowerLeg, Self::Foot, Self::UpperArm, Self::LowerArm, Self::Hand];
        [Self::Hips, Self::Head].into_iter().chain(limbs.into_iter().flat_map(|role| Side::BOTH.map(role)))
    }

    /// From the shoulder joint to the wrist.
    pub fn arm(side: Side) -> [Self; 3] {
        [Self::UpperArm(side), Self::LowerArm(side), Self::Hand(side)]
    }

    /// From the hip joint to the ankle.
    pub fn leg(side: Side) -> [Self; 3] {
        [Self::UpperLeg(side), Self::LowerLeg(side), Self::Foot(side)]
    }

    pub fn side(self) -> Option<Side> {
        (self.index() >= Self::CENTRAL.len()).then(|| match self {
            Self::Finger(side, ..) => side,
            _ => Side::BOTH[(self.index() - Self::CENTRAL.len()) % 2],
        })
    }

    /// The same role on the other side.
    pub fn mirrored(self) -> Self {
        match (self, self.side()) {
            (Self::Finger(side, finger, n), _) => Self::Finger(side.other(), finger, n),
            (_, Some(side)) => Self::SIDED[(self.index() - Self::CENTRAL.len()) / 2](side.other()),
            (_, None) => self,
        }
    }

    /// Itself, then the role above it in a body that has them all, and so on to the hips.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&role| {
            Some(match role {
                Self::Hips => return None,
                Self::Spine | Self::UpperLeg(_) => Self::Hips,
                Self::Chest => Self::Spine,
                Self::UpperChest => Self::Chest,
                Self::Neck | Self::Shoulder(_) => Self::UpperChest,
                Self::Head => Self::Neck,
                Self::Jaw | Self::Eye(_) => Self::Head,
                Self::LowerLeg(side) => Self::UpperLeg(side),
                Self::Foot(side) => Self::LowerLeg(side),
                Self::Toes(side) => Self::Foot(side),
                Self::UpperArm(side) => Self::Shoulder(side),
                Self::LowerArm(side) => Self::UpperArm(side),
                Self::Hand(side) => Self::LowerArm(side),
                Self::Finger(side, _, 0) => Self::Hand(side),
                Self::Finger(side, finger, n) => Self::Finger(side, finger, n - 1),
            })
        })
    }

    /// The VRM 1.0 name, such as `leftUpperArm`.
    pub fn name(self) -> String {
        const CENTRAL: [&str; 7] = ["hips", "spine", "chest", "upperChest", "neck", "head", "jaw"];
        const SIDED: [&str; 9] =
            ["Eye", "UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand"];
        match (self, self.side()) {
            (Self::Finger(side, finger, n), _) => {
                let bones = match finger {
                    Finger::Thumb => ["Metacarpal", "Proximal", "Distal"],
                    _ => ["Proximal", "Intermediate", "Distal"],
                };
                format!("{}{finger:?}{}", side.name(), bones[usize::from(n)])
            }
            (_, Some(side)) => format!("{}{}", side.name(), SIDED[(self.index() - CENTRAL.len()) / 2]),
            (_, None) => CENTRAL[self.index()].to_owned(),
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|role| role.name() == name)
    }

    /// The same, or an error that lists the names.
    pub fn named(name: &str) -> Result<Self> {
        let known: Vec<String> = Self::all().map(Self::name).collect();
        Self::from_name(name).ok_or_else(|| Error::unknown("role", name, known.iter().map(String::as_str)))
    }

    /// The place in [`Role::all`].
    fn index(self) -> usize {
        match self {
            Self::Hips => 0,
            Self::Spine => 1,
            Self::Chest => 2,
            Self::UpperChest => 3,
            Self::Neck => 4,
            Self::Head => 5,
            Self::Jaw => 6,
            Self::Eye(side) => 7 + side.index(),
            Self::UpperLeg(side) => 9 + side.index(),
            Self::LowerLeg(side) => 11 + side.index(),
            Self::Foot(side) => 13 + side.index(),
            Self::Toes(side) => 15 + side.index(),
            Self::Shoulder(side) => 17 + side.index(),
            Self::UpperArm(side) => 19 + side.index(),
            Self::LowerArm(side) => 21 + side.index(),
            Self::Hand(side) => 23 + side.index(),
            Self::Finger(side, finger, n) => 25 + 15 * side.index() + 3 * finger as usize + usize::from(n),
        }
    }
}

/// Which joint of one skeleton plays each role.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Roles([Option<JointId>; Role::COUNT]);

impl Default for Roles {
    fn default() -> Self {
        Self([None; Role::COUNT])
    }
}

impl FromIterator<(Role, JointId)> for Roles {
    fn from_iter<T: IntoIterator<Item = (Role, JointId)>>(pairs: T) -> Self {
        let mut roles = Self::default();
        pairs.into_iter().for_each(|(role, joint)| roles.set(role, joint));
        roles
    }
}

impl Roles {
    pub fn get(&self, role: Role) -> Option<JointId> {
        self.0[role.index()]
    }

    pub fn set(&mut self, role: Role, joint: JointId) {
        self.0[role.index()] = Some(joint);
    }

    pub fn clear(&mut self, role: Role) {
        self.0[role.index()] = None;
    }

    /// The nearest role above this one that has a joint.
    pub fn above(&self, role: Role) -> Option<(Role, JointId)> {
        role.lineage().skip(1).find_map(|above| Some((above, self.get(above)?)))
    }

    /// The roles that have a joint, in the order of [`Role::all`].
    pub fn iter(&self) -> impl Iterator<Item = (Role, JointId)> {
        Role::all().filter_map(|role| Some((role, self.get(role)?)))
    }

    pub fn of(&self, joint: JointId) -> Option<Role> {
        self.iter().find_map(|(role, other)| (other == joint).then_some(role))
    }

    /// Without each role whose joint an earlier one has. The required roles come first.
    pub fn distinct(&self) -> Self {
        let mut distinct = Self::default();
        for (role, joint) in
            Role::required().filter_map(|role| Some((role, self.get(role)?))).chain(self.iter())
        {
            if !distinct.0.contains(&Some(joint)) {
                distinct.set(role, joint);
            }
        }
        distinct
    }

    /// The required roles that have no joint.
    pub fn missing(&self) -> Vec<Role> {
        Role::required().filter(|&role| self.get(role).is_none()).collect()
    }

    /// Their names, as a list for a message.
    pub fn missing_names(&self) -> String {
        self.missing().into_iter().map(Role::name).collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_are_listed_in_index_order_and_named_as_in_vrm() {
        assert!(Role::all().map(Role::index).eq(0..Role::COUNT));
        assert!(Role::all().all(|role| Role::from_name(&role.name()) == Some(role)));
        assert_eq!(Role::UpperArm(Side::Left).name(), "leftUpperArm");
        assert_eq!(Role::Finger(Side::Right, Finger::Thumb, 0).name(), "rightThumbMetacarpal");
        assert_eq!(Role::Finger(Side::Left, Finger::Little, 1).name(), "leftLittleIntermediate");
    }
}
