//! Timing simulations side by side.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::engines::{Result, Simulation};
use crate::gauge::{Gauge, Reading};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Entrants take turns of this many steps, so that a slow spell of the machine falls on all of them.
const TURN: usize = 30;

/// A scene, and those that run it. Ratios are to the first entrant.
pub struct Race {
    /// It ends sooner if its scenes do.
    pub steps: usize,
    pub entrants: Vec<Entrant>,
}

/// One engine at one setting, with the gauges of its quality.
pub struct Entrant {
    simulation: Box<dyn Simulation>,
    /// A second copy, whose steps are the same.
    twin: Option<Box<dyn Simulation>>,
    gauges: Vec<Gauge>,
    /// The seconds and the allocations of each step in which something was awake.
    times: Vec<f64>,
    allocations: Vec<usize>,
    outcome: Outcome,
}

#[derive(Default)]
pub struct Outcome {
    pub engine: &'static str,
    pub setting: String,
    /// Of the median step, of the one that 99 % do not exceed, and of the worst.
    pub seconds: f64,
    pub percentile: f64,
    pub worst: f64,
    /// Of the median step.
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
        Ok(Self {
            simulation,
            twin: None,
            gauges,
            times: Vec::new(),
            allocations: Vec::new(),
            outcome,
        })
    }

    /// The same, for a scene whose worst step matters. Two copies run, and each step counts with the lesser of its two times.
    /// That leaves out the hitches of the machine.
    pub fn twice<S: Simulation + 'static>(
        engine: &'static str,
        setting: impl Into<String>,
        gauges: Vec<Gauge>,
        build: impl Fn() -> Result<S>,
    ) -> Result<Self> {
        Ok(Self { twin: Some(Box::new(build()?)), ..Self::new(engine, setting, gauges, build)? })
    }

    pub fn engine(&self) -> &'static str {
        self.outcome.engine
    }

    /// Returns how many of the `steps` there were left to take.
    fn take_turn(&mut self, steps: usize) -> usize {
        let twin = self
            .twin
            .iter_mut()
            .flat_map(|twin| std::iter::from_fn(|| twin.timed_step()).take(steps));
        let mut twin = Vec::from_iter(twin).into_iter();
        for done in 0..steps {
            let heap = Region::new(HEAP);
            let Some(took) = self.simulation.timed_step() else { return done };
            let (allocations, took) =
                (self.outcome.charge(&heap), twin.next().map_or(took, |it| it.min(took)));
            if self.simulation.is_awake() || self.times.is_empty() {
                self.allocations.push(allocations);
                self.times.push(took.as_secs_f64());
            }
            let points = self.simulation.points();
            self.gauges.iter_mut().for_each(|gauge| gauge.watch(&points));
        }
        steps
    }

    fn finish(mut self) -> Outcome {
        self.times.sort_by(f64::total_cmp);
        self.allocations.sort_unstable();
        let (middle, points) = (self.times.len() / 2, self.simulation.points());
        Outcome {
            seconds: self.times[middle],
            percentile: self.times[self.times.len() * 99 / 100],
            worst: self.times[self.times.len() - 1],
            allocations: self.allocations[middle],
            points: points.len(),
            quality: self
                .gauges
                .iter()
                .map(|gauge| gauge.read(&points))
                .chain(self.simulation.readings())
                .collect(),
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
            let turns = self
                .entrants
                .iter_mut()
                .map(|entrant| entrant.take_turn(TURN.min(self.steps - done)));
            if turns.sum::<usize>() == 0 {
                break;
            }
        }
        self.entrants.into_iter().map(Entrant::finish).collect()
    }
}
