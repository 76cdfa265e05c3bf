//! The public readings that cloths and soft bodies share.

/// The methods of an object with a `body` and a `layout` field.
macro_rules! particle_readings {
    () => {
        /// Where each particle is, in world space, in m.
        pub fn positions(&self) -> &[Vector] {
            self.body.positions()
        }

        /// The velocity of each particle, in m/s.
        pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vector> {
            self.body.velocities()
        }

        /// The mass of each particle, in kg.
        pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
            self.body.masses.iter().copied()
        }

        /// In kg.
        pub fn mass(&self) -> f32 {
            self.masses().map(f64::from).sum::<f64>() as f32
        }

        /// Its centre of mass, in m.
        pub fn center(&self) -> Vector {
            let (first, total) = (self.positions()[0], self.mass());
            let particles = self.positions().iter().zip(self.masses());
            first + particles.map(|(&x, mass)| (x - first) * (mass / total)).sum::<Vector>()
        }

        /// The smallest box around the particles, in m.
        pub fn bounds(&self) -> Aabb {
            self.body.bounds()
        }

        /// The speed of the fastest particle, in m/s.
        pub fn speed(&self) -> f32 {
            self.body.speed()
        }

        /// The particle that a vertex hangs on. Those of a mesh that lie in one place share a particle.
        pub fn particle_of(&self, vertex: usize) -> Result<usize> {
            self.layout.particle_of(vertex)
        }

        /// The first face that `ray` meets within `max_time_of_impact` lengths of its direction. In 2D
        /// the faces are the outline.
        pub fn cast_ray(&self, ray: &Ray, max_time_of_impact: f32) -> Option<ParticleHit> {
            self.body.cast_ray(ray, max_time_of_impact)
        }

        /// The points at which it pressed on colliders in the latest step, or when it fell asleep. Contacts with
        /// ropes, cloths and soft bodies are not among them. This call builds the list, so read it once a step.
        pub fn contacts(&self) -> impl ExactSizeIterator<Item = ParticleContact> + use<> {
            self.body.contacts().into_iter()
        }

        /// Gives one particle an impulse, in N·s. A pin that moves no body ignores it.
        pub fn apply_impulse(&mut self, index: usize, impulse: impl Into<Vector>) -> Result<()> {
            self.body.apply_impulse(index, impulse.into())
        }

        /// Whether it has come to rest, and is not stepped until something disturbs it.
        pub fn is_sleeping(&self) -> bool {
            self.body.sleep.is_asleep()
        }

        /// Whether it has been set aside after a fault.
        pub fn is_faulted(&self) -> bool {
            self.body.faulted
        }
    };
}
pub(crate) use particle_readings;
