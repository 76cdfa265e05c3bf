//! Curtains and ropes on one thread and on two. The fingerprints of their last frames must be equal.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::cloth::Scene;
use crate::engines::{self, OURS, Result, Simulation};
use crate::gauge::Gauge;
use crate::race::{Entrant, Race};

pub fn many_cloths() -> Result<Race> {
    curtains(16, 32)
}

pub fn large_cloth() -> Result<Race> {
    curtains(1, 256)
}

/// A hundred ropes swing from one end.
pub fn many_ropes() -> Result<Race> {
    let rope = RopeBuilder::new(Vector::ZERO, Vector::X * 2.0).fix_from().can_sleep(false);
    race(100, |stretch| stretch.add_rope(rope.clone()).map(drop))
}

fn curtains(count: usize, side: usize) -> Result<Race> {
    let scene = Scene::curtain(side);
    race(count, |stretch| stretch.add_cloth(scene.builder()).map(drop))
}

fn race(
    count: usize,
    add: impl Fn(&mut StretchMut<'_>) -> std::result::Result<(), StretchError>,
) -> Result<Race> {
    let enter = |(threads, setting)| {
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started");
        Entrant::new(OURS, setting, vec![Gauge::last("fingerprint", "", fingerprint)], || {
            let mut host = engines::host(PhysicsWorld::new())?;
            for _ in 0..count {
                add(&mut host.stretch()?)?;
            }
            Ok(Pooled(pool, host))
        })
    };
    let entrants = [(2, "two threads"), (1, "one thread")].into_iter().map(enter);
    Ok(Race { steps: 120, entrants: entrants.collect::<Result<_>>()? })
}

/// Four digits that depend on every bit.
fn fingerprint(points: &[Vector]) -> f32 {
    let words = points.iter().flat_map(Vector::to_array).map(f32::to_bits);
    words.fold(0, |sum, word| (sum * 31 + u64::from(word)) % 9973) as f32
}

struct Pooled(ThreadPool, PhysicsHost);

impl Simulation for Pooled {
    fn step(&mut self) {
        self.0.install(|| self.1.step());
    }

    fn points(&self) -> Vec<Vector> {
        self.1.points()
    }
}
