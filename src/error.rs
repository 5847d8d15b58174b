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

#[cfg(all(test, feature = "cast"))]
mod tests {
    use std::error::Error as _;
    use std::io;

    use crate::ErrorKind::*;
    use crate::{Access, Body, Character, Clip, Shape};

    #[test]
    fn common_errors_have_their_kinds_and_name_no_flag_or_command() {
        let home = tempfile::tempdir().unwrap();
        let file = |name: &str, text: &str| {
            let path = home.path().join(name);
            std::fs::write(&path, text).map(|()| path).unwrap()
        };
        let adult = Character::built_in("adult").unwrap();
        let body = |shape: Shape| Body::new(&adult, &shape).err();
        let (cut, frames) =
            (file("cut.bvh", "HIERARCHY"), format!("HIERARCHY ROOT a {{{}", "JOINT b {".repeat(600)));
        for (error, kind) in [
            (Character::load(home.path().join("absent.glb")).err(), NotFound),
            (Access::to([home.path().join("absent")]).err(), NotFound),
            (Clip::load(&cut, None).err(), Invalid),
            (body(Shape::default().with_slider("weight", 99.0)), Invalid),
            (Character::load(file("notes.txt", "Hello")).err(), Unsupported),
            (Shape::load(file("new.toml", "format = 99")).err(), Unsupported),
            (Clip::from_bytes("deep.bvh", frames.as_bytes(), None).err(), OverLimit),
            (Clip::load(&cut, Some("zzz")).err(), UnknownName),
            (Clip::built_in("zzz").err(), UnknownName),
            (adult.preset("zzz").err(), UnknownName),
            (body(Shape::default().with_slider("zzz", 0.0)), UnknownName),
            (body(Shape::default().wearing("zzz")), UnknownName),
            (Shape::load(file("caped.toml", "format = 1\nwear = ['../cape.glb']")).err(), NotAllowed),
            (Shape::default().save(&cut).err(), WouldOverwrite),
        ] {
            let error = error.unwrap();
            assert_eq!(error.kind(), kind, "{error}");
            let text = format!("{} {}", error.cause(), error.remedy());
            assert!(!text.contains("--") && !text.contains("`akimbo"), "{error}");
        }
    }

    #[test]
    fn the_source_is_the_error_of_the_system_or_the_parser() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("body.toml");
        let absent = Shape::load(&path).unwrap_err();
        assert_eq!(
            absent.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(),
            io::ErrorKind::NotFound
        );
        std::fs::write(&path, "format = 1\nwear = [").unwrap();
        assert!(Shape::load(&path).unwrap_err().source().unwrap().to_string().contains("TOML"));
    }

    #[test]
    fn a_character_may_name_files_in_an_allowed_folder_and_the_next_one_may_not() {
        let path = akimbo_testing::root("assets/cast/adult.glb");
        let access = Access::to([akimbo_testing::root("assets/wardrobe")]).unwrap();
        let dressed = |character: Character| Body::new(&character, &Shape::default().wearing("coat"));
        dressed(Character::load_with(&path, &access).unwrap()).unwrap();
        assert_eq!(dressed(Character::load(&path).unwrap()).err().unwrap().kind(), NotAllowed);
    }
}
