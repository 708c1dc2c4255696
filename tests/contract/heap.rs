//! Counts what Rust code allocates on this thread. The driver and the layer have heaps of their own.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeapUse {
    pub allocations: u64,
    /// Allocated less freed.
    pub bytes: i64,
}

thread_local! {
    static USE: Cell<HeapUse> = const { Cell::new(HeapUse { allocations: 0, bytes: 0 }) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(allocations: u64, bytes: i64) {
    let before = USE.get();
    USE.set(HeapUse { allocations: before.allocations + allocations, bytes: before.bytes + bytes });
}

// SAFETY: the system allocator does the work, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as i64);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -(layout.size() as i64));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn so_far() -> HeapUse {
    USE.get()
}

pub fn uncounted<R>(work: impl FnOnce() -> R) -> R {
    let before = USE.get();
    let result = work();
    USE.set(before);
    result
}
