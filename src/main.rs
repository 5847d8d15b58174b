//! The `akimbo` program.

fn main() -> std::process::ExitCode {
    akimbo::run_program()
}
