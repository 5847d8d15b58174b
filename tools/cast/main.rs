//! Builds everything in `assets/`, with the same bytes on every machine.
//!
//! `cargo run -p akimbo-cast -- [--check] [PART...]` writes the named parts, or all of them. With `--check`
//! it writes nothing, and fails if `assets/` differs from what it would write.

mod body;
mod clips;
mod export;
mod furniture;
mod math;
mod model;
mod skeleton;
mod wardrobe;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use akimbo_core::formats::file::gunzip;
use flate2::Compression;
use flate2::write::GzEncoder;

/// File names and their bytes. One whose name ends in `.gz` is packed as it is written, and compared unpacked.
type Files = Vec<(String, Vec<u8>)>;

/// Marks the models among them for packing, which halves them.
fn packed(files: Files) -> Files {
    let mark = |name: String| if name.ends_with(".glb") { name + ".gz" } else { name };
    files.into_iter().map(|(name, bytes)| (mark(name), bytes)).collect()
}

fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gz")
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let bytes = fs::read(path).ok()?;
    if is_packed(path) { gunzip(&bytes).ok() } else { Some(bytes) }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if !is_packed(path) {
        return fs::write(path, bytes);
    }
    let mut packer = GzEncoder::new(fs::File::create(path)?, Compression::best());
    packer.write_all(bytes)?;
    packer.finish().map(drop)
}

/// One builder, which owns one folder of `assets/`.
struct Part {
    name: &'static str,
    folder: &'static str,
    build: fn() -> Files,
}

const PARTS: &[Part] = &[
    Part { name: "body", folder: "cast", build: body::files },
    Part { name: "clips", folder: "clips", build: clips::files },
    Part { name: "furniture", folder: "furniture", build: furniture::files },
    Part { name: "house-clips", folder: "life/clips", build: clips::house_files },
    Part { name: "wardrobe", folder: "wardrobe", build: wardrobe::files },
];

fn assets() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets")
}

impl Part {
    /// The files of the folder that differ from `files`, are missing, or should not be there.
    fn stale(&self, files: &Files) -> Vec<PathBuf> {
        let folder = assets().join(self.folder);
        let present = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let strays = present.filter(|path| !files.iter().any(|(name, _)| path.ends_with(name)));
        let changed = files.iter().filter(|(name, bytes)| read(&folder.join(name)).as_ref() != Some(bytes));
        strays.chain(changed.map(|(name, _)| folder.join(name))).collect()
    }

    fn write(&self, files: &Files) -> io::Result<()> {
        fs::create_dir_all(assets().join(self.folder))?;
        for path in self.stale(files) {
            match files.iter().find(|(name, _)| path.ends_with(name)) {
                Some((_, bytes)) => write(&path, bytes)?,
                None => fs::remove_file(path)?,
            }
        }
        let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        println!("assets/{}: {} files, {} kB", self.folder, files.len(), bytes / 1000);
        Ok(())
    }
}

fn main() -> io::Result<ExitCode> {
    let (checks, names): (Vec<String>, Vec<String>) = env::args().skip(1).partition(|word| word == "--check");
    if let Some(unknown) = names.iter().find(|name| PARTS.iter().all(|part| part.name != *name)) {
        let known: Vec<&str> = PARTS.iter().map(|part| part.name).collect();
        eprintln!("unknown part `{unknown}`\n  help: name any of {}, or --check", known.join(", "));
        return Ok(ExitCode::from(2));
    }
    let mut status = ExitCode::SUCCESS;
    for part in PARTS.iter().filter(|part| names.is_empty() || names.iter().any(|name| name == part.name)) {
        let files = (part.build)();
        if checks.is_empty() {
            part.write(&files)?;
            continue;
        }
        for path in part.stale(&files) {
            eprintln!("{} is not what tools/cast builds", path.display());
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(path: &Path) -> u64 {
        match fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| size(&entry.unwrap().path())).sum(),
            Err(_) => fs::metadata(path).unwrap().len(),
        }
    }

    #[test]
    fn the_assets_are_what_the_builders_build() {
        let stale: Vec<PathBuf> = PARTS.iter().flat_map(|part| part.stale(&(part.build)())).collect();
        assert!(stale.is_empty(), "run `cargo run -p akimbo-cast` to rebuild {stale:?}");
    }

    #[test]
    fn the_assets_stay_under_six_megabytes() {
        assert!(size(&assets()) < 6_000_000, "assets/ holds {} bytes", size(&assets()));
    }
}
