//! Holding a frame budget.

use std::time::Duration;

use super::stretch::{Stretch, StretchCommand};

/// It decides on the median of this many steps, so that a hitch changes nothing.
const WINDOW: usize = 15;
/// Each cut leaves this share of the effort, down to [`LEAST_EFFORT`].
const CUT: f32 = 0.75;
const LEAST_EFFORT: f32 = 0.4;
/// A cut is undone if the step should then take under this share of the budget.
const UNDO_SHARE: f64 = 0.9;

/// Keeps the time of the `stretch` capability's step within a budget. It lowers the effort first, and
/// stops cloths last, by their priority. It undoes its cuts when there is time again.
///
/// It changes nothing itself. It answers with commands, which the game carries out, and can record for a
/// replay or send to its peers. So the clock never reaches the simulation unseen.
#[derive(Clone, Debug)]
pub struct Governor {
    budget: Duration,
    window: Vec<Duration>,
    /// The latest is last.
    cuts: Vec<Cut>,
}

#[derive(Clone, Debug)]
struct Cut {
    undo: StretchCommand,
    /// The step's time before the cut and after it, in s.
    before: f64,
    after: Option<f64>,
    /// The cloth particles that were asked for then.
    asked: usize,
}

impl Governor {
    /// A governor for steps that may take `budget` each.
    pub fn new(budget: Duration) -> Self {
        Self { budget, window: Vec::with_capacity(WINDOW), cuts: Vec::new() }
    }

    /// Call this after each step, with the time that it `took`, such as `stretch.profile().time()`.
    pub fn advise(&mut self, took: Duration, stretch: &Stretch) -> Option<StretchCommand> {
        self.window.push(took);
        if self.window.len() < WINDOW {
            return None;
        }
        let usual = self.window.select_nth_unstable(WINDOW / 2).1.as_secs_f64();
        self.window.clear();
        if let Some(cut) = self.cuts.last_mut() {
            cut.after.get_or_insert(usual);
        }

        let budget = self.budget.as_secs_f64();
        if usual > budget {
            return self.cut(usual, stretch);
        }
        // Once cloths have gone, what a cut saved says nothing any more.
        let spare = |cut: &mut Cut| {
            stretch.particles().asked < cut.asked || cut.time_without(usual) < UNDO_SHARE * budget
        };
        self.cuts.pop_if(spare).map(|cut| cut.undo)
    }

    fn cut(&mut self, before: f64, stretch: &Stretch) -> Option<StretchCommand> {
        let (effort, count) = (stretch.effort(), stretch.particles());
        let [cut, undo] = if effort > LEAST_EFFORT {
            [(CUT * effort).max(LEAST_EFFORT), effort]
                .map(|effort| StretchCommand::SetEffort { effort })
        } else if count.stepped > 0 {
            let fewer = stretch.particle_budget_under((CUT * count.stepped as f32) as usize);
            [fewer, count.budget].map(|particles| StretchCommand::SetParticleBudget { particles })
        } else {
            return None;
        };
        self.cuts.push(Cut { undo, before, after: None, asked: count.asked });
        Some(cut)
    }
}

impl Cut {
    /// What a step that takes `now` would take if this were undone: the lesser of two guesses, that it
    /// saved a fixed time and that it saved a fixed share.
    fn time_without(&self, now: f64) -> f64 {
        let after = self.after.unwrap_or(now);
        (now + self.before - after).min(now * self.before / after)
    }
}
