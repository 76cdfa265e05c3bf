//! Describing a garment.

use std::collections::{BTreeMap, BTreeSet};

use super::Garment;
use super::common::animation::{
    JointPose, Mount, Skeleton, Worn, check_joint, check_poses, scale_of, worn_builder_methods,
};
use super::common::rapier::*;
use super::common::solver::xpbd::Source;
use super::fabric::Paints;
use super::pattern::{Design, Pattern};
use super::weights::{GivenWeights, Influences, transfer};
use crate::base::{
    ClothPreset, GarmentSettings, Label, Paint, Result, SkeletonHandle, StretchError, check,
    garment_builder_methods, label_setters,
};
use crate::numerics::particles::LaneWidth;

#[derive(Clone, Debug)]
enum Skinning {
    Missing,
    Joint(usize),
    Own(GivenWeights),
    FromBody(Source<3>, GivenWeights),
}

/// Describes a [`Garment`]. Its values are checked when it is added.
///
/// It needs a skin, from [`weights`](Self::weights), [`weights_from`](Self::weights_from) or [`on_joint`](Self::on_joint), and
/// something that holds it, from [`pins`](Self::pins) or [`paint`](Self::paint).
#[derive(Clone, Debug)]
#[must_use]
pub struct GarmentBuilder {
    pub(crate) skeleton: SkeletonHandle,
    mesh: Source<3>,
    skinning: Skinning,
    inverse_bind_poses: Option<Vec<JointPose>>,
    paints: Paints,
    pins: Vec<usize>,
    root: Option<usize>,
    colliders: Option<Vec<usize>>,
    wind: Vector,
    settings: GarmentSettings,
    label: Label,
}

impl GarmentBuilder {
    /// A triangle mesh for a skeleton to wear. The `vertices` are in world space, in m, where the garment sits on the skeleton's
    /// rest pose. With [`inverse_bind_poses`](Self::inverse_bind_poses) they are in the space that those start from.
    ///
    /// Vertices that lie in one place become one particle, and triangles may be wound either way.
    pub fn new(
        skeleton: SkeletonHandle,
        vertices: impl IntoIterator<Item = impl Into<Vector>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self {
            skeleton,
            mesh: Source::new(vertices, triangles),
            skinning: Skinning::Missing,
            inverse_bind_poses: None,
            paints: Paints::default(),
            pins: Vec::new(),
            root: None,
            colliders: None,
            wind: Vector::ZERO,
            settings: GarmentSettings::default(),
            label: Label::default(),
        }
    }

    /// Skins it: each vertex has `N` joints, as integers of any type, and `N` weights. Those need not sum to 1.
    pub fn weights<const N: usize>(
        mut self,
        joints: impl IntoIterator<Item = [impl TryInto<i64>; N]>,
        weights: impl IntoIterator<Item = [f32; N]>,
    ) -> Self {
        self.skinning = Skinning::Own(GivenWeights::new(joints, weights));
        self
    }

    /// Skins it as the nearest points of a skinned body are, smoothed where it stands off the body. The body's vertices are in
    /// the same space as its own.
    pub fn weights_from<const N: usize>(
        mut self,
        body_vertices: impl IntoIterator<Item = impl Into<Vector>>,
        body_triangles: impl IntoIterator<Item = [u32; 3]>,
        joints: impl IntoIterator<Item = [impl TryInto<i64>; N]>,
        weights: impl IntoIterator<Item = [f32; N]>,
    ) -> Self {
        self.skinning = Skinning::FromBody(
            Source::new(body_vertices, body_triangles),
            GivenWeights::new(joints, weights),
        );
        self
    }

    /// Skins all of it to one joint, as suits a cape.
    pub fn on_joint(mut self, joint: usize) -> Self {
        self.skinning = Skinning::Joint(joint);
        self
    }

    /// For each joint of the skeleton, the map from the space of the vertices to the joint's own frame, as in a glTF skin.
    /// Default: the inverses of the skeleton's rest pose.
    pub fn inverse_bind_poses(
        mut self,
        poses: impl IntoIterator<Item = impl Into<JointPose>>,
    ) -> Self {
        self.inverse_bind_poses = Some(poses.into_iter().map(Into::into).collect());
        self
    }

    /// Gives each vertex a value.
    pub fn paint(mut self, paint: Paint, values: impl IntoIterator<Item = f32>) -> Self {
        self.paints.set(paint, values.into_iter().collect());
        self
    }

    /// Pins these vertices to the skin, by giving them a maximum distance of zero.
    pub fn pins(mut self, vertices: impl IntoIterator<Item = usize>) -> Self {
        self.pins.extend(vertices);
        self
    }

    /// The joint whose motion it feels as its wearer's. Inertia scales and damping are against that joint. Default: the one with
    /// most weight where the garment is held most tightly.
    pub fn root(mut self, joint: usize) -> Self {
        self.root = Some(joint);
        self
    }

    worn_builder_methods!();
    garment_builder_methods!();
    label_setters!();

    pub(crate) fn build(mut self, skeleton: &Skeleton, length_unit: f32) -> Result<Garment> {
        let (joints, vertices) = (skeleton.parents().len(), self.mesh.vertices.len());
        self.settings.check_given()?;
        check::vector("wind", self.wind)?;
        self.mesh.weld("triangles")?;
        self.paints.pin(&self.pins, vertices)?;
        self.paints.check(vertices)?;
        let mut influences = self.influences(joints)?;
        let root = self.root.map_or_else(
            || Ok(self.main_joint(&influences)),
            |it| check_joint("root", it, joints),
        )?;
        let inverse_binds = match self.inverse_bind_poses {
            Some(given) => check_poses("inverse_bind_poses", &given, joints).map(|()| given)?,
            None => skeleton.rest_pose().iter().map(JointPose::inverse).collect(),
        };

        let scale = scale_of(skeleton.rest_pose()[root].matrix * inverse_binds[root].matrix);
        let to_local = JointPose {
            matrix: Matrix::IDENTITY * scale,
            translation: inverse_binds[root].inverse().translation * -scale,
        };
        let bind = |joint: usize| to_local * inverse_binds[joint].inverse();
        let mount = Mount::new(skeleton, root, bind, self.colliders.as_deref())?;

        let used = Vec::from_iter(BTreeSet::from_iter(influences.iter().flatten().map(|it| it.0)));
        influences
            .iter_mut()
            .flatten()
            .for_each(|it| it.0 = used.partition_point(|&joint| joint < it.0) as u32);
        let pattern = Pattern::new(Design {
            vertices: self
                .mesh
                .vertices
                .iter()
                .map(|&vertex| to_local.transform_point(vertex))
                .collect(),
            triangles: self.mesh.faces,
            influences,
            bones: used
                .into_iter()
                .map(|joint| (joint as usize, bind(joint as usize).inverse()))
                .collect(),
            to_local,
        })?;
        let settings = GarmentSettings { basis: pattern.basis(length_unit)?, ..self.settings };
        settings.check_derived()?;

        let worn = Worn::new((self.skeleton, skeleton), mount, self.wind);
        let mut garment = Garment::new((self.label, settings), worn, pattern, self.paints);
        garment.pattern.pose(
            skeleton.pose(),
            garment.worn.frame(),
            &mut garment.posed,
            LaneWidth::native(),
        );
        // Once for each end of the step before.
        (0..2).for_each(|_| garment.show());
        Ok(garment)
    }

    fn influences(&self, joints: usize) -> Result<Vec<Influences>> {
        let vertices = self.mesh.vertices.len();
        match &self.skinning {
            Skinning::Missing => {
                let allowed = "given, by `weights`, `weights_from` or `on_joint`";
                Err(StretchError::invalid("weights", format_args!("left out"), allowed))
            }
            &Skinning::Joint(joint) => {
                Ok(vec![vec![(check_joint("on_joint", joint, joints)? as u32, 1.0)]; vertices])
            }
            Skinning::Own(given) => given.checked(vertices, joints),
            Skinning::FromBody(body, given) => {
                transfer(&self.mesh, body, &given.checked(body.vertices.len(), joints)?)
            }
        }
    }

    fn main_joint(&self, influences: &[Influences]) -> usize {
        let distance =
            |vertex: usize| self.paints.get(Paint::MaxDistance).map_or(0.0, |it| it[vertex]);
        let least = (0..influences.len()).map(distance).fold(f32::INFINITY, f32::min);
        let mut totals = BTreeMap::<u32, f32>::new();
        for (_, influences) in
            influences.iter().enumerate().filter(|&(vertex, _)| distance(vertex) == least)
        {
            influences
                .iter()
                .for_each(|&(joint, weight)| *totals.entry(joint).or_default() += weight);
        }
        totals.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(joint, _)| joint as usize)
    }
}
