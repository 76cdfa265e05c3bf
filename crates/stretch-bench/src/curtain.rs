//! A 1 m, 0.4 kg sheet, pinned along one edge and released level, with no air and no sleep.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use crate::measure::Engine;

const MASS: f32 = 0.4;
/// In 1/s.
const DAMPING: f32 = 0.1;

pub struct Curtain {
    /// Particles along each side.
    pub side: usize,
}

impl Curtain {
    fn spacing(&self) -> f32 {
        1.0 / (self.side - 1) as f32
    }

    /// The mean and the largest `|L/L₀ − 1|` over the warp and weft edges.
    pub fn strains(&self, positions: &[Vector]) -> [f32; 2] {
        let rows = positions.chunks(self.side).flat_map(|row| row.iter().zip(&row[1..]));
        let columns = positions.iter().zip(&positions[self.side..]);
        let strains: Vec<_> = rows
            .chain(columns)
            .map(|(a, b)| (a.distance(*b) / self.spacing() - 1.0).abs())
            .collect();
        let mean = strains.iter().sum::<f32>() / strains.len() as f32;
        [mean, strains.into_iter().fold(0.0, f32::max)]
    }

    /// At default settings. The time includes the host and Rapier's empty step.
    pub fn ours(&self) -> Result<Ours, StretchError> {
        let mut host = PhysicsHost::new(PhysicsWorld::new());
        host.register(Stretch::default())?;
        host.enable(Stretch::NAME)?;
        let mut stretch = host.stretch()?;
        stretch.set_air_density(0.0)?;
        stretch.set_particle_budget(self.side * self.side);
        let sheet =
            ClothBuilder::grid(self.side, self.side, self.spacing()).u(Vector::X).v(Vector::Z);
        stretch.add_cloth(sheet.mass(MASS).damping(DAMPING).pinned(Pins::Top))?;
        assert_eq!(stretch.particles().stepped, self.side * self.side);
        Ok(Ours(host))
    }

    /// With edges at 1,000 Hz and 16 substeps. At its defaults the sheet stretches like rubber.
    pub fn rapier(&self) -> Rapier {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.num_solver_iterations = 16;
        let (down, along) = (Vector::Z * self.spacing(), Vector::X * self.spacing());
        let material = SoftBodyMaterial {
            edge_softness: SpringCoefficients::new(1000.0, 1.0),
            ..SoftBodyMaterial::default()
        };
        let sheet = SoftBodyBuilder::cloth(Vector::ZERO, down, along, self.side, self.side)
            .material(material)
            .mass(MASS)
            .linear_damping(DAMPING)
            .can_sleep(false)
            .pinned_particles(0..self.side as u32);
        let sheet = world.insert_soft_body(sheet);
        Rapier(world, sheet)
    }
}

pub struct Ours(PhysicsHost);

impl Engine for Ours {
    fn name(&self) -> &'static str {
        "rapier-stretch"
    }

    fn step(&mut self) {
        self.0.step();
    }

    fn positions(&self) -> Vec<Vector> {
        let cloths = self.0.stretch_ref().into_iter().flat_map(Stretch::cloths);
        cloths.flat_map(|(_, cloth)| cloth.positions()).copied().collect()
    }
}

pub struct Rapier(PhysicsWorld, SoftBodyHandle);

impl Engine for Rapier {
    fn name(&self) -> &'static str {
        "Rapier 0.36"
    }

    fn step(&mut self) {
        self.0.step();
    }

    fn positions(&self) -> Vec<Vector> {
        self.0.soft_bodies[self.1].particle_positions().collect()
    }
}
