//! How the objects of coupled islands wake each other, before those are built.

use super::common::pipeline::attachments::{Attachment, Attachments};
use super::common::pipeline::islands::ObjectPairs;
use super::common::pipeline::object_store::ObjectStore;
use super::common::pipeline::state::State;
use super::common::world::{Environment, IslandKind, RapierSets};
use crate::base::ObjectHandle;

/// Begins the step of each rope and link that is awake, of those that they wake, and so on.
pub fn begin_awake(
    state: &mut State,
    attachments: &Attachments,
    pairs: &ObjectPairs,
    environment: &Environment,
    world: &RapierSets<'_>,
) {
    for (handle, sleep) in state.objects.sleep_states_mut() {
        sleep.note_company(IslandKind::Coupled, pairs.neighbours(handle).count());
    }
    state.objects.ropes.iter_mut().for_each(|(_, rope)| rope.begun = false);
    stir_bodies(state, attachments, environment, world);
    while wake_neighbours(state, attachments, pairs, world) {
        stir_bodies(state, attachments, environment, world);
    }
    state.solver_bodies.all.iter_mut().for_each(|body| body.keep_sleeping_pull(world));
}

/// The sleeping ropes, and the sleeping cloths and soft bodies that would be solved with them.
pub fn count_coupled_sleepers(objects: &ObjectStore, pairs: &ObjectPairs) -> usize {
    let others = pairs
        .objects()
        .filter(|it| matches!(it, ObjectHandle::Cloth(_) | ObjectHandle::SoftShell(_)));
    let ropes = objects.ropes.iter().filter(|(_, rope)| rope.is_sleeping());
    ropes.count() + others.filter(|&it| objects.is_asleep(it)).count()
}

/// Begins the ropes that are awake and have not begun. Marks their bodies, and those of the links that are awake.
fn stir_bodies(
    State { objects, solver_bodies, .. }: &mut State,
    attachments: &Attachments,
    environment: &Environment,
    world: &RapierSets<'_>,
) {
    for (_, rope) in objects.ropes.iter_mut().filter(|(_, it)| it.is_stepped() && !it.begun) {
        rope.follow_teleports(solver_bodies);
        rope.begin_step(environment, world, solver_bodies);
        rope.solver_bodies().for_each(|(body, _)| solver_bodies.all[body].record.stirred = true);
    }
    let awake = attachments.all.iter().filter(|it| !objects.is_asleep(it.owner.object()));
    for body in awake.flat_map(Attachment::bodies) {
        if let Some(body) = solver_bodies.meet(body, world) {
            solver_bodies.all[body].record.stirred = true;
        }
    }
}

/// Wakes what is paired with an object that is awake, or shares a movable body with one. Returns whether any slept.
fn wake_neighbours(
    State { objects, solver_bodies, .. }: &mut State,
    attachments: &Attachments,
    pairs: &ObjectPairs,
    world: &RapierSets<'_>,
) -> bool {
    let stirred = |body| {
        let body = solver_bodies.find(body).map(|body| &solver_bodies.all[body]);
        body.is_some_and(|body| body.record.stirred && body.mobility.is_some())
    };
    let mut woke = false;
    for (_, rope) in
        objects.ropes.iter_mut().filter(|(_, it)| it.is_sleeping() && it.minds_bodies())
    {
        if rope.bodies(world).any(|(body, _)| stirred(body)) {
            rope.sleep.wake();
            woke = true;
        }
    }
    for attachment in attachments.all.iter().filter(|it| it.bodies().any(stirred)) {
        woke |= objects.rouse(attachment.owner.object());
    }
    for [object, neighbour] in pairs.iter() {
        woke |= !objects.is_asleep(object) && objects.rouse(neighbour);
    }
    woke
}
