//! Grips and guides.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use rapier_stretch::{ObjectHandle, StretchError};

use super::common::bevy_rapier::prelude::Vect;
use super::common::context::StretchContext;
use super::common::plain::{self, GripBuilder, Stretch, StretchMut};
use super::common::settings::NoSettings;
use super::common::ties::Anchor;
use super::{Built, Object, Spec};
use crate::error::Result;

/// A hold on a rope, part of the way along: a climber's hand, a ring or a sheave. Its readings are in [`GripState`].
///
/// Insert it to take hold, and remove it to let go. If the rope is out of reach, or either is despawned, the entity
/// loses this component.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[non_exhaustive]
pub struct Grip {
    /// The entity of the [`Rope`](super::Rope) to take. After a cut or a break, it becomes that of the piece that is held.
    #[entities]
    pub rope: Entity,
    /// What holds it. Default: this entity.
    #[entities]
    pub holder: GripHolder,
    /// What it does with the rope. Default: it holds fast.
    pub mode: GripMode,
    /// Where it takes the rope, in m of unstretched rope from the `from` end. Default: the nearest point.
    pub distance: Option<f32>,
    /// The furthest that the rope may be when it is taken, in m. Default: no limit.
    pub reach: Option<f32>,
    /// A force on a [`GripHolder::Mass`], in N, as for pumping a swing. Default: zero.
    pub force: Vect,
}

/// What holds a [`Grip`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, MapEntities)]
#[non_exhaustive]
pub enum GripHolder {
    /// The origin of the grip's own entity.
    #[default]
    Own,
    /// Any anchor.
    Anchor(#[entities] Anchor),
    /// A point mass that starts at the grip's own entity. It stands for a character that the game moves itself, to
    /// [`GripState::position`].
    Mass {
        /// In kg.
        mass: f32,
        /// The velocity that it arrives with, in m/s.
        velocity: Vect,
    },
}

/// What a [`Grip`] does with the rope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[non_exhaustive]
pub enum GripMode {
    /// It stays at one point of the rope.
    #[default]
    Hold,
    /// It moves along the rope, whatever the load.
    Climb {
        /// In m/s of unstretched rope, towards the `to` end. A negative speed climbs towards `from`.
        speed: f32,
    },
    /// The rope runs through it.
    Slide {
        /// The coefficient of friction, which acts where the rope turns.
        friction: f32,
        /// A further force against sliding, in N.
        brake: f32,
    },
}

/// A [`Grip`] after the latest step.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[non_exhaustive]
pub struct GripState {
    /// The rope that it is on. After a cut or a break, that is the piece that it holds.
    pub rope: Entity,
    /// The unstretched rope between that one's `from` end and the grip, in m.
    pub distance: f32,
    /// In world space, in m.
    pub position: Vect,
    /// In m/s. It is what a character should leave with when it lets go.
    pub velocity: Vect,
    /// The rope's force on it, in N.
    pub force: Vect,
}

impl Grip {
    /// A grip that holds `rope` fast.
    pub fn new(rope: Entity) -> Self {
        let (holder, mode, force) = default();
        Self { rope, holder, mode, distance: None, reach: None, force }
    }

    /// A guide: a grip that `rope` runs through freely.
    pub fn guide(rope: Entity) -> Self {
        Self::new(rope).mode(GripMode::Slide { friction: 0.0, brake: 0.0 })
    }

    /// Makes an anchor the [`holder`](#structfield.holder).
    pub fn by(self, anchor: impl Into<Anchor>) -> Self {
        Self { holder: GripHolder::Anchor(anchor.into()), ..self }
    }

    /// Makes a point `mass` in kg the [`holder`](#structfield.holder). It arrives with `velocity`, in m/s.
    pub fn mass(self, mass: f32, velocity: Vect) -> Self {
        Self { holder: GripHolder::Mass { mass, velocity }, ..self }
    }

    /// Sets [`mode`](#structfield.mode).
    pub fn mode(self, mode: GripMode) -> Self {
        Self { mode, ..self }
    }

    /// Sets [`distance`](#structfield.distance), in m.
    pub fn distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// Sets [`reach`](#structfield.reach), in m.
    pub fn reach(self, reach: f32) -> Self {
        Self { reach: Some(reach), ..self }
    }

    fn builder(&self, spec: &Spec<Self>, stretch: &mut StretchMut) -> GripBuilder {
        let holder = spec.ties[1].anchor;
        let mut grip = match (self.holder, holder) {
            (GripHolder::Mass { mass, velocity }, plain::Anchor::Body { body, local }) => {
                let position = stretch.world().bodies[body].position().transform_point(local);
                GripBuilder::mass(mass, position).velocity(velocity).stands_for(body)
            }
            _ => GripBuilder::new(holder),
        };
        if let Some(distance) = self.distance {
            grip = grip.distance(distance);
        }
        if let Some(reach) = self.reach {
            grip = grip.reach(reach);
        }
        grip.mode(self.mode.into()).user_data(spec.user_data())
    }
}

impl From<GripMode> for rapier_stretch::GripMode {
    fn from(mode: GripMode) -> Self {
        match mode {
            GripMode::Hold => Self::Hold,
            GripMode::Climb { speed } => Self::Climb { speed },
            GripMode::Slide { friction, brake } => Self::Slide { friction, brake },
        }
    }
}

impl Object for Grip {
    type Settings = NoSettings;
    type State = GripState;

    fn settings(&self) -> NoSettings {
        NoSettings
    }

    fn anchors(&self, entity: Entity) -> impl Iterator<Item = (&'static str, Anchor)> {
        let holder = match self.holder {
            GripHolder::Anchor(anchor) => anchor,
            GripHolder::Own | GripHolder::Mass { .. } => entity.into(),
        };
        [("rope", Anchor::on_rope(self.rope, 0.0)), ("holder", holder)].into_iter()
    }

    fn add(&self, spec: &Spec<Self>, stretch: &mut StretchMut) -> Result<Option<ObjectHandle>> {
        let plain::Anchor::Rope { rope, .. } = spec.ties[0].anchor else { return Ok(None) };
        let grip = self.builder(spec, stretch);
        let grip = match stretch.add_grip(rope, grip) {
            Err(StretchError::OutOfReach { .. }) => return Ok(None),
            added => added?,
        };
        if self.force != Vect::ZERO
            && let Err(error) = stretch.grip_mut(grip)?.set_force(self.force)
        {
            stretch.remove(grip)?;
            return Err(error.into());
        }
        Ok(Some(grip.into()))
    }

    /// On a rope that has been laid anew, it takes the nearest point, wherever it has climbed to.
    fn inherit(&mut self, _: &mut NoSettings, old: &Self, _: ObjectHandle, _: &Stretch) {
        if (self.rope, self.distance) == (old.rope, old.distance) {
            self.distance = None;
        }
    }

    fn can_become(&self, spec: &Spec<Self>, (old, was): (&Self, &Spec<Self>)) -> bool {
        (self.holder, self.distance) == (old.holder, old.distance) && spec.has_ties_of(was)
    }

    fn change(
        &self,
        _: &Spec<Self>,
        (old, _): (&Self, &Spec<Self>),
        object: ObjectHandle,
        stretch: &mut StretchMut,
    ) -> Result<()> {
        if self.force != old.force {
            stretch.grip_mut(object.try_into()?)?.set_force(self.force)?;
        }
        if self.mode != old.mode {
            stretch.grip_mut(object.try_into()?)?.set_mode(self.mode.into())?;
        }
        Ok(())
    }

    fn read(object: ObjectHandle, context: &StretchContext) -> Option<GripState> {
        let grip = context.stretch().grip(object.try_into().ok()?).ok()?;
        Some(GripState {
            rope: context.entity(grip.rope())?,
            distance: grip.distance(),
            position: grip.position(),
            velocity: grip.velocity(),
            force: grip.force(),
        })
    }
}

/// Makes each grip on a piece of a rope name that piece.
pub(super) fn follow_pieces(
    mut contexts: Query<(&StretchContext, &mut Built<Grip>)>,
    mut components: Query<&mut Grip>,
) {
    for (context, mut built) in &mut contexts {
        for (&entity, record) in &mut built.records {
            let piece = Grip::read(record.object, context).map(|state| state.rope);
            let Some(piece) = piece.filter(|&piece| piece != record.component.rope) else {
                continue;
            };
            let Some(handle) = context.handle(piece) else { continue };
            let whole = std::mem::replace(&mut record.component.rope, piece);
            record.spec.ties[0].given = Anchor::on_rope(piece, 0.0);
            record.spec.ties[0].anchor = plain::Anchor::on_rope(handle, 0.0);
            // The game may have named another rope already.
            if let Some(mut grip) =
                components.get_mut(entity).ok().filter(|grip| grip.rope == whole)
            {
                grip.rope = piece;
            }
        }
    }
}
