//! The `[[command]]` tables.

use rapier_stretch::{Command, RopeEnd};
use serde::Deserialize;
use toml::{Spanned, Table};

use super::{Coords, GravityTable, GripTable, Timeline, placed};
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
    /// A grip or a guide takes hold.
    Grip {
        table: GripTable,
        guide: bool,
    },
}

/// The commands that scenes add to the capability's own.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", deny_unknown_fields)]
pub enum WorldCommand {
    #[serde(rename = "capability.enable")]
    Enable { name: String },
    #[serde(rename = "capability.disable")]
    Disable { name: String },
    #[serde(rename = "gravity.set")]
    SetGravity(GravityTable),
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
    #[serde(rename = "body.set_velocity")]
    SetVelocity { body: String, velocity: Coords },
    #[serde(rename = "body.set_force")]
    SetForce { body: String, force: Coords },
    #[serde(rename = "body.teleport")]
    Teleport { body: String, position: Coords },
    #[serde(rename = "body.remove")]
    Remove { body: String },
}

impl Cue {
    /// The cue of a grip that takes hold after the start.
    pub fn of_grip(
        (table, guide): (&Spanned<GripTable>, bool),
        timeline: &Timeline,
    ) -> Option<Result<Self>> {
        let at = table.get_ref().at?;
        Some(placed(table, |keys| {
            let action = Action::Grip { table: keys.clone(), guide };
            Ok(Self { tick: timeline.tick("at", at)?, action, offset: table.span().start })
        }))
    }

    pub fn read(table: &Spanned<Table>, timeline: &Timeline) -> Result<Self> {
        placed(table, |keys| {
            let mut keys = keys.clone();
            let at = keys.remove("at").ok_or_else(|| Fault::new("missing field `at`"))?;
            let tick = timeline.tick("at", at.try_into()?)?;
            let verb = keys.get("do").and_then(|verb| verb.as_str()).unwrap_or_default();
            let action = match verb.split('.').next() {
                Some("capability" | "gravity" | "chain" | "body") => {
                    Action::World(keys.try_into()?)
                }
                _ if verb == "rope.attach" => Action::World(keys.try_into()?),
                _ => Action::Stretch(keys.try_into()?),
            };
            Ok(Self { tick, action, offset: table.span().start })
        })
    }
}
