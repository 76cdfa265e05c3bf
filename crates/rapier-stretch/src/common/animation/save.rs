//! Skeletons, and what garments and bone chains share, in a save.

use std::sync::Arc;

use super::bone_collider::{BoneCollider, Cone};
use super::common::save::{
    self, Loaded, Saved, has_length, load, non_negative, require, saved_as, schema,
};
use super::common::space;
use super::joint_pose::{JointPose, check_joint, check_poses};
use super::mount::{Ball, Mount};
use super::moving_frame::{Frame, MovingFrame, Pace, Tracking};
use super::skeleton::{Rig, Skeleton, SkeletonBuilder};
use super::worn::Worn;
use crate::base::{Cost, check};

saved_as!(struct BoneCollider => BoneCollider { joints, offsets, radii });
saved_as!(struct Ball => Ball { joint, center, radius });
saved_as!(struct Cone => Cone { centers, radii });
saved_as!(enum Tracking => Tracking { Lost, Found, Steady });
saved_as! {
    struct Mount => Mount { joint, axes, colliders, cones }
    then |it: Mount| has_length("cones", &it.cones, it.colliders.len()).map(|()| it)
}

impl Saved for JointPose {
    type Form = schema::JointPose;

    fn save(&self) -> Self::Form {
        (self.matrix, self.translation).save()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Saved::load(form).map(|(matrix, translation)| Self { matrix, translation })
    }
}

impl Saved for Pace {
    type Form = schema::Pace;

    fn save(&self) -> Self::Form {
        (self.linear.save(), space::angular_parts(self.angular).save())
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Saved::load(form).map(|(linear, spin)| Self { linear, angular: space::angular_from(spin) })
    }
}

impl Saved for Skeleton {
    type Form = schema::Skeleton;

    fn save(&self) -> Self::Form {
        schema::Skeleton {
            label: self.label.save(),
            parents: self.rig.parents.save(),
            rest: self.rig.rest.save(),
            colliders: self.rig.colliders.save(),
            given: self.given.save(),
            stepped: self.stepped.save(),
            lead: self.lead,
            dt: self.dt,
            has_skipped: self.skips[1],
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let rig = Rig {
            parents: load("parents", form.parents)?,
            rest: load("rest", form.rest)?,
            colliders: load("colliders", form.colliders)?,
        };
        let mut skeleton = SkeletonBuilder { rig, label: load("label", form.label)? }.build()?;
        (skeleton.given, skeleton.stepped) =
            (load("given", form.given)?, load("stepped", form.stepped)?);
        check_poses("given", &skeleton.given, skeleton.parents().len())?;
        check_poses("stepped", &skeleton.stepped, skeleton.parents().len())?;
        (skeleton.lead, skeleton.dt) = (load("lead", form.lead)?, load("dt", form.dt)?);
        skeleton.skips[1] = form.has_skipped;
        non_negative("lead", skeleton.lead.min(skeleton.dt)).map(|()| skeleton)
    }
}

impl Saved for Worn {
    type Form = schema::Worn;

    fn save(&self) -> Self::Form {
        let MovingFrame { frames, paces: [_, pace], seen, tracking } = &self.motion;
        schema::Worn {
            skeleton: self.skeleton.save(),
            mount: self.mount.save(),
            frames: frames.map(|frame| frame.pose).save(),
            pace: pace.save(),
            seen: seen.save(),
            tracking: tracking.save(),
            wind: self.wind.save(),
            weight: self.weight,
            is_wanted: self.is_wanted,
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let frames = load::<[JointPose; 2]>("frames", form.frames)?.map(Frame::new);
        require(
            frames.iter().all(|it| it.inverse.is_finite()),
            "frames",
            format_args!("singular"),
            "invertible",
        )?;
        Ok(Self {
            skeleton: load("skeleton", form.skeleton)?,
            mount: Arc::new(load("mount", form.mount)?),
            motion: MovingFrame {
                frames,
                paces: [load("pace", form.pace)?; 2],
                seen: load("seen", form.seen)?,
                tracking: load("tracking", form.tracking)?,
            },
            wind: load("wind", form.wind)?,
            weight: check::within("weight", form.weight, 0.0..=1.0)?,
            is_wanted: form.is_wanted,
            cost: Cost::default(),
        })
    }
}

impl Worn {
    /// Checks that its skeleton has the joints of its mount, and these other `joints`.
    pub fn check_joints(
        &self,
        joints: impl Iterator<Item = usize>,
        skeleton: &Skeleton,
    ) -> Loaded<()> {
        let own =
            self.mount.colliders.iter().flatten().map(|ball| ball.joint).chain([self.mount.joint]);
        Ok(own.chain(joints).try_for_each(|joint| {
            check_joint("joint", joint, skeleton.parents().len()).map(drop)
        })?)
    }
}
