//! Content refers to content by name, and the simulation by index.
//!
//! An id reads and writes itself as its name, through the [`Names`] in force on this thread. So a misspelt name in a
//! file is an error with the parser's own line, and a save outlives a change to the order of the content.

use std::cell::RefCell;
use std::sync::Arc;

use akimbo_core::{Error, Result, Topic};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// An index into one section of a catalogue.
pub trait Id: Copy {
    const SECTION: Section;
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident, $section:ident, $key:literal, $noun:literal;)*) => {
        /// A kind of thing that content names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Section { $($section),* }

        impl Section {
            pub const ALL: &[Self] = &[$(Self::$section),*];

            /// The key under which a content file declares them.
            pub fn key(self) -> &'static str {
                match self { $(Self::$section => $key),* }
            }

            fn noun(self) -> &'static str {
                match self { $(Self::$section => $noun),* }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $id(u16);

            impl Id for $id {
                const SECTION: Section = Section::$section;

                fn from_index(index: usize) -> Self {
                    Self(index as u16)
                }

                fn index(self) -> usize {
                    self.0.into()
                }
            }

            impl Serialize for $id {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    write(Self::SECTION, self.index(), serializer)
                }
            }

            impl<'de> Deserialize<'de> for $id {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    read(Self::SECTION, &String::deserialize(deserializer)?).map(Self::from_index)
                }
            }
        )*
    };
}

ids! {
    MotiveId, Motive, "motives", "motive";
    /// A kind of object.
    KindId, Kind, "objects", "object";
    InteractionId, Interaction, "interactions", "interaction";
    CareerId, Career, "careers", "career";
    TraitId, Trait, "traits", "trait";
    SkillId, Skill, "skills", "skill";
    MoodletId, Moodlet, "moodlets", "moodlet";
    EmotionId, Emotion, "emotions", "emotion";
    MannerId, Manner, "manners", "rule of manners";
    /// Nothing refers to one, but each section has an id.
    #[allow(dead_code)]
    HappeningId, Happening, "happenings", "happening";
    RoomPlanId, RoomPlan, "rooms", "sort of room";
    TopicId, Topic, "topics", "topic";
    SpeechId, Speech, "speech", "way of speaking";
    RuleId, Rule, "rules", "rule of conversation";
    /// A word that some `tags` list holds, or the name of an object, an interaction or a topic.
    Tag, Tag, "tags", "tag";
}

/// Every name of a catalogue, in the order of its ids.
#[derive(Debug, Default)]
pub struct Names([Vec<String>; Section::ALL.len()]);

thread_local! {
    static IN_FORCE: RefCell<Option<Arc<Names>>> = const { RefCell::new(None) };
}

impl Names {
    /// Adds a name, unless it is known.
    pub fn declare(&mut self, section: Section, name: &str) -> Result<()> {
        let names = &mut self.0[section as usize];
        if names.len() > usize::from(u16::MAX) {
            return Err(Error::new(format!("there are too many {}", section.key()), "remove some"));
        }
        if !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
        Ok(())
    }

    pub fn of(&self, section: Section) -> &[String] {
        &self.0[section as usize]
    }

    pub fn find(&self, section: Section, name: &str) -> Result<usize> {
        let names = self.of(section);
        names.iter().position(|known| known == name).ok_or_else(|| {
            let error = Error::unknown(section.noun(), name, names.iter().map(String::as_str));
            match error.topic() {
                Some(Topic::ManyNames) => error.with_remedy(format!("declare it under `{}`", section.key())),
                _ => error,
            }
        })
    }

    /// Runs `work`, in which ids can be serialised and deserialised.
    pub fn in_force<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        let outer = IN_FORCE.replace(Some(self.clone()));
        let result = work();
        IN_FORCE.set(outer);
        result
    }
}

const NO_NAMES: &str = "an id is only read or written inside `Catalogue::naming`";

fn write<S: Serializer>(section: Section, index: usize, serializer: S) -> Result<S::Ok, S::Error> {
    IN_FORCE.with_borrow(|names| match names.as_ref().and_then(|names| names.of(section).get(index)) {
        Some(name) => serializer.serialize_str(name),
        None => Err(ser::Error::custom(NO_NAMES)),
    })
}

fn read<E: de::Error>(section: Section, name: &str) -> Result<usize, E> {
    IN_FORCE.with_borrow(|names| {
        let found = names.as_ref().ok_or_else(|| E::custom(NO_NAMES))?.find(section, name);
        found.map_err(|error| E::custom(format!("{} ({})", error.cause(), error.remedy())))
    })
}
