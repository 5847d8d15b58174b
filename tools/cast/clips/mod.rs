//! The clip library. Each clip is a short script (`library`, `house`), baked to joint rotations on the neutral adult.

mod acting;
mod arm;
mod bake;
mod channel;
mod export;
mod fit;
mod gesture;
mod grip;
mod house;
mod leg;
mod library;
mod markup;
mod pose;
mod reach;
mod rotation;
mod script;
mod skin;
#[cfg(test)]
mod tests;
mod words;

use skin::Skin;

use crate::{Files, body};

pub fn files() -> Files {
    baked(library::scripts())
}

pub fn house_files() -> Files {
    crate::packed(baked(house::scripts()))
}

fn baked(scripts: Vec<script::Script>) -> Files {
    let adult = &body::ADULT.model;
    let skin = Skin::new(adult, body::ADULT.closed);
    let mut files = Files::new();
    for mut script in scripts {
        for name in script.face.keys() {
            assert!(adult.morphs.iter().any(|morph| morph.name == *name), "the cast has no morph `{name}`");
        }
        let poses = bake::bake(&mut script, &skin);
        files.push((format!("{}.glb", script.name), export::glb(&script, &poses)));
        files.push((format!("{}.markup.toml", script.name), markup::write(&script).into_bytes()));
    }
    files
}
