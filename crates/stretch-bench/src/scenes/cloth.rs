//! A curtain that swings from one edge, and a sheet that falls on a ball.

use rapier_stretch::dim3::ClothMesh;
use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::sheet::Sheet;
use super::{DAMPING, world_with_floor};
use crate::engines::{self, OURS, RAPIER, Result, Simulation};
use crate::gauge::{self, Gauge};
use crate::race::{Entrant, Race};

/// The centre and the radius of the ball that a sheet falls on.
const BALL: (Vector, f32) = (Vector::new(0.0, 0.5, 0.0), 0.5);
/// How far from a solid a sheet rests, in m.
const THICKNESS: f32 = 0.01;
const FRICTION: f32 = 0.5;
/// Rapier's edges, in Hz, where it is tuned for low strain. At its default a curtain is like rubber.
const TAUT: f32 = 1000.0;

pub fn curtain_64() -> Result<Race> {
    Scene::curtain(64).race(Some(24), Some(16))
}

/// The unit U, in s: a tenth of Rapier's median step on the large curtain.
pub fn unit() -> Result<f64> {
    let scene = Scene::curtain(64);
    Ok(0.1 * Race { steps: scene.steps, entrants: vec![scene.rapier(Some(16))?] }.run()[0].seconds)
}

pub fn curtain_20() -> Result<Race> {
    Scene::curtain(20).race(Some(12), Some(16))
}

pub fn curtain_mesh() -> Result<Race> {
    let curtain = Scene::curtain(64);
    let mesh = Scene { sheet: curtain.sheet.scrambled(), ..curtain };
    let entrants = [mesh.ours(None)?].into_iter().chain(mesh.jolt(24)?).collect();
    Ok(Race { steps: mesh.steps, entrants })
}

pub fn drape() -> Result<Race> {
    Scene::drape().race(Some(12), None)
}

/// Jolt has no self-collision.
pub fn drape_self() -> Result<Race> {
    Scene { self_collision: true, ..Scene::drape() }.race(None, None)
}

/// What a game adds to the plain curtain: air, a slit, and the buffers to draw it from.
pub fn upkeep() -> Result<Race> {
    let scene = Scene::curtain(64);
    let with = |setting, change: fn(&mut StretchMut<'_>, ClothHandle) -> Result<()>| {
        Entrant::new(OURS, setting, Vec::new(), || {
            let (mut host, cloth) = scene.host(scene.builder())?;
            change(&mut host.stretch()?, cloth)?;
            Ok(host)
        })
    };
    let entrants = vec![
        with("plain", |_, _| Ok(()))?,
        with("in wind", |stretch, _| {
            stretch.set_air_density(1.2)?;
            Ok(stretch.set_wind([0.0, 0.0, 3.0])?)
        })?,
        with("slit halfway up", |stretch, cloth| {
            let blade = [[0.5, 0.0, 0.5], [0.5, 1.0, 2.0], [0.5, -1.0, 2.0]];
            Ok(stretch.cloth_mut(cloth)?.cut(blade).map(drop)?)
        })?,
        Entrant::new(OURS, "with its mesh and normals", Vec::new(), || {
            let (host, cloth) = scene.host(scene.builder())?;
            Ok(Drawn(host, cloth, ClothMesh::default()))
        })?,
    ];
    Ok(Race { steps: scene.steps, entrants })
}

/// The large curtain in materials that need more: as stiff as card, able to tear, and with 100 kg on its far edge.
pub fn stiff_cloth() -> Result<Race> {
    let scene = Scene::curtain(64);
    let with = |setting, cloth: ClothBuilder| {
        Entrant::new(OURS, setting, scene.gauges(), || Ok(scene.host(cloth)?.0))
    };
    let loaded = |setting, cloth: ClothBuilder| {
        Entrant::new(OURS, setting, scene.gauges(), || {
            let (mut host, cloth) = scene.host(cloth.v(-Vector::Y))?;
            let (middle, inertia) = (Vector::new(0.5, -1.0, 0.0), Vector::splat(8.0));
            let bar =
                RigidBodyBuilder::dynamic().translation(middle).linvel(Vector::Z).can_sleep(false);
            let bar = host.world_mut().insert_body(
                bar.additional_mass_properties(MassProperties::new(Vector::ZERO, 100.0, inertia)),
            );
            for column in 0..64 {
                let anchor = Anchor::on(bar, Vector::X * (column as f32 / 63.0 - 0.5));
                host.stretch()?.pin_to(cloth, 63 * 64 + column, anchor)?;
            }
            Ok(host)
        })
    };
    let entrants = vec![
        with("plain", scene.builder())?,
        with("card, 0.02 N·m", scene.builder().bend_stiffness(0.02))?,
        with("100 kN/m", scene.builder().stretch_stiffness(1e5))?,
        with("able to tear", scene.builder().tear_strain(0.3))?,
        loaded("bearing 100 kg", scene.builder())?,
        loaded("100 kN/m, bearing 100 kg", scene.builder().stretch_stiffness(1e5))?,
    ];
    Ok(Race { steps: 180, entrants })
}

pub struct Scene {
    sheet: Sheet,
    /// In kg.
    mass: f32,
    /// Whether it hangs by its hem in an empty world, or falls on the ball and the floor.
    hangs: bool,
    self_collision: bool,
    pub steps: usize,
}

impl Scene {
    /// A sheet of 1 m and 0.4 kg, pinned along one edge and released level.
    pub fn curtain(side: usize) -> Self {
        let sheet = Sheet::grid(side, 1.0, Vector::ZERO);
        Self { sheet, mass: 0.4, hangs: true, self_collision: false, steps: 300 }
    }

    /// A sheet of 2 m and 0.8 kg, dropped from 1.2 m.
    fn drape() -> Self {
        let sheet = Sheet::grid(64, 2.0, Vector::new(-1.0, 1.2, -1.0));
        Self { sheet, mass: 0.8, hangs: false, self_collision: false, steps: 240 }
    }

    /// Ours at its defaults, Jolt if it has iterations, and Rapier.
    fn race(&self, jolt_iterations: Option<usize>, rapier_substeps: Option<usize>) -> Result<Race> {
        let mut entrants = vec![self.ours(None)?];
        if let Some(iterations) = jolt_iterations {
            entrants.extend(self.jolt(iterations)?);
        }
        entrants.push(self.rapier(rapier_substeps)?);
        Ok(Race { steps: self.steps, entrants })
    }

    pub fn gauges(&self) -> Vec<Gauge> {
        let mut gauges = gauge::strains(&self.sheet.vertices, &self.sheet.threads);
        gauges.extend(self.self_collision.then(|| gauge::crossings(self.sheet.triangles.clone())));
        gauges
    }

    fn pins(&self) -> &[u32] {
        if self.hangs { &self.sheet.hem } else { &[] }
    }

    fn world(&self) -> PhysicsWorld {
        if self.hangs {
            return PhysicsWorld::new();
        }
        let mut world = world_with_floor();
        world.insert_collider(ColliderBuilder::ball(BALL.1).translation(BALL.0), None);
        world
    }

    pub fn builder(&self) -> ClothBuilder {
        let pins: Pins = self.pins().iter().map(|&pin| pin as usize).collect();
        let cloth = self
            .sheet
            .builder()
            .mass(self.mass)
            .damping(DAMPING)
            .can_sleep(false)
            .thickness(THICKNESS)
            .friction(FRICTION);
        cloth.pinned(pins).self_collision(self.self_collision)
    }

    pub fn host(&self, cloth: ClothBuilder) -> Result<(PhysicsHost, ClothHandle)> {
        let mut host = engines::host(self.world())?;
        let cloth = host.stretch()?.add_cloth(cloth)?;
        Ok((host, cloth))
    }

    pub fn ours(&self, substeps: Option<usize>) -> Result<Entrant> {
        let setting = substeps.map_or("defaults".into(), |count| format!("{count} substeps"));
        Entrant::new(OURS, setting, self.gauges(), || {
            let cloth = substeps.into_iter().fold(self.builder(), ClothBuilder::substeps);
            self.host(cloth).map(|(host, cloth)| ByVertex(host, cloth))
        })
    }

    /// With taut edges and `substeps`, or else at its defaults.
    pub fn rapier(&self, substeps: Option<usize>) -> Result<Entrant> {
        let tuned = |count| format!("{count} substeps, {TAUT} Hz");
        Entrant::new(RAPIER, substeps.map_or("defaults".into(), tuned), self.gauges(), || {
            let (mut world, mut material) = (self.world(), SoftBodyMaterial::default());
            if let Some(substeps) = substeps {
                world.integration_parameters.num_solver_iterations = substeps;
                material.edge_softness = SpringCoefficients::new(TAUT, 1.0);
            }
            let Sheet { side, spacing, ref vertices, .. } = self.sheet;
            let (down, along) = (Vector::Z * spacing, Vector::X * spacing);
            let sheet = SoftBodyBuilder::cloth(vertices[0], down, along, side, side)
                .material(material)
                .mass(self.mass)
                .linear_damping(DAMPING)
                .can_sleep(false)
                .self_contacts(self.self_collision)
                .pinned_particles(self.pins().iter().copied());
            world.insert_soft_body(sheet);
            Ok(world)
        })
    }

    #[cfg(feature = "jolt")]
    pub fn jolt(&self, iterations: usize) -> Result<Option<Entrant>> {
        use crate::engines::{JOLT, jolt};

        let Sheet { vertices, triangles, .. } = &self.sheet;
        let mut inv_masses = vec![vertices.len() as f32 / self.mass; vertices.len()];
        self.pins().iter().for_each(|&pin| inv_masses[pin as usize] = 0.0);
        let build = || {
            let mut world = jolt::World::new(&jolt::Cloth {
                vertices,
                inv_masses: &inv_masses,
                triangles,
                springs: (&[], 0.0),
                damping: DAMPING,
                friction: FRICTION,
                thickness: THICKNESS,
                iterations,
            });
            if !self.hangs {
                world.add_box(super::FLOOR[0], super::FLOOR[1]);
                world.add_ball(BALL.0, BALL.1);
            }
            Ok(world)
        };
        Entrant::new(JOLT, format!("{iterations} iterations"), self.gauges(), build).map(Some)
    }

    #[cfg(not(feature = "jolt"))]
    pub fn jolt(&self, _iterations: usize) -> Result<Option<Entrant>> {
        Ok(None)
    }
}

/// Our cloth, read in the order of the vertices that it was built from.
struct ByVertex(PhysicsHost, ClothHandle);

impl Simulation for ByVertex {
    fn step(&mut self) {
        self.0.step();
    }

    fn points(&self) -> Vec<Vector> {
        let (points, stretch) = (self.0.points(), self.0.stretch_ref());
        let cloth = stretch.and_then(|it| it.cloth(self.1)).expect("the cloth is there");
        (0..).map_while(|vertex| cloth.particle_of(vertex).ok()).map(|it| points[it]).collect()
    }
}

/// Our cloth, with its drawing buffers filled after each step.
struct Drawn(PhysicsHost, ClothHandle, ClothMesh);

impl Simulation for Drawn {
    fn step(&mut self) {
        self.0.step();
        let cloth = self.0.stretch_ref().and_then(|stretch| stretch.cloth(self.1));
        cloth.and_then(|cloth| self.2.update(cloth, 0.5)).expect("the cloth is there");
    }

    fn points(&self) -> Vec<Vector> {
        self.0.points()
    }
}
