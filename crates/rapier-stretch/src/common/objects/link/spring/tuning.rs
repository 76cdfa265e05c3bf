//! What a spring's joint does in one step.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{Anchor, RapierSets, Site, StepContext};
use super::joint::is_ours;
use super::passes::{add_clock, has_clock};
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

/// The same for a spring on a body that also has a joint of the game's.
///
/// Rapier closes a joint by moving its bodies, at no cost in speed, and that winds up the springs on them. Only
/// a damper takes it out again. This one is in proportion to the stiffness, so slow swings hardly feel it.
fn jointed_implicit_share(omega_h_squared: f32) -> f32 {
    (2.0 * lone_implicit_share(omega_h_squared)).min(1.0)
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
    /// One of its bodies has a joint that is no spring.
    pub jointed: bool,
    /// The world has a multibody.
    pub multibodies: bool,
    /// The most passes that Rapier may split this step into. Each has substeps of its own, which are shorter.
    pub passes: usize,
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
    /// The last substep's impulse, unless the length tells the force just as well. That of a stiff spring
    /// does not if an end was `swept`.
    pub fn solved_impulse<'a>(
        &self,
        swept: bool,
        joint: impl Fn() -> Option<&'a GenericJoint>,
    ) -> Option<f32> {
        match self {
            Self::Motor(motor) if !motor.resolved || swept => Some(joint()?.motors[0].impulse),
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
        let clocked = step.world.integration_parameters.max_ccd_substeps > 1;
        let lacks_clock =
            || step.world.impulse_joints.get(handle).is_some_and(|it| !has_clock(&it.data));
        if (row != self.row || frame.is_some() || clocked && lacks_clock())
            && let Some(joint) = step.world.impulse_joints.get_mut(handle, false)
            && is_ours(joint.data.user_data)
        {
            self.row = row;
            row.write(&mut joint.data);
            if clocked {
                add_clock(&mut joint.data);
            }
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
        Neighbourhood { omega_squared, h, shared, jointed, passes, .. }: Neighbourhood,
    ) -> Row {
        let law = match self.two_sided(law, step) {
            Ok(law) => law,
            Err(row) => return row,
        };
        let omega_h_squared = omega_squared * h * h;
        let lone = !shared && self.is_lone(&step.world);
        let share = match (lone, jointed) {
            (true, _) => lone_implicit_share,
            (_, true) => jointed_implicit_share,
            _ => implicit_share,
        };
        let explicit = 1.0 - share(omega_h_squared);
        // Wound up by a sweep, it creeps back over the step, and so flings nothing.
        let relaxation = if self.is_wound_up(&law, step.dt()) { 0.5 * step.dt() } else { 0.0 };
        // Taking more off its damping than the substeps add would feed the spring.
        let h = h / passes as f32;
        Row::Motor(Motor {
            rest: law.rest,
            stiffness: law.stiffness,
            damping: law.damping + law.stiffness * (relaxation - explicit * h),
            max_force: self.cap(&law, lone, step).unwrap_or(f32::MAX),
            resolved: omega_h_squared <= RESOLVED,
            lag: if lone { (explicit - 0.5).max(0.0) * h } else { 0.0 },
        })
    }

    /// Whether it is far further from rest than its latest force can account for.
    fn is_wound_up(&self, law: &Law, dt: f32) -> bool {
        let elastic = || law.stiffness * (self.span.length() - law.rest).abs();
        self.was_swept(law, dt)
            && self.solved_force.is_some_and(|solved| elastic() > 2.0 * solved.abs())
    }

    /// Whether an end was swept, and it is so stiff that it would spring back from that within a step of `dt`.
    pub(super) fn was_swept(&self, law: &Law, dt: f32) -> bool {
        self.span.is_swept() && law.stiffness * self.span.mobility() * dt * dt > RESOLVED
    }

    /// The most force in this step. A motor's cap holds both ways, so it is that of the side that the spring may
    /// yield on. It stays on while the other side is far from it, since every change is a write to the joint.
    fn cap(&self, law: &Law, lone: bool, step: &StepContext<'_>) -> Option<f32> {
        law.yield_force.or(law.crush_force)?;
        let (length, rate) = (self.span.length(), self.span.rate());
        let now = self.solved_force.unwrap_or_else(|| law.force(length, rate));
        let side = |limit: Option<f32>, sign: f32| {
            let receding = if sign * rate < 0.0 { rate * step.dt() } else { 0.0 };
            let least =
                sign * self.solved_force.unwrap_or_else(|| law.force(length + receding, rate));
            // Only a lone spring's ends go where they coast to.
            let reached = || {
                lone && [length, self.coast(step)].iter().any(|it| sign * (it - law.rest) >= 0.0)
            };
            limit.filter(|limit| least > -0.5 * limit || reached())
        };
        let [pull, push] = [side(law.yield_force, 1.0), side(law.crush_force, -1.0)];
        if now >= 0.0 { pull.or(push) } else { push.or(pull) }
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
