//! The five macro sliders, which mix whole bodies, and the detail sliders of `target.json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

use super::data::DataFolder;
use super::{METRES, damaged, lines, numbers, vertex, words};
use crate::Result;
use crate::body::{Ramp, Slider, SliderId, Target, TargetRule};

const MACRO_FILE: &str = "targets/macrodetails/macro.json";
const DETAIL_FILE: &str = "targets/target.json";
/// Each with its lowest value, in the order in which files name them. An age of 0.5 is a young adult.
const MACROS: [(&str, f32); 5] =
    [("gender", 0.0), ("age", 0.5), ("muscle", 0.0), ("weight", 0.0), ("height", 0.0)];
const ANCESTRIES: [&str; 3] = ["african", "asian", "caucasian"];
/// The makers' sliders end at 1.
const DETAIL_REACH: f32 = 2.0;

#[derive(Deserialize)]
struct MacroFile {
    macrotargets: BTreeMap<String, Macro>,
}

#[derive(Deserialize)]
struct Macro {
    parts: Vec<Fade>,
}

/// From `lowest` to `highest` on the slider, the files named for `low` give way to those for `high`.
#[derive(Deserialize)]
struct Fade {
    lowest: f32,
    highest: f32,
    low: String,
    high: String,
}

#[derive(Deserialize)]
struct Group {
    categories: Vec<Category>,
}

#[derive(Deserialize)]
struct Category {
    name: String,
    /// By keys such as `negative-left` and `positive-unsided`.
    #[serde(default)]
    opposites: BTreeMap<String, String>,
    targets: Vec<String>,
}

/// The sliders and their targets, for a base mesh of `points` vertices. `left_out` names groups and sliders.
pub(super) fn read(
    source: &Arc<DataFolder>,
    points: usize,
    left_out: &[String],
) -> Result<(Vec<Slider>, Vec<TargetRule>)> {
    let mut list = SliderList { source, points, sliders: Vec::new(), targets: Vec::new() };
    list.add_macros()?;
    for (group, Group { categories }) in source.json::<BTreeMap<String, Group>>(DETAIL_FILE)? {
        let mut named: Vec<_> = categories
            .iter()
            .map(|category| (category.name.trim_end_matches("-decr-incr"), category))
            .collect();
        named.retain(|(name, _)| !left_out.iter().any(|out| out == name || *out == group));
        named.sort_by_key(|&(name, _)| name);
        named.into_iter().for_each(|(name, category)| list.add_detail(&group, name, category));
    }
    Ok((list.sliders, list.targets))
}

struct SliderList<'a> {
    source: &'a Arc<DataFolder>,
    points: usize,
    sliders: Vec<Slider>,
    targets: Vec<TargetRule>,
}

impl SliderList<'_> {
    fn add_macros(&mut self) -> Result<()> {
        let file: MacroFile = self.source.json(MACRO_FILE)?;
        // Every choice of one word from each macro so far, such as `-male-young`, with the words' ramps.
        let mut mixes = vec![(String::new(), Vec::new())];
        for (name, min) in MACROS {
            let found = file.macrotargets.get(name).filter(|found| found.parts.len() <= 4);
            let found = found.ok_or_else(|| {
                damaged(format!("`{name}` is not as MakeHuman writes it"))
                    .in_file(self.source.path(MACRO_FILE))
            })?;
            let ramps = found.ramps(SliderId(self.sliders.len()), min);
            self.sliders.push(Slider {
                name: name.to_owned(),
                group: "macro".to_owned(),
                min,
                max: 1.0,
                default: 0.5,
            });
            let extend = |(words, earlier): &(String, Vec<Ramp>)| {
                let extended = ramps.iter().map(|(word, ramp)| {
                    (format!("{words}-{word}"), [earlier, std::slice::from_ref(ramp)].concat())
                });
                extended.collect::<Vec<_>>()
            };
            mixes = mixes.iter().flat_map(extend).collect();
            let families = match name {
                "age" => ANCESTRIES.map(|ancestry| (ancestry, 1.0 / ANCESTRIES.len() as f32)).to_vec(),
                "weight" => vec![("universal", 1.0)],
                "height" => vec![("height/", 1.0)],
                _ => Vec::new(),
            };
            for (family, scale) in families {
                for (words, ramps) in &mixes {
                    self.add_target(
                        &format!("macrodetails/{family}{words}").replace("/-", "/"),
                        scale,
                        ramps.clone(),
                    );
                }
            }
        }
        Ok(())
    }

    /// A slider is offered only if all of its files are there.
    fn add_detail(&mut self, group: &str, name: &str, category: &Category) {
        let slider = SliderId(self.sliders.len());
        let mut ramps: Vec<(&String, Ramp)> = Vec::new();
        for (key, target) in category.opposites.iter().filter(|(_, target)| !target.is_empty()) {
            ramps.push((
                target,
                Ramp::toward(slider, if key.starts_with("negative") { -DETAIL_REACH } else { DETAIL_REACH }),
            ));
        }
        if ramps.is_empty() {
            let through_zero =
                Ramp { slider, knots: [-DETAIL_REACH, DETAIL_REACH].map(|end| (end, end)).into() };
            ramps.extend(category.targets.iter().map(|target| (target, through_zero.clone())));
        }
        if !ramps.is_empty()
            && ramps.iter().all(|(target, _)| self.source.has(&file_name(&format!("{group}/{target}"))))
        {
            self.sliders.push(Slider {
                name: name.to_owned(),
                group: group.to_owned(),
                min: -DETAIL_REACH,
                max: DETAIL_REACH,
                default: 0.0,
            });
            ramps
                .into_iter()
                .for_each(|(target, ramp)| self.add_target(&format!("{group}/{target}"), 1.0, vec![ramp]));
        }
    }

    fn add_target(&mut self, target: &str, scale: f32, ramps: Vec<Ramp>) {
        let (source, name, points) = (Arc::clone(self.source), file_name(target), self.points);
        self.targets.push(TargetRule::lazy(
            scale,
            ramps,
            Box::new(move || source.parse(&name, |text| parse_target(text, points))),
        ));
    }
}

impl Macro {
    /// The share of each word that weighs anything from `min` up.
    fn ramps(&self, slider: SliderId, min: f32) -> BTreeMap<&str, Ramp> {
        // The file pads its ends, as in 0.49998 and 1.01, so that every value falls in exactly one part.
        let exact = |value: f32| ((value * 100.0).round() / 100.0).clamp(0.0, 1.0);
        let mut ramps: BTreeMap<&str, Ramp> = BTreeMap::new();
        for fade in self.parts.iter().filter(|fade| exact(fade.highest) > min) {
            for (word, first) in
                [(&fade.low, 1.0), (&fade.high, 0.0)].into_iter().filter(|(word, _)| !word.is_empty())
            {
                let ramp = ramps.entry(word).or_insert(Ramp { slider, knots: Vec::new() });
                ramp.knots.extend([(exact(fade.lowest), first), (exact(fade.highest), 1.0 - first)]);
            }
        }
        ramps
    }
}

fn file_name(target: &str) -> String {
    format!("targets/{target}.target.gz")
}

/// Each line is a vertex and its shift.
pub fn parse_target(text: &str, points: usize) -> Result<Target> {
    let shift = |line| {
        let mut words = words(line);
        Ok((vertex(words.next(), points)?, Vec3::from(numbers(&mut words)?) * METRES))
    };
    lines(text)
        .map(|(number, line)| shift(line).map_err(|error: crate::Error| error.at_line(number)))
        .collect()
}
