//! `include_dir!` does not tell Cargo what it read, so a changed or new asset would go unnoticed.

fn main() {
    for folder in ["cast", "clips", "furniture", "scenes", "wardrobe"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
