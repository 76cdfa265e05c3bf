//! The `strength` capability in a save.

use super::breakable::Breakable;
use super::common::save::{self, Loaded, Saved, load, saved_as, schema, step_count};
use super::load::JointLoad;
use super::watched::Watched;
use super::{JointStrength, State};

saved_as! {
    struct Watched => Watched { breakable, load, steady }
    without { inv_inertias: Default::default(), kick: JointLoad::default() }
}

saved_as! {
    struct Breakable => Breakable { joint, name, break_force, break_torque }
    then Breakable::checked
}

saved_as!(struct JointLoad => JointLoad { force, torque });

impl JointStrength {
    pub(super) fn to_saved(&self) -> schema::JointStrength {
        let State { joints, step, events: _ } = &self.state;
        schema::JointStrength { step: *step, joints: joints.values().map(Saved::save).collect() }
    }
}

impl State {
    pub(super) fn from_saved(form: schema::JointStrength) -> Loaded<Self> {
        let joints = load::<Vec<Watched>>("joints", form.joints)?.into_iter();
        let joints = joints.map(|it| (it.breakable.joint.into_raw_parts(), it)).collect();
        Ok(Self { joints, step: step_count(form.step)?, events: Vec::new() })
    }
}
