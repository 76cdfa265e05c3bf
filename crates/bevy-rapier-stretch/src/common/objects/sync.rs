//! Making the objects match their components.

use bevy::prelude::*;

use super::built::Record;
use super::common::bevy_rapier::prelude::Velocity;
use super::common::context::{Context, ContextItem};
use super::common::scene::{Membership, Places};
use super::common::settings::{Material, SharedComponents};
use super::common::ties::{Resolver, Tie};
use super::{Built, Cloth, Grip, Link, Object, Rope, SoftShell, SoftSolid, Spec, soft, winch};
use crate::error::{ComponentError, Report, Result};

/// An object may be tied to one that is spawned with it. So passes are made until one builds nothing, and only a last
/// pass takes a missing anchor for a mistake.
pub(crate) fn sync(world: &mut World) -> bevy::prelude::Result {
    world.run_system_cached(follow_entities)?;
    world.run_system_cached(remove::<Grip>)?;
    world.run_system_cached(remove::<Link>)?;
    world.run_system_cached(remove::<Rope>)?;
    world.run_system_cached(remove::<Cloth>)?;
    world.run_system_cached(remove::<SoftShell>)?;
    world.run_system_cached(remove::<SoftSolid>)?;

    let mut is_last = false;
    loop {
        let passes = [
            world.run_system_cached_with(update::<SoftShell>, is_last)?,
            world.run_system_cached_with(update::<SoftSolid>, is_last)?,
            world.run_system_cached_with(update::<Cloth>, is_last)?,
            world.run_system_cached_with(update::<Rope>, is_last)?,
            world.run_system_cached_with(update::<Grip>, is_last)?,
            world.run_system_cached_with(update::<Link>, is_last)?,
        ];
        let has_built = passes.iter().any(|pass| pass.has_built);
        if is_last || !(has_built || passes.iter().any(|pass| pass.is_waiting)) {
            break;
        }
        is_last = !has_built;
    }
    world.run_system_cached(winch::sync)?;
    world.run_system_cached(soft::push::<SoftShell>)?;
    Ok(world.run_system_cached(soft::push::<SoftSolid>)?)
}

fn follow_entities(mut contexts: Query<Context>, places: Places) {
    for mut context in &mut contexts {
        let (own, mut world) = context.split();
        own.tied.clear();
        own.proxies.follow(&places, &mut world);
    }
}

/// Removes the objects whose component is gone, or has gone to another context.
fn remove<T: Object>(
    mut contexts: Query<(Context, &mut Built<T>)>,
    components: Query<(), With<T>>,
    membership: Membership,
    mut commands: Commands,
) {
    for (mut context, mut built) in &mut contexts {
        let here = Some(context.entity);
        let stays = |entity| components.contains(entity) && membership.context_of(entity) == here;
        built.refused.retain(|&entity, _| stays(entity));
        for (entity, _) in built.records.extract_if(.., |&entity, _| !stays(entity)) {
            context.remove(entity);
            commands.entity(entity).try_remove::<T::State>();
        }
    }
}

#[derive(Default)]
struct Pass {
    has_built: bool,
    /// An anchor was not there.
    is_waiting: bool,
}

fn update<T: Object>(
    In(is_last): In<bool>,
    mut contexts: Query<(Context, &mut Built<T>)>,
    components: Query<(Entity, Ref<T>, SharedComponents, Option<&Velocity>)>,
    resolver: Resolver,
    mut changed: Local<bevy::ecs::entity::EntityHashSet>,
    (mut report, mut commands): (Report, Commands),
) -> Pass {
    let mut pass = Pass::default();
    changed.retain(|&entity| components.contains(entity));
    for (entity, component, shared, velocity) in &components {
        if component.is_changed() {
            changed.insert(entity);
        }
        let found = resolver.membership.require_context(entity);
        let Some((mut context, mut built)) =
            found.as_ref().ok().and_then(|&it| contexts.get_mut(it).ok())
        else {
            report.note::<T>(entity, found.err());
            continue;
        };
        let old = built.records.get(&entity);
        let ties = match resolve(entity, &*component, old, &resolver, &mut context) {
            Ok(ties) => ties,
            Err(error) => {
                pass.is_waiting = true;
                if is_last {
                    report.note::<T>(entity, [error]);
                }
                continue;
            }
        };
        ties.iter()
            .filter_map(|tie| tie.anchor.body())
            .for_each(|body| context.own.tied.note(body));
        let spec = Spec {
            entity,
            material: Material(component.settings(), shared.into()),
            ties,
            transform: resolver.places.local(entity),
            parent: resolver.places.parent(entity),
            above: if T::IS_PLACED { resolver.places.above(entity) } else { default() },
            velocity: velocity.copied().unwrap_or_default(),
        };
        let is_changed = changed.remove(&entity);
        match built.bring_up_to_date(&component, is_changed, spec, &mut context) {
            Outcome::Unchanged => {}
            Outcome::Changed(errors) => report.note::<T>(entity, errors),
            Outcome::Built => {
                pass.has_built = true;
                report.note::<T>(entity, []);
            }
            Outcome::Failed => {
                commands.entity(entity).try_remove::<T>();
            }
        }
    }
    pass
}

/// An anchor that is as it was may have lost its entity. The library lets go of that one, so it is no mistake.
fn resolve<T: Object>(
    entity: Entity,
    component: &T,
    old: Option<&Record<T>>,
    resolver: &Resolver,
    context: &mut ContextItem,
) -> Result<Vec<Tie>> {
    let known = |anchor| old?.spec.ties.iter().find(|tie| tie.given == anchor).copied();
    let resolve = |(field, anchor)| {
        resolver.resolve(field, anchor, context).or_else(|error| known(anchor).ok_or(error))
    };
    component.anchors(entity).map(resolve).collect()
}

enum Outcome {
    Unchanged,
    /// With all that was refused.
    Changed(Vec<ComponentError>),
    Built,
    /// As a grip does that cannot reach its rope.
    Failed,
}

impl<T: Object> Built<T> {
    fn bring_up_to_date(
        &mut self,
        component: &T,
        is_changed: bool,
        spec: Spec<T>,
        context: &mut ContextItem,
    ) -> Outcome {
        if !is_changed && self.refused.get(&spec.entity).is_some_and(|old| !spec.differs_from(old))
        {
            return Outcome::Unchanged;
        }
        let is_changed = self.refused.remove(&spec.entity).is_some() || is_changed;
        if let Some(record) = self.records.get_mut(&spec.entity) {
            if !is_changed && !spec.differs_from(&record.spec) {
                for (old, new) in record.spec.ties.iter_mut().zip(&spec.ties) {
                    old.is_drawn_latest = new.is_drawn_latest;
                }
                (record.spec.parent, record.spec.above) = (spec.parent, spec.above);
                return Outcome::Unchanged;
            }
            if record.can_become(component, &spec) {
                return Outcome::Changed(record.change(component, spec, context));
            }
        }
        match self.make(component, spec, context) {
            Ok(true) => Outcome::Built,
            Ok(false) => Outcome::Failed,
            Err(error) => Outcome::Changed(vec![error]),
        }
    }
}

impl<T: Object> Spec<T> {
    fn differs_from(&self, old: &Self) -> bool {
        let has_moved = || {
            self.transform != old.transform
                || self.ties.iter().zip(&old.ties).any(|(tie, old)| !tie.has_frame_of(old))
        };
        self.material != old.material || !self.has_ties_of(old) || T::IS_PLACED && has_moved()
    }
}
