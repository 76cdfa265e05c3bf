//! Our own scenes at one size and at ten times that, with the same substeps.

use rapier3d::prelude::*;

use super::cloth::Scene;
use super::{jellies, lines};
use crate::engines::{OURS, Result};
use crate::race::{Entrant, Race};

const SUBSTEPS: usize = 24;

fn tenfold(what: &str, count: usize, enter: fn(&str, usize) -> Result<Entrant>) -> Result<Race> {
    let entrants = [count, 10 * count].map(|count| enter(&format!("{count} {what}"), count));
    Ok(Race { steps: 120, entrants: entrants.into_iter().collect::<Result<_>>()? })
}

pub fn particles() -> Result<Race> {
    tenfold("particles", 4096, |setting, count| {
        let scene = Scene::curtain(count.isqrt());
        let build = || Ok(scene.host(scene.builder().substeps(SUBSTEPS))?.0);
        Entrant::new(OURS, format!("about {setting}"), scene.gauges(), build)
    })
}

pub fn jellies() -> Result<Race> {
    tenfold("jellies", 20, jellies::ours)
}

pub fn ropes() -> Result<Race> {
    tenfold("ropes", 10, lines::ropes)
}

pub fn links() -> Result<Race> {
    tenfold("chains", 10, lines::linked_chains)
}

/// A curtain, over a field of fixed balls that it never comes near.
pub fn far_colliders() -> Result<Race> {
    tenfold("far colliders", 1000, |setting, count| {
        let scene = Scene::curtain(64);
        Entrant::new(OURS, setting, scene.gauges(), || {
            let (mut host, _) = scene.host(scene.builder().substeps(SUBSTEPS))?;
            for i in 0..count {
                let place = Vector::new((i % 100) as f32, -10.0, (i / 100) as f32);
                host.world_mut()
                    .insert_collider(ColliderBuilder::ball(0.3).translation(place), None);
            }
            Ok(host)
        })
    })
}
