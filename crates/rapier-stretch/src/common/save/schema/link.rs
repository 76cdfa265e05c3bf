//! Links.

use serde::{Deserialize, Serialize};

use super::{Anchor, Handle, Label, Settings, SleepState, Vector};
use crate::LinkSetting;

#[derive(Serialize, Deserialize)]
pub struct Link {
    pub label: Label,
    pub settings: Settings<LinkSetting, LinkBasis>,
    pub spring: Spring,
    pub plastic: f64,
    pub yielded: bool,
    pub force: f32,
    /// Memory.
    pub unseen_speed: f32,
    pub changed: bool,
    pub slumber: Option<Box<SleepState>>,
}

#[derive(Serialize, Deserialize)]
pub struct LinkBasis {
    pub length_unit: f32,
    pub length: f32,
    pub stiffness: f32,
    pub damping: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Spring {
    pub anchors: [Anchor; 2],
    pub span: [End; 2],
    pub law: Option<Law>,
    pub joint: Option<Handle>,
    pub row: Row,
    /// Memory, as are the next two.
    pub solved_force: Option<f32>,
    pub previous_force: f32,
    pub ambient: Vector,
    /// An impulse on the second end, and against the first, that the saved velocities include. The next step
    /// takes it back.
    pub lead: Vector,
}

#[derive(Serialize, Deserialize)]
pub struct End {
    pub position: Vector,
    pub velocity: Vector,
}

#[derive(Serialize, Deserialize)]
pub struct Law {
    pub rest: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub tension_only: bool,
    pub yield_force: Option<f32>,
    #[serde(default)]
    pub crush_force: Option<f32>,
}

/// What was last written to the joint.
#[derive(Serialize, Deserialize)]
pub enum Row {
    Idle,
    Motor(Motor),
    Stop(f32),
}

#[derive(Serialize, Deserialize)]
pub struct Motor {
    pub rest: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub max_force: f32,
    pub resolved: bool,
    pub lag: f32,
}

/// The body that joints to world points are made on.
#[derive(Serialize, Deserialize)]
pub struct Ground {
    pub body: Option<Handle>,
    pub user_data: u64,
}
