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
        Self {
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
        }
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

#[test]
fn no_sequence_of_calls_breaks_a_promise() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (first, count) = (setting("FUZZ_FROM", 0), setting("FUZZ", 24));
    let fails = |&seed: &u32| {
        let play = AssertUnwindSafe(|| Play::new(seed, count == 1).run());
        catch_unwind(play).inspect_err(|_| eprintln!("that was seed {seed}")).is_err()
    };
    let failed: Vec<_> = (first..first + count).filter(fails).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
