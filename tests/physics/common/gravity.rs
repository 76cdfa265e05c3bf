//! The `gravity` capability.

use super::lab::*;
use crate::spy::listen;

fn under(field: GravityField) -> Lab {
    let mut lab = Lab::new();
    lab.host.register(Gravity::new(field).unwrap()).unwrap();
    lab.host.enable("gravity").unwrap();
    lab
}

fn set_field(lab: &mut Lab, field: GravityField) -> Result<(), StretchError> {
    lab.host.capability_mut::<Gravity>().unwrap().0.set_field(field)
}

/// 200 m from a planet of radius 100 m, all things fall towards it with a quarter of its surface
/// gravity. With the capability off, they fall as the world says.
#[test]
fn everything_follows_an_attractor_and_then_the_world() {
    let mut lab = under(GravityField::default().attractor(Vector::ZERO, 100.0, 12.0));
    lab.stretch().set_air_density(0.0).unwrap();
    let body = lab.ball(at(200.0, 0.0), 3.0);
    let rope = lab.add_rope(RopeBuilder::new(at(-200.0, -0.5), at(-200.0, 0.5)).drag(0.0));
    let cloth = ClothBuilder::grid(5, 5, 0.1).origin(at(-0.2, -199.8)).damping(0.0);
    let cloth = lab.add_cloth(cloth);
    let shell = lab.add_shell(SoftShellBuilder::ball(at(0.0, 200.0), 0.3).damping_ratio(0.0));
    let velocities = |lab: &Lab| {
        let mean = |all: Vec<Vector>| all.iter().sum::<Vector>() / all.len() as f32;
        [
            lab.body(body).linvel(),
            mean(lab.rope(rope).velocities().collect()),
            mean(lab.cloth(cloth).velocities().collect()),
            mean(lab.shell(shell).velocities().collect()),
        ]
    };
    lab.run(0.5);
    let inward = [at(-1.0, 0.0), at(1.0, 0.0), at(0.0, 1.0), at(0.0, -1.0)];
    let before = velocities(&lab);
    for (velocity, inward) in before.into_iter().zip(inward) {
        assert!(velocity.distance(inward * 1.5) < 0.015, "{velocity}");
    }
    lab.host.disable("gravity").unwrap();
    lab.run(0.5);
    for (after, before) in velocities(&lab).into_iter().zip(before) {
        assert!((after - before).distance(at(0.0, -0.5 * G)) < 0.05, "{after}");
    }
}

/// An orbit keeps its energy ½v² − μ/r, at any number of substeps, whoever asks for them.
#[test]
fn an_orbit_keeps_its_energy() {
    for (iterations, extra, share) in
        [(4, 0, 1.0), (4, 0, 0.8), (1, 0, 0.8), (8, 0, 0.8), (2, 9, 0.8)]
    {
        let mut lab = under(GravityField::default().attractor(Vector::ZERO, 2.0, 40.0));
        lab.world().integration_parameters.num_solver_iterations = iterations;
        let (mu, radius) = (40.0 * 2.0 * 2.0, 8.0);
        let moon = lab.ball(at(radius, 0.0), 5.0);
        lab.body_mut(moon).set_linvel(at(0.0, share * f32::sqrt(mu / radius)), true);
        lab.body_mut(moon).set_additional_solver_iterations(extra);
        let energy = |lab: &mut Lab| {
            let moon = lab.body(moon);
            0.5 * moon.linvel().length_squared() - mu / moon.translation().length()
        };
        let start = energy(&mut lab);
        let energies = lab.record(600.0, energy);
        let mean = energies[18_000..].iter().sum::<f32>() / 18_000.0;
        assert_near(mean, start, 1e-3);
        energies.into_iter().for_each(|energy| assert_near(energy, start, 0.01));
    }
}

/// The field stands in for the world's gravity, on any mass, and leaves the game's own force alone.
#[test]
fn a_body_falls_by_its_gravity_scale() {
    let mut lab = under(GravityField::uniform(at(3.0, 0.0)));
    let bodies = [0.0, 1.0, -2.0].map(|scale| {
        let body = RigidBodyBuilder::dynamic().translation(at(0.0, scale)).additional_mass(7.0);
        let ball = ColliderBuilder::ball(0.1).mass(1.0);
        (lab.world().insert(body.gravity_scale(scale), ball).0, scale)
    });
    bodies.iter().for_each(|&(body, _)| lab.body_mut(body).add_force(at(0.0, 8.0), true));
    lab.run(1.0);
    for (body, scale) in bodies {
        assert!(lab.body(body).linvel().distance(at(3.0 * scale, 1.0)) < 1e-3);
        assert_eq!(lab.body(body).user_force(), at(0.0, 8.0));
    }
}

/// A load hangs at m·g/k along the field, sleeps there, and wakes whenever the field changes.
#[test]
fn a_sleeping_load_follows_every_change() {
    let mut lab = under(GravityField::uniform(at(0.0, -20.0)));
    let bob = lab.ball(at(0.0, -1.0), 2.0);
    lab.add_link(LinkBuilder::new(Vector::ZERO, bob).stiffness(200.0).damping(20.0));
    let settle_under = |lab: &mut Lab, gravity: f32| {
        lab.run(5.0);
        assert!(lab.body(bob).is_sleeping());
        assert_near(-1.0 - lab.y(bob), 2.0 * gravity / 200.0, 0.01);
    };
    settle_under(&mut lab, 20.0);
    set_field(&mut lab, GravityField::uniform(at(0.0, -20.0))).unwrap();
    lab.step();
    assert!(lab.body(bob).is_sleeping());
    set_field(&mut lab, GravityField::from_fn(|_| at(0.0, -5.0))).unwrap();
    settle_under(&mut lab, 5.0);
    lab.host.disable("gravity").unwrap();
    settle_under(&mut lab, G);
    lab.host.enable("gravity").unwrap();
    settle_under(&mut lab, 5.0);
}

/// Inside a solid ball gravity grows with the radius, so a fall through it takes π√(R/g).
#[test]
fn a_body_falls_through_the_centre_of_an_attractor() {
    let mut lab = under(GravityField::default().attractor(at(1.0, 1.0), 4.0, 4.0));
    let [stone, still] = [5.0, 1.0].map(|x| {
        let body = RigidBodyBuilder::dynamic().translation(at(x, 1.0)).additional_mass(1.0);
        lab.world().insert_body(body)
    });
    lab.run(std::f32::consts::PI);
    assert!(lab.body(stone).translation().distance(at(-3.0, 1.0)) < 0.01);
    assert!(lab.body(still).translation().distance(at(1.0, 1.0)) < 1e-3);
}

#[test]
fn where_a_function_is_not_finite_the_worlds_gravity_holds() {
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        let field = move |point: Vector| if point.x < 0.0 { at(bad, 0.0) } else { at(0.0, 2.0) };
        let mut lab = under(GravityField::from_fn(field));
        let (left, right) = (lab.ball(at(-1.0, 0.0), 1.0), lab.ball(at(1.0, 0.0), 1.0));
        lab.stretch().set_air_density(0.0).unwrap();
        let rope = lab.add_rope(RopeBuilder::new(at(-5.0, 0.0), at(-4.0, 0.0)).drag(0.0));
        assert_eq!(listen(|| lab.run(1.0)).warnings, 1);
        assert_near(lab.body(left).linvel().y, -G, 1e-3);
        assert_near(lab.body(right).linvel().y, 2.0, 1e-3);
        assert_near(lab.rope(rope).speed(), G, 1e-3);
    }
}

#[test]
fn a_bad_field_is_refused_and_changes_nothing() {
    let mut lab = under(GravityField::uniform(at(1.0, 0.0)));
    let none = GravityField::default;
    for (field, name) in [
        (GravityField::uniform(at(f32::NAN, 0.0)), "`acceleration`"),
        (none().attractor(at(f32::INFINITY, 0.0), 1.0, 1.0), "`center`"),
        (none().attractor(Vector::ZERO, 0.0, 1.0), "`radius`"),
        (none().attractor(Vector::ZERO, 1.0, f32::NAN), "`surface_gravity`"),
    ] {
        assert!(set_field(&mut lab, field).unwrap_err().to_string().contains(name));
    }
    assert_eq!(lab.host.capability::<Gravity>().unwrap().field().at(Vector::ZERO), at(1.0, 0.0));
}

/// All three capabilities run around the game's own step as they do in a host.
#[test]
fn a_set_of_capabilities_is_bit_equal_to_a_host() {
    let field = GravityField::uniform(at(0.0, -5.0)).attractor(at(0.0, -30.0), 20.0, 9.0);
    let add_shelf = |strength: &mut JointStrength, world: RapierSets<'_>| {
        let [wall, shelf] = [RigidBodyBuilder::fixed(), RigidBodyBuilder::dynamic()]
            .map(|body| world.bodies.insert(body.translation(at(12.0, 0.0))));
        world.colliders.insert_with_parent(cuboid(0.2, 0.2).mass(50.0), shelf, world.bodies);
        let joint = world.impulse_joints.insert(wall, shelf, FixedJointBuilder::new(), true);
        strength.add(Breakable::new(joint).break_force(100.0), world).unwrap();
    };
    let mut lab = under(field.clone());
    lab.host.register(JointStrength::default()).unwrap();
    lab.host.enable("strength").unwrap();
    busy_scene(&mut lab.stretch());
    let (strength, sets) = lab.host.capability_mut().unwrap();
    add_shelf(strength, sets);

    let (mut world, mut set) = (PhysicsWorld::new(), Capabilities::default());
    set.register(Stretch::default()).unwrap();
    set.register(JointStrength::default()).unwrap();
    set.register(Gravity::new(field).unwrap()).unwrap();
    let names: Vec<_> = set.names().collect();
    assert_eq!(names, ["gravity", "strength", "stretch"]);
    names.iter().for_each(|name| set.set_enabled(name, true, &mut world).unwrap());
    busy_scene(&mut set.get_mut::<Stretch>().unwrap().in_world(&mut world));
    add_shelf(set.get_mut().unwrap(), (&mut world).into());
    let breaks = set.get_mut::<JointStrength>().unwrap().subscribe();

    lab.record(1.0, |lab| {
        set.before_step(&mut world).unwrap();
        world.step();
        set.after_step(&mut world).unwrap();
        assert!(bits(&world.bodies, set.get().unwrap()) == lab.bits());
    });
    assert_eq!(breaks.try_iter().count(), 1);
    set.withdraw(&mut world);
    assert!(world.impulse_joints.is_empty());
    assert!(world.bodies.iter().all(|(_, body)| body.user_force() == Vector::ZERO));
}
