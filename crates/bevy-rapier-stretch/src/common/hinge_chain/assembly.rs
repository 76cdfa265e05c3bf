//! Spawning a chain. The library builds it in a scratch world, and what it has built there is copied into components.
//! So bevy_rapier moves, interpolates and cleans up the segments as it does any body.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::common::bevy_rapier::prelude::*;
use super::common::bevy_rapier::utils::iso_to_transform;
use super::common::plain::{self, HingeChainBuilder};
use super::common::rapier::{self, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use super::common::scene::{Membership, Places, sound};
use super::common::space;
use super::common::step::Pace;
use super::{HingeChain, HingeChainEnd, HingeChainState, HingeSegment};
use crate::error::{ComponentError, Report, Result};

#[derive(Component)]
#[relationship(relationship_target = Parts)]
pub(crate) struct PartOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = PartOf, linked_spawn)]
pub(crate) struct Parts(Vec<Entity>);

/// What the parts were made from.
#[derive(Component, PartialEq)]
pub(crate) struct Assembled {
    chain: HingeChain,
    context: Option<Entity>,
    surface: Surface,
}

#[derive(Clone, Copy, PartialEq)]
struct Surface(Option<Friction>, Option<GravityScale>, Option<CollisionGroups>);

/// A chain in a scratch world.
struct Model {
    world: PhysicsWorld,
    chain: plain::HingeChain,
    /// The entities of the bodies at its ends.
    ends: Vec<(RigidBodyHandle, Entity)>,
}

#[derive(SystemParam)]
pub(crate) struct Workshop<'w, 's> {
    membership: Membership<'w, 's>,
    places: Places<'w, 's>,
    mode: Option<Res<'w, TimestepMode>>,
    contexts:
        Query<'w, 's, (&'static RapierContextSimulation, Option<&'static RapierConfiguration>)>,
    bodies: Query<'w, 's, (), With<RigidBody>>,
    joints: Query<'w, 's, &'static mut ImpulseJoint>,
    commands: Commands<'w, 's>,
}

pub(crate) fn sync(
    chains: Query<(
        Entity,
        Ref<HingeChain>,
        (Option<&Friction>, Option<&GravityScale>, Option<&CollisionGroups>),
        Option<(&Assembled, &HingeChainState)>,
    )>,
    removed: Query<Entity, (With<Assembled>, Without<HingeChain>)>,
    mut workshop: Workshop,
    mut report: Report,
) {
    for entity in &removed {
        let mut entity = workshop.commands.entity(entity);
        entity.despawn_related::<Parts>().remove::<(Assembled, HingeChainState)>();
    }
    for (entity, chain, (friction, scale, groups), built) in &chains {
        let surface = Surface(friction.copied(), scale.copied(), groups.copied());
        let context = workshop.membership.context_of(entity);
        let is_current = |old: &Assembled| {
            (old.context, old.surface) == (context, surface)
                && (!chain.is_changed() || old.chain == *chain)
        };
        if !built.is_some_and(|(old, _)| is_current(old)) {
            let wanted = Assembled { chain: HingeChain::clone(&chain), context, surface };
            let result = workshop.assemble(entity, wanted, built);
            report.check::<HingeChain, _>(entity, result);
        }
    }
}

impl Workshop<'_, '_> {
    fn assemble(
        &mut self,
        entity: Entity,
        wanted: Assembled,
        built: Option<(&Assembled, &HingeChainState)>,
    ) -> Result<()> {
        let context = self.membership.require_context(entity)?;
        let keeps_parts = |old: &Assembled| {
            let (limits, motors) = (old.chain.limits, old.chain.motors.clone());
            *old == Assembled {
                chain: HingeChain { limits, motors, ..wanted.chain.clone() },
                ..wanted
            }
        };
        let kept = built.filter(|(old, _)| keeps_parts(old));
        let model = self.model(&wanted, context, kept.is_none())?;
        match kept {
            Some((_, parts)) => self.retune(&model, parts),
            None => {
                self.commands.entity(entity).despawn_related::<Parts>();
                let parts = self.spawn(&model, &wanted, entity, context);
                self.commands.entity(entity).insert(parts);
            }
        }
        self.commands.entity(entity).insert(wanted);
        Ok(())
    }

    /// The bodies at the ends need be there only if it is to be `placed` between them.
    fn model(&self, wanted: &Assembled, context: Entity, placed: bool) -> Result<Model> {
        let mut world = PhysicsWorld::new();
        if let Ok((simulation, configuration)) = self.contexts.get(context) {
            world.integration_parameters = simulation.integration_parameters;
            world.gravity = configuration.map_or(world.gravity, |it| it.gravity);
        }
        let longest = Pace::new(self.mode.as_deref().copied().unwrap_or_default(), f32::MAX).step();
        world.integration_parameters.dt = if longest > 0.0 { longest } else { 1.0 / 60.0 };

        let (chain, mut ends) = (&wanted.chain, Vec::new());
        let mut stand_in = |field, entity| -> Result<_> {
            if placed
                && !(self.bodies.contains(entity)
                    && self.membership.context_of(entity) == Some(context))
            {
                return Err(ComponentError::entity(
                    field,
                    entity,
                    "a `RigidBody` in the same Rapier context",
                ));
            }
            let pose = space::pose_of(&sound(self.places.global(entity))?);
            let body = world.bodies.insert(RigidBodyBuilder::fixed().pose(pose));
            ends.push((body, entity));
            Ok(body)
        };
        let builder = wanted.builder()?;
        let builder = match chain.from {
            HingeChainEnd::Free => builder,
            HingeChainEnd::World => builder.fix_from(),
            HingeChainEnd::Body(entity) => builder.a(stand_in("from", entity)?),
        };
        let builder = match chain.to {
            HingeChainEnd::Free => builder,
            HingeChainEnd::World => builder.fix_to(),
            HingeChainEnd::Body(entity) => builder.b(stand_in("to", entity)?),
        };
        Ok(Model { chain: builder.insert(&mut world)?, world, ends })
    }

    fn spawn(
        &mut self,
        model: &Model,
        wanted: &Assembled,
        chain: Entity,
        context: Entity,
    ) -> HingeChainState {
        let part = || (PartOf(chain), RapierContextEntityLink(context));
        let (mut parts, mut entities) = (HingeChainState::default(), model.ends.clone());
        for (&handle, ends) in model.chain.segments().iter().zip(wanted.chain.points.windows(2)) {
            let body = &model.world.bodies[handle];
            let collider = &model.world.colliders[body.colliders()[0]];
            let radius = collider.shape().as_capsule().map_or(0.0, |capsule| capsule.radius);
            let segment = self.commands.spawn((
                part(),
                HingeSegment { chain, length: ends[0].distance(ends[1]), radius },
                (
                    RigidBody::Dynamic,
                    iso_to_transform(body.position()),
                    TransformInterpolation::default(),
                ),
                Damping {
                    linear_damping: body.linear_damping(),
                    angular_damping: body.angular_damping(),
                },
                (GravityScale(body.gravity_scale()), effort(body)),
                (
                    Collider::from(collider.shared_shape().clone()),
                    ColliderMassProperties::Mass(collider.mass()),
                ),
                (
                    wanted.surface.0.unwrap_or_default(),
                    CollisionGroups::from(collider.collision_groups()),
                ),
            ));
            parts.segments.push(segment.id());
            entities.push((handle, segment.id()));
        }
        for (ground, body) in model.world.bodies.iter() {
            if entities.iter().all(|&(known, _)| known != ground) {
                let entity = self.commands.spawn((
                    part(),
                    RigidBody::Fixed,
                    iso_to_transform(body.position()),
                ));
                entities.push((ground, entity.id()));
            }
        }
        let entity_of = |body| entities.iter().find(|it| it.0 == body).map_or(chain, |it| it.1);
        for joint in model.joints() {
            let data = RevoluteJoint { data: GenericJoint { raw: joint.data } };
            // A body can have one joint of its own, and any number on its children.
            let hinge = (
                ImpulseJoint::new(entity_of(joint.body1()), data),
                ChildOf(entity_of(joint.body2())),
            );
            parts.hinges.push(self.commands.spawn((part(), hinge)).id());
        }
        parts
    }

    /// Gives the running parts the model's motors and limits, and the solver's effort that those need.
    fn retune(&mut self, model: &Model, parts: &HingeChainState) {
        for (new, &hinge) in model.joints().zip(&parts.hinges) {
            if let Ok(mut joint) = self.joints.get_mut(hinge) {
                let raw = &mut joint.data.as_mut().raw;
                (raw.motors, raw.motor_axes) = (new.data.motors, new.data.motor_axes);
                (raw.limits, raw.limit_axes) = (new.data.limits, new.data.limit_axes);
            }
        }
        for (&body, &segment) in model.chain.segments().iter().zip(&parts.segments) {
            if let Ok(mut segment) = self.commands.get_entity(segment) {
                segment.try_insert(effort(&model.world.bodies[body]));
            }
        }
    }
}

fn effort(body: &rapier::RigidBody) -> impl Bundle + use<> {
    (
        AdditionalSolverIterations(body.additional_solver_iterations()),
        AdditionalPgsIterations(body.additional_pgs_iterations()),
        Sleeping { time_until_sleep: body.activation().time_until_sleep, ..default() },
    )
}

impl Model {
    fn joints(&self) -> impl Iterator<Item = &rapier::ImpulseJoint> {
        self.chain.hinges().iter().filter_map(|&hinge| self.world.impulse_joints.get(hinge))
    }
}

impl Assembled {
    /// All but the ends.
    fn builder(&self) -> Result<HingeChainBuilder> {
        fn with<T>(
            it: HingeChainBuilder,
            value: Option<T>,
            set: fn(HingeChainBuilder, T) -> HingeChainBuilder,
        ) -> HingeChainBuilder {
            value.into_iter().fold(it, set)
        }
        let (chain, Surface(friction, scale, groups)) = (&self.chain, self.surface);
        let mut it = HingeChainBuilder::through(chain.points.iter().copied());
        it = it.collide_neighbours(chain.collide_neighbours);
        it = with(it, chain.mass, HingeChainBuilder::mass);
        it = with(it, chain.radius, HingeChainBuilder::radius);
        it = with(it, chain.limits, HingeChainBuilder::limits);
        it = with(it, chain.damping, HingeChainBuilder::damping);
        it = with(it, chain.substeps, HingeChainBuilder::substeps);
        it = with(it, friction.map(|it| it.coefficient), HingeChainBuilder::friction);
        it = with(it, scale.map(|it| it.0), HingeChainBuilder::gravity_scale);
        it = with(it, groups.map(Into::into), HingeChainBuilder::collision_groups);
        it = chain
            .motors
            .iter()
            .fold(it, |it, motor| it.motor(motor.hinge, motor.speed, motor.max_torque));
        Ok(chain.axis.into_iter().try_fold(it, space::with_axis)?)
    }
}
