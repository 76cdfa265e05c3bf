//! Recording a run, within a bound on its size.

mod figure;
mod page;
mod plot;

use serde::Serialize;

pub(crate) use figure::{Figure, Mesh, Style};
pub(crate) use plot::Plot;

use crate::sim::Simulation;
use crate::{Report, Scene};

/// The most points kept over all frames. Past it, every other frame is dropped. Three strains, or three
/// indices of a mesh, count as a point.
const MAX_POINTS: usize = 1_000_000;
/// What a frame or a figure takes up beside its points, counted as points.
const OVERHEAD: usize = 4;
/// The most events that are marked and listed. Past it, they are thinned out evenly.
const MAX_EVENTS: usize = 500;
/// The shortest time between frames, in s: just under that of 30 a second.
const FRAME: f64 = 0.033;
/// Positions are written as whole numbers of this, in m.
const GRAIN: f32 = 5e-4;

/// A recorded run.
#[derive(Clone, Debug)]
pub struct Replay {
    title: String,
    flat: bool,
    /// Whether gravity points up the y axis, as in a world of screen pixels.
    y_down: bool,
    grain: f32,
    interval: f64,
    frames: Vec<(f64, Vec<Figure>)>,
    points: usize,
    log: String,
    duration: f64,
    /// The time of each event, and the event in words.
    events: Vec<(f64, String)>,
    checks: Vec<Check>,
}

/// How an expectation came out.
#[derive(Clone, Debug, Serialize)]
struct Check {
    passed: bool,
    text: String,
    plot: Plot,
}

impl Replay {
    pub(crate) fn new(scene: &Scene) -> Self {
        let file = &scene.file;
        let name = scene.path().and_then(|path| path.file_name());
        Self {
            title: name.map_or("scene".into(), |name| name.to_string_lossy().into()),
            flat: file.dim.as_ref().is_some_and(|dim| *dim.get_ref() == 2),
            y_down: file
                .gravity
                .as_ref()
                .is_some_and(|g| g.get_ref().get(1).is_some_and(|&y| y > 0.0)),
            grain: GRAIN * file.length_unit.as_ref().map_or(1.0, |unit| *unit.get_ref()),
            interval: FRAME,
            frames: Vec::new(),
            points: 0,
            log: String::new(),
            duration: 0.0,
            events: Vec::new(),
            checks: Vec::new(),
        }
    }

    pub(crate) fn capture(&mut self, time: f64, sim: &dyn Simulation) {
        if self.frames.last().is_some_and(|(last, _)| time - last < self.interval) {
            return;
        }
        self.frames.push((time, sim.draw()));
        self.points += self.size_of(self.frames.len() - 1);
        if self.points > MAX_POINTS && self.frames.len() > 2 {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.points = (0..self.frames.len()).map(|frame| self.size_of(frame)).sum();
            self.interval = 0.99 * (self.frames[1].0 - self.frames[0].0);
        }
    }

    /// What a frame adds to the page, counted as points. A mesh counts where it changes, as in a tear.
    fn size_of(&self, frame: usize) -> usize {
        let before = frame.checked_sub(1).map_or(&[][..], |frame| &self.frames[frame].1);
        let size = |(index, figure): (usize, &Figure)| {
            let same = before.get(index).is_some_and(|before| before.mesh == figure.mesh);
            let indices = if same { 0 } else { figure.mesh.indices.len() };
            OVERHEAD + figure.points.len() + (figure.strains.len() + indices) / 3
        };
        OVERHEAD + self.frames[frame].1.iter().enumerate().map(size).sum::<usize>()
    }

    pub(crate) fn finish(&mut self, report: &Report, plots: impl Iterator<Item = Plot>) {
        self.duration = report.duration;
        let stride = report.events.len().div_ceil(MAX_EVENTS).max(1);
        let events: Vec<_> = report.events.iter().step_by(stride).cloned().collect();
        self.events = events.iter().map(|event| (event.time, event.to_string())).collect();
        self.log = Report { events, ..report.clone() }.to_string();
        if stride > 1 {
            self.log.insert_str(0, &format!("One event in {stride} is shown.\n"));
        }
        self.checks = (report.expectations.iter().zip(plots))
            .map(|(verdict, plot)| Check {
                passed: verdict.passed,
                text: verdict.to_string(),
                plot,
            })
            .collect();
    }
}
