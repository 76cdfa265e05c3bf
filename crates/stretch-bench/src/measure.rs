//! Timing engines side by side.

use std::time::Instant;

use rapier3d::prelude::Vector;

use crate::curtain::Curtain;

const STEPS: usize = 300;
/// Engines take turns of this many steps, so that a slow spell of the machine falls on all of them.
const TURN: usize = 30;

/// One engine's copy of a scene.
pub trait Engine {
    fn name(&self) -> &'static str;
    fn step(&mut self);
    /// Row by row.
    fn positions(&self) -> Vec<Vector>;
}

pub struct Measured {
    pub engine: &'static str,
    /// In s.
    pub median_step: f64,
    /// The mean over the warp and weft edges, in the frame where that is worst.
    pub mean_strain: f32,
    pub worst_strain: f32,
}

/// One step's time, and the mean and worst strain after it.
type Sample = (f64, [f32; 2]);

pub fn race(curtain: &Curtain, engines: &mut [Box<dyn Engine>]) -> Vec<Measured> {
    let mut samples = vec![Vec::new(); engines.len()];
    for _ in 0..STEPS / TURN {
        for (engine, samples) in engines.iter_mut().zip(&mut samples) {
            for _ in 0..TURN {
                let start = Instant::now();
                engine.step();
                samples.push((start.elapsed().as_secs_f64(), curtain.strains(&engine.positions())));
            }
        }
    }
    let summarise = |(engine, mut samples): (&mut Box<dyn Engine>, Vec<Sample>)| {
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let worst = |i: usize| samples.iter().map(|s| s.1[i]).max_by(f32::total_cmp).unwrap_or(0.0);
        Measured {
            engine: engine.name(),
            median_step: samples[STEPS / 2].0,
            mean_strain: worst(0),
            worst_strain: worst(1),
        }
    };
    engines.iter_mut().zip(samples).map(summarise).collect()
}
