//! Timing simulations side by side.

use std::alloc::System;
use std::time::Instant;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::engines::{Result, Simulation};
use crate::gauge::{Gauge, Reading};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Entrants take turns of this many steps, so that a slow spell of the machine falls on all of them.
const TURN: usize = 30;

/// A scene, and those that run it. Ratios are to the first entrant.
pub struct Race {
    pub steps: usize,
    pub entrants: Vec<Entrant>,
}

/// One engine at one setting, with the gauges of its quality.
pub struct Entrant {
    simulation: Box<dyn Simulation>,
    gauges: Vec<Gauge>,
    /// The seconds and the allocations of each step.
    times: Vec<f64>,
    allocations: Vec<usize>,
    outcome: Outcome,
}

#[derive(Default)]
pub struct Outcome {
    pub engine: &'static str,
    pub setting: String,
    /// Of the median step.
    pub seconds: f64,
    pub allocations: usize,
    /// All that its world holds on the heap after the last step.
    pub bytes: usize,
    /// The particles and dynamic bodies in that world.
    pub points: usize,
    pub quality: Vec<Reading>,
}

impl Entrant {
    pub fn new<S: Simulation + 'static>(
        engine: &'static str,
        setting: impl Into<String>,
        gauges: Vec<Gauge>,
        build: impl FnOnce() -> Result<S>,
    ) -> Result<Self> {
        let mut outcome = Outcome { engine, setting: setting.into(), ..Outcome::default() };
        let heap = Region::new(HEAP);
        let simulation = Box::new(build()?);
        outcome.charge(&heap);
        Ok(Self { simulation, gauges, times: Vec::new(), allocations: Vec::new(), outcome })
    }

    pub fn engine(&self) -> &'static str {
        self.outcome.engine
    }

    fn step(&mut self) {
        let (heap, start) = (Region::new(HEAP), Instant::now());
        self.simulation.step();
        let seconds = start.elapsed().as_secs_f64();
        self.allocations.push(self.outcome.charge(&heap));
        self.times.push(seconds);
        let points = self.simulation.points();
        self.gauges.iter_mut().for_each(|gauge| gauge.watch(&points));
    }

    fn finish(mut self) -> Outcome {
        self.times.sort_by(f64::total_cmp);
        self.allocations.sort_unstable();
        let (middle, points) = (self.times.len() / 2, self.simulation.points());
        Outcome {
            seconds: self.times[middle],
            allocations: self.allocations[middle],
            points: points.len(),
            quality: self.gauges.iter().map(|gauge| gauge.read(&points)).collect(),
            ..self.outcome
        }
    }
}

impl Outcome {
    /// Adds what the heap has gained, and returns the number of allocations.
    fn charge(&mut self, heap: &Region<'_, System>) -> usize {
        let change = heap.change();
        self.bytes = (self.bytes + change.bytes_allocated).saturating_sub(change.bytes_deallocated);
        change.allocations + change.reallocations
    }
}

impl Race {
    pub fn run(mut self) -> Vec<Outcome> {
        for done in (0..self.steps).step_by(TURN) {
            for entrant in &mut self.entrants {
                (done..self.steps).take(TURN).for_each(|_| entrant.step());
            }
        }
        self.entrants.into_iter().map(Entrant::finish).collect()
    }
}
