//! Gathering the surfaces of an island, and how near its layers may come.

use super::common::collision::{SurfaceOwner, Surfaces};
use super::common::rapier::*;
use super::common::solver::xpbd::body::ParticleBody;
use super::common::solver::xpbd::island::Deformable;

/// The layers of one cloth rest at most this many edges apart, or a fold would be pushed open.
const WIDEST_FOLD: f32 = 0.5;

/// In a default substep, no particle moves by more than this share of that gap.
const LONGEST_STRIDE: f32 = 0.4;

impl ParticleBody {
    /// The longest substep, in s, in which its layers cannot be driven through each other.
    pub fn folding_substep(&self) -> f32 {
        LONGEST_STRIDE * self.fold() / self.speed()
    }

    /// How far apart its own layers rest.
    fn fold(&self) -> f32 {
        (2.0 * self.collision.half_gap).min(WIDEST_FOLD * self.spacing)
    }
}

impl Surfaces {
    /// `points` are where the particles are now.
    pub fn take(&mut self, members: &[&mut dyn Deformable], points: &[Vector]) {
        self.clear();
        members.iter().for_each(|member| self.add(&**member, members.len() == 1));
        let corners = self.faces.iter().zip(0..).flat_map(|(face, i)| face.map(|at| [at, i]));
        self.faces_around.fill(points.len(), corners);
        self.measure_faces(points);
    }

    /// Takes the masses of the members whose ballast may have changed.
    pub fn follow_ballast(&mut self, members: &[&mut dyn Deformable]) {
        for (member, owner) in members.iter().zip(&self.members).filter(|it| it.0.has_ballast()) {
            let (body, inv_masses) = (member.body(), &mut self.inv_masses[owner.first as usize..]);
            for (inv_mass, &slot) in inv_masses.iter_mut().zip(&body.slots) {
                *inv_mass = body.particles.inv_mass(slot as usize);
            }
        }
    }

    fn add(&mut self, member: &dyn Deformable, alone: bool) {
        let (body, rest) = (member.body(), member.self_collision().filter(|_| !member.is_limp()));
        let (first, end) = (self.owners.len() as u32, self.owners.len() + body.outer_slots().len());
        let faces = self.faces.len()..self.faces.len() + body.faces.len();
        self.faces.extend(body.faces.iter().map(|face| face.map(|corner| first + corner)));
        if body.collision.self_collision || body.collision.collide_objects {
            self.hems.extend(body.hems.iter().map(|hem| hem.map(|corner| first + corner)));
        }
        self.owners.resize(end, self.members.len() as u32);
        self.inv_masses
            .extend(body.outer_slots().iter().map(|&it| body.particles.inv_mass(it as usize)));
        self.rest.extend_from_slice(rest.unwrap_or_default());
        self.rest.resize(end, Vector::ZERO);

        let fold = body.fold();
        self.spacing = self.spacing.min(body.spacing);
        self.widest_gap =
            self.widest_gap.max(if alone { fold } else { 2.0 * body.collision.half_gap });
        self.members.push(SurfaceOwner {
            first,
            count: body.outer_slots().len(),
            faces,
            interior: member.interior(),
            friction: body.collision.friction,
            half_gap: body.collision.half_gap,
            groups: (body.collision.collide_objects && !member.is_limp())
                .then_some(body.collision.groups),
            fold: rest.map(|_| fold),
        });
    }
}
