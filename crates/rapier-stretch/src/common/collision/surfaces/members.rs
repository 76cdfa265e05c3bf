//! The particles, faces and hems of all the members of a particle island, numbered as one.

use std::ops::Range;

use super::adjacency::AdjacencyLists;
use super::common::rapier::*;
use super::common::world::ContactGroups;

/// What is behind a member's faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interior {
    /// Nothing: they are the same from both sides.
    None,
    /// The rest of a 2D net.
    Filled,
    /// The volume of a soft body.
    Hollow,
}

/// How one member meets others.
#[derive(Clone, Debug)]
pub struct SurfaceOwner {
    /// The number of its first particle, and how many it has.
    pub first: u32,
    pub count: usize,
    pub faces: Range<usize>,
    pub interior: Interior,
    pub friction: f32,
    pub half_gap: f32,
    /// `None` if it meets no other objects.
    pub groups: Option<ContactGroups>,
    /// How far apart its own layers rest, if they collide.
    pub fold: Option<f32>,
}

impl SurfaceOwner {
    pub fn is_hollow(&self) -> bool {
        self.interior == Interior::Hollow
    }

    pub fn has_inside(&self) -> bool {
        self.interior != Interior::None
    }

    pub fn particles(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count
    }
}

/// All but `members`, `faces` and `hems` are by particle.
#[derive(Clone, Debug, Default)]
pub struct Surfaces {
    pub members: Vec<SurfaceOwner>,
    pub faces: Vec<[u32; DIM]>,
    pub hems: Vec<[u32; 2]>,
    pub owners: Vec<u32>,
    pub inv_masses: Vec<f32>,
    /// As built, or zero in a member that does not collide with itself.
    pub rest: Vec<Vector>,
    pub faces_around: AdjacencyLists,
    /// The square of the longest side of those faces.
    pub sizes: Vec<f32>,
    /// How far it may move before its pairs are listed again, and the most of that among the corners of those faces.
    pub allowances: Vec<f32>,
    pub allowances_around: Vec<f32>,
    /// The shortest typical edge of any member, and the furthest apart that any two parts rest.
    pub spacing: f32,
    pub widest_gap: f32,
}

/// It is quicker than `f32::max`.
#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

impl Surfaces {
    #[inline]
    pub fn member_of(&self, particle: u32) -> &SurfaceOwner {
        &self.members[self.owners[particle as usize] as usize]
    }

    /// The other corners of the faces around a particle. Most come twice.
    pub fn neighbours(&self, particle: u32) -> impl Iterator<Item = u32> {
        let corners =
            self.faces_around.of(particle).iter().flat_map(|&face| self.faces[face as usize]);
        corners.filter(move |&corner| corner != particle)
    }

    /// How far apart the surfaces at two particles rest, if they collide.
    #[inline]
    pub fn gap(&self, a: u32, b: u32) -> Option<f32> {
        let (a, b) = (self.member_of(a), self.member_of(b));
        if a.first == b.first {
            return a.fold;
        }
        a.groups?.test(b.groups?).then_some(a.half_gap + b.half_gap)
    }

    #[inline]
    pub fn friction(&self, a: u32, b: u32) -> f32 {
        0.5 * (self.member_of(a).friction + self.member_of(b).friction)
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.faces.clear();
        self.hems.clear();
        self.owners.clear();
        self.inv_masses.clear();
        self.rest.clear();
        (self.spacing, self.widest_gap) = (f32::INFINITY, 0.0);
    }

    pub fn allow(&mut self, allowances: impl Iterator<Item = f32>) {
        self.allowances.clear();
        self.allowances.extend(allowances);
        self.allowances_around.clone_from(&self.allowances);
        for face in &self.faces {
            let most = self.allowance_of(face);
            for &corner in face {
                self.allowances_around[corner as usize] =
                    larger(self.allowances_around[corner as usize], most);
            }
        }
    }

    #[inline]
    pub fn allowance_of(&self, corners: &[u32; DIM]) -> f32 {
        corners.iter().map(|&it| self.allowances[it as usize]).fold(0.0, larger)
    }

    pub fn measure_faces(&mut self, points: &[Vector]) {
        self.sizes.clear();
        self.sizes.resize(points.len(), 0.0);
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
