//! Random sequences of calls, by the game and on the library, with ordinary and extreme values.
//!
//! `FUZZ` sets the number of seeds, and `FUZZ_FROM` the first. A single seed lists its calls.

mod builders;
mod calls;
mod checks;
mod dice;
mod game;

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::lab::*;
use dice::Dice;

const MOVES_PER_SEED: usize = 80;

/// `None` if there was nothing to act on.
type Outcome = Option<Result<(), StretchError>>;
type Move = (&'static str, fn(&mut Play) -> Outcome);

/// A world, and every handle that it has given out, stale or not.
struct Play {
    lab: Lab,
    dice: Dice,
    bodies: Vec<RigidBodyHandle>,
    links: Vec<LinkHandle>,
    ropes: Vec<RopeHandle>,
    grips: Vec<GripHandle>,
    cloths: Vec<ClothHandle>,
    shells: Vec<SoftShellHandle>,
    /// A winch has been set, so ropes may gain and lose mass.
    reeled: bool,
    verbose: bool,
}

impl Play {
    fn new(seed: u32, verbose: bool) -> Self {
        let mut lab = Lab::new();
        lab.floor();
        lab.host.register(JointStrength::default()).unwrap();
        let planet = GravityField::uniform(Vector::ZERO).attractor(at(0.0, -10.0), 10.0, G);
        lab.host.register(Gravity::new(planet).unwrap()).unwrap();
        let mut play = Self {
            bodies: vec![lab.ball(at(0.0, 1.0), 1.0)],
            lab,
            dice: Dice::new(seed),
            links: Vec::new(),
            ropes: Vec::new(),
            grips: Vec::new(),
            cloths: Vec::new(),
            shells: Vec::new(),
            reeled: false,
            verbose,
        };
        if seed.is_multiple_of(5) {
            play.add_sleepers();
        }
        play
    }

    /// Random objects seldom come to rest, so some seeds start with a few that have.
    fn add_sleepers(&mut self) {
        let lab = &mut self.lab;
        let line = RopeBuilder::between(at(0.0, 2.0), self.bodies[0]).segments(4);
        let line = lab.add_rope(line.drag(10.0));
        let coil = lab.add_rope(RopeBuilder::new(at(-1.0, 0.02), at(0.0, 0.02)).segments(4));
        let drape = ClothBuilder::grid(4, 4, 0.1).origin(at(0.5, 1.5)).pinned(Pins::Top);
        let drape = lab.add_cloth(drape.damping(10.0));
        lab.run(2.0);
        assert!(lab.rope(line).is_sleeping() && lab.rope(coil).is_sleeping());
        assert!(lab.cloth(drape).is_sleeping());
        self.ropes.extend([line, coil]);
        self.cloths.push(drape);
    }

    fn run(mut self) {
        for turn in 0..MOVES_PER_SEED {
            let tables = [calls::ADD, calls::CHANGE, calls::CHANGE, game::MOVES, game::TIME];
            let table = if turn < 8 { calls::ADD } else { self.dice.of(&tables) };
            let (name, act) = self.dice.of(table);
            self.note(name);
            let before = self.lab.host.snapshot();
            if let Some(Err(error)) = act(&mut self) {
                self.note(&error);
                checks::nothing_changed_since(&before, &mut self.lab, name);
            }
            checks::all_is_sound(&self.lab);
        }
        checks::nothing_is_left_behind(self.lab);
    }

    fn note<T: std::fmt::Debug>(&self, what: T) -> T {
        if self.verbose {
            eprintln!("{what:?}");
        }
        what
    }
}

/// Plays every seed, whether or not an earlier one fails.
fn play_all(seeds: Vec<u32>) {
    let fails = |&&seed: &&u32| {
        let play = AssertUnwindSafe(|| Play::new(seed, seeds.len() == 1).run());
        catch_unwind(play).inspect_err(|_| eprintln!("that was seed {seed}")).is_err()
    };
    let failed: Vec<_> = seeds.iter().filter(fails).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

#[test]
fn no_sequence_of_calls_breaks_a_promise() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (first, count) = (setting("FUZZ_FROM", 0), setting("FUZZ", 12));
    play_all((first..first + count).collect());
}

/// In these seeds a solve fails, and more rope runs through a node than the segment beside it has.
#[test]
fn a_rope_keeps_its_mass_when_a_segment_runs_out() {
    play_all(if DIM == 2 { vec![101, 374, 449] } else { vec![27, 89, 122] });
}
