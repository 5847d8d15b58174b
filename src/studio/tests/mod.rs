//! The studio as a user meets it, through its widgets.

use super::driver::Driver;

#[test]
#[ignore = "scratch"]
fn look() {
    let mut d = Driver::new();
    d.studio().transport.seek(2.0);
    d.settle();
    d.screenshot("/tmp/shell/start.png");
    d.tab("Create");
    d.settle();
    let at = d.rect("View of neutral").center() + egui::vec2(30.0, -20.0);
    d.harness.hover_at(at);
    d.step();
    d.screenshot("/tmp/shell/create.png");
    d.tab("Preview");
    d.click("slots");
    d.settle();
    d.screenshot("/tmp/shell/preview.png");
}
