//! The `akimbo` program. Its commands are a library, since cargo starts on that while the crates below it are still
//! being optimised, and on a program only afterwards.

fn main() -> std::process::ExitCode {
    akimbo_cli::main()
}
