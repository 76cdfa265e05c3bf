//! What soft bodies and solids share: pins, pushes, and an entity that follows them.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use rapier_stretch::{ObjectHandle, StretchError};

use super::common::bevy_rapier::prelude::{ExternalForce, ExternalImpulse, Vect};
use super::common::context::StretchContext;
use super::common::plain::{self, Stretch, StretchMut};
use super::common::rapier::Pose;
use super::common::space;
use super::common::ties::Anchor;
use super::{Built, Object, Spec};
use crate::error::{ComponentError, Report, Result};

/// A part of a [`SoftShell`](super::SoftShell) or a [`SoftSolid`](super::SoftSolid) whose particles are pinned. It is a box
/// with round corners, in the entity's frame, and must hold a particle.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[non_exhaustive]
pub struct PinRegion {
    /// Its middle, in m.
    pub center: Vect,
    /// How far the box reaches along each axis, in m.
    pub half_extents: Vect,
    /// How far it reaches beyond the box, in m.
    pub radius: f32,
    /// The entity that carries the particles. With none, they stay where they start.
    #[entities]
    pub holder: Option<Entity>,
}

impl PinRegion {
    /// A ball, in m.
    pub fn ball(center: Vect, radius: f32) -> Self {
        Self { center, half_extents: Vect::ZERO, radius, holder: None }
    }

    /// A box, in m.
    pub fn cuboid(center: Vect, half_extents: Vect) -> Self {
        Self { center, half_extents, radius: 0.0, holder: None }
    }

    /// Sets the [`holder`](#structfield.holder). A dynamic body feels the pull.
    pub fn attach(self, holder: Entity) -> Self {
        Self { holder: Some(holder), ..self }
    }

    fn holds(&self, point: Vect) -> bool {
        let rounding = 1e-3 * (self.half_extents.min_element() + self.radius);
        ((point - self.center).abs() - self.half_extents).max(Vect::ZERO).length()
            <= self.radius + rounding
    }
}

pub(super) fn holders(pins: &[PinRegion]) -> impl Iterator<Item = (&'static str, Anchor)> {
    pins.iter().filter_map(|region| Some(("pins", region.holder?.into())))
}

pub(super) fn is_pinned_as<T: Object>(
    new: (&[PinRegion], &Spec<T>),
    old: (&[PinRegion], &Spec<T>),
) -> bool {
    let bodies = |spec: &Spec<T>| spec.ties.iter().map(|tie| tie.anchor.body()).collect::<Vec<_>>();
    new.0 == old.0 && bodies(new.1) == bodies(old.1)
}

/// Pins a new object, whose particles are at these `positions`. If that fails, the object is removed.
pub(super) fn pin<T: Object>(
    pins: &[PinRegion],
    spec: &Spec<T>,
    (object, positions): (ObjectHandle, &[Vect]),
    stretch: &mut StretchMut,
) -> Result<ObjectHandle> {
    let (global, mut ties) = (spec.global(), spec.ties.iter());
    let to_local = global.affine().inverse();
    let local =
        |point| space::flatten(to_local.transform_point3(space::lift(point, global.translation())));
    let pinned = pins.iter().try_for_each(|region| {
        let body = region.holder.and_then(|_| ties.next()?.anchor.body());
        let holder = body.map(|body| (body, *stretch.world().bodies[body].position()));
        let mut inside =
            positions.iter().enumerate().filter(|&(_, &it)| region.holds(local(it))).peekable();
        inside.peek().ok_or(ComponentError::Needs("have a particle in each of its `pins`"))?;
        inside.try_for_each(|(index, &point)| {
            let on_holder = |(body, pose): (_, Pose)| {
                plain::Anchor::on(body, pose.inverse_transform_point(point))
            };
            Ok(stretch.pin_particle(object, index, holder.map_or(point.into(), on_holder))?)
        })
    });
    if pinned.is_err() {
        stretch.remove(object)?;
    }
    pinned.map(|()| object)
}

/// A component whose object moves as one lump.
pub(super) trait Soft: Object {
    /// The place and the velocity of its centre of mass.
    fn motion(state: &Self::State) -> (Vect, Vect);

    /// Spreads an impulse evenly over the mass.
    fn push(stretch: &mut Stretch, object: ObjectHandle, impulse: Vect)
    -> Result<(), StretchError>;

    /// It wakes the object only if the force is new.
    fn drive(
        stretch: &mut Stretch,
        object: ObjectHandle,
        force: ExternalForce,
    ) -> Result<(), StretchError>;
}

/// Implements [`Object`] and [`Soft`], given the methods that add the object and look it up. The component has a `lay_out`, and
/// its state an `of`.
macro_rules! soft {
    ($component:ident, $settings:ident, $state:ident, $add:ident, $get:ident, $get_mut:ident) => {
        const _: () = {
            use rapier_stretch::{ObjectHandle, StretchError};

            use super::common::bevy_rapier::prelude::ExternalForce;
            use super::common::context::StretchContext;
            use super::common::plain::{Stretch, StretchMut};
            use super::common::rapier::Pose;
            use super::common::scene::sound;
            use super::common::space;
            use super::soft::{holders, is_pinned_as, pin};

            impl super::Object for $component {
                type Settings = $settings;
                type State = $state;
                const IS_PLACED: bool = true;

                fn settings(&self) -> $settings {
                    self.settings
                }

                fn anchors(
                    &self,
                    _: Entity,
                ) -> impl Iterator<Item = (&'static str, super::Anchor)> {
                    holders(&self.pins)
                }

                fn add(
                    &self,
                    spec: &Spec<Self>,
                    stretch: &mut StretchMut,
                ) -> Result<Option<ObjectHandle>> {
                    let placed = sound(spec.global())?;
                    let pose = space::pose_of(&placed);
                    let unturned = Pose::from_translation(pose.translation);
                    // The turn takes the velocities with it.
                    let body = self
                        .lay_out(spec, pose.translation, space::flatten(placed.scale))?
                        .velocity(pose.rotation.inverse() * spec.velocity.linear)
                        .angular_velocity(space::unturn(pose.rotation, spec.velocity.angular))
                        .user_data(spec.user_data());
                    let body = stretch.$add(body)?;
                    if pose != unturned {
                        stretch.$get_mut(body)?.teleport(pose * unturned.inverse())?;
                    }
                    let positions = stretch.$get(body)?.positions().to_vec();
                    pin(&self.pins, spec, (body.into(), &positions), stretch).map(Some)
                }

                fn can_become(&self, spec: &Spec<Self>, (old, was): (&Self, &Spec<Self>)) -> bool {
                    self.shape == old.shape
                        && is_pinned_as((&self.pins, spec), (&old.pins, was))
                        && spec.transform.scale == was.transform.scale
                }

                fn change(
                    &self,
                    spec: &Spec<Self>,
                    (_, was): (&Self, &Spec<Self>),
                    object: ObjectHandle,
                    stretch: &mut StretchMut,
                ) -> Result<()> {
                    if let Some(motion) = spec.motion_since(was)? {
                        stretch.$get_mut(object.try_into()?)?.teleport(motion)?;
                    }
                    Ok(())
                }

                fn read(object: ObjectHandle, context: &StretchContext) -> Option<$state> {
                    let body = context.stretch().$get(object.try_into().ok()?).ok()?;
                    let momentum: Vect =
                        body.velocities().zip(body.masses()).map(|(v, mass)| v * mass).sum();
                    Some($state::of(body, momentum / body.mass()))
                }
            }

            impl super::soft::Soft for $component {
                fn motion(state: &Self::State) -> (Vect, Vect) {
                    (state.center, state.velocity)
                }

                fn push(
                    stretch: &mut Stretch,
                    object: ObjectHandle,
                    impulse: Vect,
                ) -> Result<(), StretchError> {
                    let body = stretch.$get_mut(object.try_into()?)?;
                    let (masses, kick): (Vec<_>, _) =
                        (body.masses().collect(), impulse / body.mass());
                    masses
                        .iter()
                        .enumerate()
                        .try_for_each(|(i, mass)| body.apply_impulse(i, kick * mass))
                }

                fn drive(
                    stretch: &mut Stretch,
                    object: ObjectHandle,
                    new: ExternalForce,
                ) -> Result<(), StretchError> {
                    let body = stretch.$get(object.try_into()?)?;
                    if (body.force(), body.torque()) == (new.force, new.torque) {
                        return Ok(());
                    }
                    let body = stretch.$get_mut(object.try_into()?)?;
                    body.set_force(new.force).and_then(|()| body.set_torque(new.torque))
                }
            }
        };
    };
}
pub(super) use soft;

type Pushes<'a> = (Entity, Option<&'a mut ExternalImpulse>, Option<&'a ExternalForce>);

/// Spends each `ExternalImpulse`, and passes each `ExternalForce` on.
pub(super) fn push<T: Soft>(
    mut contexts: Query<&mut StretchContext>,
    mut pushes: Query<Pushes, With<T>>,
    mut report: Report,
) {
    for (entity, mut pending, force) in &mut pushes {
        for mut context in &mut contexts {
            let Some(object) = context.handle::<ObjectHandle>(entity) else { continue };
            if let Some(pending) = pending.as_mut().filter(|it| it.impulse != Vect::ZERO) {
                let pushed =
                    T::push(context.stretch_mut(), object, std::mem::take(&mut **pending).impulse);
                report.check::<ExternalImpulse, _>(entity, pushed.map_err(Into::into));
            }
            let driven =
                T::drive(context.stretch_mut(), object, force.copied().unwrap_or_default());
            report.check::<ExternalForce, _>(entity, driven.map_err(Into::into));
        }
    }
}

/// Puts each entity at its object's centre.
pub(super) fn follow<T: Soft>(
    mut contexts: Query<(&StretchContext, &mut Built<T>)>,
    mut entities: Query<(&T::State, &mut Transform, Option<&ChildOf>)>,
    parents: Query<&GlobalTransform>,
) {
    for (context, mut built) in &mut contexts {
        for (&entity, record) in &mut built.records {
            let Ok((state, mut transform, parent)) = entities.get_mut(entity) else { continue };
            let above =
                parent.and_then(|it| parents.get(it.parent()).ok()).copied().unwrap_or_default();
            let (center, velocity) = T::motion(state);
            let center = center - velocity * record.lag(context.clock.lag) * context.clock.step;
            let center = space::lift(center, above * transform.translation);
            let translation = above.affine().inverse().transform_point3(center);
            if translation.is_finite() {
                transform
                    .reborrow()
                    .map_unchanged(|it| &mut it.translation)
                    .set_if_neq(translation);
                (record.spec.transform.translation, record.spec.above) = (translation, above);
            }
        }
    }
}
