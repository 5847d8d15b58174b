//! What `tools/test-hosts` holds the hosts against.
//!
//! | Command | Does |
//! |---|---|
//! | `hands FILE.glb LEVEL` | Reads a host's trace, and holds its wrists against the crate's |
//! | `picture FILE.png` | Fails unless it shows two heavy figures, of which the right has more of its arms out |
//! | `bench FILE.glb NAME=COMMAND...` | Times a frame through the crate and through each command, in turns |

mod bench;
mod picture;
mod trace;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["hands", file, level @ ("keys" | "slots" | "live")] => trace::compare(file, level),
        ["picture", file] => picture::check(file),
        ["bench", file, hosts @ ..] => bench::run(file, hosts),
        _ => Err("give hands, picture or bench, and a file".into()),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
