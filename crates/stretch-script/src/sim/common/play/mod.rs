//! A running world in a player's hands, for either dimension.

mod climber;
mod figures;
mod hand;
mod knife;
mod material;
mod winch;

use super::{Named, Sim, actor, draw, lib, rapier, soft_bodies, space, strain};
use crate::error::Result;
use crate::play::{Breeze, Figure, Input, Playground, Status, Vec3};
use crate::scene::{BodyTable, File};
use crate::sim::Simulation;
use climber::Climber;
use figures::Colliders;
use hand::Hand;
use lib::*;
use material::retune;
use rapier::*;

/// Standard gravity, in m/s². The player's strength is sized by it, so that it is the same in orbit.
const G: f32 = 9.81;

pub struct Played {
    sim: Sim,
    colliders: Colliders,
    hand: Option<Hand>,
    climber: Option<Climber>,
    /// The rope that is reeled.
    winch: Option<RopeHandle>,
    gusts: Gusts,
}

/// The arguments of [`Wind::gusts`], which the capability does not give back.
struct Gusts {
    strength: f32,
    period: f32,
    seed: u64,
}

impl Played {
    pub fn new(mut sim: Sim) -> Result<Self> {
        sim.host.stretch()?.set_timed(true);
        let (colliders, gusts) =
            (Colliders::of(&sim), Gusts { strength: 0.0, period: 2.0, seed: 0 });
        Ok(Self { sim, colliders, hand: None, climber: None, winch: None, gusts })
    }

    fn steer(&mut self, name: &str) -> Result<()> {
        if let Ok(rope) = self.sim.host.stretch_ref()?.rope_named(name) {
            self.winch = Some(rope);
        } else if let Some(climber) = Climber::named(name, &self.sim)
            && self.climber.as_ref().is_none_or(|old| old.name() != name)
        {
            self.with_climber(|old, host| old.climb(0.0, host))?;
            self.climber = Some(climber);
        }
        Ok(())
    }

    fn with_climber(
        &mut self,
        act: impl FnOnce(&mut Climber, &mut PhysicsHost) -> Result<()>,
    ) -> Result<()> {
        self.climber.as_mut().map_or(Ok(()), |climber| act(climber, &mut self.sim.host))
    }

    fn set_wind(&mut self, breeze: Breeze) -> Result<()> {
        let Gusts { period, seed, .. } = self.gusts;
        let wind = Wind::steady(flatten(breeze.velocity)).gusts(breeze.gusts, period, seed);
        self.sim.host.stretch()?.set_wind(wind)?;
        self.gusts.strength = breeze.gusts;
        Ok(())
    }

    fn open_hand(&mut self) -> Result<()> {
        self.hand.take().map_or(Ok(()), |hand| hand.open(&mut self.sim.host))
    }
}

impl Playground for Played {
    fn sim(&self) -> &dyn Simulation {
        &self.sim
    }

    fn sim_mut(&mut self) -> &mut dyn Simulation {
        &mut self.sim
    }

    fn adopt(&mut self, file: &File) -> Result<()> {
        if let Some(it) = file.gusts.as_ref().map(|gusts| gusts.get_ref()) {
            self.gusts = Gusts { strength: it.strength, period: it.period, seed: it.seed };
        }
        let grips = file.grip.iter().map(|it| it.get_ref()).flat_map(|it| [&it.on, &it.name]);
        let ends = file.rope.iter().map(|it| it.get_ref()).flat_map(|it| [&it.b, &it.a]);
        self.climber = grips.chain(ends).flatten().find_map(|name| Climber::named(name, &self.sim));
        self.winch = self.sim.host.stretch_ref()?.ropes().next().map(|(rope, _)| rope);
        Ok(())
    }

    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Grab(name, point) => {
                self.open_hand()?;
                self.hand = Hand::close_on(&name, flatten(point), &mut self.sim)?;
            }
            Input::Drag(point) => self.hand.iter_mut().for_each(|it| it.target = flatten(point)),
            Input::Drop => self.open_hand()?,
            Input::Cut(stroke) => knife::cut(&stroke, &mut self.sim.host.stretch()?)?,
            Input::Steer(name) => self.steer(&name)?,
            Input::Climb(speed) => self.with_climber(|it, host| it.climb(speed, host))?,
            Input::Swing(push) => self.climber.iter_mut().for_each(|it| it.push = flatten(push)),
            Input::ToggleGrip => self.with_climber(Climber::toggle_grip)?,
            Input::Reel(speed) => {
                self.winch.map_or(Ok(()), |rope| winch::reel(rope, speed, &mut self.sim.host))?;
            }
            Input::Wind(breeze) => self.set_wind(breeze)?,
            Input::Enable(name, on) => self.sim.host.set_enabled(name, on)?,
        }
        Ok(())
    }

    fn retune(&mut self, name: &str, key: &str, value: SettingValue) -> Result<()> {
        let mut stretch = self.sim.host.stretch()?;
        retune(&mut stretch, name, key, value)
    }

    fn setting(&self, name: &str, key: &str) -> Option<SettingValue> {
        material::setting(self.sim.host.stretch_ref().ok()?, name, key)
    }

    fn retune_body(&mut self, table: &BodyTable) -> Result<()> {
        self.sim.retune_body(table)
    }

    fn before_step(&mut self) -> Result<()> {
        if self.hand.as_ref().is_some_and(|hand| hand.pull(&mut self.sim.host).is_none()) {
            self.open_hand()?;
        }
        self.with_climber(|climber, host| climber.pump(host))
    }

    fn status(&self) -> Status {
        let (host, stretch) = (&self.sim.host, self.sim.host.stretch_ref().ok());
        let velocity = lift(stretch.map(Stretch::wind).unwrap_or_default());
        let is_on = |name| (name, host.is_enabled(name).is_ok_and(|on| on));
        Status {
            flat: DIM == 2,
            length_unit: length_unit(host),
            gravity: lift(host.world().gravity),
            breeze: Breeze { velocity, gusts: self.gusts.strength },
            capabilities: host.capability_names().map(is_on).collect(),
            profile: stretch.map(|stretch| *stretch.profile()).unwrap_or_default(),
            held: self.hand.as_ref().and_then(|hand| hand.held_point(host)).map(lift),
            climber: self.climber.as_ref().map(|climber| climber.name().into()),
            winch: self.winch.and_then(|rope| Some(stretch?.rope(rope).ok()?.name()?.into())),
        }
    }

    fn costs(&self) -> Vec<(&str, rapier_stretch::Cost)> {
        let Ok(stretch) = self.sim.host.stretch_ref() else { return Vec::new() };
        let name = |object| match object {
            ObjectHandle::Rope(rope) => stretch.rope(rope).ok()?.name(),
            ObjectHandle::Cloth(cloth) => stretch.cloth(cloth).ok()?.name(),
            ObjectHandle::SoftShell(shell) => stretch.soft_shell(shell).ok()?.name(),
            ObjectHandle::SoftSolid(solid) => stretch.soft_solid(solid).ok()?.name(),
            ObjectHandle::Garment(garment) => stretch.garment(garment).ok()?.name(),
            ObjectHandle::BoneChain(chain) => stretch.bone_chain(chain).ok()?.name(),
            _ => None,
        };
        stretch.costs().filter_map(|(object, cost)| Some((name(object)?, cost))).collect()
    }

    fn figures(&self) -> Vec<Figure> {
        let mut figures: Vec<_> = self.colliders.figures(self.sim.host.world()).collect();
        figures.extend(self.sim.host.stretch_ref().into_iter().flat_map(figures::of_objects));
        figures.extend(figures::of_characters(&self.sim));
        figures.sort_by_key(|figure| figure.kind);
        figures
    }

    fn strains(&self, name: &str) -> Option<Vec<f32>> {
        figures::strains(name, &self.sim)
    }
}

/// The named body, if it is still in the world.
fn body_named<'a>(name: &str, sim: &'a Sim) -> Option<(RigidBodyHandle, &'a RigidBody)> {
    let Some(&Named::Body(body)) = sim.names.get(name) else { return None };
    Some((body, sim.host.world().bodies.get(body)?))
}

fn length_unit(host: &PhysicsHost) -> f32 {
    host.world().integration_parameters.length_unit
}

/// A vector of this dimension, in space.
fn lift(vector: Vector) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| if axis < DIM { vector[axis] } else { 0.0 }))
}

/// A vector of space, in this dimension.
fn flatten(vector: Vec3) -> Vector {
    Vector::from_slice(&vector.to_array())
}
