//! Counting the work of a step, and holding it to a limit.
//!
//! Work is counted in *operations*, and never by the clock, so a limit changes no replay. One operation is about what
//! it takes to solve one edge of a grid in SIMD lanes. The other weights, in [`operations`], are measured against that.
//!
//! Before the islands are solved, each states its [`Workload`] and is [allotted](Allotment) a share of the limit. That
//! gives it a [`Ration`]: a number of substeps, and a [`Meter`] for the work that cannot be foreseen.

use super::profile::Cost;

/// The default limit on the work that contacts and loads add to a step.
pub(crate) const DEFAULT_WORK_LIMIT: u64 = 8_000_000;
/// No island is allotted less than one part in so many of the limit. A rope that snaps taut needs that at once.
const MOST_PARTS: u64 = 50;
/// This share of a meter's spare work may be done at the very start of a step.
const HEAD_START: f64 = 0.25;
/// Substeps that have been cut go up again only by this factor or more, since each change jolts a load.
const RECOVERY: f64 = 1.3;
/// The share of a peak of work that is still expected a step later.
const LINGERING: f64 = 0.8;

/// What each piece of work counts for.
pub(crate) mod operations {
    /// In a substep: a particle of a grid, a triangle of a mesh, and a particle of a soft body.
    pub const GRID_PARTICLE: u64 = 10;
    pub const TRIANGLE: u64 = 12;
    pub const SKIN_PARTICLE: u64 = 30;
    /// In a substep: a cell of a solid.
    pub const CELL: u64 = 10;
    /// In one pass over a garment, and in posing it.
    pub const GARMENT_PARTICLE: u64 = 35;
    pub const BONE: u64 = 70;
    /// In a substep: a contact that is solved in SIMD lanes, one that is solved alone, and one that is found anew.
    pub const LANE_CONTACT: u64 = 3;
    pub const CONTACT: u64 = 25;
    pub const MOVING_CONTACT: u64 = 100;
    /// Passing over a contact that cannot touch yet.
    pub const GLANCE: u64 = 2;
    /// Measuring a distance in SIMD lanes, and alone.
    pub const LANE_QUERY: u64 = 10;
    pub const QUERY: u64 = 100;
    /// In one of Newton's iterations: a rope's node, a contact or a tie, and a product of blocks.
    pub const NODE: u64 = 120;
    pub const TERM: u64 = 100;
    pub const PRODUCT: u64 = 5;
    /// What a rod adds to that for each node.
    pub const HINGE: u64 = 240;
    /// Making the constraints of a triangle anew, after a tear.
    pub const WEAVING: u64 = 1000;
}

/// How many substeps an object or an island takes with no limit, and how many of them are its own. The rest are for
/// contacts and loads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SubstepCount {
    pub base: usize,
    pub wanted: usize,
}

impl SubstepCount {
    pub fn new(base: usize, wanted: usize) -> Self {
        Self { base: base.min(wanted), wanted }
    }

    /// For two that take their substeps together.
    pub fn max(self, other: Self) -> Self {
        Self { base: self.base.max(other.base), wanted: self.wanted.max(other.wanted) }
    }
}

/// The work of one object.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Account {
    /// Of the latest step in which it was awake.
    pub cost: Cost,
    /// In this step: what the island's meter has yet to be told of, and all the rest.
    pending: u64,
    spent: u64,
    /// Its part in the work that cannot be foreseen, as that has lately been: in a substep for a rope, and else in a
    /// step.
    pub expected: u64,
    /// What its contacts with solids have lately taken in a substep.
    pub contacts: u64,
    /// The substeps that the limit has cut it to, or zero.
    pub rationed: usize,
}

impl Account {
    pub fn begin_step(&mut self) {
        (self.pending, self.spent) = (0, 0);
    }

    #[inline]
    pub fn charge(&mut self, work: u64) {
        self.pending += work;
    }

    /// What it has been charged since the last call.
    pub fn collect(&mut self) -> u64 {
        self.spent += self.pending;
        std::mem::take(&mut self.pending)
    }

    /// Notes the work that could not be foreseen. More would have been done if the step was `hurried`.
    pub fn expect(&mut self, work: u64, hurried: bool) {
        let lingering = (self.expected as f64 * LINGERING) as u64;
        self.expected = lingering.max(if hurried { work + work / 2 } else { work });
    }

    /// Ends a step under this `ration`. Its own constraints took `own` in each substep.
    pub fn end_step(&mut self, own: u64, ration: &Ration) {
        self.collect();
        let base = self.spent.min(own * ration.base as u64);
        self.cost = Cost {
            base,
            added: self.spent - base,
            substeps: ration.substeps,
            limited: ration.is_limited(),
        };
        self.rationed = if ration.substeps < ration.wanted { ration.substeps } else { 0 };
    }
}

/// The work that an island expects in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Workload {
    pub substeps: SubstepCount,
    /// In each substep: for the objects' own constraints, and for their contacts with solids.
    pub own: u64,
    pub contacts: u64,
    /// In each substep, for Newton's iterations beyond the usual ones.
    pub iterations: u64,
    /// In the whole step: what has gone into finding contacts, and what those between layers of cloth may take.
    pub search: u64,
    pub layers: u64,
    /// The most substeps that any of the objects was cut to in the step before, or zero.
    pub rationed: usize,
}

impl Workload {
    pub fn join(self, other: Self) -> Self {
        Self {
            substeps: self.substeps.max(other.substeps),
            own: self.own + other.own,
            contacts: self.contacts + other.contacts,
            iterations: self.iterations + other.iterations,
            search: self.search + other.search,
            layers: self.layers + other.layers,
            rationed: self.rationed.max(other.rationed),
        }
    }

    /// What contacts and loads would add with no limit.
    pub fn demand(&self) -> u64 {
        let SubstepCount { base, wanted } = self.substeps;
        (wanted - base) as u64 * self.own
            + wanted as u64 * (self.contacts + self.iterations)
            + self.search
            + self.layers
    }

    /// How to take the step with this `allowance` for what contacts and loads add.
    ///
    /// Layers can skip substeps, which costs less accuracy than having fewer. So they get at most half of it beforehand.
    pub fn ration(&self, allowance: Option<u64>) -> Ration {
        let SubstepCount { base, wanted } = self.substeps;
        let Some(allowance) = allowance else {
            return Ration { substeps: wanted, base, wanted, meter: Meter::default() };
        };
        let added = allowance.saturating_sub(self.search).max(allowance / 4);
        let total = added.saturating_add(base as u64 * self.own);
        let each = (self.own + self.contacts + self.iterations).max(1);
        let affordable = ((total - self.layers.min(added / 2)) / each).min(wanted as u64) as usize;
        let recovers = affordable == wanted || affordable as f64 >= RECOVERY * self.rationed as f64;
        let substeps = if recovers { affordable } else { affordable.min(self.rationed) }.max(base);
        let steady = substeps as u64 * (self.own + self.contacts);
        let spare = total.saturating_sub(steady).max(added / 4);
        let is_short = substeps as u64 * self.iterations + self.layers > spare;
        Ration {
            substeps,
            base,
            wanted,
            meter: Meter { steady, spare: Some(spare), is_short, ..Meter::default() },
        }
    }
}

/// How a limit is shared among islands: by max-min fairness, so that only the costliest get less than they ask for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allotment {
    /// The least that any gets, and the most that any gets of its demand.
    least: u64,
    most: u64,
    /// Of what is left over: how much each gets, and how much more for each operation of its demand.
    even: u64,
    headroom: f64,
}

impl Allotment {
    /// It sorts the `demands`.
    pub fn new(limit: u64, demands: &mut [u64]) -> Self {
        demands.sort_unstable();
        let (mut left, mut most) = (limit, u64::MAX);
        for (done, &demand) in demands.iter().enumerate() {
            let share = left / (demands.len() - done) as u64;
            if demand > share {
                (left, most) = (0, share);
                break;
            }
            left -= demand;
        }
        let (even, headroom) = match limit - left {
            0 => (left, 0.0),
            asked => (left / 2, (left / 2) as f64 / asked as f64),
        };
        Self { least: limit / MOST_PARTS, most, even: even / demands.len().max(1) as u64, headroom }
    }

    pub fn allowance(&self, demand: u64) -> u64 {
        let extra = self.even.saturating_add((self.headroom * demand as f64) as u64);
        demand.min(self.most).saturating_add(extra).max(self.least)
    }
}

/// How one island takes its step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ration {
    pub substeps: usize,
    /// The fewest that it may be given, and those with no limit.
    pub base: usize,
    pub wanted: usize,
    pub meter: Meter,
}

impl Ration {
    pub fn is_limited(&self) -> bool {
        self.substeps < self.wanted || self.meter.has_hurried
    }
}

/// Paces the work of an island over its step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meter {
    /// What is spread evenly over the substeps, and what there is beyond that. The latter is `None` with no limit.
    steady: u64,
    spare: Option<u64>,
    spent: u64,
    /// More is expected than there is to spare.
    is_short: bool,
    /// Some work has been left out.
    pub has_hurried: bool,
}

impl Meter {
    #[inline]
    pub fn add(&mut self, work: u64) {
        self.spent += work;
    }

    /// Whether more has been spent than should be once the share `progress` of the step is done.
    pub fn is_overdrawn(&self, progress: f64) -> bool {
        let share = HEAD_START + (1.0 - HEAD_START) * progress;
        self.spare.is_some_and(|spare| {
            self.spent as f64 > self.steady as f64 * progress + spare as f64 * share
        })
    }

    /// What one piece of `work` may take, if that is less than it would.
    pub fn shortage(&mut self, work: u64) -> Option<u64> {
        let most = self.spare.map(|spare| spare / 2).filter(|&most| most < work);
        self.has_hurried |= most.is_some();
        most
    }

    /// For work that comes before the rest of a substep: whether to leave some out, as there would be too little for that.
    pub fn economises(&mut self, progress: f64) -> bool {
        self.has_hurried |= self.is_short;
        self.is_short || self.hurries(progress)
    }

    /// The same as [`is_overdrawn`](Self::is_overdrawn), for a caller that then leaves work out.
    pub fn hurries(&mut self, progress: f64) -> bool {
        let hurries = self.is_overdrawn(progress);
        self.has_hurried |= hurries;
        hurries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowances(limit: u64, demands: [u64; 3]) -> [u64; 3] {
        let allotment = Allotment::new(limit, &mut demands.clone());
        demands.map(|demand| allotment.allowance(demand))
    }

    #[test]
    fn only_the_costliest_islands_go_short() {
        assert_eq!(allowances(1000, [100, 5000, 900]), [100, 450, 450]);
    }

    #[test]
    fn what_is_left_over_is_shared_out() {
        assert_eq!(allowances(1000, [0, 100, 300]), [100, 275, 625]);
    }
}
