//! Smooth motion for the bodies that the game moves once a frame.
//!
//! bevy_rapier gives a position-based kinematic body its target once, so it would arrive in the first of several steps
//! and then stand still. Any other body whose `Transform` changes is set in its new place, which the library takes for
//! a teleport: what hangs on it would go along, and never trail.

use std::collections::BTreeMap;

use super::common::plain::{RapierSets, Stretch};
use super::common::rapier::{AngVector, Pose, RigidBodyHandle, RigidBodyType, Vector};

/// A body has been teleported if its move takes this speed, and differs by as much from its move before, in m/s.
const TELEPORT_SPEED: f32 = 30.0;

/// The bodies that objects are tied to.
#[derive(Debug, Default)]
pub(crate) struct TiedBodies {
    /// Those that something is tied to in this frame, by the parts of their handles.
    wanted: Vec<(u32, u32)>,
    /// Where the latest step left each.
    left_at: BTreeMap<(u32, u32), Pose>,
    /// The velocity of the game's latest move of each.
    paces: BTreeMap<(u32, u32), Vector>,
    glides: Vec<Glide>,
}

/// A body's way through the steps of one frame.
#[derive(Debug)]
struct Glide {
    body: RigidBodyHandle,
    from: Pose,
    to: Pose,
    /// The type to give back to it. It is kinematic on the way.
    kind: RigidBodyType,
}

impl TiedBodies {
    /// Before the objects are looked through.
    pub fn clear(&mut self) {
        self.wanted.clear();
    }

    pub fn note(&mut self, body: RigidBodyHandle) {
        self.wanted.push(body.into_raw_parts());
    }

    /// Before `steps` steps of `h` seconds.
    pub fn begin_frame(
        &mut self,
        steps: usize,
        h: f32,
        world: &mut RapierSets,
        mut stretch: Option<&mut Stretch>,
    ) {
        let kind = RigidBodyType::KinematicPositionBased;
        let (fastest, before) =
            (TELEPORT_SPEED * world.length_unit(), std::mem::take(&mut self.paces));
        for (&key, &from) in &self.left_at {
            let handle = RigidBodyHandle::from_raw_parts(key.0, key.1);
            let Some(body) = world.bodies.get(handle) else { continue };
            let is_aimed = body.body_type() == kind && *body.position() == from;
            let to = *if is_aimed { body.next_position() } else { body.position() };
            if to == from || !to.is_finite() {
                continue;
            }
            let pace = (to.translation - from.translation) / (h * steps as f32);
            self.paces.insert(key, pace);
            let change = pace - before.get(&key).copied().unwrap_or_default();
            if pace.length().min(change.length()) > fastest {
                world.bodies[handle].set_position(to, true);
                continue;
            }
            if is_aimed {
                continue;
            }
            let is_driven = body.body_type() != kind
                && (body.linvel() != Vector::ZERO || body.angvel() != AngVector::default());
            if body.is_dynamic() || is_driven {
                stretch.iter_mut().for_each(|it| hold_back_cloths(it, handle, from * to.inverse()));
                continue;
            }
            self.glides.push(Glide { body: handle, from, to, kind: body.body_type() });
            let body = &mut world.bodies[handle];
            body.set_body_type(kind, true);
            body.set_position(from, true);
        }
        if steps > 1 {
            let moving = world
                .bodies
                .iter()
                .filter(|(_, it)| it.body_type() == kind && it.position() != it.next_position());
            self.glides.extend(moving.map(|(body, it)| Glide {
                body,
                from: *it.position(),
                to: *it.next_position(),
                kind,
            }));
        }
    }

    /// Before the step that ends `done` of the frame's `steps`.
    pub fn aim(&self, done: usize, steps: usize, world: &mut RapierSets) {
        for &Glide { body, from, to, .. } in &self.glides {
            let target =
                if done == steps { to } else { from.lerp(&to, done as f32 / steps as f32) };
            world.bodies[body].set_next_kinematic_position(target);
        }
    }

    pub fn end_frame(&mut self, world: &mut RapierSets) {
        for Glide { body, kind, .. } in self.glides.drain(..) {
            if kind != RigidBodyType::KinematicPositionBased {
                let body = &mut world.bodies[body];
                body.set_body_type(kind, true);
                body.set_linvel(Vector::ZERO, false);
                body.set_angvel(AngVector::default(), false);
            }
        }
        let pose = |&(index, generation): &(u32, u32)| {
            let body = world.bodies.get(RigidBodyHandle::from_raw_parts(index, generation))?;
            Some(((index, generation), *body.position()))
        };
        self.left_at = self.wanted.iter().filter_map(pose).collect();
    }
}

/// A body that physics moves cannot be made to glide. The library is about to carry the cloths that hang on it alone,
/// so this moves them `back` by as much, and their pins then draw them along.
fn hold_back_cloths(stretch: &mut Stretch, body: RigidBodyHandle, back: Pose) {
    let hanging = stretch.cloths().filter(|(_, cloth)| {
        let is_on_body = |pin| cloth.anchor(pin).and_then(|it| it.body()) == Some(body);
        cloth.pins().len() > 0 && cloth.pins().all(is_on_body)
    });
    for cloth in hanging.map(|(handle, _)| handle).collect::<Vec<_>>() {
        stretch.cloth_mut(cloth).and_then(|cloth| cloth.teleport(back)).ok();
    }
}
