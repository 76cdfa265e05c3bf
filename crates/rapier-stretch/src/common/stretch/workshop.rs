//! Stepping many cloths and soft bodies, side by side where there are threads.
//!
//! Each group of objects that touch is a job. Jobs only read the world, and then correct their bodies one
//! after another. Jobs that lean on the same body take turns, so that each sees what the last has done.

use tracing::debug_span;

use super::super::StretchEvent;
use super::super::crowd::{Bedtime, Crowd, Deformable, lead_group};
use super::super::host::StepContext;
use super::super::rope::Rigging;
use super::super::sleep::Company;
use super::super::surroundings::{Conditions, Weather};
use crate::shelf::Shelf;
use crate::{ObjectHandle, Phase, threads};

/// Scratch space.
#[derive(Debug, Default)]
pub(super) struct Workshop {
    /// Of the members of all jobs, in order.
    handles: Vec<ObjectHandle>,
    /// One for each job, and some to spare.
    desks: Vec<Desk>,
    /// The bodies that the jobs lean on, once for each object.
    claims: Vec<(u32, u32)>,
    pub bedtime: Bedtime,
    found: Shelf<{ size_of::<(ObjectHandle, &dyn Deformable)>() / size_of::<usize>() }>,
    members: Shelf<2>,
    jobs: Shelf<5>,
}

/// What a job works with, and what it leaves.
#[derive(Debug, Default)]
struct Desk {
    size: usize,
    crowd: Crowd,
    substeps: usize,
    events: Vec<(ObjectHandle, StretchEvent)>,
}

struct Job<'a, 'b> {
    handles: &'a [ObjectHandle],
    members: &'a mut [&'b mut dyn Deformable],
    desk: &'a mut Desk,
}

impl Workshop {
    /// Steps the `objects` that are awake, but for those that `rigging` adopts.
    pub fn step<'a>(
        &mut self,
        objects: impl Iterator<Item = (ObjectHandle, &'a mut dyn Deformable)>,
        rigging: &mut Rigging,
        (step, weather): (&mut StepContext<'_>, Weather<'_>),
        phase: &mut Phase,
        mut emit: impl FnMut(ObjectHandle, StretchEvent),
    ) {
        let mut members = self.members.take();
        let count = self.share_out(objects, rigging, step.dt(), &mut members, phase);
        let mut jobs = self.jobs.take();
        let (mut handles, mut rest) = (&self.handles[..], &mut members[..]);
        for desk in &mut self.desks[..count] {
            let parts = handles.split_off(..desk.size).zip(rest.split_off_mut(..desk.size));
            jobs.extend(parts.map(|(handles, members)| Job { handles, members, desk }));
        }

        let apart = set_apart(&mut jobs, &mut self.claims);
        let (together, in_turn) = jobs.split_at_mut(apart);
        for batch in [together].into_iter().chain(in_turn.chunks_mut(1)) {
            let conditions = weather.during(step);
            threads::for_each(batch, |job| job.step(&conditions));
            for member in batch.iter_mut().flat_map(|job| job.members.iter_mut()) {
                member.swarm_mut().correct_partners(&mut step.world);
            }
        }
        for job in &mut jobs {
            job.desk.events.drain(..).for_each(|(object, event)| emit(object, event));
            job.members
                .iter()
                .for_each(|it| phase.count(it.swarm().slots.len(), job.desk.substeps));
            job.try_to_sleep(&weather.during(step), &mut self.bedtime);
        }
        self.jobs.put_back(jobs);
        self.members.put_back(members);
    }

    /// Lists the members of the jobs in order, gives each job a desk, and returns the number of jobs.
    fn share_out<'a>(
        &mut self,
        objects: impl Iterator<Item = (ObjectHandle, &'a mut dyn Deformable)>,
        rigging: &mut Rigging,
        dt: f32,
        members: &mut Vec<&'a mut dyn Deformable>,
        phase: &mut Phase,
    ) -> usize {
        let mut found = self.found.take();
        found.extend(objects);
        self.handles.clear();
        let (mut count, mut waiting) = (0, &mut found[..]);
        while !waiting.is_empty() {
            let size = lead_group(waiting, |(_, member)| member.swarm(), dt);
            let group;
            (group, waiting) = waiting.split_at_mut(size);
            group
                .iter_mut()
                .for_each(|(_, it)| it.swarm_mut().slumber.note_company(Company::Crowd, size));
            if rigging.adopt(group.iter().map(|&(handle, _)| handle)) {
                continue;
            }
            if group.iter().all(|(_, member)| member.swarm().slumber.is_asleep()) {
                phase.asleep += size;
                continue;
            }
            group.iter_mut().for_each(|(_, member)| member.swarm_mut().slumber.rouse());
            self.handles.extend(group.iter().map(|&(handle, _)| handle));
            self.desks.resize_with(self.desks.len().max(count + 1), Desk::default);
            self.desks[count].size = size;
            count += 1;
        }
        let mut chosen = self.handles.iter().peekable();
        let chosen = found.drain(..).filter(|(handle, _)| chosen.next_if_eq(&handle).is_some());
        members.extend(chosen.map(|(_, member)| member));
        self.found.put_back(found);
        count
    }
}

impl Job<'_, '_> {
    fn step(&mut self, conditions: &Conditions<'_>) {
        let _span = debug_span!("stretch.object", handle = ?self.handles[0]).entered();
        let Desk { crowd, events, substeps, .. } = self.desk;
        let emit = |member: usize, event| events.push((self.handles[member], event));
        *substeps =
            crowd.step(self.members, conditions.step.dt(), |point| conditions.at(point), emit);
    }

    fn try_to_sleep(&mut self, conditions: &Conditions<'_>, bedtime: &mut Bedtime) {
        let drowsy = self.members.iter_mut().fold(true, |all, it| it.is_drowsy(conditions) & all);
        if drowsy && !self.members.iter_mut().all(|it| it.fall_asleep(conditions, bedtime)) {
            self.members.iter_mut().for_each(|it| it.swarm_mut().slumber.wake());
        }
    }

    fn bodies(&self) -> impl Iterator<Item = (u32, u32)> {
        let partners = self.members.iter().flat_map(|member| &member.swarm().partners.all);
        partners.map(|partner| partner.body.into_raw_parts())
    }
}

/// Brings the jobs that share no body with another to the front, and returns their number.
fn set_apart(jobs: &mut [Job<'_, '_>], claims: &mut Vec<(u32, u32)>) -> usize {
    claims.clear();
    claims.extend(jobs.iter().flat_map(Job::bodies));
    claims.sort_unstable();
    let shared =
        |body| claims.get(claims.partition_point(|&claim| claim < body) + 1) == Some(&body);
    let mut apart = 0;
    for next in 0..jobs.len() {
        if !jobs[next].bodies().any(shared) {
            jobs[apart..=next].rotate_right(1);
            apart += 1;
        }
    }
    apart
}
