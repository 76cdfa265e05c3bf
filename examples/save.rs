//! Saving a game to a file, and loading it in a new host. It needs the library's `serde` feature, and
//! Rapier's `serde-serialize`.

use std::error::Error;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

/// `W` is the world, or a reference to it.
#[derive(Serialize, Deserialize)]
struct SaveGame<W> {
    world: W,
    capabilities: Vec<u8>,
    hoist: RopeHandle,
}

fn new_host() -> Result<PhysicsHost, StretchError> {
    let mut host = PhysicsHost::new(PhysicsWorld::new());
    host.register(Stretch::default())?;
    host.enable("stretch")?;
    Ok(host)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut host = new_host()?;
    let (load, _) = host.world_mut().insert(
        RigidBodyBuilder::dynamic().translation(Vector::new(1.0, -4.0, 0.0)),
        ColliderBuilder::cuboid(0.3, 0.3, 0.3).mass(50.0),
    );
    let hoist = host.stretch()?.add_rope(RopeBuilder::between(Vector::ZERO, load))?;
    host.stretch()?.rope_mut(hoist)?.set_winch(RopeEnd::From, Winch::new(-0.5))?;
    (0..60).for_each(|_| host.step());

    let file = std::env::temp_dir().join(format!("hoist-{}.save", std::process::id()));
    let game = SaveGame { world: host.world(), capabilities: host.save()?, hoist };
    std::fs::write(&file, rmp_serde::to_vec(&game)?)?;

    let game: SaveGame<PhysicsWorld> = rmp_serde::from_slice(&std::fs::read(&file)?)?;
    std::fs::remove_file(&file)?;
    let mut loaded = new_host()?;
    loaded.load(game.world, &game.capabilities)?;

    for (name, host) in [("played on", &mut host), ("loaded", &mut loaded)] {
        (0..60).for_each(|_| host.step());
        let length = host.stretch_ref()?.rope(game.hoist)?.rest_length();
        println!("{name}: {length:.3} m of rope, state {:016x}", host.state_hash());
    }
    assert_eq!(host.state_hash(), loaded.state_hash());
    Ok(())
}
