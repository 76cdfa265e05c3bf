//! Buffers for drawing a garment, or a finer mesh that follows it.
//!
//! The method is Phong deformation (James 2020). Halfway between the flat triangle and what each corner's own deformation predicts,
//! the errors of second order cancel, so a coarse garment carries a fine mesh without showing its edges.

mod deformation;
mod tangents;

use std::sync::Arc;

use super::common;
use crate::base::{Result, StretchError, check};
use crate::numerics::particles::LaneWidth;
use common::animation::{JointPose, Skeleton};
use common::objects::garment::{Garment, Pattern, Posed};
use common::rapier::*;
use common::solver::xpbd::{Layout, NearestPoints, Source};
use common::space;
use deformation::Deformation;

/// The positions, normals and tangents for drawing a [`Garment`]: of its own vertices, or of a finer mesh that is bound to it.
///
/// Make one when the garment is added, and update it for every frame. An update allocates nothing.
#[derive(Clone, Debug)]
pub struct GarmentMesh {
    pattern: Arc<Pattern>,
    /// At rest, in the garment's local space.
    source: Source<3>,
    bindings: Vec<Binding>,
    deformation: Deformation,
    posed: Posed,
    /// Of the particles, in local space.
    points: Vec<Vector>,
    positions: Vec<Vector>,
    normals: Vec<Vector>,
    tangents: Vec<Vector>,
    handedness: Vec<f32>,
    is_mirrored: bool,
}

/// One vertex, at rest in local space.
#[derive(Clone, Copy, Debug)]
struct Binding {
    slots: [u32; 3],
    shares: [f32; 3],
    /// The vertex, less half of its foot on the triangle.
    arm: Vector,
    /// Two directions in the surface, whose cross product is the normal.
    across: [Vector; 2],
    tangent: Vector,
}

impl GarmentMesh {
    /// For the vertices and triangles that the garment was built from.
    pub fn new(garment: &Garment) -> Result<Self> {
        let Pattern { design, slots, .. } = &*garment.pattern;
        let source = Source { vertices: design.vertices.clone(), faces: design.triangles.clone() };
        Self::bind(garment, source, |vertex, _| ([slots[vertex]; 3], [1.0, 0.0, 0.0]))
    }

    /// For another mesh, which may be far finer and may have thickness. Its `vertices` are in the space of those that the garment was
    /// built from. Each follows the nearest point of the garment.
    pub fn bound(
        garment: &Garment,
        vertices: impl IntoIterator<Item = impl Into<Vector>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self> {
        let Pattern { design, topology, .. } = &*garment.pattern;
        let vertices =
            vertices.into_iter().map(|it| design.to_local.transform_point(it.into())).collect();
        let nearest = NearestPoints::new(topology.points.clone(), topology.triangles.clone())?;
        Self::bind(
            garment,
            Source { vertices, faces: triangles.into_iter().collect() },
            |_, point| {
                let foot = nearest.to(point);
                (foot.corners, foot.shares)
            },
        )
    }

    /// Takes a normal for each vertex at rest, as a file has them. Default: smooth ones, but for seams that are creases.
    pub fn with_normals(
        mut self,
        normals: impl IntoIterator<Item = impl Into<Vector>>,
    ) -> Result<Self> {
        let normals = self.directions("normals", normals.into_iter().map(Into::into))?;
        self.bindings
            .iter_mut()
            .zip(normals)
            .for_each(|(binding, normal)| binding.across = across(normal));
        Ok(self.filled())
    }

    /// Takes a tangent and its handedness for each vertex at rest, as a file has them. Default: zeros.
    pub fn with_tangents(
        mut self,
        tangents: impl IntoIterator<Item = (impl Into<Vector>, f32)>,
    ) -> Result<Self> {
        let (tangents, signs): (Vec<_>, Vec<_>) =
            tangents.into_iter().map(|(it, sign)| (it.into(), sign)).unzip();
        let tangents = self.directions("tangents", tangents.into_iter())?;
        self.bindings
            .iter_mut()
            .zip(tangents)
            .for_each(|(binding, tangent)| binding.tangent = tangent);
        self.handedness = signs
            .into_iter()
            .map(|sign| if (sign < 0.0) != self.is_mirrored { -1.0 } else { 1.0 })
            .collect();
        Ok(self.filled())
    }

    /// Works the tangents out from the texture coordinates of each vertex. They point the way that `u` grows.
    pub fn with_uvs(self, uvs: impl IntoIterator<Item = [f32; 2]>) -> Result<Self> {
        let uvs: Vec<_> = uvs.into_iter().collect();
        check::one_for_each("uvs", uvs.len(), (self.bindings.len(), "vertices"))?;
        let tangents = tangents::from_uvs(&self.source, &uvs);
        self.with_tangents(tangents)
    }

    /// Takes the shape of the garment that it was made for, `alpha` of the way from the previous step to the latest.
    pub fn update(&mut self, garment: &Garment, alpha: f32) -> Result<()> {
        let alpha = check::within("alpha", alpha, 0.0..=1.0)?;
        self.check(garment)?;
        let ([from, to], frames) = (&garment.shown, &garment.worn.motion.frames);
        self.points
            .iter_mut()
            .zip(from.iter().zip(to))
            .for_each(|(point, (from, to))| *point = from.lerp(*to, alpha));
        self.deform(frames[0].pose.towards(&frames[1].pose, alpha));
        Ok(())
    }

    /// Takes the shape of the garment on the latest pose that its `skeleton` was given, even if no step has reached that yet.
    /// Use this with [`Skeleton::advance_pose`], and the garment sits exactly on the body that is drawn.
    pub fn update_on(&mut self, garment: &Garment, skeleton: &Skeleton) -> Result<()> {
        self.check(garment)?;
        let joints =
            self.pattern.design.bones.iter().map(|bone| bone.0).fold(garment.root(), usize::max);
        check::require(
            joints < skeleton.pose().len(),
            "skeleton",
            format_args!("another"),
            "the one that wears the garment",
        )?;
        let frame = garment.worn.mount.frame(skeleton.pose());
        self.pattern.pose(skeleton.pose(), &frame, &mut self.posed, LaneWidth::native());
        self.posed.displace(&garment.offsets, &mut self.points);
        self.deform(frame.pose);
        Ok(())
    }

    /// Where each vertex is, in world space, in m.
    pub fn positions(&self) -> &[Vector] {
        &self.positions
    }

    /// The unit normal at each vertex. In 2D they are zero.
    pub fn normals(&self) -> &[Vector] {
        &self.normals
    }

    /// The unit tangent at each vertex, at right angles to its normal. They are zero without [`with_uvs`](Self::with_uvs) or
    /// [`with_tangents`](Self::with_tangents).
    pub fn tangents(&self) -> &[Vector] {
        &self.tangents
    }

    /// 1 or −1 for each vertex: the `w` of its tangent. The bitangent is `w · normal × tangent`.
    pub fn handedness(&self) -> &[f32] {
        &self.handedness
    }

    /// The vertices of each triangle, as they were given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.source.faces
    }

    /// Whether the wearer is mirrored. The normals then still point outwards, but the triangles are wound the other way.
    pub fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }

    /// `foot` gives the particles that a vertex at a point follows, and their shares.
    fn bind(
        garment: &Garment,
        source: Source<3>,
        foot: impl Fn(usize, Vector) -> ([u32; 3], [f32; 3]),
    ) -> Result<Self> {
        let (pattern, welded) = (&garment.pattern, source.weld("triangles")?);
        let layout = Layout::new(
            (welded.particles.into_iter(), &welded.points),
            (source.faces.clone(), Vec::new()),
            None,
        )?;
        let mut normals = Vec::new();
        layout.normals(&source.vertices, &mut normals, &mut Vec::new());
        let binding = |(vertex, (&point, &normal)): (usize, (&Vector, &Vector))| {
            let (slots, shares) = foot(vertex, point);
            let foot: Vector =
                (0..3).map(|i| pattern.topology.points[slots[i] as usize] * shares[i]).sum();
            Binding {
                slots,
                shares,
                arm: point - foot * 0.5,
                across: across(normal),
                tangent: Vector::ZERO,
            }
        };
        let zeros = vec![Vector::ZERO; normals.len()];
        let mut mesh = Self {
            pattern: pattern.clone(),
            bindings: source.vertices.iter().zip(&normals).enumerate().map(binding).collect(),
            source,
            deformation: Deformation::new(pattern),
            posed: pattern.at_rest(),
            points: pattern.topology.points.clone(),
            handedness: vec![1.0; normals.len()],
            positions: zeros.clone(),
            tangents: zeros,
            normals,
            is_mirrored: false,
        };
        mesh.update(garment, 1.0).map(|()| mesh)
    }

    fn directions(
        &self,
        field: &'static str,
        vectors: impl Iterator<Item = Vector>,
    ) -> Result<Vec<Vector>> {
        let vectors: Vec<_> = vectors.collect();
        check::one_for_each(field, vectors.len(), (self.bindings.len(), "vertices"))?;
        match vectors.iter().position(|it| !it.is_finite()) {
            Some(i) => Err(StretchError::invalid(
                field,
                format_args!("{} at vertex {i}", vectors[i]),
                "finite",
            )),
            None => Ok(vectors.into_iter().map(Vector::normalize_or_zero).collect()),
        }
    }

    /// A save makes the pattern anew, so another with the same mesh will do.
    fn check(&mut self, garment: &Garment) -> Result<()> {
        if !Arc::ptr_eq(&self.pattern, &garment.pattern) {
            let [own, other] =
                [&self.pattern, &garment.pattern].map(|it| (&it.slots, &it.design.triangles));
            check::require(
                own == other,
                "garment",
                format_args!("another"),
                "the one that the mesh was made for",
            )?;
            self.pattern = garment.pattern.clone();
        }
        Ok(())
    }

    fn deform(&mut self, frame: JointPose) {
        self.deformation.update(&self.pattern, &self.points, &frame);
        if std::mem::replace(&mut self.is_mirrored, frame.matrix.determinant() < 0.0)
            != self.is_mirrored
        {
            self.handedness.iter_mut().for_each(|sign| *sign = -*sign);
        }
        self.fill();
    }

    fn filled(mut self) -> Self {
        self.fill();
        self
    }

    fn fill(&mut self) {
        let side = if self.is_mirrored { -1.0 } else { 1.0 };
        let buffers =
            self.positions.iter_mut().zip(self.normals.iter_mut().zip(&mut self.tangents));
        for (binding, (position, (normal, tangent))) in self.bindings.iter().zip(buffers) {
            let ([a, b, c], [p, q, r]) =
                (binding.slots.map(|it| &self.deformation.maps[it as usize]), binding.shares);
            let matrix = a.matrix * p + b.matrix * q + c.matrix * r;
            // By differences, so that a place far from the origin is rounded only once.
            *position = a.translation
                + ((b.translation - a.translation) * q
                    + (c.translation - a.translation) * r
                    + matrix * binding.arm);
            let [u, v] = binding.across.map(|it| matrix * it);
            *normal = common::skin::area_vector(&[Vector::ZERO, u, v]).normalize_or_zero() * side;
            if binding.tangent != Vector::ZERO {
                *tangent =
                    (matrix * binding.tangent).reject_from_normalized(*normal).normalize_or_zero();
            }
        }
    }
}

/// Two directions whose cross product is a unit `normal`, or zeros if that is zero.
fn across(normal: Vector) -> [Vector; 2] {
    if normal == Vector::ZERO {
        return [normal; 2];
    }
    let first = space::any_normal(normal);
    [first, common::skin::area_vector(&[Vector::ZERO, normal, first]) * 2.0]
}
