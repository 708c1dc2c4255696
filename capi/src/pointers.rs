//! Reading and writing through C's pointers, with structs that may be older or newer than ours.

use std::{
    ptr::{self, NonNull},
    slice,
};

use crate::error::{AshOutlineResult, Result};

/// A larger size is taken for memory that no init function has seen.
const LARGEST_STRUCT: usize = 4096;

/// A struct that C fills in, and that may grow. `Default` gives what its init function writes.
///
/// # Safety
/// It is `repr(C)`, starts with a `u32` for its size, and is valid with any bytes in it.
pub unsafe trait Growing: Copy + Default {}

pub fn required<T>(what: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| AshOutlineResult::Null.because(format!("{what} is null")))
}

/// Checked before the work, so that nothing is made whose id would be lost.
pub fn output<T>(what: &str, pointer: *mut T) -> Result<NonNull<T>> {
    required(what, NonNull::new(pointer))
}

/// # Safety
/// `first` is null or points to `count` elements, which outlive `'a`.
pub unsafe fn array<'a, T>(what: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    required(what, (!first.is_null()).then_some(()))?;
    // SAFETY: as the caller promises.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// Writes as much of `value` as fits, and zeroes the fields of a newer header.
///
/// # Safety
/// `out` points to `size` bytes.
pub unsafe fn write_sized<T: Copy>(out: *mut T, size: usize, value: T) {
    // SAFETY: both writes stay within `size`, and the read within `value`.
    unsafe {
        out.cast::<u8>().write_bytes(0, size);
        ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), out.cast(), size.min(size_of::<T>()));
    }
}

/// The body of an init function.
///
/// # Safety
/// `out` is null or points to `size` bytes.
pub unsafe fn init<T: Growing>(out: *mut T, size: usize, value: T) {
    if !out.is_null() && (size_of::<u32>()..=LARGEST_STRUCT).contains(&size) {
        // SAFETY: as the caller promises, and there is room for the size.
        unsafe {
            write_sized(out, size, value);
            out.cast::<u32>().write_unaligned(size as u32);
        }
    }
}

/// # Safety
/// `given` points to a struct's size.
unsafe fn stated_size<T: Growing>(what: &str, given: *const T) -> Result<usize> {
    // SAFETY: as the caller promises.
    let size = unsafe { given.cast::<u32>().read_unaligned() } as usize;
    // A size that is off the alignment could cut a pointer in two.
    if size == 0 || size > LARGEST_STRUCT || !size.is_multiple_of(align_of::<T>()) {
        let message = format!("{what} has a struct_size of {size}: pass it to its init function first");
        return Err(AshOutlineResult::Invalid.because(message));
    }
    Ok(size)
}

/// The caller's struct, with defaults for the fields that its header lacks.
///
/// # Safety
/// `given` is null or points to as many bytes as its first field says.
pub unsafe fn read_optional<T: Growing>(what: &str, given: *const T) -> Result<Option<T>> {
    if given.is_null() {
        return Ok(None);
    }
    // SAFETY: as the caller promises.
    let size = unsafe { stated_size(what, given) }?;
    let (mut value, known) = (T::default(), size.min(size_of::<T>()));
    // SAFETY: the reads stay within `size`, and `Growing` allows any bytes in `value`.
    let unknown = unsafe {
        ptr::copy_nonoverlapping(given.cast::<u8>(), (&raw mut value).cast(), known);
        slice::from_raw_parts(given.cast::<u8>().add(known), size - known)
    };
    if unknown.iter().any(|&byte| byte != 0) {
        let message = format!("{what} sets a field that this version of the library does not have");
        return Err(AshOutlineResult::Unsupported.because(message));
    }
    Ok(Some(value))
}

/// # Safety
/// As for [`read_optional`].
pub unsafe fn read<T: Growing>(what: &str, given: *const T) -> Result<T> {
    // SAFETY: the same promise.
    required(what, unsafe { read_optional(what, given) }?)
}

/// Replaces `out` with the converted elements of an array, whose stride is its first element's size.
///
/// # Safety
/// `first` is null or points to `count` structs of that size.
pub unsafe fn read_array<T: Growing, U>(
    what: &str,
    (first, count): (*const T, usize),
    out: &mut Vec<U>,
    convert: impl Fn(T) -> Result<U>,
) -> Result<()> {
    out.clear();
    if count == 0 {
        return Ok(());
    }
    required(what, (!first.is_null()).then_some(()))?;
    // SAFETY: as the caller promises. An element is read only once its size is known to be the stride.
    unsafe {
        let stride = stated_size(what, first)?;
        for index in 0..count {
            let element = first.byte_add(index * stride);
            if stated_size(what, element).ok() != Some(stride) {
                let message = format!("{what}[{index}] does not have the first element's struct_size");
                return Err(AshOutlineResult::Invalid.because(message));
            }
            out.push(convert(read(what, element)?)?);
        }
    }
    Ok(())
}
