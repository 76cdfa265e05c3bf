//! The particles, faces and hems of all the members of a crowd, numbered as one.

use super::super::rapier::*;
use super::super::swarm::Swarm;
use super::Deformable;
use super::lists::Lists;

/// The layers of one cloth rest at most this many edges apart, or a fold would be pushed open.
const WIDEST_FOLD: f32 = 0.5;
/// In a default substep, no particle moves by more than this share of that gap.
const LONGEST_STRIDE: f32 = 0.4;

impl Swarm {
    /// The longest substep, in s, in which its layers cannot be driven through each other.
    pub fn folding_substep(&self) -> f32 {
        LONGEST_STRIDE * self.fold() / self.speed()
    }

    /// How far apart its own layers rest.
    fn fold(&self) -> f32 {
        (2.0 * self.thickness).min(WIDEST_FOLD * self.spacing)
    }
}

/// How one member meets others.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The number of its first particle.
    pub first: u32,
    pub closed: bool,
    friction: f32,
    thickness: f32,
    /// `None` if it meets no other objects.
    groups: Option<InteractionGroups>,
    /// How far apart its own layers rest, if they collide.
    fold: Option<f32>,
}

/// All but `members`, `faces` and `hems` are by particle.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub members: Vec<Member>,
    pub faces: Vec<[u32; DIM]>,
    pub hems: Vec<[u32; 2]>,
    pub owners: Vec<u32>,
    pub inv_masses: Vec<f32>,
    /// As built, or zero in a member that does not collide with itself.
    pub rest: Vec<Vector>,
    pub faces_around: Lists,
    /// The square of the longest side of those faces.
    pub sizes: Vec<f32>,
    /// The shortest typical edge of any member, and the furthest apart that any two parts rest.
    pub spacing: f32,
    pub widest_gap: f32,
}

impl Survey {
    /// `points` are where the particles are now.
    pub fn take(&mut self, members: &[&mut dyn Deformable], points: &[Vector]) {
        self.clear();
        members.iter().for_each(|member| self.add(&**member, members.len() == 1));
        let corners = self.faces.iter().zip(0..).flat_map(|(face, i)| face.map(|at| [at, i]));
        self.faces_around.fill(points.len(), corners);
        self.measure_faces(points);
    }

    pub fn member_of(&self, particle: u32) -> &Member {
        &self.members[self.owners[particle as usize] as usize]
    }

    /// How far apart the surfaces at two particles rest, if they collide.
    pub fn gap(&self, a: u32, b: u32) -> Option<f32> {
        let (a, b) = (self.member_of(a), self.member_of(b));
        if a.first == b.first {
            return a.fold;
        }
        a.groups?.test(b.groups?).then_some(a.thickness + b.thickness)
    }

    pub fn friction(&self, a: u32, b: u32) -> f32 {
        0.5 * (self.member_of(a).friction + self.member_of(b).friction)
    }

    fn clear(&mut self) {
        self.members.clear();
        self.faces.clear();
        self.hems.clear();
        self.owners.clear();
        self.inv_masses.clear();
        self.rest.clear();
        (self.spacing, self.widest_gap) = (f32::INFINITY, 0.0);
    }

    fn add(&mut self, member: &dyn Deformable, alone: bool) {
        let (swarm, rest) = (member.swarm(), member.self_collision());
        let (first, end) = (self.owners.len() as u32, self.owners.len() + swarm.slots.len());
        self.faces.extend(swarm.faces.iter().map(|face| face.map(|corner| first + corner)));
        self.hems.extend(swarm.hems.iter().map(|hem| hem.map(|corner| first + corner)));
        self.owners.resize(end, self.members.len() as u32);
        self.inv_masses.extend(swarm.slots.iter().map(|&it| swarm.particles.inv_mass(it as usize)));
        self.rest.extend_from_slice(rest.unwrap_or_default());
        self.rest.resize(end, Vector::ZERO);

        let fold = swarm.fold();
        self.spacing = self.spacing.min(swarm.spacing);
        self.widest_gap = self.widest_gap.max(if alone { fold } else { 2.0 * swarm.thickness });
        self.members.push(Member {
            first,
            closed: member.is_closed(),
            friction: swarm.surface.friction,
            thickness: swarm.thickness,
            groups: swarm.collide_objects.then_some(swarm.surface.groups),
            fold: rest.map(|_| fold),
        });
    }

    fn measure_faces(&mut self, points: &[Vector]) {
        self.sizes.clear();
        self.sizes.resize(points.len(), 0.0);
        let larger = |a: f32, b: f32| if a < b { b } else { a };
        for face in &self.faces {
            let corners = face.map(|corner| points[corner as usize]);
            let sides = (0..DIM).map(|i| corners[i].distance_squared(corners[(i + 1) % DIM]));
            let size = sides.fold(0.0, larger);
            for &corner in face {
                self.sizes[corner as usize] = larger(self.sizes[corner as usize], size);
            }
        }
    }
}
