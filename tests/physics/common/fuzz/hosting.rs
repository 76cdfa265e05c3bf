//! Calls on the host, on the other capabilities, and on how `stretch` is stepped.

use std::time::Duration;

use super::lab::*;
use super::witness::Witness;
use super::{Move, Outcome, Play};

pub const MOVES: &[Move] = &[
    ("advance", |Play { lab, dice, .. }| {
        lab.host.set_max_catch_up(dice.below(3) as u32 + 1).unwrap();
        Some(lab.host.advance(dice.number(1e-3, 0.05)).map(drop))
    }),
    ("step with no host", step_by_hand),
    ("withdraw", |play| {
        let (stretch, world) = play.lab.host.capability_mut::<Stretch>().unwrap();
        stretch.withdraw(world);
        None
    }),
    ("change the gravity field", change_field),
    ("shove a body", |play| {
        let (body, dice) = (play.body(), &mut play.dice);
        let shove = Shove(Some((body, dice.vector(100.0), dice.point())));
        *play.lab.host.capability_mut().unwrap().0 = play.note(shove);
        Some(play.lab.host.enable("shove"))
    }),
    ("change a rarer setting", change_setting),
    ("govern", govern),
    ("shift the origin", |Play { lab, dice, .. }| Some(lab.host.shift_origin(dice.vector(10.0)))),
    ("filter contacts", |Play { lab, dice, .. }| {
        match dice.flag() {
            true => lab.stretch().set_contact_filter(|contact| contact.normal.y > 0.0),
            false => lab.stretch().clear_contact_filter(),
        }
        None
    }),
    ("read the energy", |play| Some(play.lab.host.energy().map(drop))),
];

/// A capability of the game's, which pushes a body with a force at a point, for one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shove(Option<(RigidBodyHandle, Vector, Vector)>);

impl Capability for Shove {
    fn name(&self) -> &'static str {
        "shove"
    }

    fn prepare(&mut self, _: &mut StepContext<'_>, forces: &mut Forces) {
        let Some((body, force, point)) = self.0.take() else { return };
        let outcomes = [
            forces.add_force(body, force),
            forces.add_force_at_point(body, force, point),
            forces.add_torque(body, spin(force.element_sum())),
        ];
        assert!(force.is_finite() || outcomes.iter().all(Result::is_err));
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(*self)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StretchError> {
        snapshot.get().map(|&it| *self = it)
    }
}

fn step_by_hand(Play { lab, .. }: &mut Play) -> Outcome {
    if !lab.host.is_enabled(Stretch::NAME).unwrap() {
        return None;
    }
    let mut stretch = std::mem::take(&mut *lab.stretch());
    stretch.before_step(lab.world()).unwrap();
    if lab.world().integration_parameters.dt > 0.0 {
        let mut witness = *lab.host.capability::<Witness>().unwrap();
        witness.before_step(&lab.world().into());
        lab.world().step();
        witness.after_step(&lab.world().into());
        *lab.host.capability_mut().unwrap().0 = witness;
    }
    stretch.after_step(lab.world()).unwrap();
    *lab.stretch() = stretch;
    None
}

fn change_field(play: &mut Play) -> Outcome {
    let (pull, dice) = (play.dice.vector(10.0), &mut play.dice);
    let field = match dice.flag() {
        true => GravityField::uniform(pull),
        false => GravityField::from_fn(move |point| pull * point.y.clamp(-1.0, 1.0)),
    };
    let field = field.attractor(dice.point(), dice.number(0.1, 10.0), dice.signed(0.1, 10.0));
    let (_, field) = play.note((pull, field));
    Some(play.lab.host.capability_mut::<Gravity>().unwrap().0.set_field(field))
}

fn change_setting(Play { lab, dice, links, cloths, .. }: &mut Play) -> Outcome {
    let mut stretch = lab.stretch();
    match dice.below(7) {
        0 => stretch.set_lane_width(dice.of(LaneWidth::ALL)),
        1 => stretch.set_timed(dice.flag()),
        2 => stretch.set_ground_user_data(u64::MAX),
        3 => stretch.set_rope_contact_filter(|_, contact| contact.normal.y > 0.0),
        4 => stretch.clear_rope_contact_filter(),
        5 => stretch.link_mut(dice.pick(links)?).ok()?.set_tension_only(dice.flag()),
        _ => stretch.cloth_mut(dice.pick(cloths)?).ok()?.clear_pose_limits(),
    }
    None
}

/// Whatever a governor is told, its advice can be carried out.
fn govern(Play { lab, dice, .. }: &mut Play) -> Outcome {
    let times = [Duration::ZERO, Duration::from_millis(1), Duration::from_secs(1), Duration::MAX];
    let mut governor = Governor::new(dice.of(&times));
    for took in [(); 6].map(|()| dice.of(&times)) {
        let advice = (0..40).find_map(|_| governor.advise(took, lab.read()));
        advice.iter().for_each(|command| drop(lab.stretch().execute(command).unwrap()));
    }
    None
}
