//! An object that stops being finite is set aside with one event.

use super::*;

/// Above this height gravity is 1e9 m/s². A gravity scale of 1e15, which is allowed, then overflows `f32`.
const ABYSS: f32 = 100.0;
const DOOMED: f32 = 1e15;

/// Each adds an object at a place, with a gravity scale, and gives a point on it to tie to.
const KINDS: [fn(&mut Lab, Vector, f32) -> Anchor; 3] = [
    |lab, place, scale| {
        let rope = RopeBuilder::new(place, place + Vector::X).segments(4).collide_objects(true);
        Anchor::on_rope(lab.add_rope(rope.gravity_scale(scale)), 0.5)
    },
    |lab, place, scale| {
        let cloth = ClothBuilder::grid(5, 5, 0.1).origin(place).collide_objects(true);
        Anchor::on_cloth(lab.add_cloth(cloth.gravity_scale(scale)), 0)
    },
    |lab, place, scale| {
        let ball = SoftShellBuilder::ball(place, 0.2).subdivisions(1).collide_objects(true);
        Anchor::on_soft_shell(lab.add_shell(ball.gravity_scale(scale)), 0)
    },
];

fn lab_with_abyss() -> Lab {
    let mut lab = Lab::new();
    let field = GravityField::from_fn(|point| at(0.0, if point.y > ABYSS { 1e9 } else { -G }));
    lab.host.register(Gravity::new(field).unwrap()).unwrap();
    lab.host.enable(Gravity::NAME).unwrap();
    lab
}

fn is_faulted(lab: &Lab, object: ObjectHandle) -> bool {
    match object {
        ObjectHandle::Rope(it) => lab.rope(it).is_faulted(),
        ObjectHandle::Cloth(it) => lab.cloth(it).is_faulted(),
        ObjectHandle::SoftShell(it) => lab.shell(it).is_faulted(),
        _ => false,
    }
}

#[test]
fn the_rest_goes_on_bit_for_bit_as_if_it_had_never_been() {
    let busy = || {
        let mut lab = lab_with_abyss();
        busy_scene(&mut lab.stretch());
        lab
    };
    let mut control = busy();
    control.run(0.3);
    for add in KINDS {
        let mut lab = busy();
        let doomed = add(&mut lab, at(0.0, 2.0 * ABYSS), DOOMED).object().unwrap();
        lab.run(0.3);
        assert_eq!(objects_of(&lab, EventKind::Fault), [doomed]);
        assert!(is_faulted(&lab, doomed));
        assert!(lab.events.iter().all(|event| event.position.is_finite()));
        assert_all_finite(&lab);

        lab.stretch().remove(doomed).unwrap();
        assert!(lab.bits() == control.bits(), "{doomed:?} left a mark");
    }
}

#[test]
fn switching_off_and_on_does_not_bring_it_back() {
    for add in KINDS {
        let mut lab = lab_with_abyss();
        let anchor = add(&mut lab, at(0.0, 2.0 * ABYSS), DOOMED);
        lab.run(0.1);
        let set_aside = lab.bits();
        for enabled in [false, true] {
            lab.host.set_enabled(Stretch::NAME, enabled).unwrap();
            lab.run(0.1);
        }
        assert!(lab.count(EventKind::Fault) == 1 && lab.bits() == set_aside);
        assert!(lab.stretch().add_link(LinkBuilder::new(Vector::ZERO, anchor)).is_err());
    }
}

#[test]
fn a_load_that_is_tied_to_it_falls_freely() {
    for add in KINDS {
        let mut lab = lab_with_abyss();
        let anchor = add(&mut lab, at(0.0, ABYSS + 1.0), DOOMED);
        let load = lab.ball(at(0.0, ABYSS - 1.0), 1.0);
        let link = lab.add_link(LinkBuilder::new(load, anchor));
        lab.run(0.2);
        assert_eq!(objects_of(&lab, EventKind::Fault), [anchor.object().unwrap()]);
        assert_eq!(objects_of(&lab, EventKind::Detach), [link.into()]);
        assert_all_finite(&lab);
        assert_near(-lab.body(load).linvel().y, G * 0.2, 1e-3);
    }
}

/// Objects that are solved together may take each other along, but each only once.
#[test]
fn objects_that_touch_it_are_finite_or_set_aside_too() {
    for (add, add_other) in KINDS.iter().flat_map(|add| KINDS.map(|other| (add, other))) {
        let mut lab = lab_with_abyss();
        let pair = [(*add, DOOMED), (add_other, 0.0)]
            .map(|(add, scale)| add(&mut lab, at(0.0, 2.0 * ABYSS), scale).object().unwrap());
        lab.run(0.1);
        let faults = objects_of(&lab, EventKind::Fault);
        let counts = pair.map(|object| faults.iter().filter(|&&it| it == object).count());
        assert_eq!(counts, [1, usize::from(is_faulted(&lab, pair[1]))]);
        assert_all_finite(&lab);
    }
}

/// The square of the link's length overflows.
#[test]
fn a_link_that_is_stretched_beyond_measure_is_removed() {
    let mut lab = Lab::new();
    let (hook, load) = (lab.mover(Vector::ZERO, Vector::ZERO), lab.ball(at(0.0, -1.0), 1.0));
    let link = lab.add_link(LinkBuilder::new(hook, load));
    lab.step();
    lab.body_mut(hook).set_translation(at(1e20, 0.0), true);
    lab.step();
    assert_all_finite(&lab);
    lab.run(0.1);
    assert_eq!(lab.events.len(), 1);
    assert_eq!(objects_of(&lab, EventKind::Fault), [link.into()]);
    assert!(lab.world().impulse_joints.is_empty() && lab.body(load).is_enabled());
}

#[test]
fn an_object_that_steps_alone_is_set_aside_too() {
    let mut cloth =
        curtain().gravity_scale(DOOMED).pinned(Pins::None).standalone(at(0.0, 1e9)).unwrap();
    let ball = SoftShellBuilder::ball(Vector::ZERO, 0.2).gravity_scale(DOOMED);
    let mut ball = ball.standalone(at(0.0, 1e9)).unwrap();
    let mut kinds = Vec::new();
    for _ in 0..10 {
        cloth.step(DT).and(ball.step(DT)).unwrap();
        kinds.extend(cloth.events().iter().chain(ball.events()).map(|event| event.kind));
    }
    assert_eq!(kinds, [EventKind::Fault; 2]);
    assert!(cloth.is_faulted() && ball.is_faulted());
    assert!(cloth.positions().iter().chain(ball.positions()).all(|it| it.is_finite()));
}
