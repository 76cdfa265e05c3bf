//! What a cloth is made of: triangles, and the constraints that hold them.
//!
//! A grid's constraints are a [`Weave`], which is fast. Whatever has no place in one is [`Loose`]: all
//! of a mesh, and the cells of a grid around each particle that has split.

use super::common::rapier::*;
use super::common::skin;
use super::loose::Loose;
use super::material::Stiffness;
use super::weave::Weave;
use crate::numerics::particles::{BLOCK, Grid, Hooke, Particles, Stays, make_room, ranks};

/// What a fabric is woven from.
#[derive(Clone, Debug)]
pub(super) struct Cut {
    pub rest: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
    pub plan: Plan,
    /// The number of particles in a row.
    pub columns: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Plan {
    Grid(Grid),
    /// With a unit vector near the warp of each triangle.
    Mesh(Vec<Vector>),
}

#[derive(Clone, Debug)]
pub(super) struct Fabric {
    /// Where each particle was as built, relative to the cloth's origin then.
    pub rest: Vec<Vector>,
    /// For each particle, the one as built that it is, or has split from.
    pub sources: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    /// Those of a mesh, by triangle.
    pub warps: Vec<Vector>,
    pub columns: usize,
    pub weave: Option<Weave>,
    pub loose: Loose,
    /// Those of a mesh, until it is cut or torn.
    pub mesh_stays: Stays,
    /// The length of a typical thread, and how many of those the cloth is across.
    pub spacing: f32,
    pub span: f32,
    /// In kg/m².
    pub density: f32,
    pub stiffness: Stiffness,
    /// Those of the `stiffness`.
    pub laws: [Hooke; 3],
    /// Its elastic threads are solved as rigid ones for now.
    pub is_idle: bool,
    pub torn: usize,
}

/// The area of a triangle, in either dimension.
pub(super) fn area([a, b, c]: [Vector; 3]) -> f32 {
    let Some(along) = (b - a).try_normalize() else { return 0.0 };
    0.5 * a.distance(b) * (c - a).reject_from_normalized(along).length()
}

impl Fabric {
    /// A whole fabric, empty particles for it, and the slot of each.
    pub fn new(
        Cut { rest, triangles, plan, columns }: Cut,
        spacing: f32,
        density: f32,
        stiffness: Stiffness,
    ) -> (Self, Particles<DIM>, Vec<usize>) {
        let count = rest.len();
        let (grid, warps) = match plan {
            Plan::Grid(grid) => (Some(grid), Vec::new()),
            Plan::Mesh(warps) => (None, warps),
        };
        let mut fabric = Self {
            span: Aabb::from_points_ref(&rest).extents().length() / spacing,
            rest,
            sources: (0..count as u32).collect(),
            triangles,
            warps,
            columns,
            laws: stiffness.laws(),
            weave: grid.map(|grid| Weave::new(grid, spacing, stiffness)),
            loose: Loose::default(),
            mesh_stays: Stays::default(),
            spacing,
            density,
            stiffness,
            is_idle: false,
            torn: 0,
        };
        if let Some(Weave { grid, .. }) = &fabric.weave {
            let slots: Vec<_> =
                (0..count).map(|index| grid.slot(index / grid.nu, index % grid.nu)).collect();
            let particles = Particles::new(grid.slots(), grid.spans().collect());
            fabric.span = grid.nu.max(grid.nv) as f32;
            fabric.tie_loose(|index| slots[index as usize] as u32);
            return (fabric, particles, slots);
        }
        // The first block stays empty, as it does in a grid.
        let ranks = ranks(fabric.rest.iter().map(|point| point.to_array()));
        fabric.loose.triangles.extend(0..fabric.triangles.len());
        let slot = |index| ranks[index as usize] + BLOCK as u32;
        fabric.tie_loose(slot);
        fabric.mesh_stays = fabric.lay_stays(slot);
        let span = std::iter::once(BLOCK..BLOCK + count);
        let slots = ranks.iter().map(|&rank| rank as usize + BLOCK).collect();
        (fabric, Particles::new(BLOCK + count, span.collect()), slots)
    }

    /// Adds a particle that has split from `old`. Its triangles and the loose constraints are yet to follow.
    pub fn add_split(&mut self, old: usize) {
        let count = self.rest.len();
        make_room(&mut self.rest, count + 1);
        self.rest.push(self.rest[old]);
        self.sources.push(self.sources[old]);
        self.mesh_stays = Stays::default();
        if let Some(weave) = &mut self.weave {
            weave.unpick(old, &mut self.loose.triangles);
        }
    }

    /// Makes the constraints anew for another material. `slot` gives a particle's slot.
    pub fn set_material(&mut self, density: f32, stiffness: Stiffness, slot: impl Fn(u32) -> u32) {
        (self.density, self.stiffness, self.laws) = (density, stiffness, stiffness.laws());
        self.is_idle &= stiffness.is_nominal;
        if let Some(old) = &self.weave {
            let mut weave = Weave::new(old.grid.clone(), self.spacing, stiffness);
            for &source in &self.sources[old.grid.len()..] {
                weave.unpick(source as usize, &mut self.loose.triangles);
            }
            self.weave = Some(weave);
        }
        self.tie_loose(&slot);
        self.mesh_stays = self.lay_stays(slot);
    }

    /// What solids and other objects meet of it.
    pub fn faces(&self) -> Vec<[u32; DIM]> {
        skin::faces_of_sheet(&self.triangles, &self.rest)
    }

    pub fn rest_area(&self, triangle: usize) -> f32 {
        area(self.triangles[triangle].map(|corner| self.rest[corner as usize]))
    }

    pub fn rest_length(&self, [a, b]: [u32; 2]) -> f32 {
        self.rest[a as usize].distance(self.rest[b as usize])
    }

    /// A unit vector near the warp of a triangle at rest.
    pub fn warp(&self, triangle: usize) -> Vector {
        match &self.weave {
            Some(_) => (self.rest[self.columns] - self.rest[0]).normalize(),
            None => self.warps[triangle],
        }
    }

    /// The fibre of a triangle that has these `weights`, at rest.
    pub fn direction_of(&self, triangle: usize, weights: [f32; 3]) -> Vector {
        let [a, b, c] = self.triangles[triangle].map(|corner| self.rest[corner as usize]);
        (b - a) * weights[1] + (c - a) * weights[2]
    }

    pub fn is_elastic(&self) -> bool {
        self.stiffness.stretch.is_some() && !self.is_idle
    }

    /// How far it is across, in m.
    pub fn size(&self) -> f32 {
        self.span * self.spacing
    }

    /// That of a typical particle, in kg.
    pub fn cell_mass(&self) -> f32 {
        self.density * self.spacing * self.spacing
    }

    /// All the edges but a grid's diagonals.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let woven = self.weave.iter().flat_map(Weave::live_threads).map(|thread| thread.0);
        woven.chain(self.loose.pairs.iter().copied())
    }

    /// The particles at which a rip ends within the cloth, in order. Each has edges to both halves of a split particle.
    pub fn crack_tips(&self) -> Vec<u32> {
        let mut is_split = vec![false; self.sources.len()];
        for (index, &source) in self.sources.iter().enumerate().filter(|it| it.0 != *it.1 as usize)
        {
            (is_split[index], is_split[source as usize]) = (true, true);
        }
        let triangles = self.loose.triangles.iter().map(|&triangle| self.triangles[triangle]);
        let sides =
            triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a], [b, a], [c, b], [a, c]]);
        let mut ends: Vec<_> = sides
            .filter(|&[_, to]| is_split[to as usize])
            .map(|[from, to]| ([from, self.sources[to as usize]], to))
            .collect();
        ends.sort_unstable();
        ends.dedup();
        let mut tips: Vec<_> =
            ends.windows(2).filter(|it| it[0].0 == it[1].0).map(|it| it[0].0[0]).collect();
        tips.dedup();
        tips
    }

    /// The number of sets of particles that triangles hold together.
    pub fn pieces(&self) -> usize {
        self.piece_of_each().into_iter().zip(0..).filter(|(piece, index)| piece == index).count()
    }

    /// For each particle, the first one of its piece.
    pub fn piece_of_each(&self) -> Vec<u32> {
        let mut parent: Vec<u32> = (0..self.rest.len() as u32).collect();
        for edge in self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c]]) {
            let [a, b] = edge.map(|mut index| {
                while parent[index as usize] != index {
                    parent[index as usize] = parent[parent[index as usize] as usize];
                    index = parent[index as usize];
                }
                index
            });
            parent[a.max(b) as usize] = a.min(b);
        }
        // A parent comes before its child, and so has its own root by then.
        (0..parent.len()).for_each(|index| parent[index] = parent[parent[index] as usize]);
        parent
    }
}
