//! What `assets/life/stage/park.toml` says. Its comments explain the keys.

use std::collections::BTreeMap;

use akimbo_core::Result;
use akimbo_core::formats::toml;
use akimbo_house::PARK;
use serde::Deserialize;

use crate::notes::Color;

const FORMAT: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ParkNotes {
    #[serde(rename = "format")]
    _format: i64,
    pub gaits: Vec<String>,
    pub strolling: Vec<String>,
    pub waiting: Vec<String>,
    pub chatting: Vec<String>,
    pub extremes: f32,
    pub changes: f32,
    pub keep: Vec<String>,
    pub outfits: Vec<ParkOutfit>,
    pub colors: BTreeMap<String, Vec<Color>>,
    pub middles: Vec<String>,
    pub verges: Vec<String>,
    pub hedge: String,
    pub woods: Vec<String>,
    pub lawn: String,
    pub path: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ParkOutfit {
    #[serde(rename = "for")]
    pub in_place_of: String,
    pub wear: Vec<String>,
}

impl ParkNotes {
    pub fn load() -> Result<Self> {
        toml::parse(PARK, "park", FORMAT)
    }
}
