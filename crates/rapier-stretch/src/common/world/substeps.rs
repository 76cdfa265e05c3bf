//! How many substeps Rapier gives each body, which it does not tell.

use super::common::rapier::*;
use super::sets::RapierSets;

/// A body gets the world's substeps, plus the most that any body asks for among the dynamic bodies
/// that joints and contacts connect it to. With a multibody in the world, all get the most of all.
#[derive(Debug, Default)]
pub(crate) struct Substeps {
    /// What every body gets.
    least: usize,
    /// What each gets beyond the world's number, by the index of its handle.
    extra: Vec<usize>,
    /// Bodies whose extra substeps have yet to reach their neighbours.
    frontier: Vec<(usize, RigidBodyHandle)>,
}

impl Substeps {
    /// Tells the next [`count`](Self::count) of extra substeps that are not on `body` yet.
    pub fn expect(&mut self, body: RigidBodyHandle, extra: usize) {
        self.frontier.push((extra, body));
    }

    /// Drops what it was told to expect.
    pub fn forget(&mut self) {
        self.frontier.clear();
    }

    /// Works out every body's substeps, with the contacts of Rapier's latest step.
    pub fn count(&mut self, world: &RapierSets<'_>) {
        for body in world.islands.active_bodies() {
            let extra = world.bodies.get(body).map_or(0, RigidBody::additional_solver_iterations);
            if extra > 0 {
                self.expect(body, extra);
            }
        }
        self.least = world.base_substeps();
        self.extra.clear();
        // With the largest on top, each body is raised once.
        self.frontier.sort_unstable_by_key(|&(extra, _)| extra);
        if let Some(&(most, _)) = self.frontier.last()
            && world.multibody_joints.iter().next().is_some()
        {
            self.least += most;
            self.frontier.clear();
        }
        while let Some((extra, body)) = self.frontier.pop() {
            if world.bodies.get(body).is_some_and(RigidBody::is_dynamic) && self.raise(body, extra)
            {
                let touching =
                    world.touching(body).filter_map(|c| world.colliders.get(c)?.parent());
                let neighbours = world.jointed(body).chain(touching).chain(soft_ties(body, world));
                self.frontier.extend(neighbours.map(|body| (extra, body)));
            }
        }
    }

    /// The substeps of whatever acts between these bodies.
    pub fn of(&self, bodies: impl IntoIterator<Item = RigidBodyHandle>) -> usize {
        let extra = bodies.into_iter().filter_map(|body| self.extra.get(index(body)));
        self.least + extra.max().unwrap_or(&0)
    }

    /// Returns whether `extra` is more than the body had.
    fn raise(&mut self, body: RigidBodyHandle, extra: usize) -> bool {
        if self.extra.len() <= index(body) {
            self.extra.resize(index(body) + 1, 0);
        }
        let slot = &mut self.extra[index(body)];
        std::mem::replace(slot, extra.max(*slot)) < extra
    }
}

/// The bodies that share one of Rapier's own soft bodies with `body`.
fn soft_ties(
    body: RigidBodyHandle,
    world: &RapierSets<'_>,
) -> impl Iterator<Item = RigidBodyHandle> {
    fn members(soft: &SoftBody) -> impl Iterator<Item = RigidBodyHandle> {
        let attached = soft.particle_attachments().iter().map(|attachment| attachment.body);
        let proxies = soft.live_clusters().map(|(_, cluster)| cluster.proxy());
        attached.chain(proxies).chain([soft.root_body()])
    }
    let all = world.soft_bodies.iter().map(|(_, soft)| soft);
    all.filter(move |soft| members(soft).any(|member| member == body)).flat_map(members)
}

fn index(body: RigidBodyHandle) -> usize {
    body.into_raw_parts().0 as usize
}
