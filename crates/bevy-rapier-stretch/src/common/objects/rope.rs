//! Ropes and rods.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use rapier_stretch::{ObjectHandle, RopeEnd, RopeHandle};

use super::built::Record;
use super::common::bevy_rapier::prelude::Vect;
use super::common::context::StretchContext;
use super::common::plain::{self, RopeBuilder, Stretch, StretchMut};
use super::common::rapier::AngVector;
use super::common::settings::RopeSettings;
use super::common::ties::{Anchor, Tie};
use super::{Built, Object, Spec};
use crate::error::Result;

const ENDS: [RopeEnd; 2] = [RopeEnd::From, RopeEnd::To];

/// A rope with mass, or a rod. Its readings are in [`RopeState`]. Its entity's `Transform` plays no part.
///
/// A change to an end ties it elsewhere or lets it go. A change to `via`, `rest_shape`, `twist` or the number of
/// segments lays a new rope. When it breaks or is cut, the piece with the `to` end gets a copy of the entity.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[non_exhaustive]
pub struct Rope {
    /// The end that distances along it are measured from.
    #[entities]
    pub from: RopeTip,
    /// The other end.
    #[entities]
    pub to: RopeTip,
    /// Points in world space that it is laid through on its way, in m. Default: none.
    pub via: Vec<Vect>,
    /// Whether its `from` and `to` ends keep their direction while they are tied. Default: neither.
    pub clamped: [bool; 2],
    /// The shape that it springs back to.
    pub rest_shape: RestShape,
    /// The twist that it is laid with, from end to end, in radians. It has no effect in 2D. Default: 0.
    pub twist: f32,
    /// Its material. There is a method to set each.
    pub settings: RopeSettings,
}

/// The shape of a [`Rope`] at rest.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, PartialEq)]
pub enum RestShape {
    /// A straight line.
    #[default]
    Straight,
    /// The path that it is laid along.
    AsLaid,
    /// A line through these points, which may lie anywhere, in m.
    Through(Vec<Vect>),
}

/// An end of a [`Rope`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
pub enum RopeTip {
    /// It is tied.
    Tied(#[entities] Anchor),
    /// It is free. A new rope's end is laid at this point in world space, in m; a running one is let go where it is.
    Free(Vect),
}

/// A [`Rope`] after the latest step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct RopeState {
    /// Where its `from` and `to` ends are, in world space, in m.
    pub ends: [Vect; 2],
    /// Its force on what holds each end, in N.
    pub end_forces: [Vect; 2],
    /// Its moment on the clamp at each end, in N·m.
    pub end_moments: [AngVector; 2],
    /// How far it is twisted from end to end, in radians.
    pub twist: f32,
    /// The tension at its `from` end, in N.
    pub force: f32,
    /// Its length as it lies, in m.
    pub length: f32,
    /// The length at which it carries no force, in m. A winch and yielding change it.
    pub rest_length: f32,
    /// By what share it is longer than it was built or reeled.
    pub strain: f32,
    /// Whether it has come to rest, and is not stepped.
    pub is_sleeping: bool,
}

impl Rope {
    /// A rope tied at both ends, each to an entity, a world point or an [`Anchor`].
    pub fn between(from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        Self::with_tips(RopeTip::Tied(from.into()), RopeTip::Tied(to.into()))
    }

    /// A rope tied at its `from` end, and laid to a free end at the world point `to`, in m.
    pub fn hanging(from: impl Into<Anchor>, to: Vect) -> Self {
        Self::with_tips(RopeTip::Tied(from.into()), RopeTip::Free(to))
    }

    /// A rope laid from one world point to another, in m, with both ends free.
    pub fn new(from: Vect, to: Vect) -> Self {
        Self::with_tips(RopeTip::Free(from), RopeTip::Free(to))
    }

    /// Sets [`via`](#structfield.via).
    pub fn via(self, points: impl IntoIterator<Item = Vect>) -> Self {
        Self { via: points.into_iter().collect(), ..self }
    }

    /// Clamps the `from` end in the direction that it is laid in. What it is tied to feels the moment.
    pub fn clamp_from(mut self) -> Self {
        self.clamped[0] = true;
        self
    }

    /// Clamps the `to` end.
    pub fn clamp_to(mut self) -> Self {
        self.clamped[1] = true;
        self
    }

    /// Makes the path that it is laid along its shape at rest.
    pub fn keep_shape(self) -> Self {
        Self { rest_shape: RestShape::AsLaid, ..self }
    }

    /// Makes a line through `points` its shape at rest, in m.
    pub fn rest_shape(self, points: impl IntoIterator<Item = Vect>) -> Self {
        Self { rest_shape: RestShape::Through(points.into_iter().collect()), ..self }
    }

    /// Sets [`twist`](#structfield.twist).
    pub fn twist(self, twist: f32) -> Self {
        Self { twist, ..self }
    }

    fn with_tips(from: RopeTip, to: RopeTip) -> Self {
        Self {
            from,
            to,
            via: Vec::new(),
            clamped: [false; 2],
            rest_shape: default(),
            twist: 0.0,
            settings: default(),
        }
    }

    fn tip_mut(&mut self, end: usize) -> &mut RopeTip {
        if end == 0 { &mut self.from } else { &mut self.to }
    }

    /// The tie of each end, from the `ties` of the ends that have one.
    pub(super) fn end_ties(&self, ties: &[Tie]) -> [Option<Tie>; 2] {
        let mut ties = ties.iter().copied();
        [self.from, self.to]
            .map(|tip| matches!(tip, RopeTip::Tied(_)).then(|| ties.next()).flatten())
    }
}

impl Object for Rope {
    type Settings = RopeSettings;
    type State = RopeState;

    fn settings(&self) -> RopeSettings {
        self.settings
    }

    fn anchors(&self, _: Entity) -> impl Iterator<Item = (&'static str, Anchor)> {
        [("from", self.from), ("to", self.to)].into_iter().filter_map(|(field, tip)| match tip {
            RopeTip::Tied(anchor) => Some((field, anchor)),
            RopeTip::Free(_) => None,
        })
    }

    fn add(&self, spec: &Spec<Self>, stretch: &mut StretchMut) -> Result<Option<ObjectHandle>> {
        let ties = self.end_ties(&spec.ties);
        let place = |tip, tie: usize| match tip {
            RopeTip::Free(point) => point.into(),
            RopeTip::Tied(_) => spec.ties[tie].anchor,
        };
        let rope = RopeBuilder::between(
            place(self.from, 0),
            place(self.to, usize::from(ties[0].is_some())),
        );
        let rope = rope.via(self.via.iter().copied()).twist(self.twist).user_data(spec.user_data());
        let rope = match &self.rest_shape {
            RestShape::Straight => rope,
            RestShape::AsLaid => rope.keep_shape(),
            RestShape::Through(points) => rope.rest_shape(points.iter().copied()),
        };
        let rope = if self.clamped[0] && ties[0].is_some() { rope.clamp_from() } else { rope };
        let rope = if self.clamped[1] && ties[1].is_some() { rope.clamp_to() } else { rope };
        let rope = stretch.add_rope(spec.material.configure(rope)?)?;
        for (end, _) in ENDS.into_iter().zip(ties).filter(|(_, tie)| tie.is_none()) {
            stretch.rope_mut(rope)?.detach(end)?;
        }
        Ok(Some(rope.into()))
    }

    /// It is laid between its ends as they are now, and keeps what a winch has left of it.
    fn inherit(
        &mut self,
        settings: &mut RopeSettings,
        old: &Self,
        object: ObjectHandle,
        stretch: &Stretch,
    ) {
        let Ok(rope) = object.try_into().and_then(|rope| stretch.rope(rope)) else { return };
        let is_same = (self.from, self.to, &self.rest_shape) == (old.from, old.to, &old.rest_shape);
        if !(is_same && self.via.is_empty() && old.via.is_empty()) {
            return;
        }
        let is_straight = self.rest_shape == RestShape::Straight;
        let ends = if is_straight { unbent_ends(rope) } else { ends_of(rope) };
        for (end, point) in ends.into_iter().enumerate() {
            if let RopeTip::Free(tip) = self.tip_mut(end) {
                *tip = point;
            }
        }
        if (settings.length, settings.mass) == (old.settings.length, old.settings.mass) {
            settings.length = Some(rope.built_length());
            settings.mass = settings.mass.map(|_| rope.mass());
        }
    }

    fn can_become(&self, _: &Spec<Self>, (old, _): (&Self, &Spec<Self>)) -> bool {
        (&self.via, &self.rest_shape, self.twist) == (&old.via, &old.rest_shape, old.twist)
    }

    fn change(
        &self,
        spec: &Spec<Self>,
        (old, was): (&Self, &Spec<Self>),
        object: ObjectHandle,
        stretch: &mut StretchMut,
    ) -> Result<()> {
        use plain::Anchor::World;
        let rope: RopeHandle = object.try_into()?;
        let pairs = self.end_ties(&spec.ties).into_iter().zip(old.end_ties(&was.ties));
        for (end, ties) in ENDS.into_iter().zip(pairs) {
            match ties {
                (None, None) => {}
                (Some(tie), Some(old)) if tie.matches(&old) => {}
                (None, Some(_)) => stretch.rope_mut(rope)?.detach(end)?,
                (Some(Tie { anchor: World(point), .. }), Some(Tie { anchor: World(_), .. })) => {
                    stretch.rope_mut(rope)?.move_end(end, point)?;
                }
                (Some(tie), _) => stretch.attach_rope(rope, end, tie.anchor)?,
            }
            match (self.clamped[end as usize], old.clamped[end as usize]) {
                (true, _) if ties.0.is_some() => stretch.clamp_rope(rope, end)?,
                (false, true) => stretch.rope_mut(rope)?.unclamp(end)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn read(object: ObjectHandle, context: &StretchContext) -> Option<RopeState> {
        let rope = context.stretch().rope(object.try_into().ok()?).ok()?;
        Some(RopeState {
            ends: ends_of(rope),
            end_forces: rope.end_forces(),
            end_moments: rope.end_moments(),
            twist: rope.twist(),
            force: rope.force(),
            length: rope.length(),
            rest_length: rope.rest_length(),
            strain: rope.strain(),
            is_sleeping: rope.is_sleeping(),
        })
    }
}

fn ends_of(rope: &plain::Rope) -> [Vect; 2] {
    let points = rope.positions();
    [points.first(), points.last()].map(|end| end.copied().unwrap_or_default())
}

/// Where its ends would be if it stood straight out of its clamp. A new clamp aimed at a sagging tip would add to the sag.
fn unbent_ends(rope: &plain::Rope) -> [Vect; 2] {
    let [from, to] = ends_of(rope);
    let span = Vect::X * rope.rest_length();
    let spanned = match ENDS.map(|end| rope.is_clamped(end)) {
        [true, false] => rope.frames().next().map(|frame| [from, from + frame * span]),
        [false, true] => rope.frames().last().map(|frame| [to - frame * span, to]),
        _ => None,
    };
    spanned.unwrap_or([from, to])
}

impl Record<Rope> {
    /// Marks the ends that `rope` has lost as free, here and in the game's `component`.
    pub(super) fn free_lost_ends(&mut self, rope: &plain::Rope, component: &mut Mut<Rope>) {
        let mut ties = self.component.end_ties(&self.spec.ties);
        for (end, (held, point)) in rope.anchors().into_iter().zip(ends_of(rope)).enumerate() {
            if held.is_some() || ties[end].take().is_none() {
                continue;
            }
            let lost = std::mem::replace(self.component.tip_mut(end), RopeTip::Free(point));
            // The game may have tied it elsewhere already.
            if *component.tip_mut(end) == lost {
                *component.tip_mut(end) = RopeTip::Free(point);
            }
            self.spec.ties = ties.into_iter().flatten().collect();
        }
    }
}

pub(super) fn free_lost_ends(
    mut contexts: Query<(&StretchContext, &mut Built<Rope>)>,
    mut components: Query<&mut Rope>,
) {
    for (context, mut built) in &mut contexts {
        for (&entity, record) in &mut built.records {
            if let (Some(rope), Ok(mut component)) =
                (context.rope(entity), components.get_mut(entity))
            {
                record.free_lost_ends(rope, &mut component);
            }
        }
    }
}
