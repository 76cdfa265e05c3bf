//! The verbs on ropes that reach beyond one rope: grips, knots and cuts.

use std::sync::Arc;

use super::super::{Anchor, Grip, GripBuilder, GripMut, Rope, RopeContact};
use super::{State, Stretch, StretchMut};
use crate::error::Result;
use crate::handle::stale;
use crate::{EventKind, GripHandle, ObjectHandle, RopeEnd, RopeHandle};

/// Ropes and grips.
impl Stretch {
    /// A rope, to work its ends. This wakes it.
    pub fn rope_mut(&mut self, handle: RopeHandle) -> Result<&mut Rope> {
        let rope = self.state.ropes.get_mut(handle)?;
        rope.slumber.wake();
        Ok(rope)
    }

    /// The grip behind a handle.
    pub fn grip(&self, handle: GripHandle) -> Result<Grip<'_>> {
        let rope = *self.state.grips.get(handle)?;
        self.rope(rope)?.grip(rope, handle).ok_or_else(|| stale(handle))
    }

    /// A grip, to climb, slide or pump.
    pub fn grip_mut(&mut self, handle: GripHandle) -> Result<GripMut<'_>> {
        let rope = *self.state.grips.get(handle)?;
        self.rope_mut(rope)?.grip_mut(handle).ok_or_else(|| stale(handle))
    }

    /// Every grip, rope by rope.
    pub fn grips(&self) -> impl Iterator<Item = (GripHandle, Grip<'_>)> {
        self.ropes().flat_map(|(handle, rope)| {
            rope.grips().filter_map(move |grip| Some((grip, rope.grip(handle, grip)?)))
        })
    }

    /// The handle of the grip with this name.
    pub fn grip_named(&self, name: &str) -> Result<GripHandle> {
        self.named(name)
    }

    /// Sets a function that says whether a rope may make a contact, as for a one-way platform. It is asked
    /// in every substep about each contact that is near, and must give the same answer to the same
    /// question for stepping to be deterministic. A rope that sleeps does not ask. Default: none, all are made.
    pub fn set_rope_contact_filter(
        &mut self,
        accept: impl Fn(RopeHandle, &RopeContact) -> bool + Send + Sync + 'static,
    ) {
        self.rope_filter.0 = Some(Box::new(accept));
        self.state.ropes.iter_mut().for_each(|(_, rope)| rope.slumber.wake());
    }

    /// Takes away the [filter](Self::set_rope_contact_filter).
    pub fn clear_rope_contact_filter(&mut self) {
        self.rope_filter.0 = None;
        self.state.ropes.iter_mut().for_each(|(_, rope)| rope.slumber.wake());
    }
}

/// Ropes and grips.
impl StretchMut<'_> {
    /// Puts a grip or a guide on a rope. To let go, [`remove`](Self::remove) it.
    #[doc(alias = "catch", alias = "add_guide")]
    pub fn add_grip(&mut self, rope: RopeHandle, builder: GripBuilder) -> Result<GripHandle> {
        let name = self.free_name(&builder.label)?;
        let catch = builder.check(self.rope(rope)?, self.sites())?;
        let (handle, anchor) = (self.state.grips.insert(rope), catch.anchor());
        catch.take_hold(self.rope_mut(rope)?, handle);
        self.state.note_ties(anchor);
        Ok(self.take_name(name, handle))
    }

    /// Ties an end of a rope to a body, a world point or an [`Anchor`], in place of what held it. It keeps
    /// any winch. If the end is some way off, the two are drawn together smoothly, at up to 3 m/s.
    pub fn attach_rope(
        &mut self,
        rope: RopeHandle,
        end: RopeEnd,
        anchor: impl Into<Anchor>,
    ) -> Result<()> {
        let anchor = anchor.into();
        let at = self.sites().check("anchor", anchor)?.position;
        self.rope_mut(rope)?.attach(end, anchor, at)?;
        self.state.note_ties([anchor]);
        Ok(())
    }

    /// Cuts a rope at `distance` metres of unstretched rope from its `from` end, with no event.
    ///
    /// `handle` and the name stay with the piece at `from`. The other piece's handle is returned. It is
    /// named after the first: `line#2` after `line`, or `line#3` if that is taken.
    pub fn cut_rope(&mut self, handle: RopeHandle, distance: f32) -> Result<RopeHandle> {
        let piece = self.rope_mut(handle)?.cut(distance)?;
        Ok(self.state.add_piece(handle, piece))
    }
}

impl State {
    /// Takes in a piece that has come off `parent`, with its grips.
    pub(super) fn add_piece(&mut self, parent: RopeHandle, mut piece: Rope) -> RopeHandle {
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

    /// Parts the ropes that have broken in this step.
    pub(super) fn part_broken_ropes(&mut self) {
        let ropes = self.ropes.iter_mut();
        let broken: Vec<_> =
            ropes.filter_map(|(handle, rope)| Some((handle, rope.take_broken_piece()?))).collect();
        for (handle, (piece, mut event)) in broken {
            event.piece = Some(self.add_piece(handle, piece));
            self.events.push(Some(handle.into()), event);
        }
    }

    /// Forgets the grips and links that have lost their anchors in this step.
    pub(super) fn forget_detached(&mut self) {
        for event in self.events.latest().iter().filter(|event| event.kind == EventKind::Detach) {
            if let Some(ObjectHandle::Grip(detached)) = event.object {
                self.grips.retain(|grip, _| grip != detached);
            }
            if let Some(ObjectHandle::Grip(_) | ObjectHandle::Link(_)) = event.object {
                self.names.retain(|_, &mut object| Some(object) != event.object);
            }
        }
    }

    /// Takes a grip off its rope, and frees its name.
    pub(super) fn remove_grip(&mut self, handle: GripHandle) -> Result<()> {
        let rope = self.grips.remove(handle)?;
        if let Some(name) = self.ropes.get_mut(rope)?.release(handle).and_then(|label| label.name) {
            self.names.remove(&name);
        }
        Ok(())
    }
}
