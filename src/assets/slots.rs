//! A table whose ids stay invalid once removed.

use std::sync::atomic::{AtomicU32, Ordering};

/// Shared by all tables, so that one renderer rejects another's ids.
static NEXT_SERIAL: AtomicU32 = AtomicU32::new(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub index: u32,
    pub serial: u32,
}

macro_rules! slot_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) $crate::assets::slots::Key);

        impl $name {
            /// The id as a number, which is never 0.
            pub const fn to_raw(self) -> u64 {
                (self.0.serial as u64) << 32 | self.0.index as u64
            }

            /// The reverse of `to_raw`. Any other number gives an id that fails where it is used.
            pub const fn from_raw(raw: u64) -> Self {
                Self($crate::assets::slots::Key { index: raw as u32, serial: (raw >> 32) as u32 })
            }
        }
    };
}
pub(crate) use slot_id;

pub(crate) struct Slots<T> {
    entries: Vec<Option<(u32, T)>>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, value: T) -> Key {
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed).max(1);
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        self.entries[index as usize] = Some((serial, value));
        Key { index, serial }
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&T> {
        let (serial, value) = self.entries.get(key.index as usize)?.as_ref()?;
        (*serial == key.serial).then_some(value)
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        let (serial, value) = self.entries.get_mut(key.index as usize)?.as_mut()?;
        (*serial == key.serial).then_some(value)
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        let (_, value) =
            self.entries.get_mut(key.index as usize)?.take_if(|(serial, _)| *serial == key.serial)?;
        self.free.push(key.index);
        Some(value)
    }

    pub fn find(&self, matches: impl Fn(&T) -> bool) -> Option<Key> {
        self.entries.iter().zip(0..).find_map(|(entry, index)| {
            entry.as_ref().filter(|(_, value)| matches(value)).map(|&(serial, _)| Key { index, serial })
        })
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().flatten().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().flatten().map(|(_, value)| value)
    }
}
