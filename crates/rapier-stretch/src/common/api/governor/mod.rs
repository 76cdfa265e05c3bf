//! Holding a frame budget.

mod cuts;

use std::collections::VecDeque;
use std::time::Duration;

use super::common;
use super::stretch::{Stretch, StretchCommand};
use cuts::{Cut, Lever};

/// It remembers this many steps, and undoes no cut until so many in a row have kept to the budget.
const WINDOW: usize = 15;
/// A step is a spike if its work is this many times the usual.
const SPIKE: f64 = 1.2;
/// A slow step with no more work than usual may be a hitch of the machine. It takes this many in a row to cause a cut.
const PATIENCE: usize = 3;
/// A cut is undone if the step should then take under this share of the budget.
const UNDO_SHARE: f64 = 0.9;
/// A lower work limit costs nothing while it is not reached, so it stays for this many steps in case the spike returns.
const VIGIL: usize = 300;

/// Keeps the time of the `stretch` capability's step within a budget.
///
/// It answers a spike in the very next step, and cuts where the [cost](Stretch::costs) is. It lowers the work limit if
/// contacts and loads are to blame, and else the effort of the costliest objects. Last, it freezes costly cloths by their
/// priority, but never one that bears a load. It undoes its cuts when there is time again.
///
/// It changes nothing itself. It answers with commands, which the game carries out, and can record for a
/// replay or send to its peers. So the clock never reaches the simulation unseen.
#[derive(Clone, Debug)]
pub struct Governor {
    budget: Duration,
    /// The latest is last, here and among the cuts.
    samples: VecDeque<Sample>,
    cuts: Vec<Cut>,
    /// How many steps in a row have been over the budget, within it, and short of the work limit.
    slow: usize,
    calm: usize,
    unlimited: usize,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    seconds: f64,
    /// In operations.
    work: f64,
}

impl Governor {
    /// A governor for steps that may take `budget` each.
    pub fn new(budget: Duration) -> Self {
        Self {
            budget,
            samples: VecDeque::with_capacity(WINDOW),
            cuts: Vec::new(),
            slow: 0,
            calm: 0,
            unlimited: 0,
        }
    }

    /// Call this after each step, with the time that it `took`, such as `stretch.profile().time()`.
    pub fn advise(&mut self, took: Duration, stretch: &Stretch) -> Option<StretchCommand> {
        let cost = stretch.profile().cost;
        let latest = Sample { seconds: took.as_secs_f64(), work: cost.work() as f64 };
        let is_spike = self.median(|it| it.work).is_some_and(|usual| latest.work > SPIKE * usual);
        if self.samples.len() == WINDOW {
            self.samples.pop_front();
        }
        self.samples.push_back(latest);
        (self.slow, self.calm) =
            if took > self.budget { (self.slow + 1, 0) } else { (0, self.calm + 1) };
        self.unlimited = if cost.limited { 0 } else { self.unlimited + 1 };

        self.drop_outdated_cuts(stretch);
        if let Some(place) = self.cuts.iter().position(|cut| cut.lever.is_holding_a_load(stretch)) {
            return Some(self.cuts.remove(place).lever.command());
        }
        if self.slow >= PATIENCE || self.slow > 0 && is_spike {
            let cut = Cut::choose(stretch, 1.0 - self.budget.as_secs_f64() / latest.seconds)?;
            (self.slow, self.unlimited) = (PATIENCE, 0);
            self.cuts.push(cut);
            return Some(cut.setting.command());
        }
        if self.calm >= WINDOW { self.undo() } else { None }
    }

    /// Undoes the latest cut, if there is time for the work that it has saved.
    fn undo(&mut self) -> Option<StretchCommand> {
        let is_idle =
            |cut: &Cut| matches!(cut.lever, Lever::WorkLimit(_)) && self.unlimited >= WINDOW;
        let place = self.cuts.iter().rposition(|cut| !is_idle(cut) || self.unlimited >= VIGIL)?;
        let (seconds, work) = (self.median(|it| it.seconds)?, self.median(|it| it.work)?);
        let then = match self.cuts[place] {
            cut if is_idle(&cut) => 0.0,
            cut if work == 0.0 => {
                seconds + cut.saved * self.cuts[place].seconds_per_operation(self.budget)
            }
            cut => seconds * (1.0 + cut.saved.min(cut.saved_for_each * work) / work),
        };
        (then < UNDO_SHARE * self.budget.as_secs_f64()).then(|| {
            self.calm = 0;
            self.cuts.remove(place).lever.command()
        })
    }

    /// Forgets the cuts to objects that are gone, and to settings that the game has changed since.
    fn drop_outdated_cuts(&mut self, stretch: &Stretch) {
        for place in (0..self.cuts.len()).rev() {
            let cut = self.cuts[place];
            let is_latest =
                !self.cuts[place + 1..].iter().any(|later| later.lever.is_like(cut.lever));
            if is_latest && cut.setting.read(stretch) != Some(cut.setting) {
                self.cuts.remove(place);
            }
        }
    }

    fn median(&self, of: impl Fn(&Sample) -> f64) -> Option<f64> {
        let mut values = [0.0; WINDOW];
        let values = &mut values[..self.samples.len()];
        values.iter_mut().zip(&self.samples).for_each(|(value, sample)| *value = of(sample));
        values.sort_unstable_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    }
}
