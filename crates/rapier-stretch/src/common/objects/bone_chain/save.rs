//! Bone chains in a save.

use super::common::animation::Cone;
use super::common::rapier::*;
use super::common::save::{self, Loaded, Saved, has_length, load, require, saved_as, schema};
use super::solve::Swing;
use super::{Bone, BoneChain};

saved_as!(struct Bone => Bone { joint, parent, share, tip, leverage, rest_tail, squared_span });

impl Saved for BoneChain {
    type Form = schema::BoneChain;

    fn save(&self) -> Self::Form {
        let swing =
            |it: &Swing| [it.heads[1], it.tails[1], it.tail, it.velocity, it.shown_tail].save();
        schema::BoneChain {
            label: self.label.save(),
            settings: self.settings.save(),
            worn: self.worn.save(),
            bones: self.bones.iter().map(Bone::save).collect(),
            swings: self.swings.iter().map(swing).collect(),
            cones: self.cones.iter().map(|[_, cone]| cone.save()).collect(),
            poses: self.poses.save(),
            base: self.base.save(),
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let bones: Vec<Bone> = load("bones", form.bones)?;
        let is_in_order = !bones.is_empty()
            && bones.iter().enumerate().all(|(i, it)| it.parent.is_none_or(|parent| parent < i));
        require(
            is_in_order,
            "bones",
            format_args!("another list"),
            "one or more, each after its parent",
        )?;
        has_length("swings", &form.swings, bones.len())?;
        has_length("poses", &form.poses, bones.len())?;
        has_length("cones", &form.cones, form.worn.mount.cones.len())?;
        let swing = |[head, animated, tail, velocity, shown_tail]: [Vector; 5]| Swing {
            heads: [head; 2],
            tails: [animated; 2],
            tail,
            velocity,
            shown_tail,
            ..Swing::default()
        };
        let mut chain = Self {
            label: load("label", form.label)?,
            settings: load("settings", form.settings)?,
            worn: load("worn", form.worn)?,
            bones: bones.into(),
            swings: load::<Vec<_>>("swings", form.swings)?.into_iter().map(swing).collect(),
            cones: load::<Vec<Cone>>("cones", form.cones)?
                .into_iter()
                .map(|cone| [cone; 2])
                .collect(),
            poses: load("poses", form.poses)?,
            base: load("base", form.base)?,
        };
        chain.fit_spans();
        Ok(chain)
    }
}
