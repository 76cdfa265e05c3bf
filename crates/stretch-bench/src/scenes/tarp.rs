//! A tarp on thirty crates, in a level that is a triangle mesh.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::DAMPING;
use super::sheet::Sheet;
use crate::engines::{self, OURS, Result};
use crate::gauge::{self, Gauge};
use crate::race::{Entrant, Race};

/// A crate's half extent in m, and its mass in kg.
const CRATE: (f32, f32) = (0.2, 20.0);
/// The tarp's particles along a side, its width in m, and its mass in kg.
const TARP: (usize, f32, f32) = (51, 4.0, 5.0);
const THICKNESS: f32 = 0.02;
/// The width of the level, in m.
const LEVEL: f32 = 80.0;

pub fn on_crates() -> Result<Race> {
    let yard = Yard::new(50_000, LEVEL, true);
    Ok(Race {
        steps: 300,
        entrants: [yard.ours("defaults")?].into_iter().chain(yard.jolt()?).collect(),
    })
}

/// The tarp alone, on ground of so many `triangles` that is little wider than it.
pub fn on_triangles(setting: &str, triangles: usize) -> Result<Entrant> {
    Yard::new(triangles, 1.1 * TARP.1, false).ours(setting)
}

struct Yard {
    ground: Sheet,
    crates: Vec<Vector>,
    tarp: Sheet,
}

impl Yard {
    /// The crates stand in five rows of four, with ten more on top.
    fn new(triangles: usize, width: f32, has_crates: bool) -> Self {
        let corner = |width: f32, height| Vector::new(-0.5 * width, height, -0.5 * width);
        let place = |(level, i): (usize, usize)| {
            let [row, column] = if level == 0 { [i / 4, i % 4] } else { [i / 2, 1 + i % 2] };
            Vector::new(
                0.45 * (column as f32 - 1.5),
                CRATE.0 * (2 * level + 1) as f32,
                0.45 * (row as f32 - 2.0),
            )
        };
        let crates = (0..20)
            .map(|i| (0, i))
            .chain((0..10).map(|i| (1, i)))
            .map(place)
            .filter(|_| has_crates)
            .collect();
        Self {
            ground: Sheet::grid((triangles / 2).isqrt() + 1, width, corner(width, 0.0)),
            crates,
            tarp: Sheet::grid(TARP.0, TARP.1, corner(TARP.1, if has_crates { 1.0 } else { 0.1 })),
        }
    }

    /// The last gauge is how deep the tarp's faces reach into a crate at the end. The crates stay where they were put.
    fn gauges(&self) -> Vec<Gauge> {
        let (crates, triangles) = (self.crates.clone(), self.tarp.triangles.clone());
        let showing = move |points: &[Vector]| {
            let samples = triangles.iter().flat_map(|corners| {
                let [a, b, c] = corners.map(|it| points[it as usize]);
                (0..=8).flat_map(move |i| {
                    (0..=8 - i).map(move |j| a + ((b - a) * i as f32 + (c - a) * j as f32) / 8.0)
                })
            });
            let depths = samples
                .flat_map(|x| crates.iter().map(move |&it| CRATE.0 - (x - it).abs().max_element()));
            1e3 * depths.fold(0.0, gauge::worse)
        };
        let mut gauges = gauge::strains(&self.tarp.vertices, &self.tarp.threads);
        gauges.push(Gauge::last("edges show by", "mm", showing));
        gauges
    }

    fn ours(&self, setting: &str) -> Result<Entrant> {
        Entrant::twice(OURS, setting, self.gauges(), || {
            let mut world = PhysicsWorld::new();
            world.insert_collider(
                ColliderBuilder::trimesh(
                    self.ground.vertices.clone(),
                    self.ground.triangles.clone(),
                )?,
                None,
            );
            for &place in &self.crates {
                let shape = ColliderBuilder::cuboid(CRATE.0, CRATE.0, CRATE.0).mass(CRATE.1);
                world.insert(RigidBodyBuilder::dynamic().translation(place), shape);
            }
            let mut host = engines::host(world)?;
            host.stretch()?.add_cloth(
                self.tarp
                    .builder()
                    .mass(TARP.2)
                    .thickness(THICKNESS)
                    .damping(DAMPING)
                    .can_sleep(false),
            )?;
            Ok(host)
        })
    }

    #[cfg(feature = "jolt")]
    fn jolt(&self) -> Result<Option<Entrant>> {
        use crate::engines::{JOLT, jolt};

        let Sheet { vertices, triangles, .. } = &self.tarp;
        let build = || {
            let mut world = jolt::World::new(&jolt::Cloth {
                vertices,
                inv_masses: &vec![vertices.len() as f32 / TARP.2; vertices.len()],
                triangles,
                springs: (&[], 0.0),
                damping: DAMPING,
                friction: 0.5,
                thickness: THICKNESS,
                iterations: 12,
            });
            world.add_mesh(&self.ground.vertices, &self.ground.triangles);
            self.crates.iter().for_each(|&place| world.add_crate(place, CRATE.0, CRATE.1));
            Ok(world)
        };
        Entrant::twice(JOLT, "12 iterations", self.gauges(), build).map(Some)
    }

    #[cfg(not(feature = "jolt"))]
    fn jolt(&self) -> Result<Option<Entrant>> {
        Ok(None)
    }
}
