//! The game may do anything to its bodies, colliders and our joints, between any two steps.

use super::*;

/// Steps before the game meddles: none, until things are in motion, and until they have come to rest.
const MOMENTS: [usize; 3] = [0, 10, 120];

/// Makes a change to the world, and takes a step.
type Meddle<'a> = &'a dyn Fn(&mut Lab, &dyn Fn(&mut PhysicsWorld));

/// Plays `check` on a scene as it is at each moment, twice: the second time, the capability is off while
/// the game meddles.
fn at_every_moment(mut lab: Lab, check: impl Fn(&mut Lab, Meddle<'_>)) {
    let mut steps = 0;
    for moment in MOMENTS {
        (std::mem::replace(&mut steps, moment)..moment).for_each(|_| lab.step());
        let snapshot = lab.host.snapshot();
        for enabled in [true, false] {
            println!("after {moment} steps, with the capability enabled: {enabled}");
            check(&mut lab, &|lab, change| {
                lab.host.set_enabled(Stretch::NAME, enabled).unwrap();
                change(lab.world());
                lab.step();
                lab.host.enable(Stretch::NAME).unwrap();
            });
            assert_eq!(lab.count(EventKind::Fault), 0);
            lab.host.restore(&snapshot).unwrap();
            lab.events.clear();
        }
    }
}

/// Loads of 1 kg at y = 0, which hang 1 m below a link's end, a rope's, a grip and a cloth's pin.
fn hanging_loads() -> (Lab, [RigidBodyHandle; 4], [ObjectHandle; 4]) {
    let mut lab = Lab::new();
    let loads = [0.0, 2.0, 4.0, 6.0].map(|x| {
        let body = RigidBodyBuilder::dynamic().translation(at(x, 0.0)).linear_damping(6.0);
        lab.world().insert(body, cuboid(0.05, 0.05).mass(1.0)).0
    });
    let link = lab.add_link(LinkBuilder::new(at(0.0, 1.0), loads[0]).stiffness(1e4));
    let rope = lab.add_rope(RopeBuilder::between(at(2.0, 1.0), loads[1]).segments(3).drag(6.0));
    let vine = RopeBuilder::new(at(4.0, 1.0), at(4.0, -0.5)).fix_from().segments(3);
    let vine = lab.add_rope(vine.drag(6.0));
    let grip = lab.add_grip(vine, GripBuilder::new(loads[2]));
    let strap = ClothBuilder::grid(2, 5, 0.25).origin(at(6.0, 1.0)).pinned([0]).damping(6.0);
    let strap = strap.collision_groups(InteractionGroups::none());
    let cloth = lab.add_cloth(strap.mass(0.2).pin_to(8, loads[3]));
    (lab, loads, [link.into(), rope.into(), grip.into(), cloth.into()])
}

#[test]
fn each_object_detaches_once_from_a_body_that_is_removed_or_not_finite() {
    let losses: [fn(&mut PhysicsWorld, RigidBodyHandle); 2] = [
        |world, body| assert!(world.remove_body(body).is_some()),
        |world, body| world.bodies[body].set_translation(Vector::NAN, true),
    ];
    for lose in losses {
        let (lab, loads, objects) = hanging_loads();
        at_every_moment(lab, |lab, meddle| {
            meddle(lab, &|world| loads.iter().for_each(|&load| lose(world, load)));
            lab.run(0.2);
            loads.iter().for_each(|&load| drop(lab.world().remove_body(load)));
            assert_all_finite(lab);
            let detached = objects_of(lab, EventKind::Detach);
            assert!(
                detached.len() == 4 && objects.iter().all(|it| detached.contains(it)),
                "{detached:?}"
            );
        });
    }
}

#[test]
fn loads_hang_as_before_once_a_change_to_their_bodies_is_undone() {
    use RigidBodyType::*;
    /// It makes the change if the flag is set, and else undoes it.
    type Change = (&'static str, fn(&mut RigidBody, &mut Collider, bool));
    let changes: [Change; 8] = [
        ("disabled", |body, _, on| body.set_enabled(!on)),
        ("fixed", |body, _, on| body.set_body_type(if on { Fixed } else { Dynamic }, true)),
        ("kinematic", |body, _, on| {
            body.set_body_type(if on { KinematicPositionBased } else { Dynamic }, true)
        }),
        ("teleported", |body, _, on| {
            body.set_translation(body.translation() + at(0.0, if on { 0.5 } else { -0.2 }), true)
        }),
        ("reshaped", |_, collider, on| {
            collider.set_shape(SharedShape::ball(if on { 0.2 } else { 0.05 }))
        }),
        ("heavier", |_, collider, on| collider.set_mass(if on { 20.0 } else { 1.0 })),
        ("without a collider", |_, collider, on| collider.set_enabled(!on)),
        ("a sensor", |_, collider, on| collider.set_sensor(on)),
    ];
    let (lab, loads, _) = hanging_loads();
    at_every_moment(lab, |lab, meddle| {
        for (name, change) in changes {
            for on in [true, false] {
                meddle(lab, &|world| {
                    for load in loads {
                        let collider = world.bodies[load].colliders()[0];
                        change(&mut world.bodies[load], &mut world.colliders[collider], on);
                    }
                });
                lab.run(if on { 0.05 } else { 0.75 });
                assert_all_finite(lab);
            }
            let heights = loads.map(|load| lab.y(load));
            assert!(heights.iter().all(|y| y.abs() < 0.02), "{name}: {heights:?}");
        }
        assert_eq!(lab.events, []);
    });
}

#[test]
fn objects_fall_when_the_shelf_under_them_stops_being_there() {
    type Loss = (&'static str, fn(&mut PhysicsWorld, RigidBodyHandle, ColliderHandle));
    let losses: [Loss; 8] = [
        ("body removed", |world, body, _| drop(world.remove_body(body))),
        ("body disabled", |world, body, _| world.bodies[body].set_enabled(false)),
        ("body teleported", |world, body, _| {
            world.bodies[body].set_translation(at(50.0, 0.0), true)
        }),
        ("body dynamic", |world, body, _| {
            world.bodies[body].set_body_type(RigidBodyType::Dynamic, true)
        }),
        ("collider removed", |world, _, shelf| drop(world.remove_collider(shelf))),
        ("collider disabled", |world, _, shelf| world.colliders[shelf].set_enabled(false)),
        ("collider a sensor", |world, _, shelf| world.colliders[shelf].set_sensor(true)),
        ("collider reshaped", |world, _, shelf| {
            world.colliders[shelf].set_shape(SharedShape::ball(0.01))
        }),
    ];
    for (name, lose) in losses {
        let mut lab = Lab::new();
        lab.stretch().set_air_density(0.0).unwrap();
        let (body, shelf) =
            lab.world().insert(RigidBodyBuilder::fixed(), cuboid(4.0, 0.1).mass(100.0));
        let rope = lab.add_rope(RopeBuilder::new(at(-3.0, 0.12), at(-2.0, 0.12)).segments(3));
        let cloth = lab.add_cloth(level_sheet(3, 0.2, 0.12).origin(at(1.0, 0.12)));
        let shell = lab
            .add_shell(SoftShellBuilder::cuboid(at(3.0, 0.32), Vector::splat(0.2)).subdivisions(0));
        let heights = |lab: &Lab| {
            [lab.rope(rope).center().y, lab.cloth(cloth).center().y, lab.shell(shell).center().y]
        };
        at_every_moment(lab, |lab, meddle| {
            let before = heights(lab);
            meddle(lab, &|world| lose(world, body, shelf));
            lab.run(0.5);
            // Free fall, give or take the step of the change and what speed they had.
            let drops: Vec<_> =
                before.iter().zip(heights(lab)).map(|(from, to)| from - to).collect();
            let fall = 0.5 * G * 0.5 * 0.5;
            assert!(drops.iter().all(|drop| (drop / fall - 1.0).abs() < 0.25), "{name}: {drops:?}");
        });
    }
}

#[test]
fn removing_our_body_detaches_the_links_on_it_and_later_ones_get_another() {
    let (mut lab, loads, [link, ..]) = hanging_loads();
    lab.step();
    let ours = lab.host.world().bodies.iter().find(|(_, body)| lab.read().owns_body(body));
    let ours = ours.unwrap().0;
    lab.world().remove_body(ours);
    lab.add_link(LinkBuilder::new(at(0.0, 2.0), loads[0]).stiffness(100.0));
    lab.run(3.0);
    assert_eq!(objects_of(&lab, EventKind::Detach), [link]);
    assert_near(-lab.y(loads[0]), G / 100.0, 0.02);
}

#[test]
fn a_joint_of_the_games_in_the_place_of_ours_is_left_alone() {
    let (mut lab, loads, [link, ..]) = hanging_loads();
    lab.step();
    let ours = lab.world().impulse_joints().next().unwrap().0;
    lab.world().remove_impulse_joint(ours);
    let tether = GenericJoint::from(RopeJointBuilder::new(5.0));
    let theirs = lab.world().insert_impulse_joint(loads[0], loads[1], tether);
    assert_eq!(theirs.into_raw_parts().0, ours.into_raw_parts().0);
    lab.run(0.1);
    assert_eq!(objects_of(&lab, EventKind::Detach), [link]);
    assert_eq!(lab.host.into_world().impulse_joints.get(theirs).unwrap().data, tether);
}

/// Rapier panics on an enabled joint between a fixed body and a disabled one, but only while most bodies
/// are awake.
fn lab_with_bystanders() -> Lab {
    let mut lab = Lab::new();
    (1..=6).for_each(|place| _ = lab.ball(at(-(place as f32), 0.0), 1.0));
    lab
}

#[test]
fn no_order_of_disabling_two_linked_bodies_leaves_a_joint_on_one() {
    for pattern in 0..256 {
        let mut lab = lab_with_bystanders();
        let pair = [lab.world().insert_body(RigidBodyBuilder::fixed()), lab.ball(Vector::X, 1.0)];
        for step in 0..4 {
            let enabled = [0, 1].map(|end| pattern >> (2 * step + end) & 1 == 1);
            (0..2).for_each(|end| lab.body_mut(pair[end]).set_enabled(enabled[end]));
            lab.add_link(LinkBuilder::new(pair[0], pair[1]));
            lab.add_link(LinkBuilder::new(Vector::Y, pair[1]));
            lab.step();
            let joints = usize::from(enabled[1]) * (1 + usize::from(enabled[0])) * (step + 1);
            assert_eq!(lab.world().impulse_joints.len(), joints);
        }
    }
}

/// As a game does that keeps a pool of them.
#[test]
fn a_hinge_chain_can_be_disabled_before_its_first_step_and_enabled_later() {
    let mut lab = lab_with_bystanders();
    let chain = HingeChainBuilder::new(Vector::ZERO, at(0.0, -1.0), 2).fix_from();
    let chain = chain.insert(lab.world()).unwrap();
    for enabled in [false, true] {
        chain.segments().iter().for_each(|&segment| lab.body_mut(segment).set_enabled(enabled));
        lab.run(0.3);
    }
    assert_near(lab.y(chain.segments()[1]), -0.75, 1e-3);
}

#[test]
fn a_watched_hinge_carries_nothing_while_a_segment_is_disabled() {
    let mut lab = lab_with_bystanders();
    lab.host.register(JointStrength::default()).unwrap();
    let chain = HingeChainBuilder::new(Vector::ZERO, at(0.0, -1.0), 2).mass(2.0).fix_from();
    let chain = chain.insert(lab.world()).unwrap();
    let (hinge, segment) = (chain.hinges()[1], chain.segments()[1]);
    let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
    strength.add(Breakable::new(hinge).break_force(1e3), world).unwrap();
    let loads = [false, true].map(|enabled| {
        lab.body_mut(segment).set_enabled(enabled);
        for watching in [true, false, true] {
            lab.host.set_enabled(JointStrength::NAME, watching).unwrap();
            lab.run(0.1);
        }
        lab.host.capability::<JointStrength>().unwrap().load(hinge).unwrap().force
    });
    assert_eq!(loads[0], 0.0);
    assert_near(loads[1], G, 0.02);
}
