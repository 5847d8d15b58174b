//! The one error type: where, why, and what to do about it.

use std::fmt;
use std::path::Path;

/// Shorthand for results of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the person who can mend it: the file, the place in it, the cause and the remedy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: Option<String>,
    place: Option<String>,
    cause: String,
    remedy: String,
}

impl Error {
    /// `cause` is a lower-case clause and `remedy` an instruction; neither ends in a full stop.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { file: None, place: None, cause: cause.into(), remedy: remedy.into() }
    }

    /// A name that is not among `known`. The remedy offers the nearest one, or else lists them.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 12;
        let known: Vec<&str> = known.into_iter().collect();
        let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let remedy = match nearest {
            None => format!("leave it out, as there is no {kind} to choose from"),
            Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
            Some(_) if known.len() <= LISTED => format!("choose one of {}", known.join(", ")),
            Some(_) => format!(
                "choose one of the {} that `akimbo info` lists for the file or character",
                known.len()
            ),
        };
        Self::new(format!("unknown {kind} `{name}`"), remedy)
    }

    /// Names the file, unless an inner step already named a more exact one.
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().display().to_string());
        self
    }

    /// Names another file, if the place that is at fault is of a `kind` that only that file has.
    pub(crate) fn blaming(mut self, file: &Path, kind: &str) -> Self {
        self.file.take_if(|_| self.place.as_ref().is_some_and(|place| place.starts_with(kind)));
        self.in_file(file)
    }

    /// Forgets the file and the place, if they are those of a text that only stood in for a file of this name.
    pub fn not_in(self, name: &str) -> Self {
        if self.file.as_deref() == Some(name) { Self::new(self.cause, self.remedy) } else { self }
    }

    /// Names the place in the file, unless an inner step already did.
    pub fn at(mut self, place: impl Into<String>) -> Self {
        self.place.get_or_insert_with(|| place.into());
        self
    }

    /// Names a line, counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        self.at(format!("line {line}"))
    }

    /// The file, the place and the cause on one line, for a warning.
    pub fn summary(&self) -> String {
        let parts = [self.file.as_deref(), self.place.as_deref(), Some(&self.cause)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    }

    /// What went wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  help: {}", self.summary(), self.remedy)
    }
}

impl std::error::Error for Error {}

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
}
