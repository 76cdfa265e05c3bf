//! The pairs of objects that the implicit solver must solve together.

use super::Reach;
use super::common::pipeline::attachments::Attachments;
use crate::base::ObjectHandle;

/// Each pair is there both ways round, and they are in order.
#[derive(Debug, Default)]
pub struct ObjectPairs(Vec<[ObjectHandle; 2]>);

impl ObjectPairs {
    /// Pairs up the objects that are tied, and each of the first `ropes` of `reaches` with what it may touch.
    pub(super) fn find(&mut self, attachments: &Attachments, reaches: &[Reach], ropes: usize) {
        self.0.clear();
        for attachment in &attachments.all {
            let own = attachment.owner.object();
            let others = attachment.ends.into_iter().filter_map(|end| end.anchor()?.object());
            self.add(own, others.chain([own]));
        }
        for (place, rope) in reaches[..ropes].iter().enumerate() {
            let near = reaches[place + 1..].iter().filter(|other| rope.meets(other));
            self.add(rope.object, near.map(|other| other.object));
        }
        self.sort();
    }

    /// Pairs up all `members` of a particle island, if any of them is in a pair already. Returns whether it did.
    pub(super) fn adopt(&mut self, members: &[ObjectHandle]) -> bool {
        let paired = members.iter().find(|&&member| self.neighbours(member).next().is_some());
        if let Some(&paired) = paired {
            self.add(paired, members.iter().copied());
            self.sort();
        }
        paired.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = [ObjectHandle; 2]> {
        self.0.iter().copied()
    }

    /// Each object that is in a pair, once.
    pub fn objects(&self) -> impl Iterator<Item = ObjectHandle> {
        self.0.chunk_by(|a, b| a[0] == b[0]).map(|pairs| pairs[0][0])
    }

    /// The objects that `object` is paired with.
    pub fn neighbours(&self, object: ObjectHandle) -> impl Iterator<Item = ObjectHandle> {
        let first = self.0.partition_point(|pair| pair[0] < object);
        self.0[first..].iter().take_while(move |pair| pair[0] == object).map(|pair| pair[1])
    }

    fn add(&mut self, object: ObjectHandle, others: impl Iterator<Item = ObjectHandle>) {
        self.0.extend(others.flat_map(|other| [[object, other], [other, object]]));
    }

    fn sort(&mut self) {
        self.0.sort_unstable();
        self.0.dedup();
    }
}
