//! The step of the `stretch` capability: which objects there are, which of them act on each other, and in
//! what order they are solved. Start at [`step`].

mod attachments;
mod budget;
mod characters;
mod coupled_solver;
mod hash;
mod islands;
mod object_store;
mod phases;
mod prepare;
#[cfg(feature = "serde")]
mod save;
mod scheduler;
mod sleep;
mod state;
mod step;
mod ties;
mod work_limit;

pub(crate) use state::State;

use super::common;
use crate::base::Profiler;
use attachments::Attachments;
use characters::Wardrobe;
use common::collision::ContactFilter;
use common::objects::link::EffortPlanner;
use common::world::Environment;
use islands::Islands;
use scheduler::Scheduler;
use sleep::SleepScratch;
use work_limit::WorkLimit;

/// Takes steps of a [`State`]. Apart from the game's filter, it holds only what one step needs.
#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    pub profiler: Profiler,
    pub filter: ContactFilter,
    planner: EffortPlanner,
    environment: Environment,
    attachments: Attachments,
    islands: Islands,
    work_limit: WorkLimit,
    scheduler: Scheduler,
    sleep_scratch: SleepScratch,
    wardrobe: Wardrobe,
}
