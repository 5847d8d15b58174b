//! Keeps a harmless complaint of the graphics driver from reading as a failure.

/// Without a desktop session, Mesa's device-selection layer prints "error: XDG_RUNTIME_DIR is invalid" and
/// then works. Only the environment turns the layer off, and safe code cannot change its own, so the program
/// starts itself again with it set. Call this before any work or output; if it fails, the program goes on.
pub(crate) fn quieten_driver() {
    #[cfg(target_os = "linux")]
    {
        use std::os::unix::process::CommandExt;

        const LAYER_OFF: &str = "NODEVICE_SELECT";
        // With any of these the layer is quiet, wanted or already off.
        let reasons = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME", LAYER_OFF];
        if reasons.iter().all(|name| std::env::var_os(name).is_none())
            && let Ok(program) = std::env::current_exe()
        {
            let _ = std::process::Command::new(program)
                .args(std::env::args_os().skip(1))
                .env(LAYER_OFF, "1")
                .exec();
        }
    }
}
