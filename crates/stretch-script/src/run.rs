//! Playing a scene from start to end.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::error::{Result, SceneError};
use crate::expect::Expectation;
use crate::report::{Report, TimedEvent, TimedInfo};
use crate::scene::{Cue, Timeline, placed};
use crate::sim::{self, Simulation};
use crate::{Replay, Scene};

impl Scene {
    /// Builds the world, plays the scene and judges its expectations.
    ///
    /// An expectation that fails is in the report. The error is for a scene that is wrong in itself.
    pub fn run(&self) -> Result<Report, SceneError> {
        self.start()?.finish()
    }

    /// [`run`](Self::run), recording what happens so that it can be watched.
    pub fn record(&self) -> Result<(Report, Replay), SceneError> {
        let mut run = self.start()?;
        run.record();
        let report = run.finish()?;
        let replay = run.replay.unwrap_or_else(|| Replay::new(self));
        Ok((report, replay))
    }

    /// Builds the world, to be played one step at a time.
    pub fn start(&self) -> Result<Run<'_>, SceneError> {
        Run::new(self).map_err(|fault| self.locate(fault))
    }
}

/// A scene that is being played.
///
/// ```
/// let scene = stretch_script::Scene::parse("duration = 1\n[[body]]\nname = 'stone'")?;
/// let mut run = scene.start()?;
/// while run.step()? && run.value("stone.position.y")? > -1.0 {}
/// assert!((run.time() - 0.45).abs() < 0.02);
/// # Ok::<(), stretch_script::SceneError>(())
/// ```
pub struct Run<'a> {
    scene: &'a Scene,
    timeline: Timeline,
    tick: usize,
    sim: Box<dyn Simulation>,
    cues: VecDeque<Cue>,
    expectations: Vec<Expectation>,
    events: Vec<TimedEvent>,
    replies: Vec<TimedInfo>,
    replay: Option<Replay>,
}

impl<'a> Run<'a> {
    fn new(scene: &'a Scene) -> Result<Self> {
        let timeline = Timeline::of(&scene.file)?;
        let sim = sim::build(&scene.file, timeline.dt as f32)?;
        let cues = scene.file.cues(&timeline)?.into();
        let watch = |table| placed(table, |table| Expectation::new(table, &timeline, &*sim));
        let expectations = scene.file.expect.iter().map(watch).collect::<Result<_>>()?;
        let (events, replies, replay) = Default::default();
        let mut run =
            Self { scene, timeline, tick: 0, sim, cues, expectations, events, replies, replay };
        run.observe();
        Ok(run)
    }

    /// The number of steps in the whole scene.
    pub fn steps(&self) -> usize {
        self.timeline.steps
    }

    /// The time played so far, in s.
    pub fn time(&self) -> f64 {
        self.timeline.time(self.tick)
    }

    /// Every `"<name>.<quantity>"` of the scene, in the order of the names.
    pub fn quantities(&self) -> Vec<String> {
        self.sim.quantities()
    }

    /// Reads a `"<name>.<quantity>"`. It is NaN while the object is not there, and an error if the scene has
    /// no such name or quantity.
    pub fn value(&self, path: &str) -> Result<f32, SceneError> {
        self.sim.probe(path).map_err(|fault| self.scene.locate(fault))
    }

    /// Records a [`replay`](Self::replay) from here on.
    pub fn record(&mut self) {
        let time = self.time();
        self.replay.insert(Replay::new(self.scene)).capture(time, &*self.sim);
    }

    /// What has been recorded. It has its events and plots after [`finish`](Self::finish).
    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_ref()
    }

    /// Carries out the commands that are due and takes a step, or returns false at the scene's end.
    pub fn step(&mut self) -> Result<bool, SceneError> {
        let stepped = self.advance()?;
        if stepped {
            self.observe();
        }
        Ok(stepped)
    }

    /// The same, but it returns how long the commands and the step took by the wall clock, or `None` at the scene's end.
    /// Watching the expectations is not counted.
    pub fn timed_step(&mut self) -> Result<Option<Duration>, SceneError> {
        let start = Instant::now();
        let took = self.advance()?.then(|| start.elapsed());
        Ok(took.inspect(|_| self.observe()))
    }

    /// Plays what is left, and judges the expectations.
    pub fn finish(&mut self) -> Result<Report, SceneError> {
        while self.step()? {}
        let report = self.report().map_err(|fault| self.scene.locate(fault))?;
        if let Some(replay) = &mut self.replay {
            replay.finish(&report, self.expectations.iter().map(|it| it.plot(&self.events)));
        }
        Ok(report)
    }

    fn advance(&mut self) -> Result<bool, SceneError> {
        self.play_tick().map_err(|fault| self.scene.locate(fault))
    }

    fn play_tick(&mut self) -> Result<bool> {
        let (tick, time) = (self.tick, self.time());
        while let Some(cue) = self.cues.pop_front_if(|cue| cue.tick == tick) {
            let reply = self.sim.apply(&cue.action).map_err(|fault| fault.at(cue.offset))?;
            self.replies.extend(reply.map(|info| TimedInfo { time, info }));
        }
        if tick == self.steps() {
            return Ok(false);
        }
        self.tick += 1;
        self.sim.step(self.tick, self.timeline.time(self.tick), &mut self.events)?;
        Ok(true)
    }

    fn observe(&mut self) {
        for expectation in &mut self.expectations {
            expectation.watch(self.tick, &*self.sim);
        }
        if let Some(replay) = &mut self.replay {
            replay.capture(self.timeline.time(self.tick), &*self.sim);
        }
    }

    fn report(&self) -> Result<Report> {
        let Self { scene, timeline, events, .. } = self;
        let lines = scene.lines(scene.file.expect.iter().map(|table| table.span().start));
        let verdicts = (self.expectations.iter().zip(lines))
            .map(|(expectation, line)| expectation.judge(scene.path(), line, events, timeline));
        let info = self.sim.info()?;
        Ok(Report {
            steps: timeline.steps,
            duration: self.time(),
            expectations: verdicts.collect(),
            events: events.clone(),
            replies: self.replies.clone(),
            warnings: scene.warnings(timeline, &info),
            info,
            hash: format!("{:016x}", self.sim.hash()?),
        })
    }
}
