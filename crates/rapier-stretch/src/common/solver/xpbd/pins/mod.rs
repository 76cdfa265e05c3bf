//! Pins: particles that are held to the world, to a body or to another object.

mod plan;
mod step;

pub(crate) use plan::{PinPlan, pin_builder_methods};

use super::body::ParticleBody;
use super::common;
use crate::base::{EventKind, Label, Result, check};
use common::rapier::*;
use common::world::{
    Anchor, Easing, Environment, RapierSets, Site, Sites, StretchEvent, TELEPORT_DISTANCE, wide,
};

#[derive(Clone, Copy, Debug)]
pub struct Pin {
    pub anchor: Anchor,
    /// Where it is to be at the end of the step, in world space.
    pub target: Vector,
    /// The pose that its body was in after the previous step.
    pub left_at: Pose,
    /// Its mean force in the latest step, if it is tied to an object, or to a body that it moves. Such a
    /// particle keeps its mass. Any other pin has none, and is only told where to go.
    pub pull: Option<Vector>,
    /// From an anchor on an object to the particle, while the two are drawn together.
    pub gap: Vector,
    /// The same from an anchor on a body.
    pub easing: Easing,
}

impl Pin {
    /// Whether its particle has no mass, and is only told where to go.
    pub(super) fn is_led(&self) -> bool {
        self.pull.is_none()
    }

    /// Whether it is on a rope, a cloth or a soft body, so that the ropes' solver holds it.
    pub(super) fn is_on_object(&self) -> bool {
        self.anchor.object().is_some()
    }

    /// Eases a particle at `position` to a `site` on a dynamic body that started the step far from it, as that of a new
    /// pin may. Closed in one step, the gap would fling the body.
    pub(super) fn notice_jump(&mut self, position: Vector, site: &Site, environment: &Environment) {
        let start = self.anchor.body().and_then(|body| environment.motions.start(body));
        let start = start.map_or(site.position - site.velocity * environment.dt, |it| {
            it.pose * self.anchor.local()
        });
        let gap = wide(position - start);
        if (gap - self.easing.gap).norm() > TELEPORT_DISTANCE * f64::from(environment.length_unit) {
            self.easing.gap = gap;
        }
    }
}

/// The public methods of an object whose `body` takes pins.
macro_rules! pin_methods {
    () => {
        /// The indices of the pinned particles, in order.
        pub fn pins(&self) -> impl ExactSizeIterator<Item = usize> {
            self.body.pins.keys().copied()
        }

        /// What a particle is pinned to, if it is pinned.
        pub fn anchor(&self, index: usize) -> Option<Anchor> {
            self.body.pins.get(&index).map(|pin| pin.anchor)
        }

        /// Holds a particle where it is, unless it is pinned already.
        pub fn pin(&mut self, index: usize) -> Result<()> {
            self.body.pin(index)
        }

        /// Lets a particle go with the velocity that its pin had, if it is pinned.
        #[doc(alias = "unpin")]
        pub fn release(&mut self, index: usize) -> Result<()> {
            self.body.release(index)
        }

        /// Moves a pin to the world point `position`, in m, in a straight line during the next step. A
        /// particle that is not pinned yet becomes so.
        pub fn move_pin(&mut self, index: usize, position: impl Into<Vector>) -> Result<()> {
            self.body.move_pin(index, position.into())
        }
    };
}
pub(crate) use pin_methods;

impl ParticleBody {
    pub fn pin(&mut self, index: usize) -> Result<()> {
        if !self.pins.contains_key(&self.checked(index)?) {
            self.hold(index, self.positions[index].into(), Pose::IDENTITY);
        }
        Ok(())
    }

    pub fn release(&mut self, index: usize) -> Result<()> {
        if self.pins.remove(&self.checked(index)?).is_some() {
            self.set_free(index, true);
        }
        Ok(())
    }

    pub fn move_pin(&mut self, index: usize, position: Vector) -> Result<()> {
        let position = check::vector("position", position)?;
        self.hold(self.checked(index)?, position.into(), Pose::IDENTITY);
        Ok(())
    }

    /// Takes the pins on world points along with a teleport.
    pub fn carry_pins(&mut self, motion: Pose) {
        for pin in self.pins.values_mut() {
            if let Anchor::World(point) = &mut pin.anchor {
                *point = motion.transform_point(*point);
            }
        }
    }

    /// Pins a particle to an anchor that is `at` some point.
    pub fn pin_at(
        &mut self,
        index: usize,
        (anchor, at): (Anchor, Vector),
        world: &RapierSets<'_>,
    ) -> Result<()> {
        let pose = anchor.body().map_or(Pose::IDENTITY, |body| *world.bodies[body].position());
        self.hold(self.checked(index)?, anchor, pose);
        if anchor.object().is_some() {
            self.report_object_pin(index, self.positions()[index] - at, Vector::ZERO);
            self.set_free(index, true);
        }
        Ok(())
    }

    pub fn pin_to(&mut self, index: usize, anchor: Anchor, sites: Sites<'_>) -> Result<()> {
        self.pin_at(index, (anchor, sites.check("anchor", anchor)?.position), sites.world)
    }

    /// Draws a particle that has just been pinned to its anchor gently, which is `at` some point. One that went there in a step
    /// would whip a soft body or a solid after it.
    pub fn ease_pin(&mut self, index: usize, at: Vector) {
        let gap = self.positions()[index] - at;
        let pin = self.pins.get_mut(&index).filter(|pin| !pin.is_on_object());
        if let Some(pin) = pin.filter(|_| gap.length() > self.collision.radius) {
            pin.easing.gap = wide(gap);
        }
    }

    fn hold(&mut self, index: usize, anchor: Anchor, left_at: Pose) {
        let pin = Pin {
            anchor,
            target: self.positions()[index],
            left_at,
            pull: None,
            gap: Vector::ZERO,
            easing: Easing::default(),
        };
        if self.pins.insert(index, pin).is_none_or(|old| old.pull.is_some()) {
            self.set_free(index, false);
        }
    }

    pub fn set_free(&mut self, index: usize, free: bool) {
        let inv_mass = if free { 1.0 / self.masses[index] } else { 0.0 };
        self.particles.set_inv_mass(self.slot(index), inv_mass);
        self.is_repinned = true;
    }
}

/// Pins on objects.
impl ParticleBody {
    /// Each one's index, anchor and gap.
    pub fn object_pins(&self) -> impl Iterator<Item = (usize, Anchor, Vector)> {
        let tied = self.pins.iter().filter(|(_, pin)| pin.is_on_object());
        tied.map(|(&index, pin)| (index, pin.anchor, pin.gap))
    }

    /// Takes in what a step has left of a pin's gap, and its mean pull.
    pub fn report_object_pin(&mut self, index: usize, gap: Vector, pull: Vector) {
        if let Some(pin) = self.pins.get_mut(&index) {
            (pin.gap, pin.pull) = (gap, Some(pull));
        }
    }

    pub fn anchors_mut(&mut self) -> impl Iterator<Item = &mut Anchor> {
        self.pins.values_mut().map(|pin| &mut pin.anchor)
    }

    /// Releases a pin whose anchor is gone. The event is that of the object with this `label`.
    pub fn lose_pin(&mut self, index: usize, label: &Label) -> StretchEvent {
        self.pins.remove(&index);
        self.set_free(index, true);
        StretchEvent::new(EventKind::Detach, label, self.positions[index])
    }
}
