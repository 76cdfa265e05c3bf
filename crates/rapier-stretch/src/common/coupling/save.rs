//! Solver bodies in a save.

use super::common::save::{self, Loaded, Saved, load, saved_as, schema};
use super::common::space;
use super::common::world::{RapierSets, SpatialVector32, SpatialVector64};
use super::prediction::Record;
use super::solver_bodies::SolverBodies;
use super::solver_body::{Flight, Path, SolverBody};
use super::xpbd_body::XpbdSolverBody;

saved_as! {
    struct Record => Record { left_at, means, pull, engaged, restless, island_mass as group_mass, calm_for }
    without { start: None, teleported: false, applied: SpatialVector64::default(), tied: false, stirred: false }
}

impl SolverBodies {
    pub(crate) fn save(&self) -> Vec<schema::SolverBody> {
        let form = |solver_body: &SolverBody| schema::SolverBody {
            body: solver_body.body.save(),
            local_center: solver_body.local_center.save(),
            center: solver_body.center.save(),
            flight: match solver_body.path {
                Path::Flight(flight) => Some([flight.linear, flight.angular].save()),
                Path::Track(_) => None,
            },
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
            if let Some([linear, angular]) = load::<Option<[_; 2]>>("flight", form.flight)? {
                let acceleration = SpatialVector64::default();
                solver_body.path = Path::Flight(Flight { linear, angular, acceleration });
            }
        }
        Ok(bodies)
    }
}

impl Saved for XpbdSolverBody {
    type Form = schema::XpbdSolverBody;

    fn save(&self) -> Self::Form {
        let means = self.means.map(|mean| (mean.linear, space::angular_parts(mean.angular)));
        schema::XpbdSolverBody { body: self.body.save(), means: means.save() }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let vector =
            |(linear, angular)| SpatialVector32 { linear, angular: space::angular_from(angular) };
        let mut solver_body = Self::default();
        solver_body.body = load("body", form.body)?;
        solver_body.means = load::<[_; 2]>("means", form.means)?.map(vector);
        Ok(solver_body)
    }
}
