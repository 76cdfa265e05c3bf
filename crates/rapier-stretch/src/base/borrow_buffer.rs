//! Keeping the memory of a list of borrows from step to step, so that a step allocates nothing.

/// Room for a list whose items borrow something, and so cannot be kept. Each item is `WORDS` words long.
#[derive(Debug, Default)]
pub(crate) struct BorrowBuffer<const WORDS: usize>(Vec<[usize; WORDS]>);

impl<const WORDS: usize> BorrowBuffer<WORDS> {
    /// An empty list, with the capacity of the one that was put back.
    pub fn take<T>(&mut self) -> Vec<T> {
        debug_assert_eq!(size_of::<T>(), size_of::<[usize; WORDS]>());
        recycle(std::mem::take(&mut self.0))
    }

    pub fn put_back<T>(&mut self, list: Vec<T>) {
        self.0 = recycle(list);
    }
}

/// The standard library collects in place when the two items have the same layout.
fn recycle<T, U>(list: Vec<T>) -> Vec<U> {
    list.into_iter().filter_map(|_| None).collect()
}
