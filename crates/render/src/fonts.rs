//! The system's fonts, for letters that the built-in one lacks. They are listed only once such a letter is met.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef};
use fontdb::{Database, FaceInfo, ID, Style, Weight};

/// Kana, a kanji, a simplified and a traditional hanzi, and hangul. A face with more of them sets more of a name alike.
const SAMPLES: [char; 5] = ['あ', '駅', '汉', '漢', '한'];

/// One face of a font file. It stays in memory, as text may need it at any time.
pub struct SystemFont {
    pub name: String,
    pub file: &'static [u8],
    pub index: u32,
    pub(crate) face: FontRef<'static>,
}

struct Library {
    installed: Database,
    loaded: Vec<&'static SystemFont>,
    answers: HashMap<char, Option<&'static SystemFont>>,
}

/// A font that can draw this letter, if one is installed.
pub fn system_font(letter: char) -> Option<&'static SystemFont> {
    static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(|| {
        let mut installed = Database::new();
        installed.load_system_fonts();
        Mutex::new(Library { installed, loaded: Vec::new(), answers: HashMap::new() })
    });
    if letter.is_control() || letter.is_whitespace() && letter.is_ascii() {
        return None;
    }
    let mut library = LIBRARY.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&known) = library.answers.get(&letter) {
        return known;
    }
    let loaded = library.loaded.iter().copied().find(|font| draws(&font.face, letter));
    let found = loaded.or_else(|| library.best_for(letter).and_then(|id| library.load(id)));
    library.answers.insert(letter, found);
    found
}

impl Library {
    fn best_for(&self, letter: char) -> Option<ID> {
        let rank = |info: &FaceInfo| {
            let breadth = self.installed.with_face_data(info.id, |file, index| {
                let face =
                    FontRef::try_from_slice_and_index(file, index).ok().filter(|face| draws(face, letter))?;
                Some(SAMPLES.iter().filter(|&&sample| face.glyph_id(sample).0 != 0).count())
            })??;
            let oddness = (info.style != Style::Normal, info.weight.0.abs_diff(Weight::NORMAL.0));
            // The name settles a tie, as the order of a folder's files differs from one machine to the next.
            Some(((oddness, Reverse(breadth), info.monospaced, info.post_script_name.clone()), info.id))
        };
        self.installed.faces().filter_map(rank).min_by(|a, b| a.0.cmp(&b.0)).map(|(_, id)| id)
    }

    fn load(&mut self, id: ID) -> Option<&'static SystemFont> {
        let (file, index) =
            self.installed.with_face_data(id, |file, index| (&*file.to_vec().leak(), index))?;
        let face = FontRef::try_from_slice_and_index(file, index).ok()?;
        let name = self.installed.face(id)?.post_script_name.clone();
        let font = Box::leak(Box::new(SystemFont { name, file, index, face }));
        self.loaded.push(font);
        Some(font)
    }
}

/// A font of bitmaps has no outline for it.
fn draws(face: &FontRef, letter: char) -> bool {
    let glyph = face.glyph_id(letter);
    glyph.0 != 0 && (letter.is_whitespace() || face.outline(glyph).is_some())
}
