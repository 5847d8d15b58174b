//! The `akimbo` program.

mod cli;
#[cfg(all(test, feature = "cli"))]
mod fuzz;

fn main() -> std::process::ExitCode {
    cli::main()
}
