//! The bodies that ropes move, in a save.

use super::super::super::host::RapierSets;
use super::super::super::save::{self, Loaded, Saved, load, saved_as, schema};
use super::super::math::Screw;
use super::carrier::{Flight, Path};
use super::record::Record;
use super::{Carrier, Rigging};

saved_as! {
    struct Record => Record { left_at, means, pull, engaged, restless, group_mass, calm_for }
    without { start: None, teleported: false, applied: Screw::default(), tied: false, stirred: false }
}

impl Rigging {
    pub(crate) fn save(&self) -> Vec<schema::Carrier> {
        let form = |carrier: &Carrier| schema::Carrier {
            body: carrier.body.save(),
            local_center: carrier.local_center.save(),
            center: carrier.center.save(),
            flight: match carrier.path {
                Path::Flight(flight) => Some([flight.linear, flight.angular].save()),
                Path::Track(_) => None,
            },
            record: carrier.record.save(),
        };
        self.carriers.all.iter().map(form).collect()
    }

    /// A body that is gone gets no carrier, as the next step would drop it.
    pub(crate) fn load(forms: Vec<schema::Carrier>, world: &RapierSets<'_>) -> Loaded<Self> {
        let mut rigging = Self::default();
        rigging.expect_bonds();
        for form in forms {
            let Some(place) = rigging.carriers.add(load("body", form.body)?, world) else {
                continue;
            };
            let carrier = &mut rigging.carriers.all[place];
            carrier.local_center = load("local_center", form.local_center)?;
            carrier.center = load("center", form.center)?;
            carrier.record = load("record", form.record)?;
            if let Some([linear, angular]) = load::<Option<[_; 2]>>("flight", form.flight)? {
                let acceleration = Screw::default();
                carrier.path = Path::Flight(Flight { linear, angular, acceleration });
            }
        }
        Ok(rigging)
    }
}
