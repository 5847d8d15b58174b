//! An album in a save, and as a comic on one web page.

use akimbo_core::formats::html::escape;
use akimbo_core::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::album::{Album, Page};
use crate::time::{self, Tick};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SavedAlbum {
    title: String,
    pages: Vec<SavedPage>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedPage {
    tick: Tick,
    caption: String,
    /// A JPEG file, in base 64.
    picture: String,
}

impl SavedAlbum {
    pub fn new(album: &Album) -> Self {
        let page = |page: &Page| SavedPage {
            tick: page.tick,
            caption: page.caption.clone(),
            picture: BASE64_STANDARD.encode(&page.picture),
        };
        Self { title: album.title.clone(), pages: album.pages.iter().map(page).collect() }
    }

    pub fn open(&self) -> Result<Album> {
        let page = |page: &SavedPage| {
            let damaged =
                |_| Error::new("a picture of this saved game's album is damaged", "open another save");
            let picture = BASE64_STANDARD.decode(&page.picture).map_err(damaged)?.into();
            Ok(Page { tick: page.tick, caption: page.caption.clone(), picture })
        };
        Ok(Album { title: self.title.clone(), pages: self.pages.iter().map(page).collect::<Result<_>>()? })
    }
}

/// Such as "Day 2, Tue 07:30".
pub fn date(page: &Page) -> String {
    format!("Day {}, {}", time::day(page.tick) + 1, time::clock(page.tick))
}

const STYLE: &str = "\
body { margin: 0 auto; padding: 24px; max-width: 1400px; background: #f6f0e4; color: #26221e; font: 19px/1.35 system-ui, sans-serif }
h1 { text-align: center; overflow-wrap: anywhere }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 400px), 1fr)); gap: 20px }
figure { margin: 0; border: 4px solid #26221e; border-radius: 6px; background: #fff; break-inside: avoid }
img { display: block; width: 100% }
figcaption { padding: 10px 14px; border-top: 4px solid #26221e; white-space: pre-wrap; overflow-wrap: anywhere }
small { display: block; color: #7a7066 }";

/// One file, with the pictures inside it and the captions as text.
pub fn html(album: &Album) -> String {
    let panel = |page: &Page| {
        let (picture, caption, date) =
            (BASE64_STANDARD.encode(&page.picture), escape(&page.caption), date(page));
        format!(
            "<figure><img alt=\"\" src=\"data:image/jpeg;base64,{picture}\">\
             <figcaption><small>{date}</small>{caption}</figcaption></figure>\n"
        )
    };
    let (title, panels) = (escape(&album.title), album.pages.iter().map(panel).collect::<String>());
    format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{STYLE}\n</style>\n<h1>{title}</h1>\n<main>\n{panels}</main>\n"
    )
}
