//! The calls of a rollback, each beside a step of the same scene.

use std::hint::black_box;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::world_with_floor;
use crate::engines::{self, OURS, Result, Simulation};
use crate::race::{Entrant, Race};

/// What is timed in place of a step. It is given a snapshot of the host.
type Call = fn(&mut PhysicsHost, &HostSnapshot);

pub fn race() -> Result<Race> {
    let calls: [(&str, Call); 5] = [
        ("step", |host, _| host.step()),
        ("snapshot, and dropping it", |host, _| drop(black_box(host.snapshot()))),
        ("restore", restore),
        ("restore, and a step with Rapier's caches cold", |host, snapshot| {
            restore(host, snapshot);
            host.step();
        }),
        ("state_hash", |host, _| _ = black_box(host.state_hash())),
    ];
    let enter = |(setting, call)| {
        Entrant::new(OURS, setting, Vec::new(), || {
            let host = level()?;
            Ok(Caller { snapshot: host.snapshot(), host, call })
        })
    };
    Ok(Race { steps: 240, entrants: calls.into_iter().map(enter).collect::<Result<_>>()? })
}

fn restore(host: &mut PhysicsHost, snapshot: &HostSnapshot) {
    host.restore(snapshot).expect("the snapshot is of this host");
}

/// Ten each of flags of 20 × 20, soft balls, loads on ropes and on links, and stacks of five boxes. They
/// have run for a second, and none sleeps.
fn level() -> Result<PhysicsHost> {
    let mut host = engines::host(world_with_floor())?;
    for z in (0..10).map(|row| 2.0 * row as f32 - 9.0) {
        let at = |x, y| Vector::new(x, y, z);
        let mut add_box = |place| {
            let body = RigidBodyBuilder::dynamic().translation(place).can_sleep(false);
            host.world_mut().insert(body, ColliderBuilder::cuboid(0.25, 0.25, 0.25).mass(10.0)).0
        };
        (0..5).for_each(|level| _ = add_box(at(-8.0, 0.25 + 0.5 * level as f32)));
        let loads = [at(-4.0, 2.0), at(0.0, 2.0)].map(add_box);

        let mut stretch = host.stretch()?;
        stretch.add_rope(RopeBuilder::between(at(-5.0, 4.0), loads[0]))?;
        stretch.add_link(LinkBuilder::new(at(-1.0, 4.0), loads[1]))?;
        let flag = ClothBuilder::grid(20, 20, 0.05).origin(at(3.0, 3.0)).pinned([0, 380]);
        stretch.add_cloth(flag.can_sleep(false))?;
        stretch.add_soft_shell(SoftShellBuilder::ball(at(7.0, 1.0), 0.3).can_sleep(false))?;
    }
    (0..60).for_each(|_| host.step());
    Ok(host)
}

struct Caller {
    host: PhysicsHost,
    snapshot: HostSnapshot,
    call: Call,
}

impl Simulation for Caller {
    fn step(&mut self) {
        (self.call)(&mut self.host, &self.snapshot);
    }

    fn points(&self) -> Vec<Vector> {
        self.host.points()
    }
}
