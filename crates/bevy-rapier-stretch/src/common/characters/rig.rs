//! The library's skeleton for a character: which entities are its joints, and how they stand at rest.

use std::collections::BTreeMap;

use bevy::math::Affine3A;
use bevy::prelude::*;
use rapier_stretch::SkeletonHandle;

use super::common::context::ContextItem;
use super::common::plain::{self, SkeletonBuilder, Stretch, StretchMut};
use super::common::scene::{Places, sound};
use super::common::settings::BoneChainSettings;
use super::common::space;
use super::worn::Worn;
use super::{BoneChain, BoneCollider};
use crate::error::{ComponentError, Result};

/// The rigs in a context, by the entity of their skeleton.
#[derive(Component, Default)]
pub(crate) struct Rigs(pub(super) BTreeMap<Entity, Rig>);

/// The joints of a garment's skin, each with its inverse bind pose.
#[derive(Component, Clone, Debug, PartialEq)]
pub(super) struct Binding(pub Vec<(Entity, Affine3A)>);

impl Binding {
    pub fn joints(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().map(|&(joint, _)| joint)
    }
}

/// What the parts of a character need of its rig.
#[derive(Default)]
pub(super) struct Needs<'a> {
    pub joints: Vec<Entity>,
    pub bindings: Vec<&'a Binding>,
    pub colliders: BTreeMap<Entity, BoneCollider>,
}

pub(super) struct Rig {
    pub handle: SkeletonHandle,
    /// Each is after its parent, and the first is the skeleton's own entity.
    pub joints: Vec<Joint>,
    indices: BTreeMap<Entity, usize>,
    pub colliders: BTreeMap<Entity, BoneCollider>,
    /// That of the skeleton's entity at rest.
    pub scale: f32,
    pub chains: BTreeMap<Entity, Worn<BoneChain, BoneChainSettings>>,
    #[cfg(feature = "render")]
    pub garments: BTreeMap<Entity, super::garment::Dressed>,
}

pub(super) struct Joint {
    pub entity: Entity,
    parent: Option<usize>,
    /// In world space, as it was last given.
    pub pose: Affine3A,
}

impl Rig {
    pub fn new(
        skeleton: Entity,
        needs: &Needs,
        places: &Places,
        stretch: &mut StretchMut,
    ) -> Result<Self> {
        let scale = space::flatten(sound(places.global(skeleton))?.scale).abs().max_element();
        let mut rig = Self {
            handle: SkeletonHandle::from_raw_parts(0, 0),
            joints: vec![Joint { entity: skeleton, parent: None, pose: default() }],
            indices: [(skeleton, 0)].into(),
            colliders: needs.colliders.clone(),
            scale,
            chains: default(),
            #[cfg(feature = "render")]
            garments: default(),
        };
        needs.joints.iter().for_each(|&joint| _ = rig.take_in(joint, places));
        rig.stand_at_rest(&needs.bindings, places);
        rig.check()?;

        let (parents, rest) = (rig.joints.iter().map(|joint| joint.parent), rig.poses());
        let colliders = rig.colliders.iter().map(|(&joint, collider)| rig.place(joint, collider));
        rig.handle =
            stretch.add_skeleton(SkeletonBuilder::new(parents, rest).colliders(colliders))?;
        Ok(rig)
    }

    pub fn remove(mut self, context: &mut ContextItem) {
        self.chains.values_mut().for_each(|chain| chain.take_off(context));
        #[cfg(feature = "render")]
        self.garments.values_mut().for_each(|garment| garment.worn.take_off(context));
        context.stretch().remove(self.handle).ok();
    }

    /// Whether it has all that is needed, in the hierarchy that there is now.
    pub fn meets(&self, needs: &Needs, places: &Places) -> bool {
        let is_in_place = |joint: &Joint| {
            joint
                .parent
                .is_none_or(|it| places.parent(joint.entity) == Some(self.joints[it].entity))
        };
        self.colliders == needs.colliders
            && needs.joints.iter().all(|joint| self.indices.contains_key(joint))
            && self.joints.iter().all(is_in_place)
    }

    /// The number of a joint that `field` names.
    pub fn index(&self, field: &'static str, joint: Entity) -> Result<usize> {
        let stray = ComponentError::entity(field, joint, "a joint of the same `Skeleton`");
        self.indices.get(&joint).copied().ok_or(stray)
    }

    /// The numbers of the colliders on these joints.
    pub fn collider_indices(&self, joints: &[Entity]) -> Result<Vec<usize>> {
        let index = |&joint| {
            let stray = ComponentError::entity(
                "colliders",
                joint,
                "a `BoneCollider` of the same `Skeleton`",
            );
            self.colliders.keys().position(|&it| it == joint).ok_or(stray)
        };
        joints.iter().map(index).collect()
    }

    /// Gives the library the pose of a frame that comes `elapsed` seconds after the one before.
    pub fn pose(
        &mut self,
        elapsed: f32,
        reset: bool,
        places: &Places,
        stretch: &mut Stretch,
    ) -> Result<()> {
        for index in 0..self.joints.len() {
            self.joints[index].pose = self.animated(index, places);
        }
        self.check()?;
        stretch.skeleton_mut(self.handle)?.advance_pose(self.poses(), elapsed)?;
        if reset {
            stretch.reset_to_pose(self.handle)?;
        }
        Ok(())
    }

    /// Makes a joint of an entity below the skeleton's, and of all between the two.
    fn take_in(&mut self, entity: Entity, places: &Places) -> usize {
        if let Some(&index) = self.indices.get(&entity) {
            return index;
        }
        let parent = places.parent(entity).map(|parent| self.take_in(parent, places));
        self.indices.insert(entity, self.joints.len());
        self.joints.push(Joint { entity, parent, pose: default() });
        self.joints.len() - 1
    }

    /// Where a joint's `Transform` puts it, on its parent's pose.
    fn animated(&self, index: usize, places: &Places) -> Affine3A {
        let Joint { entity, parent, .. } = self.joints[index];
        match parent {
            Some(parent) => self.joints[parent].pose * places.local(entity).compute_affine(),
            None => places.global(entity).affine(),
        }
    }

    /// The character may be in any pose, and garments are sized in the one that they were bound in. So the first joint
    /// of each skin stays where it is, and the others are put in their bind poses around it.
    fn stand_at_rest(&mut self, bindings: &[&Binding], places: &Places) {
        let mut models = vec![None; bindings.len()];
        for index in 0..self.joints.len() {
            let entity = self.joints[index].entity;
            let mut pose = self.animated(index, places);
            for (binding, model) in bindings.iter().zip(&mut models) {
                let Some(&(_, unbind)) = binding.0.iter().find(|it| it.0 == entity) else {
                    continue;
                };
                pose = *model.get_or_insert(pose * unbind) * unbind.inverse();
            }
            self.joints[index].pose = pose;
        }
    }

    /// The library would name a joint by its number.
    fn check(&self) -> Result<()> {
        let is_flat = |pose: Affine3A| !pose.is_finite() || pose.matrix3.determinant() == 0.0;
        match self.joints.iter().find(|joint| is_flat(joint.pose)) {
            Some(joint) => {
                let allowed = "one whose `Transform` is finite, with no scale of zero";
                Err(ComponentError::entity("joint", joint.entity, allowed))
            }
            None => Ok(()),
        }
    }

    fn poses(&self) -> impl Iterator<Item = plain::JointPose> {
        self.joints.iter().map(|joint| space::joint_pose(joint.pose))
    }

    fn place(&self, joint: Entity, collider: &BoneCollider) -> plain::BoneCollider {
        let ends = [joint, collider.to.unwrap_or(joint)].map(|end| self.indices[&end]);
        let [from, to] = [0, 1].map(|end| {
            let offset = collider.offsets[end];
            let along = space::joint_pose(self.joints[ends[end]].pose).matrix * offset;
            along.normalize_or_zero() * offset.length() * self.scale
        });
        let [near, far] = collider.radii.map(|radius| radius * self.scale);
        plain::BoneCollider::tapered(ends[0], ends[1], near, far).offsets(from, to)
    }
}
