//! Finding planes on a triangle mesh, a polyline or a heightfield.
//!
//! Its faces near the object are listed once, and measured against the particles near each in SIMD lanes.

use super::common::collision::{ContactPoint, KeptPart, Solid, convex_parts};
use super::common::rapier::*;
use super::common::solver::xpbd::body::ParticleBody;
use super::common::solver::xpbd::sweep::Sweep;
use super::common::space;
use super::planes::{Dealing, Seeker};
use crate::base::operations::{LANE_QUERY, QUERY};
use crate::numerics::particles::{Gap, Gaps};

/// Nearer to a face than this share of its radius, a particle is measured again, as rounding may have turned its normal.
const ROUNDED: f32 = 0.25;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct MeshFaces {
    faces: Vec<KeptPart>,
    /// The places are the particles by their slots, and then the corners of one face after another.
    gaps: Gaps<DIM>,
    close: Vec<Gap<DIM>>,
}

impl ParticleBody {
    /// Returns how many particles rest on the solid, and how many are inside it.
    pub(super) fn find_planes_on_faces(&mut self, solid: &Solid, sweep: &Sweep) -> [usize; 2] {
        let (mut mesh, mut planes) =
            (std::mem::take(&mut self.contacts.mesh), std::mem::take(&mut self.contacts.planes));
        self.measure_faces(&mut mesh, solid, sweep.reach(self.closing_speed(solid)) + solid.skin);
        let (mut dealing, slots) = (Dealing::new(solid, sweep), self.particles.slots());
        for close in mesh.close.chunk_by(|a, b| a.0 == b.0) {
            let slot = close[0].0 as usize;
            let seeker = Seeker::new(self, slot, solid, sweep);
            planes.clear();
            for &(_, corners, apart) in close.iter().take_while(|_| !self.is_pinned(slot)) {
                let face =
                    mesh.faces[(corners[0] as usize - slots) / DIM].get().placed(&solid.pose);
                if Vector::from(apart).length() > seeker.range || seeker.is_hidden(&face, &planes) {
                    continue;
                }
                let (normal, distance) = Vector::from(apart).normalize_and_length();
                planes.extend(match face.front.is_none() && distance > ROUNDED * sweep.radius {
                    true => Some(seeker.plane_from(face, ContactPoint::new(normal, distance))),
                    false => seeker.plane_on(face),
                });
            }
            self.deal(slot, &mut planes, &mut dealing);
        }
        (self.contacts.mesh, self.contacts.planes) = (mesh, planes);
        dealing.counts
    }

    /// Lists the pairs of a particle and a face that are within `reach`: by slot, and then the nearest first.
    fn measure_faces(
        &mut self,
        MeshFaces { faces, gaps, close }: &mut MeshFaces,
        solid: &Solid,
        reach: f32,
    ) {
        let region = self
            .local_bounds
            .add_half_extents(Vector::splat(reach))
            .transform_by(&solid.pose.inverse());
        faces.clear();
        close.clear();
        convex_parts::visit(&*solid.shape, &region, &mut |part| {
            faces.push(part.kept(&solid.shape))
        });
        if faces.is_empty() {
            return;
        }
        self.measure_skeleton();
        let corners = |face: &KeptPart| {
            space::corners_of(face.get().shape).unwrap_or_default().map(|it| solid.pose * it)
        };
        let slots = self.particles.slots();
        gaps.reset(
            self.particles
                .positions(0..slots)
                .chain(faces.iter().flat_map(corners).map(Into::into)),
        );
        for (index, face) in faces.iter().enumerate() {
            let places = std::array::from_fn(|corner| (slots + DIM * index + corner) as u32);
            let bounds = Aabb::from_points(corners(face)).add_half_extents(Vector::splat(reach));
            self.contacts
                .skeleton
                .within(bounds)
                .for_each(|particle| gaps.add(self.slots[particle], places));
        }
        let work = LANE_QUERY * gaps.len() as u64 + 4 * QUERY * faces.len() as u64;
        gaps.measure(self.particles.lanes, false, reach, close);
        let squared = |gap: &Gap<DIM>| Vector::from(gap.2).length_squared().to_bits();
        close.sort_unstable_by_key(|gap| {
            (u64::from(gap.0) << 32 | u64::from(squared(gap)), gap.1[0])
        });
        self.account.charge(work + QUERY * close.len() as u64);
    }
}
