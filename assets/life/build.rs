//! `include_dir!` does not tell Cargo what it read, so a changed or new file would go unnoticed.

fn main() {
    println!("cargo::rerun-if-changed=.");
}
