//! The short life of a cloth or a soft body that has no world.

use super::checks::{cloth_is_whole, mass_is_kept, shell_is_whole};
use super::dice::Dice;
use super::game::solid;
use super::lab::*;
use super::{Outcome, Play};

const CALLS: usize = 12;

pub fn play(play: &mut Play) -> Outcome {
    let (gravity, unit) = (play.dice.vector(10.0), play.dice.number(0.5, 2.0));
    play.note((gravity, unit));
    Some(match play.dice.flag() {
        true => play.cloth().standalone_scaled(gravity, unit).map(|it| with_cloth(it, play)),
        false => play.shell().standalone_scaled(gravity, unit).map(|it| with_shell(it, play)),
    })
}

fn with_cloth(mut cloth: Standalone<Cloth>, play: &mut Play) {
    let (mass, mut obstacles) = (cloth.mass().into(), Vec::new());
    for _ in 0..CALLS {
        let (call, dice) = (play.dice.below(10), &mut play.dice);
        let outcome = match call {
            0 => cloth.set_wind(dice.vector(15.0)),
            1 => cloth.set_air_density(dice.number(0.1, 1e3)),
            2 => cloth.move_pin(dice.count(0, 3), dice.point()),
            3 => cloth.cut([(); DIM].map(|()| dice.point())).map(drop),
            4..7 => change_surroundings(&mut cloth, &mut obstacles, dice),
            _ => cloth.step(dice.number(1e-3, 0.03)),
        };
        drop(play.note((call, outcome)));
        cloth_is_whole(&cloth);
        mass_is_kept(mass, cloth.mass().into());
    }
}

fn with_shell(mut shell: Standalone<SoftShell>, play: &mut Play) {
    let mut obstacles = Vec::new();
    shell.set_lane_width(play.dice.of(LaneWidth::ALL));
    for _ in 0..CALLS {
        let (call, dice) = (play.dice.below(8), &mut play.dice);
        let outcome = match call {
            0 => shell.apply_impulse(dice.count(0, 7), dice.vector(0.5)),
            1..4 => change_surroundings(&mut shell, &mut obstacles, dice),
            4 => shell.teleport(Pose::new(dice.point(), spin(dice.signed(0.1, 3.0)))),
            _ => shell.step(dice.number(1e-3, 0.03)),
        };
        drop(play.note((call, outcome)));
        shell_is_whole(&shell);
    }
}

fn change_surroundings<T>(
    object: &mut Standalone<T>,
    obstacles: &mut Vec<ObstacleHandle>,
    dice: &mut Dice,
) -> Result<(), StretchError> {
    let pose = Pose::new(dice.point(), spin(dice.signed(0.1, 3.0)));
    match (dice.below(7), dice.pick(obstacles)) {
        (0, _) => object.set_gravity(dice.vector(20.0))?,
        (1, _) => object.clear_obstacles(),
        (2, Some(obstacle)) => object.remove_obstacle(obstacle)?,
        (3 | 4, Some(obstacle)) => object.move_obstacle(obstacle, pose)?,
        _ => {
            obstacles.push(object.add_obstacle(solid(dice).shape, pose, dice.number(0.01, 2.0))?)
        }
    }
    Ok(())
}
