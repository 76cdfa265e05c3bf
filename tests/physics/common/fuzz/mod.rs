//! Random sequences of calls, by the game and on the library, with ordinary and extreme values.
//!
//! `FUZZ` sets the number of seeds, and `FUZZ_FROM` the first. A single seed lists its calls.
//! `FUZZ_MILLISECONDS` ends a seed at the first move after that time.

mod alone;
mod builders;
mod calls;
mod checks;
mod commands;
mod dice;
mod game;
mod hosting;
mod looks;
mod rare;
mod rigs;
mod witness;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::lab::{self, *};
use super::saves;
use dice::Dice;
use witness::Witness;

const MOVES_PER_SEED: usize = 80;

/// `None` if there was nothing to act on.
type Outcome = Option<Result<(), StretchError>>;
type Move = (&'static str, fn(&mut Play) -> Outcome);

/// Each move comes from one of these. A table that is listed twice is picked twice as often.
const TABLES: &[&[Move]] = &[
    calls::ADD,
    calls::CHANGE,
    calls::CHANGE,
    game::MOVES,
    game::TIME,
    rigs::MOVES,
    hosting::MOVES,
    RARE,
    game::TIME,
    SAVES,
];
const SAVES: &[Move] = &[("step, load a save and step again", game::save_and_load)];
const RARE: &[Move] = &[
    ("add an object with the rarer settings", rare::add),
    ("command", commands::execute),
    ("command", commands::execute),
    ("look closely", looks::look),
    ("play with an object alone", alone::play),
];

/// A world, and every handle that it has given out, stale or not.
struct Play {
    seed: u32,
    lab: Lab,
    dice: Dice,
    bodies: Vec<RigidBodyHandle>,
    links: Vec<LinkHandle>,
    ropes: Vec<RopeHandle>,
    grips: Vec<GripHandle>,
    cloths: Vec<ClothHandle>,
    shells: Vec<SoftShellHandle>,
    solids: Vec<SoftSolidHandle>,
    chains: Vec<HingeChain>,
    /// A winch has been set, so ropes may gain and lose mass.
    reeled: bool,
    verbose: bool,
}

impl Play {
    fn new(seed: u32, verbose: bool) -> Self {
        let mut lab = Lab::new();
        lab.floor();
        lab.host.register(Witness::default()).unwrap();
        lab.host.enable("witness").unwrap();
        lab.host.register(hosting::Shove::default()).unwrap();
        lab.host.register(JointStrength::default()).unwrap();
        let planet = GravityField::uniform(Vector::ZERO).attractor(at(0.0, -10.0), 10.0, G);
        lab.host.register(Gravity::new(planet).unwrap()).unwrap();
        let mut play = Self {
            bodies: vec![lab.ball(at(0.0, 1.0), 1.0)],
            seed,
            lab,
            dice: Dice::new(seed),
            links: Vec::new(),
            ropes: Vec::new(),
            grips: Vec::new(),
            cloths: Vec::new(),
            shells: Vec::new(),
            solids: Vec::new(),
            chains: Vec::new(),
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
        let (start, patience) = (Instant::now(), setting("FUZZ_MILLISECONDS", u32::MAX));
        for turn in 0..MOVES_PER_SEED {
            if start.elapsed().as_millis() > patience.into() {
                eprintln!("seed {} ends at move {turn}: its time is up", self.seed);
                break;
            }
            let table = if turn < 8 { calls::ADD } else { self.dice.of(TABLES) };
            let (name, act) = self.dice.of(table);
            self.note(name);
            let before = self.lab.host.snapshot();
            if let Some(Err(error)) = act(&mut self) {
                self.note(&error);
                checks::nothing_changed_since(&before, &mut self.lab, name);
            }
            if self.has_overflowed() {
                eprintln!("seed {} ends at move {turn}: a multibody overflowed", self.seed);
                break;
            }
            checks::all_is_sound(&self.lab);
        }
        checks::nothing_is_left_behind(self.lab);
    }

    fn has_overflowed(&self) -> bool {
        self.lab.host.capability::<Witness>().unwrap().saw_overflow
    }

    fn note<T: std::fmt::Debug>(&self, what: T) -> T {
        if self.verbose {
            eprintln!("{what:?}");
        }
        what
    }
}

/// Every seed is played, whether or not an earlier one fails.
#[test]
fn no_sequence_of_calls_breaks_a_promise() {
    let (first, count) = (setting("FUZZ_FROM", 0), setting("FUZZ", 12));
    let fails = |&seed: &u32| {
        let play = AssertUnwindSafe(|| Play::new(seed, count == 1).run());
        let (start, outcome) = (Instant::now(), catch_unwind(play));
        if outcome.is_err() || start.elapsed().as_secs() > 0 {
            eprintln!("that was seed {seed}, which took {:.1?}", start.elapsed());
        }
        outcome.is_err()
    };
    let failed: Vec<_> = (first..first + count).filter(fails).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
