//! Switching the capability off and on while a 2D game runs.

use rapier_stretch::dim2::prelude::*;
use rapier2d::prelude::*;

fn main() -> Result<(), StretchError> {
    let mut host = PhysicsHost::new(PhysicsWorld::new());
    host.register(Stretch::default())?;
    let events = host.stretch()?.subscribe();

    let (jumper, _) = host.world_mut().insert(
        RigidBodyBuilder::dynamic().translation(Vector::new(0.0, -2.0)),
        ColliderBuilder::ball(0.3).mass(70.0),
    );
    let cord = LinkBuilder::new(Vector::ZERO, jumper).preset(LinkPreset::Bungee);
    host.stretch()?.add_link(cord.name("cord"))?;

    // The jumper hangs, falls freely while the cord is off, and is too far down when it comes back.
    for (enabled, frames) in [(true, 150), (false, 30), (true, 30)] {
        host.set_enabled("stretch", enabled)?;
        for _ in 0..frames {
            host.advance(1.0 / 30.0)?;
        }
        for event in events.try_iter() {
            println!("{} of {}", event.kind, event.name.as_deref().unwrap_or("something"));
        }
        let height = host.world().bodies[jumper].translation().y;
        println!("enabled: {enabled}, jumper at {height:.2} m");
    }
    Ok(())
}
