//! Ties to objects: finding a place for one, and keeping it on the bit of rope that it was made on.

use super::super::Anchor;
use super::super::host::RapierSets;
use super::super::rapier::Vector;
use super::super::rope::Objects;
use super::super::sites::Sites;
use super::{State, Stretch};
use crate::error::{Result, StretchError};
use crate::{ObjectHandle, RopeHandle, check};

/// Ties.
impl Stretch {
    /// The point of a rope, or the particle of a cloth or a soft body, that is nearest to `point`, which
    /// is in world space, in m.
    pub fn anchor_near(
        &self,
        object: impl Into<ObjectHandle>,
        point: impl Into<Vector>,
    ) -> Result<Anchor> {
        let point = check::vector("point", point.into())?;
        let nearest = |positions: &[Vector]| {
            let distance = |&index: &usize| positions[index].distance_squared(point);
            (0..positions.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
        };
        match object.into() {
            ObjectHandle::Rope(it) => {
                Ok(Anchor::on_rope(it, self.rope(it)?.nearest(point)?.distance))
            }
            ObjectHandle::Cloth(it) => {
                Ok(Anchor::on_cloth(it, nearest(self.cloth(it)?.positions())))
            }
            ObjectHandle::SoftShell(it) => {
                Ok(Anchor::on_soft_shell(it, nearest(self.soft_shell(it)?.positions())))
            }
            other => {
                Err(StretchError::invalid("object", other.kind(), "a rope, a cloth or a soft body"))
            }
        }
    }
}

impl State {
    pub(super) fn sites<'a>(&'a self, world: &'a RapierSets<'_>) -> Sites<'a> {
        Sites { world, ropes: &self.ropes, cloths: &self.cloths, shells: &self.shells }
    }

    /// Takes note of anchors that have just been tied to.
    pub(super) fn note_ties(&mut self, anchors: impl IntoIterator<Item = Anchor>) {
        for anchor in anchors.into_iter().filter(|anchor| anchor.object().is_some()) {
            self.rigging.expect_bonds();
            if let Anchor::Rope { rope, distance } = anchor {
                self.ropes[rope].make_knot(distance);
            }
        }
    }

    /// Follows what a step has reeled or stretched for good.
    pub(super) fn follow_shifts(&mut self) {
        loop {
            let mut ropes = self.ropes.iter_mut();
            let shifted = ropes.find_map(|(handle, rope)| {
                let shift = rope.take_shift().filter(|_| self.rigging.has_bonds())?;
                Some((handle, shift, f64::from(rope.rest_length())))
            });
            drop(ropes);
            let Some((handle, shift, length)) = shifted else { break };
            self.move_ties(handle, |distance| (handle, shift.of(distance, length) as f32));
        }
    }

    /// Hands the ties beyond the end of `parent` to the `piece` that has come off there.
    pub(super) fn share_ties(&mut self, parent: RopeHandle, piece: RopeHandle) {
        let [kept, lost] = [parent, piece].map(|rope| self.ropes[rope].rest_length());
        self.move_ties(parent, |distance| {
            if distance <= kept { (parent, distance) } else { (piece, (distance - kept).min(lost)) }
        });
    }

    fn move_ties(&mut self, from: RopeHandle, to: impl Fn(f32) -> (RopeHandle, f32)) {
        let Self { links, ropes, cloths, shells, rigging, .. } = self;
        let mut objects = Objects { links, ropes, cloths, shells };
        for anchor in objects.anchors_mut().take_while(|_| rigging.has_bonds()) {
            if let Anchor::Rope { rope, distance } = anchor
                && *rope == from
            {
                (*rope, *distance) = to(*distance);
            }
        }
    }
}
