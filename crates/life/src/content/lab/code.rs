//! Share codes: a run as one line of text.
//!
//! A code is `akimbo-lab-`, its format, a dash, and in URL-safe base64 four bytes of BLAKE3 and the deflated JSON
//! that they are the digest of.

use std::io::{Read, Write};

use akimbo_core::{Error, Result};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use crate::lab::{Kit, Recipe, Run};

const PREFIX: &str = "akimbo-lab-";
const FORMAT: u32 = 1;
const DIGEST: usize = 4;
/// The longest code, and the most that one unpacks to. Both hold the most commands that a run can have.
const CHARACTERS: usize = 200_000;
const BYTES: usize = 2_000_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Payload {
    version: String,
    run: Recipe,
}

pub struct Opened {
    pub run: Run,
    /// Why it opened at its set-up and not at its tick.
    pub warning: Option<String>,
}

pub fn share(kit: &Kit, recipe: &Recipe) -> String {
    let json = serde_json::to_vec(&Payload { version: kit.version.clone(), run: recipe.clone() });
    pack(&json.expect("a recipe has no maps"))
}

pub fn pack(json: &[u8]) -> String {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
    let packed = encoder.write_all(json).and_then(|()| encoder.finish()).expect("a vector takes any bytes");
    let bytes = [&blake3::hash(&packed).as_bytes()[..DIGEST], &packed].concat();
    format!("{PREFIX}{FORMAT}-{}", URL_SAFE_NO_PAD.encode(bytes))
}

/// Spaces, line breaks and quotation marks, which mail and chat add, are ignored.
pub fn open(kit: &Kit, code: &str) -> Result<Opened> {
    let Payload { version, run: mut recipe } = unpack(code)?;
    let warning = (version != kit.version).then(|| {
        recipe.tick = 0;
        recipe.orders.retain(|(tick, _)| *tick == 0);
        "This code comes from another version of Akimbo, whose runs differ, so it opens at its set-up"
            .to_owned()
    });
    Ok(Opened { run: Run::new(kit, &recipe)?, warning })
}

fn unpack(code: &str) -> Result<Payload> {
    let damaged =
        |how: &str| Error::new(format!("this share code is damaged: {how}"), "copy the whole code again");
    let oversized = |limit: String| {
        Error::new(
            format!("this share code is too large: the limit is {limit}"),
            "ask for a code of a shorter run",
        )
    };
    let is_noise = |letter: char| letter.is_whitespace() || "\"'`\u{feff}".contains(letter);
    let code: String = code.chars().filter(|&letter| !is_noise(letter)).take(CHARACTERS + 1).collect();
    if code.chars().count() > CHARACTERS {
        return Err(oversized(format!("{CHARACTERS} characters")));
    }
    let Some((format, body)) = code.strip_prefix(PREFIX).and_then(|rest| rest.split_once('-')) else {
        return Err(Error::new(
            "this is not a share code",
            format!("give one that starts with `{PREFIX}{FORMAT}-`"),
        ));
    };
    match format.parse::<u32>() {
        Ok(FORMAT) => {}
        Ok(format) if format > FORMAT => {
            let cause = format!("this share code has format {format}, and this Akimbo reads up to {FORMAT}");
            return Err(Error::new(cause, "upgrade Akimbo"));
        }
        _ => return Err(damaged("it does not give its format")),
    }
    let bytes = URL_SAFE_NO_PAD.decode(body).unwrap_or_default();
    let is_whole = |(digest, packed): &(&[u8], &[u8])| blake3::hash(packed).as_bytes().starts_with(digest);
    let (_, packed) = bytes
        .split_at_checked(DIGEST)
        .filter(is_whole)
        .ok_or_else(|| damaged("part of it is missing or altered"))?;
    let mut json = Vec::new();
    DeflateDecoder::new(packed)
        .take(BYTES as u64 + 1)
        .read_to_end(&mut json)
        .map_err(|_| damaged("it cannot be unpacked"))?;
    if json.len() > BYTES {
        return Err(oversized(format!("{BYTES} bytes once unpacked")));
    }
    serde_json::from_slice(&json).map_err(|error| damaged(&error.to_string()))
}
