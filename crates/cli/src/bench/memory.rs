//! The most memory that a process has held. Only Linux says.

use std::fs;

pub(super) fn forget_peak() {
    // Where this fails, the peak covers the earlier parts too.
    fs::write("/proc/self/clear_refs", "5").ok();
}

pub(super) fn peak_mb(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}
