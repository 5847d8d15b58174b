//! The `akimbo` program: one file, or one folder, a command.

mod bake;
mod bench;
pub(crate) mod check;
mod info;
mod lab;
mod live;
mod markup;
mod options;
mod output;
mod preview;
mod studio;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::Result;
use crate::formats::reach;

/// The exit status for bad input or usage, which clap also gives.
const BAD_INPUT: u8 = 2;

/// Plays one animation on every body. With no command, opens the studio; with no display either, writes a
/// preview and prints its path.
#[derive(Parser)]
#[command(
    name = "akimbo",
    version,
    max_term_width = 110,
    override_usage = "akimbo [FILE]...\n       akimbo <COMMAND>"
)]
struct Program {
    /// Clips, a character, bodies or a project, to open in the studio
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Let a file name others in this folder, besides those in its own; may be repeated
    #[arg(long, global = true, value_name = "FOLDER")]
    allow_read: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a clip on the neutral body, and on another without and with correction
    Preview(preview::Args),
    /// Write the shaped, dressed character with the corrected clips as GLB files
    Bake(bake::Args),
    /// Propose markup for a clip: when each hand follows which slot
    Markup(markup::Args),
    /// Measure clips on many bodies: sunk hands, lost touches, jumps and stale markup
    Check(check::Args),
    /// Show what Akimbo understands of a file, or list the built-in cast
    Info(info::Args),
    /// Run a house of Sims who look after themselves, or fill a park with a crowd
    Live(live::Args),
    /// Swap how a character decides, and see why it acted
    Lab(lab::Args),
    /// Time posing, tailoring, drawing, deciding and the rest on this machine
    Bench(bench::Args),
}

/// The whole program, for `main` alone. It is not part of the library's promise.
pub fn run_program() -> ExitCode {
    studio::check_first_word(&Program::command()).and_then(|()| run(Program::parse())).unwrap_or_else(
        |error| {
            output::error(&error);
            ExitCode::from(BAD_INPUT)
        },
    )
}

fn run(program: Program) -> Result<ExitCode> {
    program.allow_read.iter().try_for_each(|folder| reach::allow(folder))?;
    let Some(command) = program.command else {
        return studio::run(program.files).map(|()| ExitCode::SUCCESS);
    };
    match command {
        Command::Preview(args) => preview::run(&args)?,
        Command::Bake(args) => return bake::run(&args),
        Command::Markup(args) => markup::run(&args)?,
        Command::Check(args) => return check::run(&args),
        Command::Info(args) => info::run(&args)?,
        Command::Live(args) => live::run(&args)?,
        Command::Lab(args) => lab::run(&args)?,
        Command::Bench(args) => bench::run(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}
