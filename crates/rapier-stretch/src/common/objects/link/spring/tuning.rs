//! What a spring's joint does in one step.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{Anchor, RapierSets, Site, StepContext};
use super::joint::is_ours;
use super::{Law, Spring};

/// A spring is *resolved* by substeps of length `h` if `(ω·h)²` is at most this.
pub(super) const RESOLVED: f32 = 1.0;
/// The least share of a spring that stays implicit. It keeps the motor's softness clear of rounding.
const LEAST_IMPLICIT: f32 = 0.002;
/// The `ω·h` at which `(ω·h)²/4` is 1 %.
const FAINT: f32 = 0.2;

/// The share of a spring that Rapier should treat implicitly, given `(ω·h)²`.
///
/// Rapier's motor is fully implicit: `F = k·(x + h·v) + c·v`, and the `k·h·v` in that is a damper
/// nobody asked for. Taking `(1 − a)·k·h` off `c` leaves the share `a` of it. The scheme is stable
/// while `(ω·h)²·(1 − 2a) < 4`, so a resolved spring needs next to none, and keeps its energy.
pub(super) fn implicit_share(omega_h_squared: f32) -> f32 {
    (1.0 - RESOLVED / omega_h_squared).max(LEAST_IMPLICIT)
}

/// The same for a lone spring, whose energy must never rise.
///
/// Even with its lag made up for, the energy of an explicit spring swings by the share `(ω·h)²/4`.
/// Where that passes 1 %, damping takes it back, rising to the share ½ for a spring that is only
/// just resolved. From ½ on, no substep can gain at all.
fn lone_implicit_share(omega_h_squared: f32) -> f32 {
    let excess = (omega_h_squared.sqrt() - FAINT) / (RESOLVED.sqrt() - FAINT);
    implicit_share(omega_h_squared).max(0.5 * excess.min(1.0))
}

/// What the other springs and the world mean for one spring in one step.
#[derive(Clone, Copy)]
pub(super) struct Neighbourhood {
    /// A bound on the frequency of the spring together with the others on its bodies, in 1/s².
    pub omega_squared: f32,
    /// The length of its substeps, in s.
    pub h: f32,
    /// One of its bodies has another spring.
    pub shared: bool,
    /// The world has a multibody.
    pub multibodies: bool,
}

/// The one row that the joint has in Rapier's solver.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Row {
    Idle,
    Motor(Motor),
    /// A hard stop at this length, for a cord too stiff for a step to follow its rebound.
    Stop(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Motor {
    pub rest: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub max_force: f32,
    pub resolved: bool,
    /// For a lone spring, how far its velocity is behind its position, in s. Otherwise zero.
    pub lag: f32,
}

impl Row {
    /// The last substep's impulse, unless the length tells the force just as well.
    pub fn solved_impulse<'a>(&self, joint: impl Fn() -> Option<&'a GenericJoint>) -> Option<f32> {
        match self {
            Self::Motor(motor) if !motor.resolved => Some(joint()?.motors[0].impulse),
            Self::Stop(_) => Some(joint()?.limits[0].impulse),
            Self::Motor(_) | Self::Idle => None,
        }
    }

    /// It is not where the ends are so far out that the forecast of their step overflows.
    fn is_finite(&self) -> bool {
        match *self {
            Self::Idle => true,
            Self::Motor(it) => {
                (it.rest + it.stiffness + it.damping).is_finite() && it.max_force >= 0.0
            }
            Self::Stop(length) => length.is_finite(),
        }
    }

    fn write(&self, joint: &mut GenericJoint) {
        (joint.motor_axes, joint.limit_axes) = (JointAxesMask::empty(), JointAxesMask::empty());
        match *self {
            Self::Idle => {}
            Self::Motor(motor) => {
                joint.set_motor_position(
                    JointAxis::LinX,
                    motor.rest,
                    motor.stiffness,
                    motor.damping,
                );
                joint.set_motor_max_force(JointAxis::LinX, motor.max_force);
            }
            Self::Stop(length) => {
                joint.set_limits(JointAxis::LinX, [-length, length]);
            }
        }
    }
}

impl Spring {
    /// Sets the joint up for a step.
    #[inline]
    pub(super) fn tune(&mut self, step: &mut StepContext<'_>, around: Neighbourhood) {
        let Some(handle) = self.joint else { return };
        if !around.shared {
            let [a, b] = self.span.ends.map(|site| acceleration(&site, step));
            self.ambient = b - a;
        }
        let row = match self.law {
            Some(law) if around.omega_squared > 0.0 => self.plan(law, step, around),
            _ => Row::Idle,
        };
        let row = if row.is_finite() { row } else { Row::Idle };
        let frame = around.multibodies.then(|| self.multibody_frame(&step.world)).flatten();
        self.substep = around.h;
        // Writing to any joint makes Rapier reassemble them all.
        if (row != self.row || frame.is_some())
            && let Some(joint) = step.world.impulse_joints.get_mut(handle, false)
            && is_ours(joint.data.user_data)
        {
            self.row = row;
            row.write(&mut joint.data);
            joint.data.coupled_axes = match frame {
                Some(_) => JointAxesMask::empty(),
                None => JointAxesMask::LIN_AXES,
            };
            joint.data.local_frame1.rotation = frame.unwrap_or(Rotation::IDENTITY);
        }
    }

    fn plan(
        &self,
        law: Law,
        step: &StepContext<'_>,
        Neighbourhood { omega_squared, h, shared, .. }: Neighbourhood,
    ) -> Row {
        let law = match self.two_sided(law, step) {
            Ok(law) => law,
            Err(row) => return row,
        };
        let omega_h_squared = omega_squared * h * h;
        let lone = !shared && self.is_lone(&step.world);
        let share = if lone { lone_implicit_share } else { implicit_share };
        let explicit = 1.0 - share(omega_h_squared);
        // The cap holds both ways, and only a stretched spring yields. It stays on while a push is far from
        // it, since every change is a write to the joint.
        let (length, rate) = (self.span.length(), self.span.rate());
        let capped = |&force: &f32| {
            law.force(length + rate.min(0.0) * step.dt(), rate) > -0.5 * force
                || length.max(self.coast(step)) >= law.rest
        };
        Row::Motor(Motor {
            rest: law.rest,
            stiffness: law.stiffness,
            damping: law.damping - explicit * law.stiffness * h,
            max_force: law.yield_force.filter(capped).unwrap_or(f32::MAX),
            resolved: omega_h_squared <= RESOLVED,
            lag: if lone { (explicit - 0.5).max(0.0) * h } else { 0.0 },
        })
    }

    /// The ordinary spring that does this step's work of `law`, or the row to use in its place.
    ///
    /// A motor cannot be one-sided. In a step where a cord goes taut or slack it is replaced by a
    /// softer spring that is at rest at the slack end of the step, and holds the cord's energy at
    /// the taut end.
    fn two_sided(&self, law: Law, step: &StepContext<'_>) -> Result<Law, Row> {
        if !law.tension_only {
            return Ok(law);
        }
        let (now, rate) = (self.span.length() - law.rest, self.span.rate());
        let next = if now > 0.0 { now + rate * step.dt() } else { self.coast(step) - law.rest };
        if now > 0.0 && next > 0.0 {
            let never_pushing = law.stiffness * next / -rate.min(-f32::MIN_POSITIVE);
            let damping = law.damping.min(never_pushing);
            return Ok(Law { damping, ..law });
        }
        // Once the stop has caught a load, the spring takes over.
        if self.has_caught() {
            return Ok(law);
        }
        let (slack, taut) = (now.min(next), now.max(next));
        if law.stiffness * self.span.mobility() * step.dt() * step.dt() > RESOLVED {
            // The stop needs no forecast, but a far-off one would only cost time.
            let near = now + 2.0 * (next - now).abs() > -0.01 * law.rest;
            let stop = Row::Stop(law.rest + now.max(0.0));
            let yields = law.yield_force.is_some() && taut > 0.0;
            if !yields {
                return Err(if near { stop } else { Row::Idle });
            }
        }
        if taut <= 0.0 {
            return Err(Row::Idle);
        }
        let share = taut / (taut - slack);
        if share < 1e-3 {
            return Err(Row::Idle);
        }
        Ok(Law {
            rest: law.rest + slack,
            stiffness: law.stiffness * share * share,
            damping: if rate > 0.0 { law.damping * share } else { 0.0 },
            yield_force: law.yield_force.map(|force| force * share),
            ..law
        })
    }

    /// The length after this step, if the ends were to move with no spring between them.
    fn coast(&self, step: &StepContext<'_>) -> f32 {
        let [a, b] = [0, 1].map(|end| coast(&self.anchors[end], &self.span.ends[end], step));
        a.distance(b)
    }

    /// On a multibody link Rapier ignores coupled axes, so there the joint's x axis is turned to lie
    /// along the spring.
    fn multibody_frame(&self, world: &RapierSets<'_>) -> Option<Rotation> {
        let mut bodies = self.anchors.iter().filter_map(Anchor::body);
        bodies.find_map(|body| world.multibody_joints.rigid_body_link(body))?;
        let first = self.anchors[0].body().and_then(|body| world.bodies.get(body));
        let to_local = first.map_or(Rotation::IDENTITY, |body| body.rotation().inverse());
        let along = self.span.chord() + self.span.velocity() * (0.5 * world.dt());
        Some(space::rotation_from_x((to_local * along).normalize_or(Vector::X)))
    }
}

fn coast(anchor: &Anchor, site: &Site, step: &StepContext<'_>) -> Vector {
    let dt = step.dt();
    let Some(body) = anchor.body().and_then(|body| step.world.bodies.get(body)) else {
        return site.position;
    };
    if body.body_type() == RigidBodyType::KinematicPositionBased {
        return body.next_position().transform_point(anchor.local());
    }
    // Rapier's substeps carry a falling body a little further than ½·a·dt².
    site.position + site.velocity * dt + acceleration(site, step) * (0.625 * dt * dt)
}

/// What gravity and the game's own force do to an end.
fn acceleration(site: &Site, step: &StepContext<'_>) -> Vector {
    site.awake().map_or(Vector::ZERO, |mover| {
        let body = &step.world.bodies[mover.body];
        let weight = step.gravity_at(site.position) * (body.gravity_scale() * body.mass());
        mover.inv_mass * (weight + body.user_force())
    })
}
