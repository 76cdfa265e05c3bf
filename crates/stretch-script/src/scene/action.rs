//! The `[[command]]` tables.

use rapier_stretch::{Command, RopeEnd};
use serde::Deserialize;
use toml::{Spanned, Table};

use super::settings::Written;
use super::{Angular, Coords, File, GravityTable, Object, Timeline, placed};
use crate::error::{Fault, Result};

/// A command, and when it runs.
#[derive(Clone, Debug)]
pub struct Cue {
    pub tick: usize,
    pub action: Action,
    /// Where it is in the text, in bytes.
    pub offset: usize,
}

#[derive(Clone, Debug)]
pub enum Action {
    Stretch(Command<Coords>),
    World(WorldCommand),
    /// An object comes after the start.
    Add(Object),
}

/// The commands that scenes add to the capability's own.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", deny_unknown_fields)]
pub enum WorldCommand {
    #[serde(rename = "capability.enable")]
    Enable { name: String },
    #[serde(rename = "capability.disable")]
    Disable { name: String },
    #[serde(rename = "host.snapshot")]
    Snapshot {},
    #[serde(rename = "host.restore")]
    Restore {},
    #[serde(rename = "host.shift_origin")]
    ShiftOrigin { new_origin: Coords },
    #[serde(rename = "host.clear")]
    Clear {},
    #[serde(rename = "gravity.set")]
    SetGravity(GravityTable),
    #[serde(rename = "strength.add")]
    AddStrength { joint: String, break_force: Option<f32>, break_torque: Option<f32> },
    #[serde(rename = "joint.remove")]
    RemoveJoint { joint: String },
    #[serde(rename = "chain.remove")]
    RemoveChain { chain: String },
    #[serde(rename = "chain.set_motor")]
    SetMotor { chain: String, hinge: usize, speed: f32, max_torque: f32 },
    #[serde(rename = "rope.attach")]
    Attach {
        rope: String,
        #[serde(default)]
        end: RopeEnd,
        on: Option<String>,
        anchor: Option<Coords>,
    },
    #[serde(rename = "cloth.pin_to")]
    PinTo { cloth: String, index: usize, on: Option<String>, anchor: Option<Coords> },
    #[serde(rename = "stretch.pin")]
    Pin { object: String, index: usize, on: Option<String>, anchor: Option<Coords> },
    #[serde(rename = "solid.teleport")]
    TeleportSolid { solid: String, translation: Option<Coords>, rotation: Option<Angular> },
    #[serde(rename = "cloth.teleport")]
    TeleportCloth { cloth: String, translation: Option<Coords>, rotation: Option<Angular> },
    #[serde(rename = "soft_body.teleport")]
    TeleportSoftBody { soft_body: String, translation: Option<Coords>, rotation: Option<Angular> },
    #[serde(rename = "skeleton.play")]
    Play {
        skeleton: String,
        clip: String,
        fade: Option<f32>,
        speed: Option<f32>,
        looped: Option<bool>,
    },
    #[serde(rename = "skeleton.set_velocity")]
    Steer {
        skeleton: String,
        velocity: Option<Coords>,
        angular_velocity: Option<Angular>,
        ramp: Option<f32>,
    },
    #[serde(rename = "skeleton.teleport")]
    TeleportSkeleton { skeleton: String, position: Option<Coords>, rotation: Option<Angular> },
    #[serde(rename = "body.set_velocity")]
    SetVelocity { body: String, velocity: Coords },
    #[serde(rename = "body.set_force")]
    SetForce { body: String, force: Coords },
    #[serde(rename = "body.teleport")]
    Teleport { body: String, position: Coords },
    #[serde(rename = "body.remove")]
    Remove { body: String },
}

impl WorldCommand {
    /// Whether `verb` is one of these, and not one of the capability's.
    fn has(verb: &str) -> bool {
        let subject = verb.split('.').next().unwrap_or_default();
        matches!(
            subject,
            "capability" | "host" | "gravity" | "strength" | "joint" | "chain" | "body"
        ) || matches!(
            verb,
            "rope.attach"
                | "cloth.pin_to"
                | "stretch.pin"
                | "solid.teleport"
                | "cloth.teleport"
                | "soft_body.teleport"
                | "skeleton.play"
                | "skeleton.set_velocity"
                | "skeleton.teleport"
        )
    }
}

impl File {
    /// All that happens after the start, in running order. Within a tick, objects come before commands.
    pub fn cues(&self, timeline: &Timeline) -> Result<Vec<Cue>> {
        let objects = self.objects().filter_map(|object| Cue::of_object(&object, timeline));
        let commands = self.command.iter().map(|table| Cue::of_command(table, timeline));
        let mut cues = objects.chain(commands).collect::<Result<Vec<_>>>()?;
        cues.sort_by_key(|cue| cue.tick);
        Ok(cues)
    }
}

impl Cue {
    fn of_object(table: &Spanned<Object>, timeline: &Timeline) -> Option<Result<Self>> {
        let at = table.get_ref().at()?;
        Some(placed(table, |object| {
            let action = Action::Add(object.clone());
            Ok(Self { tick: timeline.tick("at", at)?, action, offset: table.span().start })
        }))
    }

    fn of_command(table: &Spanned<Table>, timeline: &Timeline) -> Result<Self> {
        placed(table, |keys| {
            let mut keys = keys.clone();
            let at = keys.remove("at").ok_or_else(|| Fault::new("a command needs `at`"))?;
            let tick = timeline.tick("at", at.try_into()?)?;
            let verb = keys.get("do").and_then(|verb| verb.as_str()).unwrap_or_default();
            let action = match WorldCommand::has(verb) {
                true => Action::World(keys.try_into()?),
                false => Action::Stretch(with_library_value(keys)?.try_into()?),
            };
            Ok(Self { tick, action, offset: table.span().start })
        })
    }
}

/// In a scene, `link.set` and `rope.set` take a value of any type, and groups go by their numbers.
fn with_library_value(mut keys: Table) -> Result<Table> {
    if let Some(value) = keys.remove("value") {
        let value = value.try_into::<Written>()?.value()?;
        keys.insert("value".into(), toml::Value::try_from(value).map_err(Fault::new)?);
    }
    if let Some(toml::Value::String(verb)) = keys.get_mut("do")
        && matches!(verb.as_str(), "link.set" | "rope.set")
    {
        verb.push_str("_value");
    }
    Ok(keys)
}
