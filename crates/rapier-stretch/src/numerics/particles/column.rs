//! Aligned storage for one number per slot.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// The widest lane count. All storage is padded and aligned to it.
pub(crate) const BLOCK: usize = 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([f32; BLOCK]);

/// An `f32` array that starts on a cache line and holds whole blocks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column(Vec<Block>);

impl Column {
    pub fn filled(slots: usize, value: f32) -> Self {
        Self(vec![Block([value; BLOCK]); slots.div_ceil(BLOCK)])
    }

    /// Adds slots that hold `value`, until there are at least `slots`.
    pub fn grow(&mut self, slots: usize, value: f32) {
        let blocks = self.0.len().max(slots.div_ceil(BLOCK));
        make_room(&mut self.0, blocks);
        self.0.resize(blocks, Block([value; BLOCK]));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn zeros_per_axis<const D: usize>(slots: usize) -> [Self; D] {
        std::array::from_fn(|_| Self::filled(slots, 0.0))
    }
}

/// Lets `items` hold `len`. A tear adds a few particles to thousands, which is no reason to double the
/// memory, as a `Vec` would.
pub(crate) fn make_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        items.reserve_exact(len + len / 16 - items.len());
    }
}

impl Deref for Column {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Column {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl AsRef<[f32]> for Column {
    #[inline(always)]
    fn as_ref(&self) -> &[f32] {
        self
    }
}

impl AsMut<[f32]> for Column {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [f32] {
        self
    }
}
