//! Islands of cloths and soft bodies that no rope or attachment reaches.

use std::ops::Range;

use tracing::{Span, info_span};

use super::Reach;
use super::common::pipeline::object_store::ObjectStore;
use super::common::world::IslandKind;
use super::pairs::ObjectPairs;
use crate::base::{ObjectHandle, ObjectKind, Phase, Profile};

/// The particle islands are solved in three batches, which the profile tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    /// Cloths that meet no other object. Each is an island.
    Cloths,
    /// The same for soft bodies.
    SoftBodies,
    /// Cloths and soft bodies that have `collide_objects`.
    Colliding,
}

impl Batch {
    pub const ALL: [Self; 3] = [Self::Cloths, Self::SoftBodies, Self::Colliding];

    pub fn span(self) -> Span {
        match self {
            Self::Cloths => info_span!("stretch.cloths"),
            Self::SoftBodies => info_span!("stretch.soft_bodies"),
            Self::Colliding => info_span!("stretch.colliding"),
        }
    }

    pub fn phase(self, profile: &mut Profile) -> &mut Phase {
        match self {
            Self::Cloths => &mut profile.cloths,
            Self::SoftBodies => &mut profile.soft_shells,
            Self::Colliding => &mut profile.colliding,
        }
    }
}

#[derive(Debug, Default)]
pub struct ParticleIslands {
    members: Vec<ObjectHandle>,
    /// The batch and the members of each island that is awake.
    awake: Vec<(Batch, Range<usize>)>,
    /// How many objects sleep, by batch.
    asleep: [usize; Batch::ALL.len()],
}

impl ParticleIslands {
    /// `colliding` has the cloths and soft bodies that meet other objects. An island that has a member among
    /// the `pairs` is handed over to those.
    pub(super) fn build(
        &mut self,
        objects: &mut ObjectStore,
        mut colliding: &mut [Reach],
        pairs: &mut ObjectPairs,
    ) {
        self.members.clear();
        self.awake.clear();
        self.asleep.fill(0);
        for (handle, _) in
            objects.particle_bodies().filter(|(_, body)| !body.collision.collide_objects)
        {
            let is_cloth = handle.kind() == ObjectKind::Cloth;
            self.push(if is_cloth { Batch::Cloths } else { Batch::SoftBodies }, [handle]);
        }
        while !colliding.is_empty() {
            let size = gather_touching(colliding);
            let island;
            (island, colliding) = colliding.split_at_mut(size);
            self.push(Batch::Colliding, island.iter().map(|reach| reach.object));
        }
        self.awake.retain(|(batch, span)| {
            let members = &self.members[span.clone()];
            for &member in members {
                objects
                    .sleep_mut(member)
                    .into_iter()
                    .for_each(|sleep| sleep.note_company(IslandKind::Particle, members.len()));
            }
            if pairs.adopt(members) {
                return false;
            }
            if members.iter().all(|&member| objects.is_asleep(member)) {
                self.asleep[*batch as usize] += members.len();
                return false;
            }
            for &member in members {
                objects.rouse(member);
            }
            true
        });
    }

    /// The members of each island of a batch that is to be stepped.
    pub fn awake(&self, batch: Batch) -> impl Iterator<Item = &[ObjectHandle]> + Clone {
        let spans = self.awake.iter().filter(move |island| island.0 == batch);
        spans.map(|(_, span)| &self.members[span.clone()])
    }

    pub fn asleep(&self, batch: Batch) -> usize {
        self.asleep[batch as usize]
    }

    fn push(&mut self, batch: Batch, members: impl IntoIterator<Item = ObjectHandle>) {
        let first = self.members.len();
        self.members.extend(members);
        self.awake.push((batch, first..self.members.len()));
    }
}

/// Brings up behind the first of `waiting` all that may touch it, or touch those. Returns their number.
fn gather_touching(waiting: &mut [Reach]) -> usize {
    let (mut size, mut done) = (1, 0);
    while done < size {
        let (member, first) = (waiting[done], size);
        for next in first..waiting.len() {
            if member.meets(&waiting[next]) {
                waiting[size..=next].rotate_right(1);
                size += 1;
            }
        }
        done += 1;
    }
    size
}
