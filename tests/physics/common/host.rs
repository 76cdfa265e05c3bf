use std::sync::{Arc, Mutex};

use super::lab::*;

fn busy_lab() -> Lab {
    let mut lab = Lab::new();
    busy_scene(&mut lab.stretch());
    lab
}

#[test]
fn an_idle_capability_leaves_rapier_bit_equal() {
    let pile = || {
        let mut world = PhysicsWorld::new();
        world.insert_collider(cuboid(10.0, 0.5), None);
        for i in 0..12 {
            let place = at(0.13 * (i % 3) as f32, 1.0 + 0.6 * i as f32);
            world.insert(
                RigidBodyBuilder::dynamic().translation(place).angvel(spin(1.0)),
                cuboid(0.25, 0.25),
            );
        }
        world
    };
    let mut bare = pile();
    (0..240).for_each(|_| bare.step());
    for enabled in [false, true] {
        let mut lab = Lab::around(pile());
        lab.host.set_enabled("stretch", enabled).unwrap();
        lab.run(4.0);
        assert_eq!(lab.bits(), bits(&bare.bodies, lab.read()));
        assert_eq!(lab.world().bodies.len(), 12);
    }
}

#[test]
fn a_load_falls_freely_while_the_capability_is_off() {
    for (hang_for, on_rope) in [(0.1, false), (6.0, false), (0.1, true), (6.0, true)] {
        let mut lab = Lab::new();
        let bob = lab.ball(at(0.0, -1.0), 2.0);
        if on_rope {
            lab.add_rope(
                cable(RopeBuilder::between(Vector::ZERO, bob), 0.1, 200.0)
                    .damping(20.0)
                    .break_strain(0.5),
            );
        } else {
            lab.add_link(
                LinkBuilder::new(Vector::ZERO, bob)
                    .stiffness(200.0)
                    .damping(20.0)
                    .break_strain(0.5),
            );
        }
        lab.run(hang_for);
        assert_eq!(lab.body(bob).is_sleeping(), hang_for > 1.0);

        let before = lab.body(bob).linvel().y;
        lab.host.disable("stretch").unwrap();
        lab.run(1.0);
        assert_near(lab.body(bob).linvel().y - before, -G, 1e-4);
        assert!(lab.events.is_empty() && lab.world().impulse_joints.is_empty());
        assert_eq!((lab.body(bob).user_force(), lab.world().bodies.len()), (Vector::ZERO, 1));

        // A link resumes at its true strain, which is now far past breaking. A rope eases its load back.
        lab.host.enable("stretch").unwrap();
        let links = lab.read().links().len();
        lab.step();
        assert_eq!(lab.count(EventKind::Break), links);
    }
}

#[test]
fn a_paused_flag_continues_bit_equal() {
    let fly = |pause: f32| {
        let mut lab = Lab::new();
        lab.stretch().set_wind(at(8.0, 0.0) + Vector::AXES[DIM - 1]).unwrap();
        lab.add_cloth(flag());
        lab.run(1.0);
        lab.host.disable("stretch").unwrap();
        let still = lab.bits();
        lab.run(pause);
        assert_eq!(lab.bits(), still);
        lab.host.enable("stretch").unwrap();
        lab.run(1.0);
        assert_ne!(lab.bits(), still);
        lab.bits()
    };
    assert_eq!(fly(5.0), fly(0.0));
}

/// A capability from outside the crate: it pushes a body, and logs its calls.
struct Pusher {
    name: &'static str,
    order: i32,
    push: Option<(RigidBodyHandle, Vector)>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Pusher {
    fn note(&self, call: &str) {
        self.log.lock().unwrap().push(format!("{}.{call}", self.name));
    }
}

impl Capability for Pusher {
    fn name(&self) -> &'static str {
        self.name
    }

    fn order(&self) -> i32 {
        self.order
    }

    fn prepare(&mut self, _: &mut StepContext<'_>, forces: &mut Forces) {
        self.note("prepare");
        if let Some((body, force)) = self.push {
            forces.add_force(body, force).unwrap();
            assert!(forces.add_force(body, Vector::NAN).is_err());
        }
    }

    fn finish(&mut self, _: &mut StepContext<'_>) {
        self.note("finish");
    }

    fn on_enable(&mut self, _: &mut RapierSets<'_>) {
        self.note("on");
    }

    fn on_disable(&mut self, _: &mut RapierSets<'_>) {
        self.note("off");
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StretchError> {
        snapshot.get::<()>().copied()
    }
}

/// The game's force and a capability's add up on a spring or a rope: x = (F₁ + F₂) / k.
#[test]
fn the_games_force_acts_and_reads_back_unchanged() {
    for on_rope in [false, true] {
        let mut lab = Lab::weightless();
        let bob = lab.ball(at(1.0, 0.0), 1.0);
        if on_rope {
            lab.add_rope(cable(RopeBuilder::between(Vector::ZERO, bob), 0.1, 200.0).damping(20.0));
        } else {
            lab.add_link(LinkBuilder::new(Vector::ZERO, bob).stiffness(200.0).damping(20.0));
        }
        let push = Some((bob, at(33.3, 0.0)));
        lab.host.register(Pusher { name: "pusher", order: 0, push, log: Arc::default() }).unwrap();
        lab.host.enable("pusher").unwrap();
        lab.body_mut(bob).add_force(at(7.1, 0.0), true);
        lab.body_mut(bob).add_torque(spin(1e-4), true);
        lab.record(3.0, |lab| {
            assert_eq!(
                (lab.body(bob).user_force(), lab.body(bob).user_torque()),
                (at(7.1, 0.0), spin(1e-4))
            );
        });
        assert_near(lab.body(bob).translation().x - 1.0, 40.4 / 200.0, 0.01);
    }
}

#[test]
fn outside_capabilities_run_in_order_and_toggle() {
    let (mut lab, log) = (Lab::new(), Arc::<Mutex<Vec<String>>>::default());
    let pusher = |name, order| Pusher { name, order, push: None, log: log.clone() };
    for (name, order) in [("b", 0), ("c", 0), ("a", -1)] {
        lab.host.register(pusher(name, order)).unwrap();
    }
    assert_eq!(lab.host.capability_names().collect::<Vec<_>>(), ["a", "b", "c", "stretch"]);
    lab.step();
    for name in ["b", "a", "a"] {
        lab.host.enable(name).unwrap();
    }
    lab.step();
    lab.host.disable("a").unwrap();
    lab.step();
    let expected = "b.on a.on a.prepare b.prepare a.finish b.finish a.off b.prepare b.finish";
    assert_eq!(log.lock().unwrap().join(" "), expected);

    assert!(matches!(
        lab.host.register(pusher("b", 5)),
        Err(StretchError::DuplicateCapability { .. })
    ));
    assert!(lab.host.enable("d").unwrap_err().to_string().contains("\"d\""));
    assert!(matches!(lab.host.disable("d"), Err(StretchError::UnknownCapability { .. })));
    assert_eq!(lab.host.capability::<Pusher>().unwrap().name, "a");
    assert!(PhysicsHost::new(PhysicsWorld::new()).stretch().is_err());
}

#[test]
fn frames_of_any_length_give_the_same_steps() {
    let mut straight = busy_lab();
    let states = straight.record(3.0, |lab| lab.bits());
    let mut random = noise(1);
    let ragged = (0..).map(|frame| if frame == 20 { 2.0 } else { 0.004 + 0.046 * random() });
    for frames in [vec![1.0 / 30.0; 60], vec![1.0 / 240.0; 480], ragged.take(70).collect()] {
        let (mut lab, mut steps, mut time) = (busy_lab(), 0, 0.0);
        for elapsed in frames {
            let advance = lab.host.advance(elapsed).unwrap();
            assert!(advance.steps <= 8 && (advance.dropped > 0.0) == (elapsed == 2.0));
            steps += advance.steps as usize;
            time += elapsed - advance.dropped;
            assert!(
                (0.0..1.0).contains(&advance.alpha)
                    && (time / DT - steps as f32 - advance.alpha).abs() < 0.01
            );
            assert!(steps == 0 || lab.bits() == states[steps - 1]);
        }
    }
}

#[test]
fn every_subscriber_gets_every_event_once_in_order() {
    let mut lab = busy_lab();
    let [near, far, dropped] = [(); 3].map(|()| lab.stretch().subscribe());
    drop(dropped);
    let far = std::thread::spawn(move || far.iter().collect::<Vec<_>>());
    lab.run(2.0);
    assert!(
        [EventKind::Yield, EventKind::Break, EventKind::Tear]
            .iter()
            .all(|&kind| lab.count(kind) > 0)
    );
    drop(lab.host);
    assert_eq!(near.iter().collect::<Vec<_>>(), lab.events);
    assert_eq!(far.join().unwrap(), lab.events);
}

#[test]
fn the_games_event_handler_is_passed_through() {
    let mut lab = Lab::new();
    lab.floor();
    let ball = ColliderBuilder::ball(0.1).active_events(ActiveEvents::COLLISION_EVENTS);
    lab.world().insert(RigidBodyBuilder::dynamic().translation(at(0.0, 0.12)), ball);
    let (sender, collisions) = std::sync::mpsc::channel();
    let handler = ChannelEventCollector::new(
        sender,
        std::sync::mpsc::channel().0,
        std::sync::mpsc::channel().0,
    );
    lab.host.advance_with(0.12, |host| host.try_step_with_events(&(), &handler)).unwrap();
    assert!(collisions.try_recv().unwrap().started());
}

#[test]
fn a_restored_capability_repeats_itself() {
    let mut lab = Lab::new();
    lab.stretch().set_wind(at(8.0, 1.0)).unwrap();
    lab.add_cloth(flag());
    lab.add_rope(RopeBuilder::new(Vector::ZERO, at(1.0, 0.0)).fix_from());
    lab.run(0.3);
    let snapshot = lab.read().snapshot();
    let first = lab.record(0.5, |lab| lab.bits());
    assert!(lab.stretch().restore(&Snapshot::new(())).is_err());
    lab.stretch().restore(&snapshot).unwrap();
    assert!(lab.record(0.5, |lab| lab.bits()) == first);
}

#[test]
fn each_phase_has_a_span() {
    let mut lab = busy_lab();
    let spans = crate::spy::listen(|| lab.step()).spans;
    for phase in
        ["prepare", "links", "joints", "finish", "ropes", "cloths", "soft_bodies", "contacts"]
    {
        assert!(spans.contains(&&*format!("stretch.{phase}")), "{phase} is not in {spans:?}");
    }
}

#[test]
fn info_reports_every_object() {
    let mut lab = busy_lab();
    lab.run(0.2);
    let Ok(Reply::Info(info)) = lab.stretch().execute(&StretchCommand::Info {}) else { panic!() };
    assert_eq!(
        [info.links.len(), info.ropes.len(), info.cloths.len(), info.soft_shells.len()],
        [2, 1, 2, 1]
    );
    let wire = &info.links[1];
    assert_eq!(wire.name.as_deref(), Some("wire"));
    assert_near(wire.force, 0.05 * 1e3, 1e-3);
    assert_near(wire.plastic_set, wire.strain - 0.05, 1e-3);
    assert_eq!(info.particles.stepped, 21 * 13 + 11 * 7);
}
