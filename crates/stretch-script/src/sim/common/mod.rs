//! The running world, for either dimension.

mod actor;
mod apply;
mod bodies;
mod build;
mod characters;
mod draw;
mod emitters;
mod gauges;
mod hash;
mod host;
mod joints;
mod play;
mod probe;
mod ropes;
mod shapes;
mod sheets;
mod soft_bodies;
mod strain;
mod ties;
pub mod values;

use std::collections::BTreeMap;

use rapier_stretch::{Info, ObjectKind};

use super::space;
use super::stretch::prelude as lib;
use super::stretch::rapier::prelude as rapier;
use crate::error::{Clue, Fault, Result};
use crate::play::Playground;
use crate::replay::Figure;
use crate::report::TimedEvent;
use crate::scene::{Action, Folder};
use crate::sim::Simulation;
use crate::suggest::nearest;
use lib::{HingeChain, JointBreak, JointStrength, PhysicsHost, StretchHost};
use rapier::{ImpulseJointHandle, RigidBodyHandle};

pub struct Sim {
    host: PhysicsHost,
    /// Where meshes are looked for.
    folder: Folder,
    names: BTreeMap<String, Named>,
    chains: Vec<HingeChain>,
    actors: Vec<actor::Actor>,
    /// Of the latest `host.snapshot`.
    snapshot: Option<(lib::HostSnapshot, Vec<actor::Actor>)>,
}

#[derive(Clone, Copy)]
enum Named {
    Body(RigidBodyHandle),
    Joint(ImpulseJointHandle),
    /// An index into `chains`.
    Chain(usize),
    /// It may come and go during the scene, so the capability is asked for it by name.
    Object(ObjectKind),
}

impl Sim {
    fn named(&self, name: &str) -> Result<Named> {
        self.names.get(name).copied().or_else(|| self.piece(name)).ok_or_else(|| {
            let fault = Fault::new(format!("nothing is named {name:?}"));
            self.with_names(Fault { clue: Some(Clue::Name(name.into())), ..fault })
        })
    }

    /// Adds to a fault about an unknown name the one that was likely meant, or else some that exist.
    fn with_names(&self, fault: Fault) -> Fault {
        let known = self.names.keys().map(String::as_str);
        match &fault.clue {
            Some(Clue::Name(name)) if !self.names.contains_key(name) => {
                let hint = match nearest(name, known.clone()) {
                    Some(meant) => format!("did you mean {meant:?}?"),
                    None => format!("the scene has {:?}", known.take(20).collect::<Vec<_>>()),
                };
                fault.hint(hint)
            }
            _ => fault,
        }
    }

    /// The body that the key `field` names, which must still be in the world.
    fn body(&self, field: &'static str, name: &str) -> Result<RigidBodyHandle> {
        match self.named(name)? {
            Named::Body(body) if self.host.world().bodies.contains(body) => Ok(body),
            Named::Body(_) => Err(Fault::invalid(field, name, "a body that has not been removed")),
            _ => Err(Fault::invalid(field, name, "the name of a body")),
        }
    }
}

impl Simulation for Sim {
    fn step(&mut self, tick: usize, time: f64, events: &mut Vec<TimedEvent>) -> Result<()> {
        self.animate()?;
        self.host.try_step()?;
        self.dress()?;
        let breaks = self.host.capability::<JointStrength>()?.events();
        events.extend(breaks.iter().map(|event| TimedEvent {
            time,
            step: tick,
            event: JointBreak::NAME,
            name: event.name.as_deref().map(String::from),
            position: event.position.to_array().into(),
            strain: None,
            force: Some(event.load.force),
            torque: Some(event.load.torque),
            torn: 0,
        }));
        events.extend(self.host.stretch_ref()?.events().iter().map(|event| TimedEvent {
            time,
            step: tick,
            event: event.kind.name(),
            name: event.name.as_deref().map(String::from),
            position: event.position.to_array().into(),
            strain: event.strain,
            force: event.force,
            torque: event.moment,
            torn: event.torn,
        }));
        Ok(())
    }

    fn apply(&mut self, action: &Action) -> Result<Option<Info>> {
        match action {
            Action::Stretch(command) => {
                self.apply_to_stretch(command).map_err(|fault| self.with_names(fault))
            }
            Action::Add(object) => self.add(object).map(|()| None),
            Action::World(command) => self.apply_to_world(command).map(|()| None),
        }
    }

    fn quantities(&self) -> Vec<String> {
        self.readable_paths()
    }

    fn probe(&self, path: &str) -> Result<f32> {
        self.read(path)
    }

    fn check_emitter(&self, name: &str, event: &str) -> Result<()> {
        match &self.named(name)?.events()[..] {
            [] => {
                Err(Fault::invalid("name", name, "a joint, link, rope, grip, cloth or soft body"))
            }
            events if events.contains(&event) => Ok(()),
            events => Err(Fault::invalid(
                "event",
                event,
                format!("one that {name:?} can have: {}", events.join(", ")),
            )),
        }
    }

    fn info(&self) -> Result<Info> {
        Ok(self.host.stretch_ref()?.info())
    }

    fn hash(&self) -> Result<u64> {
        self.hash_state()
    }

    fn draw(&self) -> Vec<Figure> {
        draw::figures(self)
    }

    fn into_playground(self: Box<Self>) -> Result<Box<dyn Playground>> {
        Ok(Box::new(play::Played::new(*self)?))
    }
}
