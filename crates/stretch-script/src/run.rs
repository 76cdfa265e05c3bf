//! Playing a scene from start to end.

use crate::error::{Result, SceneError};
use crate::expect::Expectation;
use crate::report::{Report, TimedInfo};
use crate::scene::{Cue, Timeline, placed};
use crate::sim::{self, Simulation};
use crate::{Replay, Scene};

impl Scene {
    /// Builds the world, plays the scene and judges its expectations.
    ///
    /// An expectation that fails is in the report. The error is for a scene that is wrong in itself.
    pub fn run(&self) -> Result<Report, SceneError> {
        self.play(|_, _| ()).map_err(|fault| self.locate(fault))
    }

    /// [`run`](Self::run), recording what happens so that it can be watched.
    pub fn record(&self) -> Result<(Report, Replay), SceneError> {
        let mut replay = Replay::new(self);
        let report = self.play(|time, sim| replay.capture(time, sim));
        let report = report.map_err(|fault| self.locate(fault))?;
        replay.finish(&report);
        Ok((report, replay))
    }

    fn play(&self, mut observe: impl FnMut(f64, &dyn Simulation)) -> Result<Report> {
        let file = &self.file;
        let timeline = Timeline::of(file)?;
        let mut sim = sim::build(file, timeline.dt as f32)?;
        let mut cues = self.cues(&timeline)?.into_iter().peekable();
        let watch = |table| placed(table, |table| Expectation::new(table, &timeline, &*sim));
        let mut expectations = file.expect.iter().map(watch).collect::<Result<Vec<_>>>()?;
        let (mut events, mut replies) = (Vec::new(), Vec::new());

        for tick in 0..=timeline.steps {
            let time = timeline.time(tick);
            if tick > 0 {
                sim.step(tick, time, &mut events)?;
            }
            expectations.iter_mut().for_each(|expectation| expectation.watch(tick, &*sim));
            observe(time, &*sim);
            while let Some(cue) = cues.next_if(|cue| cue.tick == tick) {
                let reply = sim.apply(&cue.action).map_err(|fault| fault.at(cue.offset))?;
                replies.extend(reply.map(|info| TimedInfo { time, info }));
            }
        }

        let lines = file.expect.iter().map(|table| self.line(table.span().start));
        let verdicts =
            expectations.into_iter().zip(lines).map(|(e, line)| e.judge(line, &events, &timeline));
        Ok(Report {
            steps: timeline.steps,
            duration: timeline.time(timeline.steps),
            expectations: verdicts.collect(),
            events,
            replies,
            info: sim.info()?,
            hash: format!("{:016x}", sim.hash()?),
        })
    }

    /// The commands in running order.
    fn cues(&self, timeline: &Timeline) -> Result<Vec<Cue>> {
        let cues = self.file.command.iter().map(|table| Cue::read(table, timeline));
        let grips = self.file.grips().filter_map(|grip| Cue::of_grip(grip, timeline));
        let mut cues = grips.chain(cues).collect::<Result<Vec<_>>>()?;
        cues.sort_by_key(|cue| cue.tick);
        Ok(cues)
    }
}
