//! Paths as files spell them. They are text here, so that Windows's are treated alike on every system.

/// With `/`, and without the `\\?\` that Windows puts before a path whose links have been followed.
pub(super) fn spelling(path: &str) -> String {
    let path = path.replace('\\', "/");
    match path.strip_prefix("//?/") {
        Some(rest) if has_drive(rest) => rest.to_owned(),
        Some(rest) => rest.strip_prefix("UNC/").map_or(path.clone(), |share| format!("//{share}")),
        None => path,
    }
}

/// The way from `folder` to `target`, which are both whole paths. None leads to another drive or share, so there
/// it is the whole of `target`.
pub(super) fn way(folder: &str, target: &str) -> String {
    let (folder, target) = (spelling(folder), spelling(target));
    let ((root, from), (other_root, to)) = (split(&folder), split(&target));
    if !root.eq_ignore_ascii_case(&other_root) {
        return target;
    }
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let steps: Vec<&str> = from[shared..].iter().map(|_| "..").chain(to[shared..].iter().copied()).collect();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}

/// The drive or share, if there is one, and the names below it.
fn split(path: &str) -> (String, Vec<&str>) {
    let mut names = path.split('/').filter(|name| !name.is_empty());
    let in_root = if path.starts_with("//") { 2 } else { usize::from(has_drive(path)) };
    (names.by_ref().take(in_root).collect::<Vec<_>>().join("/"), names.collect())
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::Access;
    use crate::formats::project::Project;

    #[test]
    fn the_way_to_a_file_is_relative_within_a_drive_and_whole_beyond_it() {
        for (folder, target, expected) in [
            (r"\\?\C:\game\art", r"\\?\C:\game\clips\wave.bvh", "../clips/wave.bvh"),
            (r"\\?\C:\game", r"c:\game", "."),
            (r"\\?\C:\", r"\\?\C:\game\hat.glb", "game/hat.glb"),
            (r"\\?\C:\game", r"\\?\D:\game\wave.bvh", "D:/game/wave.bvh"),
            (r"\\?\UNC\nas\art\game", r"\\nas\art\clips", "../clips"),
            ("/game/art", "/game/artist/a.glb", "../artist/a.glb"),
        ] {
            assert_eq!(way(folder, target), expected);
            assert_eq!(
                Access::default().resolve(Path::new(""), expected).unwrap(),
                Path::new(if expected == "." { "" } else { expected })
            );
        }
        assert_eq!(way(r"\\?\C:\game", r"\\?\UNC\nas\art\clips"), "//nas/art/clips");
    }

    #[test]
    fn a_project_that_names_a_drive_in_the_long_form_opens() {
        let open = |clips: &str| {
            Project::parse(
                &format!("format = 1\nclips = ['{clips}']"),
                "a.project.toml".as_ref(),
                &Access::default(),
            )
        };
        assert_eq!(open("//?/D:/mocap").unwrap(), open("D:/mocap").unwrap());
        assert!(["//?/UNC/nas/art", "//?/pipe/a", "//nas/art"].iter().all(|address| open(address).is_err()));
    }
}
