//! Sharing a pass in which no particle looks at another among threads.

use std::ops::Range;

use super::BLOCK;
use super::lanes::Field;
use crate::base::threads;

/// A thread is worth waking for this many slots.
const SLOTS_PER_THREAD: usize = 6000;

/// The threads to share `slots` among.
pub(super) fn threads_for(slots: usize) -> usize {
    if slots < 2 * SLOTS_PER_THREAD { 1 } else { threads::count().min(slots / SLOTS_PER_THREAD) }
}

/// `N` vector quantities over the same `slots`. Their index counts from the first of those.
pub(super) struct Piece<'a, const D: usize, const N: usize> {
    pub slots: Range<usize>,
    pub fields: [Field<&'a mut [f32], D>; N],
}

impl<'a, const D: usize, const N: usize> Piece<'a, D, N> {
    /// The parts before the slot `at`, and from there on.
    pub fn cut(self, at: usize) -> [Self; 2] {
        let Self { slots, mut fields } = self;
        let first = fields.each_mut().map(|field| field.split_off(at - slots.start));
        [Self { slots: slots.start..at, fields: first }, Self { slots: at..slots.end, fields }]
    }

    /// Calls `kernel` on parts that make up the whole.
    #[inline(always)]
    pub fn share(self, kernel: impl Fn(Self) + Sync) {
        let (slots, count) = (self.slots.len(), threads_for(self.slots.len()));
        let cut =
            |piece: Self, job: usize| piece.cut((slots * job / count).next_multiple_of(BLOCK));
        threads::divide(self, 0..count, &cut, &|piece, _| kernel(piece));
    }
}

/// What of `span` lies in `slots`, counted from the start of those.
#[inline(always)]
pub(super) fn within(span: &Range<usize>, slots: &Range<usize>) -> Range<usize> {
    span.start.saturating_sub(slots.start)..span.end.min(slots.end).saturating_sub(slots.start)
}
