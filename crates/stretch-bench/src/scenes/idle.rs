//! What it costs when there is nothing to do.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::world_with_floor;
use crate::engines::{self, OURS, RAPIER, Result, Simulation};
use crate::race::{Entrant, Race};

const COUNT: usize = 100;

pub fn asleep() -> Result<Race> {
    let enter = |(can_sleep, setting)| {
        Entrant::new(OURS, setting, Vec::new(), || {
            let mut host = hangings(world_with_floor(), can_sleep)?;
            (0..300).for_each(|_| host.step());
            let profile = host.stretch_ref()?.profile();
            assert_eq!(
                profile.cloths.asleep + profile.ropes.asleep,
                if can_sleep { 2 * COUNT } else { 0 }
            );
            Ok(host)
        })
    };
    let entrants = [(true, "asleep"), (false, "awake")].into_iter().map(enter);
    Ok(Race { steps: 120, entrants: entrants.collect::<Result<_>>()? })
}

pub fn disabled() -> Result<Race> {
    let ours = Entrant::new(OURS, "disabled", Vec::new(), || {
        let mut host = hangings(boxes(), false)?;
        host.disable(Stretch::NAME)?;
        Ok(Bodies(host))
    })?;
    Ok(Race {
        steps: 600,
        entrants: vec![ours, Entrant::new(RAPIER, "bare", Vec::new(), || Ok(boxes()))?],
    })
}

/// Curtains of 20 × 20 and ropes of 32 segments, which hang at rest over a floor.
fn hangings(world: PhysicsWorld, can_sleep: bool) -> Result<PhysicsHost> {
    let mut host = engines::host(world)?;
    for top in (0..COUNT).map(|i| Vector::new(2.0 * (i % 10) as f32, 3.0, (i / 10) as f32)) {
        let curtain = ClothBuilder::grid(20, 20, 0.05).origin(top).pinned(Pins::Top);
        host.stretch()?.add_cloth(curtain.can_sleep(can_sleep))?;
        let rope = RopeBuilder::new(top - Vector::X * 0.5, top - Vector::new(0.5, 2.0, 0.0));
        host.stretch()?.add_rope(rope.fix_from().can_sleep(can_sleep))?;
    }
    Ok(host)
}

/// A hundred stacks of three boxes that never sleep.
fn boxes() -> PhysicsWorld {
    let mut world = world_with_floor();
    for i in 0..3 * COUNT {
        let place = Vector::new(
            (i % 10) as f32 * 1.5,
            0.5 + (i / COUNT) as f32,
            (i / 10 % 10) as f32 * 1.5,
        );
        let body = RigidBodyBuilder::dynamic().translation(place).can_sleep(false);
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    world
}

/// A host of which only the bodies are read between steps, so that its caches fare as Rapier's do.
struct Bodies(PhysicsHost);

impl Simulation for Bodies {
    fn step(&mut self) {
        self.0.step();
    }

    fn points(&self) -> Vec<Vector> {
        self.0.world().points()
    }
}
