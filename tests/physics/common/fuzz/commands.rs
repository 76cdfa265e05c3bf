//! Commands, mostly with the name of an object that exists.

use rapier_stretch::Command::*;
use rapier_stretch::Turn;

use super::calls::ENDS;
use super::dice::Dice;
use super::lab::*;
use super::{Outcome, Play};

pub fn execute(play: &mut Play) -> Outcome {
    let (stretch, dice) = (play.lab.read(), &mut play.dice);
    let command = match dice.below(5) {
        0 => on_link(name(stretch.links().map(|(_, it)| it.name()), dice), dice),
        1 => on_rope(name(stretch.ropes().map(|(_, it)| it.name()), dice), dice),
        2 => on_grip(name(stretch.grips().map(|(_, it)| it.name()), dice), dice),
        3 => on_cloth(name(stretch.cloths().map(|(_, it)| it.name()), dice), dice),
        _ => on_the_rest(name(stretch.soft_shells().map(|(_, it)| it.name()), dice), dice),
    };
    play.reeled |= matches!(play.note(&command), RopeReel { .. });
    Some(play.lab.stretch().execute(&command).map(drop))
}

fn name<'a>(names: impl Iterator<Item = Option<&'a str>>, dice: &mut Dice) -> String {
    dice.pick(&Vec::from_iter(names.flatten())).unwrap_or("0").into()
}

fn on_link(link: String, dice: &mut Dice) -> StretchCommand {
    use LinkSetting::*;
    let all = [Length, Stiffness, Damping, YieldStrain, Hardening, BreakStrain, BreakForce];
    match dice.below(6) {
        0 => LinkClear { link, setting: dice.of(&all) },
        1 => LinkSetTensionOnly { link, tension_only: dice.flag() },
        2 => LinkRemove { link },
        _ => LinkSet { link, setting: dice.of(&all), value: dice.number(0.1, 10.0) },
    }
}

fn on_rope(rope: String, dice: &mut Dice) -> StretchCommand {
    use RopeSetting::*;
    let end = dice.of(&ENDS);
    let [max_force, min_length, max_length] =
        [1e3, 1.0, 5.0].map(|most| dice.flag().then(|| dice.number(0.1, most)));
    let (speed, ratchet) = (dice.signed(0.1, 10.0), dice.flag());
    let setting = dice.of(&[YieldStrain, Hardening, BreakStrain, BreakForce]);
    match dice.below(11) {
        0 => RopeCut { rope, distance: dice.number(0.01, 2.0) },
        1 => RopeReel { rope, end, speed, max_force, min_length, max_length, ratchet },
        2 => RopeMoveEnd { rope, end, position: dice.point() },
        3 => RopeDetach { rope, end },
        4 => RopeSet { rope, setting, value: dice.number(0.01, 10.0) },
        5 => RopeClear { rope, setting },
        6 => RopeSetEffort { rope, effort: dice.number(0.1, 2.0) },
        7 => RopeClamp { rope, end },
        8 => RopeUnclamp { rope, end },
        9 => {
            let angle = dice.signed(0.1, 10.0);
            let turn =
                if DIM == 2 { Turn::Angle(angle) } else { Turn::AxisAngle([angle, 0.0, 1.0]) };
            RopeTurnClamp { rope, end, turn }
        }
        _ => RopeRemove { rope },
    }
}

fn on_grip(grip: String, dice: &mut Dice) -> StretchCommand {
    match dice.below(7) {
        0 => GripHold { grip },
        1 => GripClimb { grip, speed: dice.signed(0.1, 5.0) },
        2 => GripSlide { grip, friction: dice.number(0.01, 1.0), brake: dice.number(0.1, 100.0) },
        3 => GripSetForce { grip, force: dice.vector(500.0) },
        4 => GripSetVelocity { grip, velocity: dice.vector(5.0) },
        5 => GripStopAt { grip, position: dice.point() },
        _ => GripRelease { grip },
    }
}

fn on_cloth(cloth: String, dice: &mut Dice) -> StretchCommand {
    match dice.below(7) {
        0 => ClothSetEffort { cloth, effort: dice.number(0.1, 2.0) },
        1 => ClothPin { cloth, index: dice.count(0, 8), pinned: dice.flag() },
        2 => ClothMove { cloth, index: dice.count(0, 8), position: dice.point() },
        3 => ClothApplyImpulse { cloth, index: dice.count(0, 8), impulse: dice.vector(0.1) },
        4 => ClothClearPoseLimits { cloth },
        5 => ClothRemove { cloth },
        _ => ClothCut { cloth, blade: (0..dice.below(5)).map(|_| dice.point()).collect() },
    }
}

fn on_the_rest(soft_shell: String, dice: &mut Dice) -> StretchCommand {
    match dice.below(8) {
        7 => SetWorkLimit { operations: dice.flag().then(|| dice.count(0, 1_000_000) as u64) },
        0 => SoftShellSetPressure { soft_shell, pressure: dice.number(0.3, 3.0) },
        1 => SoftShellSetEffort { soft_shell, effort: dice.number(0.1, 2.0) },
        2 => {
            SoftShellApplyImpulse { soft_shell, index: dice.count(0, 7), impulse: dice.vector(0.5) }
        }
        3 => SoftShellRemove { soft_shell },
        4 => SetAirDensity { air_density: dice.number(0.1, 1e3) },
        5 => SetMaxRapierSubsteps { substeps: dice.count(0, 64) },
        _ => {
            WindSetGusts { strength: dice.number(0.1, 1.0), period: dice.number(0.1, 2.0), seed: 2 }
        }
    }
}
