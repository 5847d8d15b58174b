//! The `akimbo` program: one file, or one folder, a command.

mod bake;
#[cfg(feature = "studio")]
mod bench;
mod check;
#[cfg(test)]
mod fuzz;
mod info;
#[cfg(feature = "studio")]
mod lab;
#[cfg(feature = "studio")]
mod live;
mod markup;
mod options;
mod output;
#[cfg(feature = "render")]
mod preview;
#[cfg(feature = "studio")]
mod studio;

use std::path::PathBuf;
use std::process::ExitCode;

use akimbo_core::{Access, Result};
use clap::{Parser, Subcommand};

/// The exit status for bad input or usage, which clap also gives.
const BAD_INPUT: u8 = 2;

/// Plays one animation on every body.
#[derive(Parser)]
#[command(name = "akimbo", version, max_term_width = 110)]
#[cfg_attr(not(feature = "studio"), command(subcommand_required = true, arg_required_else_help = true))]
#[cfg_attr(
    feature = "studio",
    command(
        about = "Plays one animation on every body. With no command, opens the studio; with no display either, \
                 writes a preview and prints its path",
        override_usage = "akimbo [FILE]...\n       akimbo <COMMAND>"
    )
)]
struct Program {
    /// Clips, a character, bodies or a project, to open in the studio
    #[cfg(feature = "studio")]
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
    #[cfg(feature = "render")]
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
    #[cfg(feature = "studio")]
    Live(live::Args),
    /// Swap how a character decides, and see why it acted
    #[cfg(feature = "studio")]
    Lab(lab::Args),
    /// Time posing, tailoring, drawing, deciding and the rest on this machine
    #[cfg(feature = "studio")]
    Bench(bench::Args),
}

/// The whole program.
pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        output::error(&output::with_flag(error));
        ExitCode::from(BAD_INPUT)
    })
}

fn run() -> Result<ExitCode> {
    #[cfg(feature = "studio")]
    studio::check_first_word(&<Program as clap::CommandFactory>::command())?;
    let program = Program::parse();
    let access = &Access::to(&program.allow_read)?;
    let Some(command) = program.command else {
        #[cfg(feature = "studio")]
        studio::run(program.files, access)?;
        return Ok(ExitCode::SUCCESS);
    };
    match command {
        #[cfg(feature = "render")]
        Command::Preview(args) => preview::run(&args, access)?,
        Command::Bake(args) => return bake::run(&args, access),
        Command::Markup(args) => markup::run(&args, access)?,
        Command::Check(args) => return check::run(&args, access),
        Command::Info(args) => info::run(&args, access)?,
        #[cfg(feature = "studio")]
        Command::Live(args) => live::run(&args, access)?,
        #[cfg(feature = "studio")]
        Command::Lab(args) => lab::run(&args, access)?,
        #[cfg(feature = "studio")]
        Command::Bench(args) => bench::run(&args, access)?,
    }
    Ok(ExitCode::SUCCESS)
}
