//! Steering a climber from the keyboard.

use rapier_stretch::ObjectKind;

use super::lib::*;
use super::rapier::*;
use super::{Named, Sim};
use super::{body_named, length_unit};
use crate::error::{Fault, Result};

/// How far from its hands a climber catches a rope, in m.
const REACH: f32 = 1.5;

/// A dynamic body, or a grip that has none.
pub struct Climber {
    name: String,
    body: Option<RigidBodyHandle>,
    /// Where on the body it last held a rope.
    hands: Vector,
    /// While it climbs, its grip and the mode that the grip had.
    resume: Option<(GripHandle, GripMode)>,
    /// The acceleration with which it pumps, in m/s².
    pub push: Vector,
}

impl Climber {
    /// The climber of this name, if it is something that can climb.
    pub fn named(name: &str, sim: &Sim) -> Option<Self> {
        let body = match sim.names.get(name)? {
            Named::Object(ObjectKind::Grip) => None,
            _ => Some(body_named(name, sim).filter(|(_, body)| body.is_dynamic())?.0),
        };
        Some(Self {
            name: name.into(),
            body,
            hands: Vector::ZERO,
            resume: None,
            push: Vector::ZERO,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Climbs towards the top of its rope at `speed`, in m/s, or stops. One that is tied to the end of a rope
    /// unties itself and grips there.
    pub fn climb(&mut self, speed: f32, host: &mut PhysicsHost) -> Result<()> {
        let (gravity, unit) = (host.world().gravity, length_unit(host));
        let mut stretch = host.stretch()?;
        if let Some((grip, mode)) = self.resume.take()
            && let Ok(mut grip) = stretch.grip_mut(grip)
        {
            grip.set_mode(mode)?;
        }
        if speed == 0.0 {
            return Ok(());
        }
        let handle = self.grip(&stretch).map_or_else(|| self.grip_at_knot(&mut stretch), Ok)?;
        let grip = stretch.grip(handle)?;
        let up = towards_top(stretch.rope(grip.rope())?, gravity);
        self.resume = Some((handle, grip.mode()));
        Ok(stretch.grip_mut(handle)?.set_mode(GripMode::Climb { speed: up * speed * unit })?)
    }

    /// Adds one step's worth of its push.
    pub fn pump(&self, host: &mut PhysicsHost) -> Result<()> {
        if self.push == Vector::ZERO {
            return Ok(());
        }
        let kick = self.push * length_unit(host) * host.world().integration_parameters.dt;
        if let Some(body) = self.body.and_then(|body| host.world_mut().bodies.get_mut(body)) {
            body.apply_impulse(kick * body.mass(), true);
            return Ok(());
        }
        let mut stretch = host.stretch()?;
        if let Some(handle) = self.grip(&stretch)
            && let grip = stretch.grip(handle)?
            && grip.anchor().is_none()
        {
            let velocity = grip.velocity() + kick;
            stretch.grip_mut(handle)?.set_velocity(velocity)?;
        }
        Ok(())
    }

    /// Lets go of its grip or its knot, or else catches the nearest rope.
    pub fn toggle_grip(&mut self, host: &mut PhysicsHost) -> Result<()> {
        let mut stretch = host.stretch()?;
        if let Some(grip) = self.grip(&stretch) {
            self.hands = self.on_body(stretch.grip(grip)?.anchor()).unwrap_or_default();
            return Ok(stretch.remove(grip)?);
        }
        match self.untie(&mut stretch)? {
            Some(_) => Ok(()),
            None => self.catch(host),
        }
    }

    fn catch(&self, host: &mut PhysicsHost) -> Result<()> {
        let body = self.body.and_then(|it| Some((it, host.world().bodies.get(it)?)));
        let (handle, body) = body.ok_or_else(|| self.fault("has no body to catch a rope with"))?;
        let hands = body.position().transform_point(self.hands);
        let gap = |rope: &Rope| Some(rope.nearest(hands).ok()?.position.distance(hands));
        let (rope, _) = (host.stretch_ref()?.ropes())
            .filter_map(|(handle, rope)| Some((handle, gap(rope)?)))
            .filter(|&(_, gap)| gap <= REACH * length_unit(host))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .ok_or_else(|| self.fault(&format!("has no rope within {REACH} m")))?;
        host.stretch()?.add_grip(rope, GripBuilder::new(Anchor::on(handle, self.hands)))?;
        Ok(())
    }

    fn grip(&self, stretch: &Stretch) -> Option<GripHandle> {
        let is_own = |grip: &Grip<'_>| {
            grip.name() == Some(&self.name) || self.on_body(grip.anchor()).is_some()
        };
        stretch.grips().find(|(_, grip)| is_own(grip)).map(|(handle, _)| handle)
    }

    fn grip_at_knot(&mut self, stretch: &mut StretchMut<'_>) -> Result<GripHandle> {
        let (rope, knot) = self.untie(stretch)?.ok_or_else(|| self.fault("is not on a rope"))?;
        Ok(stretch.add_grip(rope, GripBuilder::new(knot))?)
    }

    /// Unties a rope's end from the body, and returns the rope and where the knot was.
    fn untie(&mut self, stretch: &mut Stretch) -> Result<Option<(RopeHandle, Anchor)>> {
        let knot = stretch.ropes().find_map(|(handle, rope)| {
            let mut ends = [RopeEnd::From, RopeEnd::To].into_iter().zip(rope.anchors());
            ends.find_map(|(end, anchor)| Some((handle, end, anchor?, self.on_body(anchor)?)))
        });
        let Some((rope, end, anchor, hands)) = knot else { return Ok(None) };
        self.hands = hands;
        stretch.rope_mut(rope)?.detach(end)?;
        Ok(Some((rope, anchor)))
    }

    /// Where an anchor is in the body's frame, if it is on the body.
    fn on_body(&self, anchor: Option<Anchor>) -> Option<Vector> {
        match anchor? {
            Anchor::Body { body, local } if Some(body) == self.body => Some(local),
            _ => None,
        }
    }

    fn fault(&self, what: &str) -> Fault {
        Fault::new(format!("{} {what}", self.name))
    }
}

/// 1 if a rope's top is its `to` end, and −1 if not. The top is the end that is tied, or else the higher.
fn towards_top(rope: &Rope, gravity: Vector) -> f32 {
    let nodes = rope.positions();
    match rope.anchors().map(|anchor| anchor.is_some()) {
        [true, false] => -1.0,
        [false, true] => 1.0,
        _ => (nodes[0] - nodes[nodes.len() - 1]).dot(gravity).signum(),
    }
}
