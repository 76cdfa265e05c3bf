//! Keeping each tie on the bit of rope that it was made on, while the rope is reeled, stretched or parted.

use std::sync::Arc;

use super::common::objects::rope::Rope;
use super::common::world::{Anchor, Emit};
use super::object_store::ObjectStore;
use crate::base::RopeHandle;

impl ObjectStore {
    /// Takes note of anchors that have just been tied to.
    pub fn note_ties(&mut self, anchors: impl IntoIterator<Item = Anchor>) {
        for anchor in anchors.into_iter().filter(|anchor| anchor.object().is_some()) {
            self.has_attachments = true;
            if let Anchor::Rope { rope, distance } = anchor {
                self.ropes[rope].make_knot(distance);
            }
        }
    }

    /// Follows what a step has reeled or stretched for good.
    pub fn follow_shifts(&mut self) {
        self.has_lent_rope = false;
        loop {
            let mut ropes = self.ropes.iter_mut();
            let shifted = ropes.find_map(|(handle, rope)| {
                let shift = rope.take_shift().filter(|_| self.has_attachments)?;
                Some((handle, shift, f64::from(rope.rest_length())))
            });
            drop(ropes);
            let Some((handle, shift, length)) = shifted else { break };
            self.move_ties(handle, |distance| (handle, shift.of(distance, length) as f32));
        }
    }

    /// Parts the ropes that have broken in this step.
    pub(super) fn part_broken_ropes(&mut self, emit: &mut impl Emit) {
        let ropes = self.ropes.iter_mut();
        let broken: Vec<_> =
            ropes.filter_map(|(handle, rope)| Some((handle, rope.take_broken_piece()?))).collect();
        for (handle, (piece, mut event)) in broken {
            event.piece = Some(self.add_piece(handle, piece));
            emit(handle.into(), event);
        }
    }

    /// Takes in a piece that has come off `parent`, with its grips.
    pub fn add_piece(&mut self, parent: RopeHandle, mut piece: Rope) -> RopeHandle {
        let name = self.ropes[parent].name().and_then(|name| {
            let stem = name
                .rsplit_once('#')
                .filter(|(_, n)| n.parse::<u32>().is_ok())
                .map_or(name, |(stem, _)| stem);
            (2..)
                .map(|n| Arc::<str>::from(format!("{stem}#{n}")))
                .find(|name| !self.names.contains_key(name))
        });
        piece.label.name.clone_from(&name);
        let handle = self.ropes.insert(piece);
        self.names.extend(name.map(|name| (name, handle.into())));
        for grip in self.ropes[handle].grips() {
            self.grips.get_mut(grip).into_iter().for_each(|rope| *rope = handle);
        }
        self.share_ties(parent, handle);
        handle
    }

    /// Hands the ties beyond the end of `parent` to the `piece` that has come off there.
    pub(super) fn share_ties(&mut self, parent: RopeHandle, piece: RopeHandle) {
        let [kept, lost] = [parent, piece].map(|rope| self.ropes[rope].rest_length());
        self.move_ties(parent, |distance| {
            if distance <= kept { (parent, distance) } else { (piece, (distance - kept).min(lost)) }
        });
    }

    fn move_ties(&mut self, from: RopeHandle, to: impl Fn(f32) -> (RopeHandle, f32)) {
        let has_attachments = self.has_attachments;
        for anchor in self.anchors_mut().take_while(|_| has_attachments) {
            if let Anchor::Rope { rope, distance } = anchor
                && *rope == from
            {
                (*rope, *distance) = to(*distance);
            }
        }
    }
}
