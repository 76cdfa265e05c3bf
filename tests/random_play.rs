//! Whatever a player does, a world that nothing drives gains no energy, and its cloth comes free. No step
//! does much more work than its limit.
//!
//! `SEEDS=100` runs more seeds, from `SEEDS_FROM` on. A seed that fails is written out as a scene file that fails
//! in the same way, and can go into `tests/scenes/` as it is.

use std::fmt::Write;
use std::path::Path;

use rayon::prelude::*;
use stretch_random_play::{END, PLAY, RandomPlay, UNLOADING};
use stretch_script::{Run, Scene};

/// Deeper than this in a collider, in m, an object is hooked. It is the radius of the smallest body.
const HOOKED: f32 = 0.1;

/// What contacts and loads may add to a step, in operations. It is twice the default work limit.
const MOST_ADDED_WORK: f32 = 1.6e7;

/// The dimension and the number of those first seeds that fail, as `docs/promises.md` states. They run if `SEEDS` is
/// set.
const KNOWN_MISSES: [(usize, u64); 1] = [(2, 5)];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
}

/// What a seed has done wrong, and the expectations that say so.
#[derive(Default)]
struct Findings {
    faults: Vec<String>,
    expectations: String,
}

impl Findings {
    /// `keys` say when the `value` is measured.
    fn limit(&mut self, value: &str, keys: &str, measured: f32, most: f32) {
        if measured > most {
            self.faults.push(format!("{value} is {measured} of {most}"));
            write!(self.expectations, "\n[[expect]]\nvalue = '{value}'\n{keys}\nmax = {most}\n")
                .unwrap();
        }
    }

    /// The energy may pass what it was when the play ended by 5 % of what there was above rest, plus the work of
    /// lifting everything by 1 cm. It may climb as far from any later low, give or take half of the `elastic` energy:
    /// that of rigid threads is only an estimate.
    fn check_energy(&mut self, play: &RandomPlay, energies: &[f32], elastic: f32) {
        let (mut lowest, mut rise) = (f32::INFINITY, 0.0_f32);
        for &energy in energies {
            lowest = lowest.min(energy);
            rise = rise.max(energy - lowest);
        }
        let start = energies.first().copied().unwrap_or_default();
        let allowed = 0.05 * (start - lowest) + play.mass * 9.81 * 0.01;
        let during = format!("during = [{}, {UNLOADING}]", PLAY + 1.0 / 60.0);
        self.limit(
            "world.energy",
            &during,
            energies.iter().copied().fold(start, f32::max),
            start + allowed,
        );
        self.limit(
            "world.energy",
            &format!("{during}\nstat = 'rise'"),
            rise,
            allowed + 0.5 * elastic,
        );
    }

    /// Nothing is hooked in a collider or crossed. Once the loads are gone, no cloth is stretched.
    fn check_freedom(&mut self, play: &RandomPlay, run: &Run<'_>, time: f32) {
        let mut limit = |name: &str, quantity: &str, most: f32| {
            let value = format!("{name}.{quantity}");
            self.limit(&value, &format!("at = {time}"), run.value(&value).unwrap(), most);
        };
        for (kind, name) in &play.names {
            if ["cloth", "soft_body", "solid", "rope"].contains(kind) {
                limit(name, "penetration", HOOKED);
            }
            if *kind == "cloth" && time > UNLOADING && !play.hammocks.contains(name) {
                limit(name, "strain", 0.1);
            }
            if ["cloth", "soft_body", "solid"].contains(kind) && play.has_layers {
                limit(name, "crossings", 0.0);
            }
        }
    }
}

fn check(seed: u64, dim: usize, limits_work: bool) -> Result<(), String> {
    let play = RandomPlay::new(seed, dim);
    let scene = Scene::parse(&play.text)
        .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}", play.text));
    let mut run = scene.start().unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    let (mut findings, mut energies, mut elastic) = (Findings::default(), Vec::new(), 0.0_f32);
    let mut added_work = 0.0_f32;
    // A command fails if its object has faulted, and the fault is counted below.
    while run.step().unwrap_or(false) {
        let time = run.time() as f32;
        added_work = added_work.max(run.value("world.added_work").unwrap());
        if PLAY < time && time <= UNLOADING {
            energies.push(run.value("world.energy").unwrap());
            elastic = elastic.max(run.value("world.elastic_energy").unwrap());
        }
        if time == UNLOADING || time == END {
            findings.check_freedom(&play, &run, time);
        }
    }
    findings.check_energy(&play, &energies, elastic);
    if limits_work {
        findings.limit(
            "world.added_work",
            &format!("during = [0, {END}]"),
            added_work,
            MOST_ADDED_WORK,
        );
    }
    if !run.finish().is_ok_and(|it| it.events.iter().all(|it| it.event != "stretch:fault")) {
        findings.faults.push("an object faults".into());
        findings.expectations += "\n[[expect]]\nevent = 'stretch:fault'\ncount = 0\n";
    }
    if findings.faults.is_empty() {
        return Ok(());
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("play-{dim}d-{seed}.toml"));
    std::fs::write(&path, play.text + &findings.expectations).unwrap();
    Err(format!("{}: {}", path.display(), findings.faults.join(", ")))
}

fn sweep(dim: usize) {
    let first = setting("SEEDS_FROM", 0);
    let is_full = std::env::var("SEEDS").is_ok();
    let is_due = |seed: &u64| is_full || !KNOWN_MISSES.contains(&(dim, *seed));
    // Large seeds do not keep to the limit, as `docs/promises.md` states.
    let limits_work = |seed: u64| is_full || seed % 4 != 3;
    let seeds = (first..first + setting("SEEDS", 6)).filter(is_due).par_bridge();
    let failures: Vec<_> =
        seeds.filter_map(|seed| check(seed, dim, limits_work(seed)).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A crate of over a tonne rips a stiff, self-colliding hammock, in a yard that uses up the work limit.
#[test]
fn a_torn_hammock_calms_down_in_a_busy_yard() {
    check(31, 3, false).unwrap();
}

#[test]
fn rough_play_leaves_no_harm_in_2d() {
    sweep(2);
}

#[test]
fn rough_play_leaves_no_harm_in_3d() {
    sweep(3);
}
