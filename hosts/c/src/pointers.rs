//! The caller's pointers as references. Each refuses what can be seen to be wrong, and is unsafe for the rest: the header's
//! rules make the caller answer for it that the memory is there, is of that type, and is not in use elsewhere.

use std::ffi::{CStr, c_char};

use crate::status::{Result, bad};

fn check<T>(pointer: *const T, count: usize, name: &str) -> Result {
    match pointer {
        _ if pointer.is_null() => Err(bad(format!("`{name}` is null"))),
        _ if !pointer.is_aligned() => Err(bad(format!("`{name}` is misaligned"))),
        _ if std::alloc::Layout::array::<T>(count).is_err() => {
            Err(bad(format!("`{name}` cannot have {count} items")))
        }
        _ => Ok(()),
    }
}

pub unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: it is checked, and else the caller's.
    check(pointer, 1, name).map(|()| unsafe { &*pointer })
}

pub unsafe fn unique<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    // SAFETY: it is checked, and else the caller's.
    check(pointer, 1, name).map(|()| unsafe { &mut *pointer })
}

/// An empty one may be null.
pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: it is checked, and else the caller's.
    check(pointer, count, name).map(|()| unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub unsafe fn array_mut<'a, T>(pointer: *mut T, count: usize, name: &str) -> Result<&'a mut [T]> {
    // SAFETY: it is checked, and else the caller's.
    check(pointer, count, name).map(|()| unsafe { std::slice::from_raw_parts_mut(pointer, count) })
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, 1, name)?;
    // SAFETY: it is not null, and the caller ends it with a zero.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| bad(format!("`{name}` is not UTF-8")))
}

/// Writes a result, whatever its place held.
pub unsafe fn put<T>(out: *mut T, value: T) -> Result {
    // SAFETY: it is checked, and else the caller's.
    check(out, 1, "out").map(|()| unsafe { out.write(value) })
}

/// Hands the caller a new handle, or null if `make` fails.
pub unsafe fn give<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    // SAFETY: as for `put`.
    unsafe {
        put(out, std::ptr::null_mut())?;
        put(out, Box::into_raw(Box::new(make()?)))
    }
}

pub unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: `give` made it, and the caller frees it once.
        drop(unsafe { Box::from_raw(handle) });
    }
}
