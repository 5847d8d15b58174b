//! What a joint's name says, whatever its prefix, letter case and separators.

use crate::rig::{Finger, Side};

/// The piece of a body that a name speaks of. Some words need their neighbours to settle a role.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The pelvis, or with a side, a thigh or the bone that leads to it.
    Hip,
    Spine,
    Neck,
    Head,
    Jaw,
    Eye,
    Collar,
    /// A collarbone or an upper arm.
    Shoulder,
    /// An upper arm, or any joint of an arm that is only numbered.
    Arm,
    Forearm,
    Wrist,
    Hand,
    Palm,
    Finger(Finger),
    /// A finger that is only numbered.
    Digit,
    Thigh,
    /// A thigh, a shin, or any joint of a leg that is only numbered.
    Leg,
    Shin,
    Foot,
    Toe,
}

/// Matched against runs of whole words; the first row that fits wins.
const PARTS: &[(Part, &[&str])] = &[
    (Part::Finger(Finger::Thumb), &["thumb"]),
    (Part::Palm, &["metacarpal", "carpal", "palm", "inhand", "fingerbase", "meta"]),
    (Part::Finger(Finger::Index), &["index", "pointer"]),
    (Part::Finger(Finger::Middle), &["middle", "mid"]),
    (Part::Finger(Finger::Ring), &["ring"]),
    (Part::Finger(Finger::Little), &["little", "pinky", "pinkie"]),
    (Part::Digit, &["finger", "fingers"]),
    (Part::Toe, &["toe", "toes", "toebase", "ball"]),
    (Part::Foot, &["foot", "ankle"]),
    (Part::Shin, &["lowerleg", "lowleg", "loleg", "leglower", "shin", "calf", "knee", "tibia"]),
    (Part::Thigh, &["upperleg", "upleg", "legupper", "thigh", "femur"]),
    (Part::Leg, &["leg"]),
    (Part::Hand, &["hand"]),
    (Part::Wrist, &["wrist"]),
    (Part::Forearm, &["forearm", "lowerarm", "lowarm", "loarm", "armlower", "elbow", "radius"]),
    (Part::Arm, &["upperarm", "uparm", "arm", "humerus"]),
    (Part::Collar, &["collar", "collarbone", "clavicle", "scapula"]),
    (Part::Shoulder, &["shoulder", "shldr"]),
    (Part::Eye, &["eye", "eyeball"]),
    (Part::Jaw, &["jaw", "lowerjaw"]),
    (Part::Head, &["head"]),
    (Part::Neck, &["neck", "lowerneck", "upperneck"]),
    (Part::Hip, &["hip", "hips", "hipjoint", "pelvis", "buttock"]),
    (Part::Spine, &["spine", "chest", "torso", "abdomen", "waist", "thorax", "lowerback", "upperback"]),
];

/// Joints that steer a rig or hold a prop, and are no part of the body.
const CONTROLS: &[&str] = &[
    "ik", "ctrl", "control", "pole", "target", "mch", "org", "slot", "socket", "weapon", "prop", "vis",
    "tweak",
];
const TWISTS: &[&str] = &["twist", "roll"];
const TIPS: &[&str] = &["end", "endsite", "nub", "leaf", "tip", "top"];
/// What hangs from a body in chains that are no limbs.
const TRIMMINGS: &[&str] = &[
    "hair", "ponytail", "pigtail", "braid", "tail", "skirt", "dress", "coat", "cape", "scarf", "ribbon",
    "ear", "antenna", "breast", "bust",
];
/// Words that make "eye" a piece of the face around it.
const AROUND_EYE: &[&str] = &["lid", "brow", "blink", "lash", "inner", "outer", "upper", "lower"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Name {
    pub side: Option<Side>,
    /// `None` for controls, twist joints and tips as well as for unknown words.
    pub part: Option<Part>,
    pub is_control: bool,
    pub is_twist: bool,
    /// The end of a bone, which moves nothing.
    pub is_tip: bool,
    /// Hair, cloth, a tail or the like, by a name that says nothing else.
    pub is_trimming: bool,
    /// Rigify marks the bones that move the skin with `DEF-`.
    pub deforms: bool,
    /// The first digit after the word "finger".
    pub digit: Option<u32>,
}

impl Name {
    pub fn parse(name: &str) -> Self {
        let mut words = words(name.rsplit([':', '|']).next().unwrap_or(name));
        let side = take_side(&mut words);
        let has = |list: &[&str]| has_any(&words, list);
        let (is_control, is_twist, is_tip) = (has(CONTROLS), has(TWISTS), has(TIPS));
        let part = PARTS.iter().find(|(_, spellings)| has(spellings)).map(|&(part, _)| part);
        let is_aside = is_control || is_twist || is_tip || (part == Some(Part::Eye) && has(AROUND_EYE));
        let number = words.iter().skip_while(|word| *word != "finger").nth(1);
        Self {
            side,
            part: part.filter(|_| !is_aside),
            is_control,
            is_twist,
            is_tip,
            is_trimming: part.is_none() && has(TRIMMINGS),
            deforms: has(&["def"]),
            digit: number.and_then(|number| number.chars().next()?.to_digit(10)),
        }
    }
}

/// Splits at separators, at digits and where the case changes: `LHipJoint2` is l, hip, joint, 2.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (index, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let continues = index.checked_sub(1).map(|last| letters[last]).is_some_and(|last| {
            let lower_follows = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
            let is_capital = letter.is_uppercase() && (last.is_lowercase() || lower_follows);
            last.is_alphanumeric() && last.is_numeric() == letter.is_numeric() && !is_capital
        });
        match words.last_mut() {
            Some(word) if continues => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
    }
    words.iter().flat_map(|word| unglued(word)).collect()
}

/// Splits a word written without breaks, such as `lefthandindex`, if it is wholly made of known words.
fn unglued(word: &str) -> Vec<String> {
    const SIDES: &[&str] = &["left", "right", "l", "r"];
    let known =
        || PARTS.iter().flat_map(|(_, spellings)| *spellings).chain(CONTROLS).chain(TWISTS).chain(TIPS);
    let mut pieces = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let longest =
            known().chain(SIDES).filter(|piece| rest.starts_with(**piece)).max_by_key(|piece| piece.len());
        let Some(piece) = longest else { return vec![word.to_owned()] };
        pieces.push((*piece).to_owned());
        rest = &rest[piece.len()..];
    }
    pieces
}

fn take_side(words: &mut Vec<String>) -> Option<Side> {
    let (place, side) = words.iter().enumerate().find_map(|(place, word)| match word.as_str() {
        "left" | "l" => Some((place, Side::Left)),
        "right" | "r" => Some((place, Side::Right)),
        _ => None,
    })?;
    words.remove(place);
    Some(side)
}

/// Whether one word, or two neighbours run together, is in `list`.
fn has_any(words: &[String], list: &[&str]) -> bool {
    list.iter().any(|spelling| {
        words.iter().any(|word| word == spelling)
            || words.windows(2).any(|pair| spelling.strip_prefix(&pair[0]) == Some(&pair[1]))
    })
}
