//! Solver bodies in a save.

use super::common::save::{self, Loaded, Saved, load, saved_as, schema};
use super::common::world::{RapierSets, SpatialVector64};
use super::flight::Flight;
use super::prediction::Record;
use super::solver_bodies::SolverBodies;
use super::solver_body::SolverBody;

saved_as! {
    struct Record => Record { left_at, means, pull, engaged, restless, island_mass as group_mass, calm_for, unwritten }
    without { kept: false, teleported: false, applied: SpatialVector64::default(), tied: false, on_particles: false }
}

impl SolverBodies {
    pub(crate) fn save(&self) -> Vec<schema::SolverBody> {
        let form = |solver_body: &SolverBody| schema::SolverBody {
            body: solver_body.body.save(),
            local_center: solver_body.local_center.save(),
            center: solver_body.center.save(),
            flight: solver_body.flight.map(|flight| [flight.linear, flight.angular].save()),
            record: solver_body.record.save(),
        };
        self.all.iter().map(form).collect()
    }

    /// A body that is gone gets no solver body, as the next step would drop it.
    pub(crate) fn load(forms: Vec<schema::SolverBody>, world: &RapierSets<'_>) -> Loaded<Self> {
        let mut bodies = Self::default();
        for form in forms {
            let Some(place) = bodies.add(load("body", form.body)?, world) else {
                continue;
            };
            let solver_body = &mut bodies.all[place];
            solver_body.local_center = load("local_center", form.local_center)?;
            solver_body.center = load("center", form.center)?;
            solver_body.record = load("record", form.record)?;
            let flight: Option<[_; 2]> = load("flight", form.flight)?;
            solver_body.flight = flight.map(|[linear, angular]| Flight::new(linear, angular));
        }
        Ok(bodies)
    }
}
