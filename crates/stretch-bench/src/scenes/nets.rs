//! Ropes that are knotted to each other: a net that hangs idle, and a web that catches a ball.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use crate::engines::{self, OURS, RAPIER, Result};
use crate::gauge::{self, Gauge};
use crate::race::{Entrant, Race};

/// The side of a mesh, in m.
const MESH: f32 = 0.3;
/// In m and kg.
const BALL: (f32, f32) = (0.4, 20.0);
/// Rapier's edges, in Hz, and its substeps.
const TAUT: (f32, usize) = (1000.0, 16);

/// Long ropes along x, each fixed at both ends, with short ones of two segments between each two.
#[derive(Clone, Copy)]
pub struct Net {
    side: usize,
    /// Otherwise each short rope hangs between two points of the world.
    is_knotted: bool,
    has_ball: bool,
}

/// It has 400 knots.
pub fn net() -> Result<Race> {
    Net::hanging(20).race()
}

/// It has 100 ropes.
pub fn web() -> Result<Race> {
    Net { has_ball: true, ..Net::hanging(10) }.race()
}

impl Net {
    /// With `side` × `side` knots.
    pub fn hanging(side: usize) -> Self {
        Self { side, is_knotted: true, has_ball: false }
    }

    fn race(self) -> Result<Race> {
        let untied = Self { is_knotted: false, ..self };
        Ok(Race {
            steps: 120,
            entrants: vec![
                self.ours("defaults")?,
                untied.ours("the same ropes, untied")?,
                self.rapier()?,
            ],
        })
    }

    /// Where a node of a long rope is. Every other one has a knot.
    fn node(self, rope: usize, node: usize) -> Vector {
        Vector::new(0.5 * node as f32, 0.0, rope as f32) * MESH
    }

    fn world(self) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        if self.has_ball {
            let above = Vector::new(0.5, 0.0, 0.45) * MESH * self.side as f32 + Vector::Y * 2.0;
            world.insert(
                RigidBodyBuilder::dynamic().translation(above),
                ColliderBuilder::ball(BALL.0).mass(BALL.1),
            );
        }
        world
    }

    /// The points start with the long ropes' nodes, until contact adds more. So the net is judged by its sag.
    fn gauges(self) -> Vec<Gauge> {
        let sag = |points: &[Vector]| points.iter().map(|it| -it.y).fold(0.0, gauge::worse);
        vec![Gauge::peak("greatest sag", "m", sag)]
    }

    pub fn ours(self, setting: &str) -> Result<Entrant> {
        Entrant::twice(OURS, setting, self.gauges(), || {
            let mut host = engines::host(self.world())?;
            let (mut stretch, mut long) = (host.stretch()?, Vec::new());
            for rope in 0..self.side {
                let line = RopeBuilder::new(self.node(rope, 0), self.node(rope, 2 * self.side))
                    .fix_from()
                    .fix_to();
                long.push(stretch.add_rope(line.segments(2 * self.side).can_sleep(false))?);
            }
            for (rope, node) in self.knots() {
                let [from, to] = [rope, rope + 1].map(|rope| match self.is_knotted {
                    true => Anchor::on_rope(long[rope], self.node(rope, node).x),
                    false => self.node(rope, node).into(),
                });
                stretch.add_rope(RopeBuilder::between(from, to).segments(2).can_sleep(false))?;
            }
            Ok(host)
        })
    }

    /// The long rope and the node at which each short rope starts.
    fn knots(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.side - 1)
            .flat_map(move |rope| (0..self.side).map(move |knot| (rope, 2 * knot + 1)))
    }

    /// One of Rapier's soft bodies, with the same nodes.
    fn rapier(self) -> Result<Entrant> {
        Entrant::twice(RAPIER, format!("{} substeps, {} Hz", TAUT.1, TAUT.0), self.gauges(), || {
            let count = 2 * self.side + 1;
            let index = |rope: usize, node: usize| (rope * count + node) as u32;
            let mut points: Vec<_> =
                (0..self.side * count).map(|i| self.node(i / count, i % count)).collect();
            let along = (0..self.side).flat_map(|rope| {
                (1..count).map(move |node| [index(rope, node - 1), index(rope, node)])
            });
            let mut edges: Vec<_> = along.collect();
            for (rope, node) in self.knots() {
                edges.extend([rope, rope + 1].map(|rope| [index(rope, node), points.len() as u32]));
                points.push(self.node(rope, node).midpoint(self.node(rope + 1, node)));
            }
            let (mut world, mut material) = (self.world(), SoftBodyMaterial::default());
            world.integration_parameters.num_solver_iterations = TAUT.1;
            material.edge_softness = SpringCoefficients::new(TAUT.0, 1.0);
            let ends = (0..self.side).flat_map(|rope| [index(rope, 0), index(rope, count - 1)]);
            let mass = rope_mass(0.5 * MESH * edges.len() as f32)?;
            let net = SoftBodyBuilder::new(points)
                .edges(edges.clone())
                .wire(edges)
                .tension_only()
                .material(material);
            world.insert_soft_body(
                net.mass(mass).particle_radius(0.01).pinned_particles(ends).can_sleep(false),
            );
            Ok(world)
        })
    }
}

/// That of so much of our default rope, in kg.
fn rope_mass(length: f32) -> Result<f32> {
    let mut host = engines::host(PhysicsWorld::new())?;
    let rope = host.stretch()?.add_rope(RopeBuilder::new(Vector::ZERO, Vector::X * length))?;
    Ok(host.stretch()?.rope(rope)?.mass())
}
