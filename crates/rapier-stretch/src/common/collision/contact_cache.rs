//! What contacts carry over from one search to the next.

use super::common::rapier::*;

/// A collider, as a key that can be sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ColliderKey(u32, u32);

impl From<ColliderHandle> for ColliderKey {
    fn from(collider: ColliderHandle) -> Self {
        let (index, generation) = collider.into_raw_parts();
        Self(index, generation)
    }
}

impl From<ColliderKey> for ColliderHandle {
    fn from(ColliderKey(index, generation): ColliderKey) -> Self {
        Self::from_raw_parts(index, generation)
    }
}

/// A value for each of some contacts, in the order of their keys. It keeps its memory when it is refilled.
#[derive(Clone, Debug)]
pub(crate) struct ContactCache<K, V>(Vec<(K, V)>);

impl<K, V> Default for ContactCache<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord + Copy, V: Copy> ContactCache<K, V> {
    pub fn get(&self, key: K) -> Option<V> {
        self.0.binary_search_by_key(&key, |it| it.0).ok().map(|place| self.0[place].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        self.0.iter().copied()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a value, which takes the place of any that the key had. It is quickest if keys come in order.
    pub fn insert(&mut self, key: K, value: V) {
        if self.0.last().is_none_or(|last| last.0 < key) {
            return self.0.push((key, value));
        }
        match self.0.binary_search_by_key(&key, |it| it.0) {
            Ok(place) => self.0[place].1 = value,
            Err(place) => self.0.insert(place, (key, value)),
        }
    }

    /// Replaces all the values. Of several with one key, that of the highest `rank` is kept.
    pub fn refill(&mut self, entries: impl Iterator<Item = (K, V)>, rank: impl Fn(&V) -> f32) {
        self.0.clear();
        self.0.reserve(entries.size_hint().1.unwrap_or(0));
        self.0.extend(entries);
        self.0.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(rank(&b.1).total_cmp(&rank(&a.1))));
        self.0.dedup_by_key(|it| it.0);
    }
}

impl<K: Ord + Copy, V: Copy> FromIterator<(K, V)> for ContactCache<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut cache = Self::default();
        cache.refill(entries.into_iter(), |_| 0.0);
        cache
    }
}
