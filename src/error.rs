//! The one error type.

use std::fmt;

use crate::ErrorKind;

/// Shorthand for results of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the person who can mend it: the file, the place in it, the cause and the remedy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(pub(crate) akimbo_core::Error);

impl Error {
    /// Its sort, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// What went wrong.
    pub fn cause(&self) -> &str {
        self.0.cause()
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        self.0.remedy()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {
    /// The system's, a parser's or a decoder's own error, where there is one.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source()
    }
}
