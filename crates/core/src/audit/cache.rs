//! Results of earlier runs, one small file each. A cache that cannot be read or written only costs time, and an
//! entry that is half written does not parse, so shards may share a folder.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use blake3::Hash;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fingerprint;

const EXTENSION: &str = "audit";
/// Entries older than this are deleted when a new build first uses the folder.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct Cache {
    folder: PathBuf,
    /// Of the running program, since another build may solve or measure differently.
    build: Hash,
}

impl Cache {
    /// Where this system keeps a user's caches.
    pub fn usual_folder() -> Option<PathBuf> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let below_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let caches = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
        Some(caches.or_else(|| Some(variable("HOME")?.join(below_home)))?.join("akimbo"))
    }

    pub fn open(folder: PathBuf) -> io::Result<Self> {
        std::fs::create_dir_all(&folder)?;
        // Hashing the program takes longer than a small check, so the hash is kept by the file's stamp.
        let program = std::env::current_exe()?;
        let facts = std::fs::metadata(&program)?;
        let stamp = entry(&folder, fingerprint::of((&program, facts.len(), facts.modified()?)));
        if let Some(build) = std::fs::read(&stamp).ok().and_then(|hex| Hash::from_hex(hex).ok()) {
            return Ok(Self { folder, build });
        }
        let build = blake3::Hasher::new().update_reader(std::fs::File::open(program)?)?.finalize();
        sweep(&folder)?;
        std::fs::write(&stamp, build.to_hex().as_bytes())?;
        Ok(Self { folder, build })
    }

    pub fn get<T: DeserializeOwned>(&self, key: Hash) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.path(key)).ok()?).ok()
    }

    pub fn put(&self, key: Hash, result: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(result) {
            // A full disk must not fail the check.
            let _ = std::fs::write(self.path(key), json);
        }
    }

    fn path(&self, key: Hash) -> PathBuf {
        entry(&self.folder, fingerprint::of((self.build, key)))
    }
}

fn entry(folder: &Path, key: Hash) -> PathBuf {
    folder.join(format!("{key}.{EXTENSION}"))
}

/// Deletes old entries, and nothing else that the folder may hold.
fn sweep(folder: &Path) -> io::Result<()> {
    for file in std::fs::read_dir(folder)?.flatten() {
        let path = file.path();
        let key = path.file_stem().and_then(|stem| Hash::from_hex(stem.as_encoded_bytes()).ok());
        let age =
            file.metadata().and_then(|facts| facts.modified()).ok().and_then(|time| time.elapsed().ok());
        if key.is_some_and(|key| entry(folder, key) == path) && age.is_some_and(|age| age > LIFETIME) {
            // Another run may have swept it already.
            let _ = std::fs::remove_file(path);
        }
    }
    Ok(())
}
