//! After a deliberate change, `UPDATE_API=1 cargo test -p akimbo-c` rewrites the header.

#[test]
fn the_header_is_what_the_source_gives() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    if std::env::var_os("UPDATE_API").is_some() {
        std::fs::write("include/akimbo.h", &header).unwrap();
    }
    assert!(
        std::fs::read("include/akimbo.h").unwrap() == header,
        "if it is meant, run again with UPDATE_API=1"
    );
}
