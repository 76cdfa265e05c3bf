//! Slots that are used again under a new generation.
//!
//! The lowest free slot is taken first. So the slots alone decide which keys come next, and a saved arena
//! hands out the same keys as the one that it was saved from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

/// A slot, and how many items it had held before this one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Key(pub u32, pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Slot<T> {
    pub generation: u32,
    pub item: Option<T>,
}

#[derive(Clone, Debug)]
pub(crate) struct Arena<T> {
    slots: Vec<Slot<T>>,
    free: BinaryHeap<Reverse<u32>>,
}

impl<T> Arena<T> {
    pub fn from_slots(slots: Vec<Slot<T>>) -> Self {
        let free = slots.iter().zip(0..).filter(|(slot, _)| slot.item.is_none());
        Self { free: free.map(|(_, index)| Reverse(index)).collect(), slots }
    }

    #[cfg(feature = "serde")]
    pub fn slots(&self) -> &[Slot<T>] {
        &self.slots
    }

    pub fn insert(&mut self, item: T) -> Key {
        let Reverse(index) = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, item: None });
            Reverse(self.slots.len() as u32 - 1)
        });
        let slot = &mut self.slots[index as usize];
        slot.item = Some(item);
        Key(index, slot.generation)
    }

    pub fn get(&self, Key(index, generation): Key) -> Option<&T> {
        self.slots.get(index as usize).filter(|slot| slot.generation == generation)?.item.as_ref()
    }

    pub fn get_mut(&mut self, Key(index, generation): Key) -> Option<&mut T> {
        let slot = self.slots.get_mut(index as usize);
        slot.filter(|slot| slot.generation == generation)?.item.as_mut()
    }

    pub fn remove(&mut self, key @ Key(index, generation): Key) -> Option<T> {
        self.get(key)?;
        self.free.push(Reverse(index));
        let slot = &mut self.slots[index as usize];
        slot.generation = generation.wrapping_add(1);
        slot.item.take()
    }

    /// Swaps one slot with the same slot of `other`. Until it is swapped back, both may only be looked into by key.
    pub fn exchange(&mut self, other: &mut Self, Key(index, _): Key) {
        let index = index as usize;
        self.slots
            .resize_with(self.slots.len().max(index + 1), || Slot { generation: 0, item: None });
        std::mem::swap(&mut self.slots[index], &mut other.slots[index]);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Key, &T)> {
        let slots = self.slots.iter().zip(0..);
        let mut items =
            slots.filter_map(|(slot, i)| Some((Key(i, slot.generation), slot.item.as_ref()?)));
        (self.free.len()..self.slots.len()).map(move |_| items.next().expect("the rest are taken"))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Key, &mut T)> {
        let slots = self.slots.iter_mut().zip(0..);
        slots.filter_map(|(slot, index)| Some((Key(index, slot.generation), slot.item.as_mut()?)))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Key, &mut T) -> bool) {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            let key = Key(index as u32, slot.generation);
            if slot.item.as_mut().is_some_and(|item| !keep(key, item)) {
                self.remove(key);
            }
        }
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::from_slots(Vec::new())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.0, self.1)
    }
}
