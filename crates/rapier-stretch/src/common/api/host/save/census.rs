//! Telling whether a Rapier world is the one that a save was made with.

use super::common::rapier::*;
use super::common::save::{Saved, schema};
use crate::base::{Result, mismatched};

impl schema::Census {
    pub fn of(bodies: &RigidBodySet, colliders: &ColliderSet, joints: &ImpulseJointSet) -> Self {
        let bits = |body: &RigidBody| body.translation().to_array().map(f32::to_bits);
        let mut census = Self {
            bodies: bodies.iter().map(|(handle, body)| (handle.save(), bits(body))).collect(),
            colliders: colliders.iter().map(|(handle, _)| handle.save()).collect(),
            joints: joints.iter().map(|(handle, _)| handle.save()).collect(),
        };
        census.joints.sort_unstable();
        census
    }

    /// Names the first difference from the world that is `found`.
    pub fn check(&self, found: &Self) -> Result<()> {
        let bodies = |census: &Self| census.bodies.iter().map(|body| body.0).collect::<Vec<_>>();
        same_handles("bodies", &bodies(self), &bodies(found))?;
        same_handles("colliders", &self.colliders, &found.colliders)?;
        same_handles("impulse joints", &self.joints, &found.joints)?;
        match self.bodies.iter().zip(&found.bodies).find(|(then, now)| then != now) {
            Some((&(body, then), &(_, now))) => Err(mismatched(
                format_args!("the body {body:?} at {:?}", then.map(f32::from_bits)),
                format_args!("it at {:?}", now.map(f32::from_bits)),
            )),
            None => Ok(()),
        }
    }
}

fn same_handles(kind: &str, saved: &[schema::Handle], found: &[schema::Handle]) -> Result<()> {
    if saved.len() != found.len() {
        let [saved, found] = [saved.len(), found.len()];
        return Err(mismatched(
            format_args!("a world of {saved} {kind}"),
            format!("one of {found}"),
        ));
    }
    match saved.iter().zip(found).find(|(then, now)| then != now) {
        Some((then, now)) => Err(mismatched(
            format_args!("the handle {then:?} among the {kind}"),
            format_args!("{now:?} in its place"),
        )),
        None => Ok(()),
    }
}
