//! A rope in a game that already runs its own Rapier step, at whatever rate the frames come.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

fn main() -> Result<(), StretchError> {
    // A game that keeps Rapier's sets apart fills in a `RapierSets` wherever `&mut world` is passed.
    let mut world = PhysicsWorld::new();
    let (barrel, _) = world.insert(
        RigidBodyBuilder::dynamic().translation(Vector::new(2.0, 0.0, 0.0)),
        ColliderBuilder::cylinder(0.4, 0.3).mass(80.0),
    );

    let mut stretch = Stretch::default();
    let rope = RopeBuilder::between(Vector::ZERO, barrel).mass(0.5);
    let rope = stretch.in_world(&mut world).add_rope(rope)?;

    // From level, a swing's tension rises to three times the weight: 2,354 N.
    for frame in 1..=60 {
        world.integration_parameters.dt = if frame % 2 == 0 { 1.0 / 50.0 } else { 1.0 / 75.0 };
        stretch.before_step(&mut world)?;
        world.step();
        stretch.after_step(&mut world)?;

        if frame % 10 == 0 {
            let rope = stretch.rope(rope)?;
            println!("frame {frame}: {:4.0} N, middle at {:.2}", rope.force(), rope.center());
        }
    }

    stretch.withdraw(&mut world);
    Ok(())
}
