//! `cargo run -p akimbo-pictures -- [NAME...]` draws the manual's pictures of these subjects, or of all.
//!
//! They go into `docs/images`, or into the folder that `IMAGES` names.

mod editing;
mod house;
mod lab;
mod stage;
mod studio;

use std::path::PathBuf;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Drawing = (&'static str, fn() -> Result);

const DRAWINGS: &[Drawing] = &[
    ("studio", studio::draw),
    ("scene", studio::scene),
    ("set-up", studio::set_up),
    ("mend", editing::mend),
    ("markup", editing::markup),
    ("slot-editor", editing::slots),
    ("project", editing::project),
    ("live", house::draw),
    ("lab", lab::draw),
    ("stage", stage::acts),
    ("furniture", stage::furniture),
];

fn main() -> ExitCode {
    let (asked, names) = (Vec::from_iter(std::env::args().skip(1)), DRAWINGS.iter().map(|drawing| drawing.0));
    let outcome = match asked.iter().find(|&name| names.clone().all(|known| known != name)) {
        Some(unknown) => Err(akimbo_core::Error::unknown("subject", unknown, names).into()),
        None => DRAWINGS
            .iter()
            .filter(|(name, _)| asked.is_empty() || asked.iter().any(|asked| asked == name))
            .try_for_each(|(_, draw)| draw()),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}

/// Writes `NAME.jpg`.
fn keep(name: &str, picture: image::RgbaImage) -> Result {
    let folder =
        std::env::var_os("IMAGES").map_or_else(|| akimbo_testing::root("docs/images"), PathBuf::from);
    let path = folder.join(format!("{name}.jpg"));
    akimbo_core::formats::store::write(&path, &akimbo_render::jpeg(picture)?)?;
    println!("{}", path.display());
    Ok(())
}
