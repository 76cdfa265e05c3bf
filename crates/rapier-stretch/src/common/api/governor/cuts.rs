//! Choosing what to cut.

use std::time::Duration;

use super::common::api::stretch::{Stretch, StretchCommand};
use crate::base::{ClothHandle, Cost, ObjectHandle};

/// Effort goes down in steps of this factor, to no less than the second number.
const NOTCH: f32 = 0.75;
const LEAST_EFFORT: f32 = 0.4;
/// An object is costly if it takes at least this share of what the costliest one takes.
const COSTLY: f64 = 0.25;
/// With more costly objects than this, the effort of all is lowered at once.
const MANY: usize = 16;
/// The work limit is lowered to no less than this share of the base work.
const LEAST_LIMIT: f64 = 0.25;
/// It is lowered only while that takes off at least this share, and while the added work is within the second number times it.
const WORTHWHILE: f64 = 0.1;
const UNHEEDED: f64 = 2.0;

/// Something that the governor can set, with a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lever {
    WorkLimit(Option<u64>),
    Effort(f32),
    ObjectEffort(ObjectHandle, f32),
    Frozen(ClothHandle, bool),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// As it was before, and as it is set.
    pub lever: Lever,
    pub setting: Lever,
    /// The operations that it should save, and the same for each operation that is left.
    pub saved: f64,
    pub saved_for_each: f64,
    /// How many operations fitted in the budget then.
    affordable: f64,
}

impl Lever {
    pub fn command(self) -> StretchCommand {
        match self {
            Self::WorkLimit(operations) => StretchCommand::SetWorkLimit { operations },
            Self::Effort(effort) => StretchCommand::SetEffort { effort },
            Self::ObjectEffort(object, effort) => {
                StretchCommand::SetObjectEffort { object, effort }
            }
            Self::Frozen(cloth, frozen) => StretchCommand::SetFrozen { cloth, frozen },
        }
    }

    /// The same lever with the value that it has now, unless its object is gone.
    pub fn read(self, stretch: &Stretch) -> Option<Self> {
        Some(match self {
            Self::WorkLimit(_) => Self::WorkLimit(stretch.work_limit()),
            Self::Effort(_) => Self::Effort(stretch.effort()),
            Self::ObjectEffort(object, _) => Self::ObjectEffort(object, stretch.effort_of(object)?),
            Self::Frozen(cloth, _) => Self::Frozen(cloth, stretch.is_frozen(cloth).ok()?),
        })
    }

    /// Whether the two set the same thing.
    pub fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::WorkLimit(_), Self::WorkLimit(_)) | (Self::Effort(_), Self::Effort(_)) => true,
            (Self::ObjectEffort(a, _), Self::ObjectEffort(b, _)) => a == b,
            (Self::Frozen(a, _), Self::Frozen(b, _)) => a == b,
            _ => false,
        }
    }

    /// Whether it is that of a frozen cloth which something has been tied to since.
    pub fn is_holding_a_load(self, stretch: &Stretch) -> bool {
        matches!(self, Self::Frozen(cloth, _) if stretch.state.objects.is_tied(cloth))
    }
}

impl Cut {
    /// The cut that goes furthest towards saving the share `excess` of the latest step, at the least harm.
    pub fn choose(stretch: &Stretch, excess: f64) -> Option<Self> {
        let (cost, mut costs) = (stretch.profile().cost, Vec::from_iter(stretch.costs()));
        costs.retain(|(_, it)| it.work() > 0 || cost.work() == 0);
        costs.sort_by_key(|(_, it)| std::cmp::Reverse(it.work()));
        let (greatest, count) = (costs.first()?.1.work() as f64, costs.len());
        costs.retain(|(_, it)| it.work() as f64 >= COSTLY * greatest);

        let work = cost.work() as f64;
        let (setting, saved) = lower_limit(stretch, cost, excess * work)
            .or_else(|| {
                lower_effort(stretch, excess, work)
                    .filter(|_| costs.len() == count || costs.len() > MANY)
            })
            .or_else(|| costs.iter().find_map(|&it| lower_own_effort(stretch, it, excess * work)))
            .or_else(|| freeze(stretch, &costs))?;
        let saved_for_each = if saved < work { saved / (work - saved) } else { f64::INFINITY };
        Some(Self {
            lever: setting.read(stretch)?,
            setting,
            saved,
            saved_for_each,
            affordable: (1.0 - excess) * work,
        })
    }

    /// As it was when the cut was made.
    pub fn seconds_per_operation(&self, budget: Duration) -> f64 {
        budget.as_secs_f64() / self.affordable.max(1.0)
    }
}

// Each of the following gives a setting, and the operations that it should save.

fn lower_limit(stretch: &Stretch, cost: Cost, excess: f64) -> Option<(Lever, f64)> {
    let (added, now) =
        (cost.added as f64, stretch.work_limit().map_or(f64::INFINITY, |it| it as f64));
    let limit =
        (added.min(now) - excess.max(WORTHWHILE * added)).max(LEAST_LIMIT * cost.base as f64);
    let helps =
        added > 0.0 && limit <= (1.0 - WORTHWHILE) * added.min(now) && added < UNHEEDED * now;
    helps.then_some((Lever::WorkLimit(Some(limit as u64)), added - limit))
}

/// The `effort` after as many notches as save the `share` of its work, if it can go down at all.
fn notched(effort: f32, share: f64, least: f32) -> Option<f32> {
    let mut lower = NOTCH * effort;
    while f64::from(lower / effort) > 1.0 - share && lower > least {
        lower *= NOTCH;
    }
    (effort > least).then_some(lower.max(least))
}

fn lower_effort(stretch: &Stretch, excess: f64, work: f64) -> Option<(Lever, f64)> {
    let effort = notched(stretch.effort(), excess, LEAST_EFFORT)?;
    Some((Lever::Effort(effort), work * f64::from(1.0 - effort / stretch.effort())))
}

fn lower_own_effort(
    stretch: &Stretch,
    (object, cost): (ObjectHandle, Cost),
    excess: f64,
) -> Option<(Lever, f64)> {
    let is_fragile =
        object.try_into().and_then(|it| stretch.cloth(it)).is_ok_and(|it| it.settings.can_tear());
    let (own, work) = (stretch.effort_of(object).filter(|_| !is_fragile)?, cost.work() as f64);
    let effort = notched(own, excess / work, (LEAST_EFFORT / stretch.effort()).max(0.1))?;
    Some((Lever::ObjectEffort(object, effort), work * f64::from(1.0 - effort / own)))
}

/// Of the `costly` cloths that bear no load, it takes that of lowest priority, and then the costliest.
fn freeze(stretch: &Stretch, costly: &[(ObjectHandle, Cost)]) -> Option<(Lever, f64)> {
    let cloths = costly.iter().filter_map(|&(object, cost)| {
        let handle = ClothHandle::try_from(object).ok()?;
        let cloth = stretch.cloth(handle).ok()?;
        let is_free =
            cloth.is_stepped() && !cloth.bears_a_load() && !stretch.state.objects.is_tied(handle);
        is_free.then_some((cloth.priority(), handle, cost))
    });
    let (_, cloth, cost) = cloths.min_by_key(|it| it.0)?;
    Some((Lever::Frozen(cloth, true), cost.work() as f64))
}
