//! A whole save: the state of some capabilities, and what world it goes with.

use serde::Deserialize;

use super::common::api::host::capability::Capability;
use super::common::rapier::*;
use super::common::save::schema;
use super::common::world::RapierSets;
use crate::base::{Clock, Result, Snapshot, check, damaged, mismatched, open, seal};

pub fn between_steps(mid_step: bool) -> Result<()> {
    let allowed = "between steps, not between `before_step` and `after_step`";
    check::require(!mid_step, "the moment", format_args!("within a step"), allowed).map(drop)
}

/// Each capability comes with whether it is enabled.
pub fn write_save<'a>(
    capabilities: impl IntoIterator<Item = (&'a dyn Capability, bool)>,
    world: schema::Census,
    clock: Clock,
) -> Result<Vec<u8>> {
    let section = |(capability, enabled): (&dyn Capability, bool)| {
        Ok(schema::Section {
            name: capability.name().into(),
            enabled,
            state: capability.save_state()?,
        })
    };
    let capabilities = capabilities.into_iter().map(section).collect::<Result<_>>()?;
    seal(&schema::File { dim: DIM, world, owed: clock.owed, capabilities })
}

/// A save that has been checked against its world and its capabilities, and has changed nothing yet.
pub struct OpenSave {
    pub clock: Clock,
    /// For each capability, unless the save does not have it: its state, and whether it is enabled.
    pub states: Vec<Option<(Snapshot, bool)>>,
}

#[derive(Deserialize)]
struct Heading {
    dim: usize,
}

impl OpenSave {
    pub fn read(
        bytes: &[u8],
        capabilities: &[&dyn Capability],
        world: &mut RapierSets<'_>,
    ) -> Result<Self> {
        let Heading { dim } = open(bytes)?;
        if dim != DIM {
            return Err(mismatched(format_args!("a {dim}D world"), format_args!("a {DIM}D one")));
        }
        let schema::File { world: census, owed, capabilities: sections, .. } = open(bytes)?;
        if !(0.0..1.0).contains(&owed) {
            return Err(damaged(format_args!("`owed` is {owed}, but must be from 0 to 1")));
        }
        world.check()?;
        census.check(&schema::Census::of(world.bodies, world.colliders, world.impulse_joints))?;

        let names: Vec<_> = capabilities.iter().map(|capability| capability.name()).collect();
        let mut states = vec![None; names.len()];
        for schema::Section { name, enabled, state } in sections {
            let Some(place) = names.iter().position(|&known| known == name) else {
                let saved = format_args!("the capability {name:?}");
                return Err(mismatched(saved, format_args!("only {names:?}")));
            };
            states[place] = Some((capabilities[place].load_state(&state, world)?, enabled));
        }

        // Rapier's serde forgets to join the islands of a joint that is newer than the latest step. Any
        // joint that has been borrowed is looked at again.
        drop(world.impulse_joints.iter_mut());
        Ok(Self { clock: Clock { owed }, states })
    }
}
