//! A rigged model: its joints, meshes and clips. It is in 3D, and a scene in 2D sees its x and y.

mod clip;
mod gltf;

use std::collections::BTreeMap;

pub(crate) use self::gltf::load_gltf;
pub(crate) use clip::{Clip, Transform};
pub(crate) use rapier_stretch::dim3::rapier::glamx::{Mat4, Quat, Vec3, Vec4};

use crate::error::{Fault, Result};

#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Every node counts as a joint.
    pub joints: Vec<Joint>,
    /// The joints, each after its parent.
    order: Vec<usize>,
    pub meshes: Vec<SkinnedMesh>,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
}

/// A mesh on the rest pose. One with no skin has all its weight on its own node.
#[derive(Clone, Debug, Default)]
pub struct SkinnedMesh {
    pub name: String,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub joints: Vec<[usize; 4]>,
    /// They sum to 1.
    pub weights: Vec<[f32; 4]>,
    /// Numbers for each vertex, by names such as `COLOR_0.r` and `_PIN`.
    pub attributes: BTreeMap<String, Vec<f32>>,
}

impl Model {
    /// It has no meshes and no clips.
    pub fn new(joints: Vec<Joint>) -> Result<Self> {
        let mut children = vec![Vec::new(); joints.len() + 1];
        joints
            .iter()
            .enumerate()
            .for_each(|(index, it)| children[it.parent.unwrap_or(joints.len())].push(index));
        let (mut order, mut done) = (children.pop().unwrap_or_default(), 0);
        while let Some(&joint) = order.get(done) {
            order.append(&mut children[joint]);
            done += 1;
        }
        // What no root leads to has kept its children.
        match children.iter().position(|it| !it.is_empty()) {
            Some(joint) => Err(Fault::invalid(
                "parent",
                format_args!("a cycle at or above the joint {:?}", joints[joint].name),
                "a tree",
            )),
            None => Ok(Self { joints, order, ..Self::default() }),
        }
    }

    pub fn rest(&self) -> Vec<Transform> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// The pose of each joint in the model's space, from that in its parent's.
    pub fn compose(&self, local: &[Transform]) -> Vec<Mat4> {
        let mut poses = vec![Mat4::IDENTITY; local.len()];
        for &joint in &self.order {
            poses[joint] = self.joints[joint].parent.map_or(Mat4::IDENTITY, |it| poses[it])
                * local[joint].matrix();
        }
        poses
    }

    /// The joint that the key `field` names.
    pub fn joint(&self, field: &'static str, name: &str) -> Result<usize> {
        find(field, name, "joint", self.joints.iter().map(|it| it.name.as_str()))
    }

    pub fn mesh(&self, field: &'static str, name: &str) -> Result<usize> {
        find(field, name, "mesh", self.meshes.iter().map(|it| it.name.as_str()))
    }

    pub fn clip(&self, name: &str) -> Result<usize> {
        find("clip", name, "clip", self.clips.iter().map(|it| it.name.as_str()))
    }
}

/// The place of `name` among the `names` of the model's things of one `kind`.
pub fn find<'a>(
    field: &'static str,
    name: &str,
    kind: &str,
    names: impl Iterator<Item = &'a str>,
) -> Result<usize> {
    let names: Vec<_> = names.collect();
    names.iter().position(|&it| it == name).ok_or_else(|| {
        let allowed = format!(
            "the name of a {kind} of the skeleton, which has {:?}",
            &names[..names.len().min(60)]
        );
        Fault::invalid(field, name, allowed).suggest(name, names.clone())
    })
}
