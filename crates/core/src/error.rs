//! The one error type: where, why, and what to do about it.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

/// Shorthand for results of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The sort of a failure, for a program to act on. An error's wording is for people, and may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or folder is missing.
    NotFound,
    /// The system could not read or write something.
    Io,
    /// A file is damaged, or a value makes no sense.
    Invalid,
    /// The input may be sound, but this version or build of Akimbo cannot use it.
    Unsupported,
    /// The input is larger than a limit.
    OverLimit,
    /// No slider, garment, take or the like has the name that was given.
    UnknownName,
    /// A file names another outside its own folder, in a place that has not been allowed.
    NotAllowed,
    /// Writing would replace a file that must be kept.
    WouldOverwrite,
    /// There is no display or graphics driver, or one has failed.
    Graphics,
}

/// What an error is about, where a caller knows more than its maker: the file to blame, or a way out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Topic {
    /// An unknown name that is close to a known one, which the remedy offers.
    Misspelling,
    /// An unknown name, where the known ones are too many to list.
    ManyNames,
    /// A role that the user has given to a joint.
    Role,
    /// The edit of this slot.
    Slot(String),
    /// A character that lacks some of a humanoid's roles.
    NotHumanoid,
    /// A body file that was made for another character.
    OtherCharacter,
    /// A saved game that was played with other content.
    OtherContent,
    /// A model with no mesh that can be read, whose clips may still be sound.
    NoMesh,
    /// A window that cannot be shown.
    Window,
}

/// A failure, worded for the person who can mend it: the file, the place in it, the cause and the remedy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    topic: Option<Topic>,
    file: Option<String>,
    place: Option<String>,
    cause: String,
    remedy: String,
    source: Option<SourceError>,
}

/// Two are equal if they read the same.
#[derive(Debug, Clone)]
struct SourceError(Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for SourceError {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for SourceError {}

impl Error {
    /// `cause` is a lower-case clause and `remedy` an instruction; neither ends in a full stop. Neither names a
    /// command or a flag, which only the program has.
    pub fn of_kind(kind: ErrorKind, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (cause, remedy) = (cause.into(), remedy.into());
        Self(Box::new(Details { kind, topic: None, file: None, place: None, cause, remedy, source: None }))
    }

    /// For invalid input.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Invalid, cause, remedy)
    }

    pub fn not_found(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::NotFound, cause, remedy)
    }

    pub fn unsupported(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Unsupported, cause, remedy)
    }

    pub fn over_limit(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::OverLimit, cause, remedy)
    }

    pub fn would_overwrite(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::WouldOverwrite, cause, remedy)
    }

    pub fn graphics(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Graphics, cause, remedy)
    }

    /// `failure`, such as "it cannot be read", is followed by the system's own words.
    pub fn io(failure: &str, source: io::Error, remedy: impl Into<String>) -> Self {
        let kind = if source.kind() == io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::Io };
        Self::of_kind(kind, format!("{failure}: {source}"), remedy).with_source(source)
    }

    /// A name that is not among `known`. The remedy offers the nearest one, or else lists them.
    pub fn unknown<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::unknown_among(noun, name, &Vec::from_iter(known))
    }

    /// Not generic, so that it is compiled once.
    fn unknown_among(noun: &str, name: &str, known: &[&str]) -> Self {
        const LISTED: usize = 12;
        let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        let error =
            |remedy| Self::of_kind(ErrorKind::UnknownName, format!("unknown {noun} `{name}`"), remedy);
        match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            None => error(format!("leave it out, as there is no {noun} to choose from")),
            Some(nearest) if likeness(nearest) > 0.8 => {
                error(format!("did you mean `{nearest}`?")).about(Topic::Misspelling)
            }
            Some(_) if known.len() <= LISTED => error(format!("choose one of {}", known.join(", "))),
            Some(_) => error(format!("choose one of the {} that the file or character has", known.len()))
                .about(Topic::ManyNames),
        }
    }

    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(SourceError(Arc::new(source)));
        self
    }

    pub fn about(mut self, topic: Topic) -> Self {
        self.0.topic = Some(topic);
        self
    }

    /// The same failure with a better remedy, to which nothing is added for its topic.
    pub fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        (self.0.remedy, self.0.topic) = (remedy.into(), None);
        self
    }

    /// Goes on with the remedy. `more` starts with its own space or punctuation.
    pub fn extend_remedy(mut self, more: &str) -> Self {
        self.0.remedy += more;
        self
    }

    /// Names the file, unless an inner step already named a more exact one.
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().display().to_string());
        self
    }

    /// Names the place in the file, unless an inner step already did.
    pub fn at(mut self, place: impl Into<String>) -> Self {
        self.0.place.get_or_insert_with(|| place.into());
        self
    }

    /// Names a line, counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        self.at(format!("line {line}"))
    }

    /// For a caller that knows better which file is at fault.
    pub fn without_file(mut self) -> Self {
        self.0.file = None;
        self
    }

    /// For a text that the user never saw, so that its lines mean nothing.
    pub fn without_place(mut self) -> Self {
        self.0.place = None;
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn topic(&self) -> Option<&Topic> {
        self.0.topic.as_ref()
    }

    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// What went wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    /// The file, the place and the cause on one line, for a warning.
    pub fn summary(&self) -> String {
        let parts = [self.file(), self.0.place.as_deref(), Some(self.cause())];
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  help: {}", self.summary(), self.remedy())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0.source.as_ref()?.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_file_place_cause_and_remedy() {
        let error = Error::new("it is cut", "export it again").at_line(3).in_file("a.bvh").in_file("b");
        assert_eq!(error.to_string(), "a.bvh: line 3: it is cut\n  help: export it again");
    }

    #[test]
    fn a_misspelt_name_gets_the_nearest() {
        assert_eq!(
            Error::unknown("slider", "wieght", ["height", "weight"]).remedy(),
            "did you mean `weight`?"
        );
        assert_eq!(Error::unknown("body", "zzz", ["sumo", "pear"]).remedy(), "choose one of sumo, pear");
    }

    #[test]
    fn another_remedy_keeps_the_kind_and_the_source() {
        let error = Error::io("it cannot be read", io::ErrorKind::PermissionDenied.into(), "ask");
        let error = error.with_remedy("ask again");
        assert_eq!((error.kind(), error.remedy()), (ErrorKind::Io, "ask again"));
        let source = std::error::Error::source(&error).unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!(source.kind(), io::ErrorKind::PermissionDenied);
    }

    #[test]
    fn an_error_is_one_pointer_and_crosses_threads() {
        fn size_of_shared<T: Send + Sync + 'static>() -> usize {
            size_of::<T>()
        }
        assert_eq!(size_of_shared::<Result<()>>(), size_of::<usize>());
    }
}
