//! A garment's mesh and skin, which never change.

use super::common::animation::{Frame, JointPose};
use super::common::rapier::*;
use super::common::solver::xpbd::Source;
use super::topology::Topology;
use super::weights::Influences;
use crate::base::{GarmentBasis, Result, check};
use crate::numerics::particles::{BLOCK, Column, JointMatrix, LaneWidth, Shape, Skin, ranks};

/// What the game gave, in local space.
#[derive(Debug)]
pub(crate) struct Design {
    pub vertices: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
    /// Of each vertex, by the places in `bones`.
    pub influences: Vec<Influences>,
    /// The joints that move it, each with the map from local space to its own frame in the bind pose.
    pub bones: Vec<(usize, JointPose)>,
    /// From the space that the vertices were given in.
    pub to_local: JointPose,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub design: Design,
    /// The particle of each vertex.
    pub slots: Vec<u32>,
    pub topology: Topology,
    /// Each vertex that is in a triangle, with its particle and the share that it has in that.
    pub(super) members: Vec<(usize, usize, f32)>,
    pub(super) skin: Skin<DIM>,
    pub(super) chords: Vec<[[u32; BLOCK]; 4]>,
}

/// A pattern in a pose, in local space.
#[derive(Clone, Debug)]
pub(crate) struct Posed {
    matrices: Vec<JointMatrix<DIM>>,
    pub(super) shape: Shape<DIM>,
}

impl Pattern {
    pub fn new(design: Design) -> Result<Self> {
        let mesh = Source { vertices: design.vertices.clone(), faces: design.triangles.clone() }
            .weld("triangles")?;
        let ranks = ranks(mesh.points.iter().map(Vector::to_array));
        let slots: Vec<_> =
            mesh.particles.iter().map(|&particle| ranks[particle as usize]).collect();

        let mut used: Vec<_> =
            mesh.kept.iter().flat_map(|&i| design.triangles[i]).map(|it| it as usize).collect();
        used.sort_unstable();
        used.dedup();
        let mut counts = vec![0.0; ranks.len()];
        used.iter().for_each(|&vertex| counts[slots[vertex] as usize] += 1.0);
        let member =
            |vertex: usize| (vertex, slots[vertex] as usize, 1.0 / counts[slots[vertex] as usize]);
        let members: Vec<_> = used.into_iter().map(member).collect();
        let weights = members.iter().flat_map(|&(vertex, slot, share)| {
            design.influences[vertex]
                .iter()
                .map(move |&(bone, weight)| (slot, bone, weight * share))
        });

        let (mut points, mut inside) =
            (vec![Vector::ZERO; ranks.len()], vec![Vector::ZERO; ranks.len()]);
        members.iter().for_each(|&(vertex, slot, _)| points[slot] = design.vertices[vertex]);
        let joints: Vec<_> =
            design.bones.iter().map(|(_, unbind)| unbind.inverse().translation).collect();
        weights
            .clone()
            .for_each(|(slot, bone, weight)| inside[slot] += joints[bone as usize] * weight);
        let triangles =
            mesh.faces.iter().map(|face| face.map(|particle| ranks[particle as usize])).collect();
        let topology = Topology::new(points, triangles, &inside);

        let mut rest = Shape::zeros(topology.slots());
        for (slot, (&point, normal)) in topology.points.iter().zip(topology.normals()).enumerate() {
            rest.set(slot, point.into(), normal.into());
        }
        let skin = Skin::new(rest, weights);
        Ok(Self { slots, skin, chords: topology.chords(), topology, members, design })
    }

    pub fn basis(&self, length_unit: f32) -> Result<GarmentBasis> {
        let triangles = &self.topology.triangles;
        let area = check::positive(
            "the area of the triangles",
            triangles.iter().map(|&it| self.topology.area_of(it)).sum(),
        )?;
        Ok(GarmentBasis {
            length_unit,
            area,
            spacing: (2.0 * area / triangles.len() as f32).sqrt(),
        })
    }

    /// With all the memory that a pose needs.
    pub fn at_rest(&self) -> Posed {
        Posed {
            matrices: Vec::with_capacity(self.design.bones.len()),
            shape: self.skin.rest.clone(),
        }
    }

    /// Skins it. `frame` is local space in that `pose`.
    pub fn pose(&self, pose: &[JointPose], frame: &Frame, posed: &mut Posed, lanes: LaneWidth) {
        posed.matrices.clear();
        posed.matrices.extend(self.design.bones.iter().map(|&(joint, unbind)| {
            let JointPose { matrix, translation } = frame.local_pose(&pose[joint]) * unbind;
            (matrix.to_cols_array_2d(), translation.to_array())
        }));
        self.skin.pose(&posed.matrices, &mut posed.shape, lanes);
    }
}

impl Posed {
    /// Fills in each of `points` with that of the skin plus its offset.
    pub fn displace(&self, offsets: &[Column; DIM], points: &mut [Vector]) {
        let [skin, offsets] = [&self.shape.points, offsets]
            .map(|it| it.each_ref().map(|column| &column[..points.len()]));
        for (slot, point) in points.iter_mut().enumerate() {
            *point = Vector::from_array(std::array::from_fn(|axis| {
                skin[axis][slot] + offsets[axis][slot]
            }));
        }
    }
}
