//! Whatever a player does, a world that nothing drives gains no energy.
//!
//! `SEEDS=100` runs more seeds, from `SEEDS_FROM` on. A seed that fails is written out as a scene file that fails
//! in the same way, and can go into `tests/scenes/` as it is.

use std::path::Path;

use rayon::prelude::*;
use stretch_random_play::{PLAY, RandomPlay};
use stretch_script::Scene;

/// How long a scene is watched for after the play, in s.
const AFTERMATH: f32 = 4.0;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
}

/// The energy may pass what it was when the play ended by 5 % of what there was above rest, plus the work of
/// lifting everything by 1 cm. It may climb as far from any later low, give or take half of the elastic energy:
/// that of rigid threads is only an estimate.
fn check(seed: u64, dim: usize) -> Result<(), String> {
    let play = RandomPlay::new(seed, dim, AFTERMATH);
    let scene = Scene::parse(&play.text)
        .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}", play.text));
    let (mut run, mut energies) =
        (scene.start().unwrap_or_else(|error| panic!("seed {seed}: {error}")), Vec::new());
    let mut elastic = 0.0_f32;
    // A command fails if its object has faulted, and the fault is counted below.
    while run.step().unwrap_or(false) {
        if run.time() > f64::from(PLAY) {
            energies.push(run.value("world.energy").unwrap());
            elastic = elastic.max(run.value("world.elastic_energy").unwrap());
        }
    }
    let (mut lowest, mut rise) = (f32::INFINITY, 0.0_f32);
    for &energy in &energies {
        lowest = lowest.min(energy);
        rise = rise.max(energy - lowest);
    }
    let start = energies.first().copied().unwrap_or_default();
    let allowed = 0.05 * (start - lowest) + play.mass * 9.81 * 0.01;
    let faults = run
        .finish()
        .map_or(1, |it| it.events.iter().filter(|it| it.event == "stretch:fault").count());
    let gain = energies.iter().fold(0.0, |most, it| (it - start).max(most));
    let (ceiling, climb) = (start + allowed, allowed + 0.5 * elastic);
    if gain <= allowed && rise <= climb && faults == 0 {
        return Ok(());
    }

    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("play-{dim}d-{seed}.toml"));
    let (from, to) = (PLAY + 1.0 / 60.0, PLAY + AFTERMATH);
    let expect = format!("[[expect]]\nvalue = 'world.energy'\nduring = [{from}, {to}]");
    let text = format!(
        "{}\n{expect}\nmax = {ceiling}\n\n{expect}\nstat = 'rise'\nmax = {climb}\n\n\
[[expect]]\nevent = 'stretch:fault'\ncount = 0\n",
        play.text
    );
    std::fs::write(&path, text).unwrap();
    Err(format!(
        "{}: gains {gain} of {allowed} J and climbs {rise} of {climb} J, with {faults} faults",
        path.display()
    ))
}

fn sweep(dim: usize) {
    let first = setting("SEEDS_FROM", 0);
    let seeds = (first..first + setting("SEEDS", 6)).into_par_iter();
    let failures: Vec<_> = seeds.filter_map(|seed| check(seed, dim).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn no_energy_comes_from_nothing_in_2d() {
    sweep(2);
}

#[test]
fn no_energy_comes_from_nothing_in_3d() {
    sweep(3);
}
