//! One joint's part in a step.

use super::JointBreak;
use super::breakable::Breakable;
use super::common::rapier::*;
use super::common::world::{RapierSets, StepContext};
use super::load::{JointLoad, Stance, inv_inertia};
use super::order::hold_apart;

#[derive(Clone, Debug)]
pub(super) struct Watched {
    pub breakable: Breakable,
    pub load: JointLoad,
    /// Of its two bodies, at the start of the step.
    pub(super) inv_inertias: [AngularInertia; 2],
    /// The load from impulses that came before the step.
    pub(super) kick: JointLoad,
    /// The load at which its bodies were last kept from sleeping.
    pub(super) steady: JointLoad,
}

impl Watched {
    pub fn new(breakable: Breakable) -> Self {
        let (load, inv_inertias, kick, steady) = Default::default();
        Self { breakable, load, inv_inertias, kick, steady }
    }

    /// Before Rapier's step: notes what the reading will need.
    pub fn prepare(&mut self, world: &mut RapierSets<'_>) {
        let handle = self.breakable.joint;
        hold_apart(handle, true, world);
        let Some((bodies, joint)) = bodies_of(handle, world).zip(world.impulse_joints.get(handle))
        else {
            return;
        };
        self.inv_inertias = bodies.map(|body| inv_inertia(&world.bodies[body]));
        let moving = bodies.iter().any(|&body| world.bodies[body].is_moving());
        let kick = || Stance::new(joint, self.inv_inertias, 0.0, world).kick(world.dt());
        self.kick = if moving { kick() } else { JointLoad::default() };
    }

    /// Takes the reading of the latest step, unless the joint is gone.
    pub fn read(&mut self, step: &StepContext<'_>) -> Option<()> {
        let handles = bodies_of(self.breakable.joint, &step.world)?;
        let joint = step.world.impulse_joints.get(self.breakable.joint)?;
        let bodies = handles.map(|body| &step.world.bodies[body]);
        let mut movers = bodies.iter().filter(|body| body.is_dynamic()).peekable();
        let acts = joint.data.is_enabled() && bodies.iter().all(|body| body.is_enabled());
        if !acts || movers.peek().is_none() {
            self.load = JointLoad::default();
        } else if movers.any(|body| !body.is_sleeping()) {
            let substep = step.dt() / step.substeps_of(handles) as f32;
            let stance = Stance::new(joint, self.inv_inertias, substep, &step.world);
            self.load = stance.load(substep).max(self.kick);
        }
        Some(())
    }

    /// A rigid joint shows no motion under a growing load, so Rapier would let it sleep unread.
    pub fn keep_awake(&mut self, world: &mut RapierSets<'_>) {
        if self.breakable.tells_apart(self.load, self.steady) {
            for body in bodies_of(self.breakable.joint, world).into_iter().flatten() {
                if world.put_off_sleep(body) {
                    self.steady = self.load;
                }
            }
        }
    }

    /// Removes the joint, and wakes what it held.
    pub fn part(&self, step: u64, world: &mut RapierSets<'_>) -> Option<JointBreak> {
        let joint = world.impulse_joints.remove(self.breakable.joint, false)?;
        let bodies = [joint.body1(), joint.body2()];
        bodies.into_iter().for_each(|body| world.wake(body));
        Some(JointBreak {
            joint: self.breakable.joint,
            bodies,
            name: self.breakable.name.clone(),
            user_data: joint.data.user_data,
            step,
            position: world.bodies[bodies[1]]
                .position()
                .transform_point(joint.data.local_anchor2()),
            load: self.load,
        })
    }
}

/// The two bodies of a joint, if it and they are in the world.
pub(super) fn bodies_of(
    joint: ImpulseJointHandle,
    world: &RapierSets<'_>,
) -> Option<[RigidBodyHandle; 2]> {
    let bodies = world.impulse_joints.get(joint).map(|joint| [joint.body1(), joint.body2()]);
    bodies.filter(|bodies| bodies.iter().all(|&body| world.bodies.contains(body)))
}
