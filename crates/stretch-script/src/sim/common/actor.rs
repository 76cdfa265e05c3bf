//! A skeleton's animation: its clips, and its way through the world.

use std::sync::Arc;

use super::lib::*;
use super::rapier::*;
use super::values::optional;
use super::{Sim, space};
use crate::error::{Result, within};
use crate::replay::Mesh;
use crate::scene::model::{Mat4, Model, Transform, Vec3};
use crate::scene::{Angular, Coords};

#[derive(Clone)]
pub struct Actor {
    pub skeleton: SkeletonHandle,
    pub model: Arc<Model>,
    pub scale: f32,
    /// For each of the model's meshes.
    pub is_hidden: Vec<bool>,
    /// The garments that are drawn by a finer mesh.
    pub render_meshes: Vec<(GarmentHandle, GarmentMesh)>,
    pub place: Pose,
    /// The velocity and the spin that it has, and those that it reaches in `ramp` seconds.
    paces: [(Vector, AngVector); 2],
    ramp: f32,
    playing: Option<Playing>,
    /// Each joint in its parent's frame.
    local: Vec<Transform>,
    /// Until it has faded into its clip, in s.
    fade: f32,
}

#[derive(Clone, Copy)]
struct Playing {
    clip: usize,
    time: f32,
    speed: f32,
    is_looped: bool,
}

/// A point of a model, in this dimension.
pub fn point_of(point: Vec3) -> Vector {
    Vector::from_slice(&point.to_array())
}

/// A pose of a model that is magnified by `scale`, in this dimension.
pub fn pose_of(pose: &Mat4, scale: f32) -> JointPose {
    let column = |index: usize| point_of(pose.col(index).truncate()) * scale;
    JointPose {
        matrix: Matrix::from_cols_array_2d(&std::array::from_fn(|i| column(i).to_array())),
        translation: column(3),
    }
}

impl Actor {
    /// It stands at the origin, in its rest pose.
    pub fn new(skeleton: SkeletonHandle, model: Model, scale: f32) -> Self {
        Self {
            skeleton,
            scale,
            is_hidden: vec![false; model.meshes.len()],
            render_meshes: Vec::new(),
            place: Pose::IDENTITY,
            paces: Default::default(),
            ramp: 0.0,
            playing: None,
            local: model.rest(),
            fade: 0.0,
            model: Arc::new(model),
        }
    }

    pub fn play(&mut self, clip: &str, fade: f32, speed: f32, is_looped: bool) -> Result<()> {
        let (fade, speed) = (within("fade", fade, 0.0, 1e6)?, within("speed", speed, 0.0, 1e3)?);
        (self.playing, self.fade) =
            (Some(Playing { clip: self.model.clip(clip)?, time: 0.0, speed, is_looped }), fade);
        Ok(())
    }

    /// What is left out stays as it is.
    pub fn steer(
        &mut self,
        velocity: &Option<Coords>,
        spin: &Option<Angular>,
        ramp: f32,
    ) -> Result<()> {
        let spin = spin.as_ref().map(|it| space::angular("angular_velocity", it)).transpose()?;
        self.paces[1] = (
            optional("velocity", velocity)?.unwrap_or(self.paces[1].0),
            spin.unwrap_or(self.paces[1].1),
        );
        self.ramp = within("ramp", ramp, 0.0, 1e6)?;
        Ok(())
    }

    /// What is left out stays as it is.
    pub fn teleport(
        &mut self,
        position: &Option<Coords>,
        rotation: &Option<Angular>,
    ) -> Result<()> {
        if let Some(turn) = rotation {
            self.place.rotation =
                Pose::new(Vector::ZERO, space::angular("rotation", turn)?).rotation;
        }
        self.place.translation = optional("position", position)?.unwrap_or(self.place.translation);
        Ok(())
    }

    /// Moves on by `dt`, and returns the pose of each joint in world space.
    pub fn advance(&mut self, dt: f32) -> Vec<JointPose> {
        // The share of what is left of a ramp or a fade that this step takes.
        let take = |left: &mut f32| {
            let share = if *left > dt { dt / *left } else { 1.0 };
            *left = (*left - dt).max(0.0);
            share
        };
        let ([now, wanted], share) = (self.paces, take(&mut self.ramp));
        self.paces[0] = (now.0.lerp(wanted.0, share), now.1 + (wanted.1 - now.1) * share);
        self.place.translation += self.paces[0].0 * dt;
        self.place.rotation = (Pose::new(Vector::ZERO, self.paces[0].1 * dt).rotation
            * self.place.rotation)
            .normalize();

        if let Some(playing) = &mut self.playing {
            let (clip, mut target, share) =
                (&self.model.clips[playing.clip], self.model.rest(), take(&mut self.fade));
            playing.time += dt * playing.speed;
            if playing.is_looped && clip.duration() > 0.0 {
                playing.time %= clip.duration();
            }
            clip.sample(playing.time, &mut target);
            self.local
                .iter_mut()
                .zip(target)
                .for_each(|(local, target)| *local = local.towards(&target, share));
        }
        self.model
            .compose(&self.local)
            .iter()
            .map(|it| JointPose::from(self.place) * pose_of(it, self.scale))
            .collect()
    }

    /// What there is to see of it, apart from what it wears: its meshes, or with none its colliders.
    pub fn looks(&self, stretch: &Stretch) -> Vec<(Vec<Vector>, Mesh)> {
        if !self.model.meshes.is_empty() {
            return self.skins(stretch);
        }
        let capsule = |[(a, from), (b, to)]: [(Vector, f32); 2]| {
            space::outline(&Capsule::new(a, b, 0.5 * (from + to)), 0.0)
        };
        stretch.skeleton(self.skeleton).iter().flat_map(|it| it.colliders()).map(capsule).collect()
    }

    /// The pose of each joint, with its bone chains. It is empty once the skeleton is gone.
    pub fn swung_pose(&self, stretch: &Stretch) -> Vec<JointPose> {
        let mut pose = stretch.skeleton(self.skeleton).map_or(Vec::new(), |it| it.pose().to_vec());
        for (_, chain) in
            stretch.bone_chains().filter(|(_, chain)| chain.skeleton() == self.skeleton)
        {
            chain.joints().zip(chain.poses()).for_each(|(joint, swung)| pose[joint] = *swung);
        }
        pose
    }

    /// The vertices and the triangles of each of the model's meshes that is drawn. They follow its bone chains.
    fn skins(&self, stretch: &Stretch) -> Vec<(Vec<Vector>, Mesh)> {
        let Ok(skeleton) = stretch.skeleton(self.skeleton) else { return Vec::new() };
        let pose = self.swung_pose(stretch);
        let maps: Vec<_> = pose
            .iter()
            .zip(skeleton.rest_pose())
            .map(|(&pose, rest)| pose * rest.inverse())
            .collect();
        let drawn = self.model.meshes.iter().zip(&self.is_hidden).filter(|it| !it.1);
        drawn
            .map(|(mesh, _)| {
                let skinned = mesh.vertices.iter().zip(mesh.joints.iter().zip(&mesh.weights)).map(
                    |(&vertex, (joints, weights))| {
                        (0..4)
                            .map(|i| {
                                maps[joints[i]].transform_point(point_of(vertex) * self.scale)
                                    * weights[i]
                            })
                            .sum()
                    },
                );
                (skinned.collect(), Mesh::of(mesh.triangles.iter().copied()))
            })
            .collect()
    }
}

impl Sim {
    /// Poses the skeletons for the next step.
    pub(super) fn animate(&mut self) -> Result<()> {
        let dt = self.host.world().integration_parameters.dt;
        for actor in &mut self.actors {
            let mut stretch = self.host.stretch()?;
            if let Ok(skeleton) = stretch.skeleton_mut(actor.skeleton) {
                skeleton.set_pose(actor.advance(dt))?;
            }
        }
        Ok(())
    }

    /// Lets the render meshes follow their garments.
    pub(super) fn dress(&mut self) -> Result<()> {
        let stretch = self.host.stretch_ref()?;
        for (garment, mesh) in self.actors.iter_mut().flat_map(|actor| &mut actor.render_meshes) {
            stretch.garment(*garment).map_or(Ok(()), |garment| mesh.update(garment, 1.0))?;
        }
        Ok(())
    }

    /// The vertices and the triangles that a garment is drawn with.
    pub(super) fn look_of<'a>(
        &'a self,
        handle: GarmentHandle,
        garment: &'a Garment,
    ) -> (&'a [Vector], &'a [[u32; 3]]) {
        let bound =
            self.actors.iter().flat_map(|actor| &actor.render_meshes).find(|it| it.0 == handle);
        bound.map_or((garment.positions(), garment.triangles()), |(_, mesh)| {
            (mesh.positions(), mesh.triangles())
        })
    }

    /// That of the skeleton with this name.
    pub(super) fn actor(&mut self, name: &str) -> Result<&mut Actor> {
        self.named(name)?;
        let skeleton = self.host.stretch_ref()?.skeleton_named(name)?;
        Ok(self
            .actors
            .iter_mut()
            .find(|actor| actor.skeleton == skeleton)
            .expect("each skeleton is added with its actor"))
    }

    pub(super) fn shift_actors(&mut self, new_origin: Vector) {
        self.actors.iter_mut().for_each(|actor| actor.place.translation -= new_origin);
    }
}

/// The ends of each of a chain's bones, one bone after another.
pub fn bone_ends(chain: &BoneChain) -> (Vec<Vector>, Vec<[u32; 2]>) {
    let ends =
        chain.poses().iter().zip(chain.tails()).flat_map(|(pose, tail)| [pose.translation, tail]);
    (ends.collect(), (0..chain.poses().len() as u32).map(|bone| [2 * bone, 2 * bone + 1]).collect())
}
