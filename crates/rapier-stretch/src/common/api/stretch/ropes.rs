//! The verbs on ropes that reach beyond one rope: grips, knots and cuts.

use std::sync::Arc;

use super::Stretch;
use super::common::objects::rope::{Grip, GripBuilder, GripMut, Rope, RopeContact};
use super::common::world::Anchor;
use super::view::StretchMut;
use crate::base::{GripHandle, ObjectHandle, Result, RopeEnd, RopeHandle, stale};

/// Ropes and grips.
impl Stretch {
    /// A rope, to change its settings or work its ends. This wakes it.
    pub fn rope_mut(&mut self, handle: RopeHandle) -> Result<&mut Rope> {
        self.state.objects.has_lent_rope = true;
        let rope = self.state.objects.ropes.get_mut(handle)?;
        rope.sleep.wake();
        Ok(rope)
    }

    /// The grip behind a handle.
    pub fn grip(&self, handle: GripHandle) -> Result<Grip<'_>> {
        let rope = *self.state.objects.grips.get(handle)?;
        self.rope(rope)?.grip(rope, handle).ok_or_else(|| stale(handle))
    }

    /// A grip, to climb, slide or pump.
    pub fn grip_mut(&mut self, handle: GripHandle) -> Result<GripMut<'_>> {
        let rope = *self.state.objects.grips.get(handle)?;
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

    /// Sets a [contact filter](Self::set_contact_filter) for ropes alone. It is asked
    /// in every substep about each contact that is near, and must give the same answer to the same
    /// question for stepping to be deterministic. A rope that sleeps does not ask. Default: none, all are made.
    pub fn set_rope_contact_filter(
        &mut self,
        accept: impl Fn(RopeHandle, &RopeContact) -> bool + Send + Sync + 'static,
    ) {
        self.pipeline.filter.ropes = Some(Arc::new(move |near| match near.object {
            ObjectHandle::Rope(rope) => accept(rope, &RopeContact::foreseen(near)),
            _ => true,
        }));
        self.state.objects.ropes.iter_mut().for_each(|(_, rope)| rope.sleep.wake());
    }

    /// Takes away the [filter](Self::set_rope_contact_filter).
    pub fn clear_rope_contact_filter(&mut self) {
        self.pipeline.filter.ropes = None;
        self.state.objects.ropes.iter_mut().for_each(|(_, rope)| rope.sleep.wake());
    }
}

/// Ropes and grips.
impl StretchMut<'_> {
    /// Puts a grip or a guide on a rope. To let go, [`remove`](Self::remove) it.
    #[doc(alias = "catch", alias = "add_guide")]
    pub fn add_grip(&mut self, rope: RopeHandle, builder: GripBuilder) -> Result<GripHandle> {
        self.state.objects.follow_shifts();
        let name = self.free_name(&builder.label)?;
        let catch = builder.check(self.rope(rope)?, self.sites())?;
        let (handle, anchor) = (self.state.objects.grips.insert(rope), catch.anchor());
        catch.take_hold(self.rope_mut(rope)?, handle);
        self.state.objects.note_ties(anchor);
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
        self.state.objects.follow_shifts();
        let anchor = anchor.into();
        let at = self.sites().check("anchor", anchor)?.position;
        self.rope_mut(rope)?.attach(end, anchor, at)?;
        self.state.objects.note_ties([anchor]);
        Ok(())
    }

    /// Clamps an end of a rope as it lies now, so that it can no longer turn or twist against what it is tied to. That
    /// must be a body or the world. A free end is first tied to the world.
    ///
    /// The clamp goes when the end is untied, or tied to something else.
    pub fn clamp_rope(&mut self, rope: RopeHandle, end: RopeEnd) -> Result<()> {
        let body = self.rope(rope)?.anchors()[end as usize].and_then(|anchor| anchor.body());
        let rotation =
            body.and_then(|body| self.world.bodies.get(body)).map(|body| *body.rotation());
        self.rope_mut(rope)?.clamp(end, rotation)
    }

    /// Cuts a rope at `distance` metres of unstretched rope from its `from` end, with no event.
    ///
    /// `handle` and the name stay with the piece at `from`. The other piece's handle is returned. It is
    /// named after the first: `line#2` after `line`, or `line#3` if that is taken.
    pub fn cut_rope(&mut self, handle: RopeHandle, distance: f32) -> Result<RopeHandle> {
        self.state.objects.follow_shifts();
        let piece = self.rope_mut(handle)?.cut(distance)?;
        Ok(self.state.objects.add_piece(handle, piece))
    }
}
