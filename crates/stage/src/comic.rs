//! An album as one picture: framed panels in rows, each with its caption under it.

use akimbo_core::{Error, Result};
use akimbo_life::album::{Album, Page};
use akimbo_life::content::album::date;
use akimbo_render::{Font, Label};
use glam::{IVec2, UVec2};
use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgba, RgbaImage};

/// Pixels: of a panel's picture, and so of every picture that an album takes.
pub const PICTURE: UVec2 = UVec2::new(720, 480);
const GUTTER: u32 = 24;
const BORDER: u32 = 4;
const PADDING: u32 = 12;
const LINE: u32 = 28;
const TITLE: u32 = 52;
/// A picture of more would be too large for most viewers.
const MOST_PAGES: usize = 90;

const INK: [u8; 3] = [38, 34, 30];
const FAINT: [u8; 3] = [122, 112, 102];
const PAPER: Rgba<u8> = Rgba([246, 240, 228, 255]);

pub fn comic(album: &Album) -> Result<RgbaImage> {
    if album.pages.len() > MOST_PAGES {
        let cause =
            format!("one picture holds at most {MOST_PAGES} pages, and the album has {}", album.pages.len());
        return Err(Error::new(cause, "export it as a web page"));
    }
    let (font, columns) =
        (Font::new()?, if album.pages.len() > 4 { 3 } else { album.pages.len().clamp(1, 2) });
    let captions: Vec<Vec<String>> = album.pages.iter().map(|page| wrapped(&font, &page.caption)).collect();
    let lines = |row: &[Vec<String>]| 1 + row.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let height = |row: &[Vec<String>]| PICTURE.y + 3 * BORDER + 2 * PADDING + LINE * lines(row);
    let (pitch, mut top) = (PICTURE.x + 2 * BORDER + GUTTER, TITLE + 2 * GUTTER);
    let rows: u32 = captions.chunks(columns).map(|row| height(row) + GUTTER).sum();
    let mut sheet = RgbaImage::from_pixel(GUTTER + pitch * columns as u32, top + rows, PAPER);

    let title = line(&font, &album.title, TITLE, sheet.width() - 2 * GUTTER, INK);
    let left = (sheet.width() - title.width()) / 2;
    imageops::overlay(&mut sheet, &title, left.into(), (GUTTER - BORDER).into());
    for (pages, row) in album.pages.chunks(columns).zip(captions.chunks(columns)) {
        for (column, (page, caption)) in (0..).zip(pages.iter().zip(row)) {
            let panel = panel(&font, page, caption, height(row))?;
            imageops::replace(&mut sheet, &panel, (GUTTER + column * pitch).into(), top.into());
        }
        top += height(row) + GUTTER;
    }
    Ok(sheet)
}

/// A page's picture, at [`PICTURE`]'s size whatever its file says.
pub fn picture(page: &Page) -> Result<RgbaImage> {
    let damaged = |_| Error::new("a picture of the album is damaged", "remove its page");
    let picture = image::load_from_memory_with_format(&page.picture, ImageFormat::Jpeg).map_err(damaged)?;
    Ok(imageops::resize(&picture.into_rgba8(), PICTURE.x, PICTURE.y, FilterType::Triangle))
}

fn panel(font: &Font, page: &Page, caption: &[String], height: u32) -> Result<RgbaImage> {
    let (inside, top) = (BORDER..BORDER + PICTURE.x, PICTURE.y + 2 * BORDER);
    let is_blank = |x: u32, y: u32| inside.contains(&x) && (top..height - BORDER).contains(&y);
    let colour = |x, y| if is_blank(x, y) { Rgba([255; 4]) } else { Rgba([INK[0], INK[1], INK[2], 255]) };
    let mut panel = RgbaImage::from_fn(PICTURE.x + 2 * BORDER, height, colour);
    imageops::replace(&mut panel, &picture(page)?, BORDER.into(), BORDER.into());
    let date = line(font, &date(page), LINE - 8, PICTURE.x, FAINT);
    let lines = caption.iter().map(|text| line(font, text, LINE - 2, PICTURE.x - 2 * PADDING, INK));
    for (row, line) in (0..).zip([date].into_iter().chain(lines)) {
        let (x, y) = (BORDER + PADDING, top + PADDING + row * LINE - BORDER);
        imageops::overlay(&mut panel, &line, x.into(), y.into());
    }
    Ok(panel)
}

fn line(font: &Font, text: &str, height: u32, room: u32, color: [u8; 3]) -> RgbaImage {
    font.paint(&Label { color, bold: color == INK, ..Label::new(text, IVec2::ZERO, height, room) }, room)
}

/// Breaks a caption between words. A word that is too long for a line is set smaller.
fn wrapped(font: &Font, caption: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in caption.lines() {
        let first = lines.len();
        for word in paragraph.split_whitespace() {
            let fits =
                |line: &&mut String| font.width(&format!("{line} {word}"), LINE) <= PICTURE.x - 2 * PADDING;
            match lines[first..].last_mut().filter(fits) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.to_owned()),
            }
        }
    }
    lines
}
