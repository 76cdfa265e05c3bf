//! Building Rapier's own joints, and chains of them.

use super::build::{configure, in_groups, tie_ends};
use super::lib::{Breakable, HingeChain, HingeChainBuilder, JointStrength};
use super::rapier::*;
use super::values::{optional, points, vector};
use super::{Named, Sim, space};
use crate::error::{Fault, Result};
use crate::scene::{ChainTable, JointKind, JointTable};

impl Sim {
    pub(super) fn add_joint(&mut self, table: &JointTable) -> Result<Named> {
        let (a, b) = (self.body("a", &table.a)?, self.body("b", &table.b)?);
        if a == b {
            return Err(Fault::invalid("b", &table.b, "another body than `a`"));
        }
        let (locked, rotation) = match (table.kind, &table.axis) {
            (JointKind::Hinge, axis) => {
                (JointAxesMask::LOCKED_REVOLUTE_AXES, space::hinge_frame(axis.as_ref())?)
            }
            (_, Some(axis)) => {
                return Err(Fault::invalid("axis", axis, "left out, except on a hinge"));
            }
            (JointKind::Ball, None) => (JointAxesMask::LIN_AXES, Rotation::IDENTITY),
            (JointKind::Fixed, None) => (JointAxesMask::LOCKED_FIXED_AXES, Rotation::IDENTITY),
        };
        let world = self.host.world_mut();
        let at = optional("at", &table.at)?.unwrap_or(world.bodies[b].translation());
        let frames = [a, b]
            .map(|body| world.bodies[body].position().inv_mul(&Pose::from_parts(at, rotation)));
        let joint =
            GenericJointBuilder::new(locked).local_frame1(frames[0]).local_frame2(frames[1]);
        let joint = world.insert_impulse_joint(a, b, joint);
        self.watch(configure!(Breakable::new(joint), table, name, break_force, break_torque))?;
        Ok(Named::Joint(joint))
    }

    pub(super) fn add_chain(&mut self, table: &ChainTable) -> Result<Named> {
        let chain = self.describe_chain(table)?.insert(self.host.world_mut())?;
        let part = |kind, index| table.name.as_ref().map(|name| format!("{name}.{kind}.{index}"));
        for (index, &segment) in chain.segments().iter().enumerate() {
            self.name(part("segment", index), |_| Ok(Named::Body(segment)))?;
        }
        for (index, &hinge) in chain.hinges().iter().enumerate() {
            let name = part("hinge", index);
            let breakable = configure!(Breakable::new(hinge), table, break_force, break_torque);
            self.watch(name.iter().fold(breakable, Breakable::name))?;
            self.name(name, |_| Ok(Named::Joint(hinge)))?;
        }
        self.chains.push(chain);
        Ok(Named::Chain(self.chains.len() - 1))
    }

    /// The joint that the key `joint` names, which must still be in the world.
    pub(super) fn joint(&self, name: &str) -> Result<ImpulseJointHandle> {
        match self.named(name)? {
            Named::Joint(joint) if self.host.world().impulse_joints.contains(joint) => Ok(joint),
            Named::Joint(_) => Err(Fault::invalid("joint", name, "a joint that is still there")),
            _ => Err(Fault::invalid("joint", name, "the name of a joint")),
        }
    }

    /// The chain that the key `chain` names.
    pub(super) fn chain(&self, name: &str) -> Result<HingeChain> {
        let Named::Chain(index) = self.named(name)? else {
            return Err(Fault::invalid("chain", name, "the name of a chain"));
        };
        let (chain, bodies) = (&self.chains[index], &self.host.world().bodies);
        let is_there = chain.segments().iter().any(|&segment| bodies.contains(segment));
        let gone = || Fault::invalid("chain", name, "a chain that has not been removed");
        is_there.then(|| chain.clone()).ok_or_else(gone)
    }

    fn describe_chain(&self, table: &ChainTable) -> Result<HingeChainBuilder> {
        let chain = match (&table.from, &table.to, table.segments, &table.through) {
            (Some(from), Some(to), Some(segments), None) => {
                HingeChainBuilder::new(vector("from", from)?, vector("to", to)?, segments)
            }
            (None, None, None, Some(line)) => {
                HingeChainBuilder::through(points("through", line, 2)?)
            }
            _ => {
                return Err(Fault::new(
                    "a chain needs `from`, `to` and `segments`, or else `through`",
                ));
            }
        };
        let chain = tie_ends!(self, chain, table);
        let chain = match table.limits.as_deref() {
            None => chain,
            Some(&[least, most]) => chain.limits([least, most]),
            Some(limits) => return Err(Fault::invalid("limits", limits, "[least, most]")),
        };
        let chain = table
            .motor
            .iter()
            .fold(chain, |chain, motor| chain.motor(motor.hinge, motor.speed, motor.max_torque));
        let chain = table.axis.iter().try_fold(chain, space::chain_axis)?;
        Ok(configure!(
            in_groups!(chain, table),
            table,
            mass,
            radius,
            collide_neighbours,
            damping,
            friction,
            gravity_scale,
            substeps
        ))
    }

    pub(super) fn watch(&mut self, breakable: Breakable) -> Result<()> {
        let (strength, world) = self.host.capability_mut::<JointStrength>()?;
        Ok(strength.add(breakable, world)?)
    }
}
