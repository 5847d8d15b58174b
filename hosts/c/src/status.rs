//! Error codes and messages, and the wall that no panic crosses.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use akimbo::ErrorKind;

/// How a call went. After any but `AKIMBO_STATUS_OK`, `akimbo_error_message` says more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum AkimboStatus {
    /// It is done.
    Ok = 0,
    /// A pointer is null or misaligned, a length or an index is wrong, or a string is not UTF-8.
    BadArgument = 1,
    /// The data breaks a rule: a number is not finite or out of range, or a list does not fit another.
    Invalid = 2,
    /// There is no slider, preset, role or node of that name.
    UnknownName = 3,
    /// There are more joints, vertices or morph targets than Akimbo takes.
    OverLimit = 4,
    /// A fault in Akimbo. Free the handles that the call would have changed.
    Internal = 5,
}

pub(crate) struct Failure(pub AkimboStatus, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl From<akimbo::Error> for Failure {
    fn from(error: akimbo::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::UnknownName => AkimboStatus::UnknownName,
            ErrorKind::OverLimit => AkimboStatus::OverLimit,
            _ => AkimboStatus::Invalid,
        };
        Self(status, error.to_string())
    }
}

pub(crate) fn bad(message: String) -> Failure {
    Failure(AkimboStatus::BadArgument, message)
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// The cause and the remedy of this thread's last failure, or "". It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn akimbo_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function.
pub(crate) fn guarded(call: impl FnOnce() -> Result) -> AkimboStatus {
    let Failure(status, text) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return AkimboStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Failure(AkimboStatus::Internal, format!("Akimbo failed: {}", text.unwrap_or("it gave no cause")))
        }
    };
    // A thread that is ending has lost its message, and still gets the status.
    let _ = MESSAGE.try_with(|message| message.replace(c_text(&text)));
    status
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guarded(|| panic!("joint {} is loose", 7)), AkimboStatus::Internal);
        assert_eq!(MESSAGE.take().to_str(), Ok("Akimbo failed: joint 7 is loose"));
    }
}
