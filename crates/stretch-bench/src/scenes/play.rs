//! Scene files, played from start to end: the examples, the scenes of rough contact, and seeds of random play.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rapier3d::prelude::Vector;
use stretch_random_play::RandomPlay;
use stretch_script::{Run, Scene, find_scenes};

use crate::engines::{OURS, Result, Simulation};
use crate::gauge::Reading;
use crate::race::{Entrant, Race};

/// Relative to this crate.
const FOLDERS: [&str; 3] = ["scenes", "../../examples/scenes", "../../tests/scenes/contact"];

/// Each file, with its name.
pub fn files() -> Vec<(String, PathBuf)> {
    let folders = FOLDERS.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let paths = folders.iter().flat_map(|folder| find_scenes(folder).unwrap_or_default());
    paths.filter_map(|path| Some((path.file_stem()?.to_str()?.into(), path))).collect()
}

pub fn file(path: &Path) -> Result<Race> {
    let build = || Playlist::new(vec![Scene::load(path)?]);
    Ok(Race {
        steps: usize::MAX,
        entrants: vec![Entrant::twice(OURS, "defaults", Vec::new(), build)?],
    })
}

/// As many seeds as `SEEDS` says. Every fourth is a large one.
pub fn rough(dim: usize) -> Result<Race> {
    let count: u64 = std::env::var("SEEDS").map_or(Ok(12), |it| it.parse())?;
    let enter = |(setting, is_large)| {
        let seeds = (0..count).filter(|seed| (seed % 4 == 3) == is_large);
        let scenes = seeds.map(|seed| Scene::parse(&RandomPlay::new(seed, dim).text));
        Entrant::new(OURS, setting, Vec::new(), || {
            Playlist::new(scenes.collect::<std::result::Result<_, _>>()?)
        })
    };
    let kinds = [("ordinary seeds", false), ("large seeds", true)]
        .into_iter()
        .filter(|kind| !kind.1 || count > 3);
    Ok(Race { steps: usize::MAX, entrants: kinds.map(enter).collect::<Result<_>>()? })
}

/// Some scenes, one after another.
struct Playlist {
    scenes: std::slice::Iter<'static, Scene>,
    run: Option<Run<'static>>,
    /// Of the scenes that have ended.
    failures: usize,
    /// Over all steps.
    limited: usize,
    greatest_work: f32,
}

impl Playlist {
    fn new(scenes: Vec<Scene>) -> Result<Self> {
        let mut scenes = scenes.leak().iter();
        let run = scenes.next().map(Scene::start).transpose()?;
        Ok(Self { scenes, run, failures: 0, limited: 0, greatest_work: 0.0 })
    }

    fn read(&self, path: &str) -> f32 {
        self.run.as_ref().and_then(|run| run.value(path).ok()).unwrap_or(0.0)
    }
}

impl Simulation for Playlist {
    fn step(&mut self) {
        self.timed_step();
    }

    fn timed_step(&mut self) -> Option<Duration> {
        loop {
            let run = self.run.as_mut()?;
            if let Ok(Some(took)) = run.timed_step() {
                self.limited += self.read("world.limited") as usize;
                self.greatest_work = self.greatest_work.max(self.read("world.work"));
                return Some(took);
            }
            self.failures += usize::from(!run.finish().is_ok_and(|report| report.passed()));
            self.run =
                self.scenes.next().map(|scene| scene.start().expect("the scene can be built"));
        }
    }

    fn is_awake(&self) -> bool {
        self.read("world.work") > 0.0
    }

    fn points(&self) -> Vec<Vector> {
        Vec::new()
    }

    fn readings(&self) -> Vec<Reading> {
        vec![
            Reading {
                name: "scenes that fail their expectations",
                unit: "",
                value: self.failures as f32,
            },
            Reading { name: "limited steps", unit: "", value: self.limited as f32 },
            Reading {
                name: "greatest work",
                unit: "million operations",
                value: 1e-6 * self.greatest_work,
            },
        ]
    }
}
