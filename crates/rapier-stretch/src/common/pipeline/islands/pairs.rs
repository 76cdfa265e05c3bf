//! The pairs of objects that are tied, or that may touch each other in a step.

use super::common::pipeline::attachments::Attachments;
use super::common::pipeline::object_store::ObjectStore;
use super::common::rapier::*;
use super::common::world::{ContactGroups, IslandKind};
use crate::base::{ObjectHandle, ObjectKind};

#[derive(Debug, Default)]
pub struct ObjectPairs {
    /// Each pair is there both ways round, and they are in order.
    all: Vec<([ObjectHandle; 2], IslandKind)>,
    /// Of the objects that collide with others, in the order of their left sides.
    reaches: Vec<Reach>,
}

/// Where an object may get to in a step, and what it collides with there.
#[derive(Clone, Copy, Debug)]
struct Reach {
    object: ObjectHandle,
    bounds: Aabb,
    groups: ContactGroups,
}

impl Reach {
    fn new(object: ObjectHandle, bounds: Aabb, leeway: f32, groups: ContactGroups) -> Self {
        Self { object, bounds: bounds.add_half_extents(Vector::splat(leeway)), groups }
    }

    fn meets(&self, other: &Self) -> bool {
        self.bounds.intersects(&other.bounds) && self.groups.test(other.groups)
    }
}

impl ObjectPairs {
    /// Finds them for a step of `dt`. An object whose company has changed wakes.
    pub fn find(&mut self, objects: &mut ObjectStore, attachments: &Attachments, dt: f32) {
        self.find_reaches(objects, dt);
        self.all.clear();
        let mut add =
            |[a, b]: [ObjectHandle; 2], kind| self.all.extend([([a, b], kind), ([b, a], kind)]);
        for attachment in &attachments.all {
            let own = attachment.owner.object();
            let others = attachment.ends.into_iter().filter_map(|end| end.anchor()?.object());
            others.chain([own]).for_each(|other| add([own, other], IslandKind::Coupled));
        }
        for (place, reach) in self.reaches.iter().enumerate() {
            let abreast = self.reaches[place + 1..]
                .iter()
                .take_while(|it| it.bounds.mins.x <= reach.bounds.maxs.x);
            for pair in
                abreast.filter(|other| reach.meets(other)).map(|other| [reach.object, other.object])
            {
                let has_rope = pair.iter().any(|it| it.kind() == ObjectKind::Rope);
                add(pair, if has_rope { IslandKind::Coupled } else { IslandKind::Particle });
            }
        }
        self.all.sort_unstable();
        self.all.dedup();

        for (object, sleep) in objects.sleep_states_mut() {
            let count = |kind| self.of(object).filter(|pair| pair.1 == kind).count();
            let itself = usize::from(object.has_particles());
            sleep.note_company([count(IslandKind::Particle) + itself, count(IslandKind::Coupled)]);
        }
    }

    /// The objects that `object` is paired with.
    pub fn neighbours(&self, object: ObjectHandle) -> impl Iterator<Item = ObjectHandle> {
        self.of(object).map(|(pair, _)| pair[1])
    }

    /// Whether it is tied to an object, or may touch a rope.
    pub fn is_coupled(&self, object: ObjectHandle) -> bool {
        self.of(object).any(|pair| pair.1 == IslandKind::Coupled)
    }

    fn of(&self, object: ObjectHandle) -> impl Iterator<Item = &([ObjectHandle; 2], IslandKind)> {
        let first = self.all.partition_point(|(pair, _)| pair[0] < object);
        self.all[first..].iter().take_while(move |(pair, _)| pair[0] == object)
    }

    fn find_reaches(&mut self, objects: &ObjectStore, dt: f32) {
        self.reaches.clear();
        let ropes =
            objects.ropes.iter().filter(|(_, it)| it.collision.collide_objects && !it.faulted);
        self.reaches.extend(ropes.map(|(handle, rope)| {
            Reach::new(handle.into(), rope.bounds(), rope.leeway(dt), rope.collision.groups)
        }));
        let bodies = objects.particle_bodies().filter(|(_, body)| body.collision.collide_objects);
        self.reaches.extend(bodies.map(|(handle, body)| {
            Reach::new(handle, body.bounds(), body.leeway(dt), body.collision.groups)
        }));
        self.reaches.sort_unstable_by(|a, b| a.bounds.mins.x.total_cmp(&b.bounds.mins.x));
    }
}
