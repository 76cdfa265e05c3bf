//! Ropes, cloth and soft bodies fall asleep at rest, and wake when they must.

use super::lab::*;

/// A floor with a curtain and a rope that hang from a hook over it, and a soft body on it.
struct Room {
    lab: Lab,
    hook: RigidBodyHandle,
    cloth: ClothHandle,
    rope: RopeHandle,
    shell: SoftShellHandle,
}

impl Room {
    fn asleep() -> Self {
        let mut lab = Lab::new();
        lab.floor();
        let hook = lab.mover(at(0.0, 3.0), Vector::ZERO);
        let cloth = lab.add_cloth(curtain().origin(at(0.0, 3.0)).attach(hook).damping(5.0));
        let rope = lab.add_rope(RopeBuilder::new(at(-2.0, 3.0), at(-2.0, 1.0)).a(hook));
        let shell = lab.add_shell(SoftShellBuilder::ball(at(3.0, 0.31), 0.3));
        lab.run(6.0);
        let room = Self { lab, hook, cloth, rope, shell };
        assert_eq!(room.sleepers(), [true; 3]);
        room
    }

    fn sleepers(&self) -> [bool; 3] {
        let Self { ref lab, cloth, rope, shell, .. } = *self;
        [
            lab.cloth(cloth).is_sleeping(),
            lab.rope(rope).is_sleeping(),
            lab.shell(shell).is_sleeping(),
        ]
    }
}

#[test]
fn sleepers_stand_still_and_keep_their_readings() {
    let mut room = Room::asleep();
    let before = room.lab.bits();
    room.lab.ball(at(10.0, 5.0), 1.0);
    room.lab.run(1.0);
    assert!(room.lab.bits().ends_with(&before[3 * DIM..]));
    assert_near(room.lab.rope(room.rope).force(), room.lab.rope(room.rope).mass() * G, 1e-3);
    let profile = room.lab.read().profile();
    let phases = [profile.cloths, profile.ropes, profile.soft_shells];
    assert_eq!(phases.map(|phase| (phase.awake, phase.asleep)), [(0, 1); 3]);
}

#[test]
fn each_disturbance_wakes_what_it_reaches() {
    type Disturbance = (&'static str, fn(&mut Room), [bool; 3]);
    let disturbances: [Disturbance; 9] = [
        ("wind", |it| it.lab.stretch().set_wind(at(1.0, 0.0)).unwrap(), [false; 3]),
        ("gravity", |it| it.lab.world().gravity = at(1.0, -G), [false; 3]),
        (
            "a creeping hook",
            |it| it.lab.body_mut(it.hook).set_linvel(at(0.01, 0.0), true),
            [false, false, true],
        ),
        ("a lost hook", |it| drop(it.lab.world().remove_body(it.hook)), [false, false, true]),
        ("a winch", |it| it.lab.reel(it.rope, Winch::new(0.01)), [true, false, true]),
        (
            "a pin",
            |it| it.lab.stretch().cloth_mut(it.cloth).unwrap().release(0).unwrap(),
            [false, true, true],
        ),
        (
            "pressure",
            |it| it.lab.stretch().soft_shell_mut(it.shell).unwrap().set_pressure(2.0).unwrap(),
            [true, true, false],
        ),
        (
            "a lost floor",
            |it| {
                it.lab.world().colliders.iter_mut().for_each(|(_, floor)| floor.set_enabled(false))
            },
            [true, true, false],
        ),
        (
            "a new wall",
            |it| {
                _ = it
                    .lab
                    .world()
                    .insert_collider(cuboid(0.1, 0.1).translation(at(-2.05, 1.5)), None)
            },
            [true, false, true],
        ),
    ];
    for (name, disturb, sleepers) in disturbances {
        let mut room = Room::asleep();
        disturb(&mut room);
        room.lab.step();
        assert_eq!(room.sleepers(), sleepers, "{name}");
    }
}

/// The ball crosses the rope within one step.
#[test]
fn a_fast_ball_hits_a_sleeping_rope() {
    let mut room = Room::asleep();
    let ball = room.lab.ball(at(-3.3, 2.0), 1.0);
    room.lab.body_mut(ball).set_linvel(at(30.0, 0.0), true);
    room.lab.run(0.05);
    assert!(room.lab.rope(room.rope).speed() > 10.0 && room.lab.body(ball).linvel().x < 29.5);
}

/// Two ropes in a V hold a load, all asleep. With one gone, the other swings it through the bottom.
#[test]
fn ropes_on_one_load_wake_together() {
    let undoings: [fn(&mut StretchMut<'_>, RopeHandle); 3] = [
        |stretch, rope| stretch.remove(rope).unwrap(),
        |stretch, rope| _ = stretch.cut_rope(rope, 0.5).unwrap(),
        |stretch, rope| stretch.rope_mut(rope).unwrap().detach(RopeEnd::To).unwrap(),
    ];
    for undo in undoings {
        let mut lab = Lab::new();
        let load = lab.ball(at(0.0, -1.0), 50.0);
        let [left, right] =
            [-1.0, 1.0].map(|x| lab.add_rope(RopeBuilder::between(at(x, 0.0), load).drag(10.0)));
        lab.run(8.0);
        assert!(lab.body(load).is_sleeping() && lab.rope(left).is_sleeping());
        undo(&mut lab.stretch(), right);
        let forces = lab.record(0.8, |lab| lab.rope(left).force());
        // At the bottom of a swing from 45°, the tension is (3 − 2·cos 45°)·m·g.
        assert_near(largest(&forces), (3.0 - 2.0_f32.sqrt()) * 50.0 * G, 0.05);
    }
}

#[test]
fn a_load_on_a_sleeping_rope_falls_when_it_is_let_go_or_switched_off() {
    for switched_off in [false, true] {
        let mut lab = Lab::new();
        let load = lab.ball(at(0.0, -1.0), 5.0);
        let rope = lab.add_rope(RopeBuilder::between(Vector::ZERO, load));
        lab.run(5.0);
        assert!(lab.rope(rope).is_sleeping());
        if switched_off {
            lab.host.disable("stretch").unwrap();
        } else {
            lab.stretch().rope_mut(rope).unwrap().detach(RopeEnd::To).unwrap();
        }
        lab.run(0.5);
        assert_near(-lab.body(load).linvel().y, 0.5 * G, 0.04);
    }
}

#[test]
fn what_is_tied_together_sleeps_and_wakes_together() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(curtain().pinned(Pins::None).damping(8.0));
    let rope = lab.add_rope(
        RopeBuilder::between(at(0.0, 1.0), Anchor::on_cloth(cloth, 0)).segments(4).drag(8.0),
    );
    let link =
        lab.add_link(LinkBuilder::new(at(0.95, 1.0), Anchor::on_cloth(cloth, 19)).damping(20.0));
    let sleepers = |lab: &Lab| [lab.cloth(cloth).is_sleeping(), lab.rope(rope).is_sleeping()];
    lab.run(10.0);
    assert_eq!(sleepers(&lab), [true; 2]);
    lab.stretch().link_mut(link).unwrap().set_built_length(1.2).unwrap();
    lab.step();
    assert_eq!(sleepers(&lab), [false; 2]);
    lab.run(15.0);
    assert_eq!(sleepers(&lab), [true; 2]);
    lab.stretch().remove(link).unwrap();
    lab.step();
    assert_eq!(sleepers(&lab), [false; 2]);
}

#[test]
fn a_soft_body_wakes_when_the_one_under_it_goes() {
    let mut lab = Lab::new();
    lab.floor();
    let cube =
        |y, half| SoftShellBuilder::cuboid(at(0.0, y), Vector::splat(half)).collide_objects(true);
    let [lower, upper] = [cube(0.41, 0.4), cube(1.05, 0.2).mass(0.5)].map(|it| lab.add_shell(it));
    lab.run(10.0);
    assert!(lab.shell(upper).is_sleeping(), "{}", lab.shell(upper).speed());
    lab.stretch().remove(lower).unwrap();
    lab.run(1.0);
    assert!(lab.shell(upper).bounds().mins.y < 0.2);
}

#[test]
fn sleep_can_be_switched_off() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(curtain().damping(5.0).can_sleep(false));
    let rope =
        lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -1.0)).fix_from().can_sleep(false));
    lab.run(6.0);
    assert!(!lab.cloth(cloth).is_sleeping() && !lab.rope(rope).is_sleeping());
}

/// The two loads are hinged together, and each hangs on its own rope.
#[test]
fn waking_one_rope_does_not_drop_the_load_of_another() {
    let mut lab = Lab::new();
    let loads = [0.0, 1.0].map(|x| lab.ball(at(x, -1.0), 20.0));
    let hinge = GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor1(Vector::X);
    lab.world().insert_impulse_joint(loads[0], loads[1], hinge);
    let ropes = [0, 1].map(|i| lab.add_rope(RopeBuilder::between(at(i as f32, 0.0), loads[i])));
    lab.run(5.0);
    assert!(lab.rope(ropes[1]).is_sleeping());
    let weight = lab.rope(ropes[1]).force();
    lab.stretch().rope_mut(ropes[0]).unwrap();
    assert_near(largest(&lab.record(0.5, |lab| lab.rope(ropes[1]).force())), weight, 0.01);
}
