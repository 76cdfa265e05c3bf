//! The convex parts of meshes, heightfields, voxels and compounds.

use super::common::rapier::*;
use super::common::space;

/// Tells the parts of one shape apart: an index, repeated, or a voxel's coordinates.
pub type PartKey = [i64; DIM];

/// Whether [`visit`] takes `shape` apart.
pub fn has_parts(shape: &dyn Shape) -> bool {
    shape.as_composite_shape().is_some()
        || shape.as_heightfield().is_some()
        || shape.as_voxels().is_some()
}

/// Whether all its parts are triangles, or segments in 2D.
pub fn is_made_of_faces(shape: &dyn Shape) -> bool {
    let kind = if DIM == 2 { ShapeType::Polyline } else { ShapeType::TriMesh };
    shape.shape_type() == kind || shape.as_heightfield().is_some()
}

/// One convex part of a shape.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub key: PartKey,
    pub shape: &'a dyn Shape,
    /// In the frame of the whole shape, until it is [placed](Self::placed).
    pub pose: Pose,
    /// Present if it is solid from one side only.
    pub front: Option<Front>,
}

impl<'a> Part<'a> {
    pub fn whole(shape: &'a dyn Shape) -> Self {
        Self { key: PartKey::default(), shape, pose: Pose::IDENTITY, front: None }
    }

    /// The same part, where its shape has this `pose`.
    pub fn placed(self, pose: &Pose) -> Self {
        Self { pose: *pose * self.pose, ..self }
    }

    /// Whether it is a sheet or a line, with no inside to be pushed out of.
    pub fn is_flat(&self) -> bool {
        matches!(self.shape.shape_type(), ShapeType::Triangle | ShapeType::Segment)
    }

    /// A copy that outlives the visit. `whole` is the shape that it is a part of.
    pub fn kept(&self, whole: &SharedShape) -> KeptPart {
        let shape = match (whole.as_compound(), self.shape.as_typed_shape()) {
            _ if !has_parts(&**whole) => KeptShape::Shared(whole.clone()),
            (Some(compound), _) => {
                KeptShape::Shared(compound.shapes()[self.key[0] as usize].1.clone())
            }
            (_, TypedShape::Triangle(&triangle)) => KeptShape::Triangle(triangle),
            (_, TypedShape::Segment(&segment)) => KeptShape::Segment(segment),
            (_, TypedShape::Cuboid(&cuboid)) => KeptShape::Cuboid(cuboid),
            _ => KeptShape::Shared(SharedShape(self.shape.clone_dyn().into())),
        };
        KeptPart { key: self.key, shape, pose: self.pose, front: self.front }
    }
}

/// A [`Part`] that has its own shape.
#[derive(Clone, Debug)]
pub struct KeptPart {
    key: PartKey,
    shape: KeptShape,
    pose: Pose,
    front: Option<Front>,
}

/// The shapes that meshes and voxels are made of need no allocation.
#[derive(Clone, Debug)]
enum KeptShape {
    Shared(SharedShape),
    Triangle(Triangle),
    Segment(Segment),
    Cuboid(Cuboid),
}

impl KeptPart {
    pub fn get(&self) -> Part<'_> {
        let shape: &dyn Shape = match &self.shape {
            KeptShape::Shared(shape) => &**shape,
            KeptShape::Triangle(shape) => shape,
            KeptShape::Segment(shape) => shape,
            KeptShape::Cuboid(shape) => shape,
        };
        Part { key: self.key, shape, pose: self.pose, front: self.front }
    }
}

/// The side from which a face of an oriented polyline, or of a mesh with `FIX_INTERNAL_EDGES`, can be touched.
#[derive(Clone, Copy, Debug)]
pub struct Front {
    pub normal: Vector,
    corner: Vector,
}

impl Front {
    /// Whether a point in the frame of its part is on that side.
    pub fn has(&self, point: Vector) -> bool {
        self.normal.dot(point - self.corner) >= 0.0
    }

    /// The side of a `face` whose normal is `accepted`, unless both are.
    fn of(face: &dyn Shape, accepted: impl Fn(Vector) -> bool) -> Option<Self> {
        let (normal, corner) = space::plane_of(face)?;
        let sides = [normal, -normal].map(accepted);
        (sides[0] != sides[1])
            .then(|| Self { normal: if sides[0] { normal } else { -normal }, corner })
    }
}

/// Whether `shape` is made of faces that are solid from one side only.
pub fn is_one_sided(shape: &dyn Shape) -> bool {
    let mut found = shape.as_heightfield().is_some_and(space::has_open_underside);
    if let Some(composite) = shape.as_composite_shape().filter(|it| !it.bvh().is_empty()) {
        visit_one(composite, 0, &mut |part| found = part.front.is_some());
    }
    found
}

/// Visits the parts of `shape` that meet `bounds`, which are in the shape's frame.
pub fn visit(shape: &dyn Shape, bounds: &Aabb, visit: &mut dyn FnMut(Part<'_>)) {
    if let Some(field) = shape.as_heightfield() {
        let one_sided = space::has_open_underside(field);
        field.map_elements_in_local_aabb(bounds, &mut |index, shape| {
            let front = one_sided.then(|| Front::of(shape, |normal| normal.y > 0.0)).flatten();
            visit(Part { key: [index.into(); DIM], shape, pose: Pose::IDENTITY, front })
        });
    } else if let Some(composite) = shape.as_composite_shape() {
        composite.bvh().intersect_aabb(bounds).for_each(|index| visit_one(composite, index, visit));
    } else if let Some(voxels) = shape.as_voxels() {
        let cube = Cuboid::new(voxels.voxel_size() * 0.5);
        let Some(bounds) = bounds.intersection(&voxels.local_aabb()) else { return };
        for voxel in voxels.voxels_intersecting_local_aabb(&bounds) {
            if !matches!(voxel.state.voxel_type(), VoxelType::Empty | VoxelType::Interior) {
                let (key, pose) = (
                    voxel.grid_coords.to_array().map(i64::from),
                    Pose::from_translation(voxel.center),
                );
                visit(Part { key, shape: &cube, pose, front: None });
            }
        }
    }
}

/// The same, where a convex shape is its own one part.
pub fn visit_all(shape: &dyn Shape, bounds: &Aabb, visitor: &mut dyn FnMut(Part<'_>)) {
    if has_parts(shape) { visit(shape, bounds, visitor) } else { visitor(Part::whole(shape)) }
}

fn visit_one(composite: &dyn CompositeShape, index: u32, visit: &mut dyn FnMut(Part<'_>)) {
    composite.map_part_at(index, &mut |pose, shape, normals| {
        // The parts of a compound have poses, and their constraints only hide inner faces.
        let normals = normals.filter(|_| pose.is_none());
        let front = normals
            .and_then(|it| Front::of(shape, |normal| it.project_local_normal(normal).is_some()));
        visit(Part {
            key: [index.into(); DIM],
            shape,
            pose: pose.copied().unwrap_or_default(),
            front,
        });
    });
}
