//! Follows the names by which one file refers to others, as far as an [`Access`] permits.

use std::path::{Path, PathBuf};

use super::{file, portable};
use crate::access::{folder, joined};
use crate::{Access, Error, ErrorKind, Result};

impl Access {
    /// The file that the one at `owner` calls `name`, found without the disk. An address on a network is refused,
    /// but for a share that the user has allowed.
    pub fn resolve(&self, owner: &Path, name: &str) -> Result<PathBuf> {
        let name = portable::spelling(name);
        // A drive has one letter, and a scheme more.
        let has_scheme =
            name.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'));
        // Even to look at a share would log in to its server, so one that is allowed is told by its spelling alone.
        let holds = |place: &PathBuf| {
            let place = portable::spelling(&place.to_string_lossy());
            place.starts_with("//") && Path::new(&name).starts_with(place)
        };
        if has_scheme || name.starts_with("//") && !self.places().iter().any(holds) {
            return Err(Error::unsupported(
                format!("it needs `{name}`, which is outside its own folder, and Akimbo fetches no URL"),
                "put that file beside it and mend the path, or export a GLB, which holds everything",
            ));
        }
        Ok(joined(folder(owner), Path::new(&name)))
    }

    /// Refuses a `path` that the file at `owner` may not name. The refusal does not tell whether it exists.
    pub fn check(&self, owner: &Path, path: &Path) -> Result<()> {
        if self.permits(owner, path) {
            return Ok(());
        }
        let cause = format!("it needs `{}`, which is outside its own folder", as_named(owner, path));
        let remedy = "move that file beside it and mend the path, or allow its folder";
        Err(Error::of_kind(ErrorKind::NotAllowed, cause, remedy))
    }

    /// Reads the file at `path` for the one at `owner`.
    pub(super) fn read(&self, owner: &Path, path: &Path) -> Result<Vec<u8>> {
        // The user named the owner, which may itself be a link.
        if path != owner {
            self.check(owner, path)?;
            if !path.exists() {
                let cause = format!("it needs the file `{}`, which is missing", as_named(owner, path));
                return Err(Error::not_found(cause, "put that file there, or mend the path"));
            }
        }
        file::read(path)
    }

    /// Reads the files that the model at `owner` refers to, given their names as it spells them.
    pub fn files_beside(&self, owner: &Path) -> impl Fn(&Path) -> Result<Vec<u8>> {
        move |name| self.read(owner, &self.resolve(owner, &name.to_string_lossy())?)
    }
}

fn as_named(owner: &Path, path: &Path) -> String {
    path.strip_prefix(folder(owner)).unwrap_or(path).display().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn one_caller_does_not_see_what_another_allows() {
        let home = tempfile::tempdir().unwrap();
        let (path, clothes) = (home.path().join("bodies/caped.toml"), home.path().join("clothes"));
        [folder(&path), &clothes].into_iter().try_for_each(std::fs::create_dir).unwrap();
        std::fs::write(&path, "format = 1\nwear = ['../clothes/cape.glb']").unwrap();
        let refusal = |access: &Access| Shape::load_with(&path, access).err().map(|error| error.kind());

        let (first, second) = (Access::default(), Access::default());
        let kept = first.clone();
        assert_eq!(refusal(&first), Some(ErrorKind::NotAllowed));
        first.allow([&clothes]);
        assert_eq!([&first, &kept, &second].map(refusal), [None, None, Some(ErrorKind::NotAllowed)]);
        assert_eq!(Shape::load(&path).unwrap_err().kind(), ErrorKind::NotAllowed);
    }

    #[test]
    fn a_project_opens_its_folder_only_to_the_caller_that_loads_it() {
        let home = tempfile::tempdir().unwrap();
        let (project, body) = (home.path().join("a.project.toml"), home.path().join("bodies/a.toml"));
        std::fs::write(&project, "format = 1").unwrap();
        let (own, other) = (Access::default(), Access::default());
        crate::formats::project::Project::load(&project, &own).unwrap();
        let coat = home.path().join("coat.glb");
        assert!(own.permits(&body, &coat) && !other.permits(&body, &coat));
    }
}
