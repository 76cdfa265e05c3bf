//! The scene. Each dimension mounts it, and gives it the shapes that differ.

use super::*;

const STEPS: usize = 180;

type Result<T = ()> = std::result::Result<T, StretchError>;

/// Every kind of object and capability, side by side on a floor, in gusts.
pub fn scene() -> Result<PhysicsHost> {
    let mut host = PhysicsHost::new(PhysicsWorld::new());
    host.register(Stretch::default())?;
    host.register(JointStrength::default())?;
    let moon = GravityField::uniform(at(0.0, -9.81, 0.0)).attractor(at(0.0, 30.0, 5.0), 10.0, 2.0);
    host.register(Gravity::new(moon)?)?;
    for name in [Stretch::NAME, JointStrength::NAME, Gravity::NAME] {
        host.enable(name)?;
    }
    host.world_mut().insert_collider(cuboid(40.0, 0.5).translation(at(0.0, -0.5, 0.0)), None);
    host.stretch()?.set_wind(Wind::steady(at(9.0, 0.0, 4.0)).gusts(0.8, 0.4, 7))?;
    for add in [pendulum, hoist, sail, laundry, jellies, sling, flail, arm, dancer] {
        add(&mut host)?;
    }
    Ok(host)
}

/// Steps it for three seconds, and returns a hash of its state and its events after every step.
pub fn play(host: &mut PhysicsHost) -> u64 {
    let mut hasher = StateHasher::default();
    for _ in 0..STEPS {
        host.step();
        hasher.integer(host.state_hash());
        for event in host.stretch_ref().map_or(&[][..], Stretch::events) {
            hasher.integer(event.kind as u64);
            hasher.floats(event.position.to_array().into_iter().chain(event.force));
        }
    }
    hasher.finish()
}

fn tumbling_box(host: &mut PhysicsHost, place: Vector, mass: f32) -> RigidBodyHandle {
    let body = RigidBodyBuilder::dynamic().translation(place).angvel(spin(4.0));
    host.world_mut().insert(body, cuboid(0.15, 0.1).mass(mass)).0
}

/// Three weights in a row, on a spring, a cord and a wire that yields. A fourth snaps its wire.
fn pendulum(host: &mut PhysicsHost) -> Result {
    let [a, b, c, d] = [(1.0, 0.1), (2.0, -0.2), (3.0, 0.3), (4.0, 0.0)]
        .map(|(x, depth)| tumbling_box(host, at(x - 20.0, 5.0, depth), 3.0));
    let mut stretch = host.stretch()?;
    let spring = LinkBuilder::new(at(-20.0, 5.0, 0.0), a).stiffness(2e3).name("spring");
    stretch.add_link(spring.anchor_b(at(0.1, 0.1, 0.0)))?;
    stretch.add_link(LinkBuilder::new(a, b).stiffness(1e6).tension_only(true))?;
    stretch.add_link(LinkBuilder::new(b, c).stiffness(3e3).yield_strain(0.02).hardening(0.2))?;
    let wire = LinkBuilder::new(at(-16.0, 6.0, 0.0), d).stiffness(200.0).yield_strain(0.05);
    stretch.add_link(wire.break_strain(0.4)).map(drop)
}

/// A winch hauls a crate over a peg. A loose rope falls across the line, and a weight slides down it.
fn hoist(host: &mut PhysicsHost) -> Result {
    host.world_mut().insert_collider(peg(0.2).translation(at(-11.0, 2.0, 0.0)), None);
    let load = tumbling_box(host, at(-10.2, 1.0, 0.1), 8.0);
    let mut stretch = host.stretch()?;
    let line = RopeBuilder::between(at(-13.0, 1.0, 0.0), load).via([at(-11.0, 2.3, 0.0)]);
    let line = stretch.add_rope(line.segments(12).collide_objects(true).name("line"))?;
    stretch.rope_mut(line)?.set_winch(RopeEnd::From, Winch::new(-0.3).max_force(2e3))?;
    let slider = GripBuilder::mass(0.5, at(-11.6, 1.9, 0.0));
    stretch.add_grip(line, slider.mode(GripMode::Slide { friction: 0.1, brake: 0.0 }))?;
    let loose = RopeBuilder::new(at(-12.8, 2.2, -0.5), at(-12.2, 2.4, 0.5)).segments(6);
    stretch.add_rope(loose.collide_objects(true)).map(drop)
}

/// The gusts tear it.
fn sail(host: &mut PhysicsHost) -> Result {
    let sail = ClothBuilder::grid(9, 7, 0.15).origin(at(-7.0, 3.0, 0.0)).pinned(Pins::Corners);
    host.stretch()?.add_cloth(sail.mass(0.2).tear_force(2.0).substeps(12).name("sail")).map(drop)
}

/// A mesh crumples on a ball, and against itself.
fn laundry(host: &mut PhysicsHost) -> Result {
    host.world_mut().insert_collider(peg(0.2).translation(at(-1.6, 0.2, 0.0)), None);
    let grid = ClothBuilder::grid(7, 7, 0.1).origin(at(-2.2, 1.1, 0.0)).standalone(Vector::ZERO)?;
    let sheet = ClothBuilder::mesh(grid.positions().to_vec(), grid.triangles().to_vec());
    host.stretch()?.add_cloth(sheet.mass(1.0).self_collision(true)).map(drop)
}

/// One lands on another, and a box on both. A solid is thrown at them, and dents.
fn jellies(host: &mut PhysicsHost) -> Result {
    tumbling_box(host, at(3.0, 1.8, 0.0), 2.0);
    let block = SoftShellBuilder::cuboid(at(3.0, 0.3, 0.0), Vector::splat(0.25));
    let ball = SoftShellBuilder::ball(at(3.1, 1.0, 0.05), 0.25).angular_velocity(spin(5.0));
    for jelly in [block, ball] {
        host.stretch()?.add_soft_shell(jelly.subdivisions(1).collide_objects(true))?;
    }
    let solid = SoftSolidBuilder::ball(at(3.7, 0.6, 0.0), 0.25).cell_size(0.17).yield_stress(5e3);
    host.stretch()?.add_soft_solid(solid.velocity(at(-2.0, -2.0, 0.0)).collide_objects(true))?;
    Ok(())
}

/// A cloth hangs on a rope and a link, and is pinned to a box.
fn sling(host: &mut PhysicsHost) -> Result {
    let load = tumbling_box(host, at(7.3, 2.2, 0.0), 0.5);
    let mut stretch = host.stretch()?;
    let net = ClothBuilder::grid(5, 5, 0.15).origin(at(7.0, 3.0, 0.0)).mass(1.0);
    let net = stretch.add_cloth(net.pin_to(22, Anchor::on(load, at(0.0, 0.2, 0.0))))?;
    let rope = RopeBuilder::between(at(6.5, 4.0, 0.3), Anchor::on_cloth(net, 0));
    stretch.add_rope(rope.segments(4))?;
    stretch.add_link(LinkBuilder::new(at(8.0, 4.0, 0.0), Anchor::on_cloth(net, 4))).map(drop)
}

/// A hinge chain swings until its last hinge breaks.
fn flail(host: &mut PhysicsHost) -> Result {
    let chain = HingeChainBuilder::new(at(12.0, 3.0, 0.0), at(14.0, 3.0, 0.5), 4).substeps(8);
    let chain = chain.fix_from().insert(host.world_mut())?;
    let (strength, world) = host.capability_mut::<JointStrength>()?;
    strength.add(Breakable::new(chain.hinges()[3]).break_force(15.0), world)
}

/// A multibody swings on a rope.
fn arm(host: &mut PhysicsHost) -> Result {
    let mut hand =
        host.world_mut().insert_body(RigidBodyBuilder::fixed().translation(at(18.0, 4.0, 0.0)));
    for x in [18.5, 19.0, 19.5] {
        let next = tumbling_box(host, at(x, 4.0, 0.0), 1.0);
        let joint =
            GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor2(at(-0.5, 0.0, 0.0));
        host.world_mut().insert_multibody_joint(std::mem::replace(&mut hand, next), next, joint);
    }
    let rope = RopeBuilder::between(at(19.0, 5.0, 0.4), hand).length(1.8);
    host.stretch()?.add_rope(rope.segments(4)).map(drop)
}

/// A skeleton wears two layers and a tail, which the gusts blow against its leg.
fn dancer(host: &mut PhysicsHost) -> Result {
    let joints = [at(25.0, 1.0, 0.0), at(25.0, 0.4, 0.0), at(24.8, 1.0, 0.0), at(24.6, 0.9, 0.1)];
    let skeleton = SkeletonBuilder::new(
        [None, Some(0), Some(0), Some(2)],
        joints.map(JointPose::from_translation),
    );
    let mut stretch = host.stretch()?;
    let skeleton =
        stretch.add_skeleton(skeleton.collider(BoneCollider::tapered(0, 1, 0.1, 0.06)))?;
    for (layer, depth) in [(0, -0.12), (1, -0.15)] {
        let grid =
            ClothBuilder::grid(4, 6, 0.1).origin(at(24.5, 1.0, depth)).standalone(Vector::ZERO)?;
        let garment =
            GarmentBuilder::new(skeleton, grid.positions().to_vec(), grid.triangles().to_vec());
        stretch.add_garment(garment.on_joint(0).pins(0..4).layer(layer))?;
    }
    stretch.add_bone_chain(BoneChainBuilder::new(skeleton, 2)).map(drop)
}
