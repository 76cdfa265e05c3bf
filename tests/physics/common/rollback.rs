//! A host that goes back to a snapshot takes the same steps again, bit for bit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::lab::*;

/// A capability of the game's, with state: it pushes a body harder at every step.
#[derive(Clone)]
struct Thruster {
    body: RigidBodyHandle,
    steps: u16,
}

impl Capability for Thruster {
    fn name(&self) -> &'static str {
        "thruster"
    }

    fn prepare(&mut self, _: &mut StepContext<'_>, forces: &mut Forces) {
        self.steps += 1;
        forces.add_force(self.body, at(0.1 * f32::from(self.steps), 0.0)).unwrap();
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.clone())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StretchError> {
        self.clone_from(snapshot.get()?);
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.integer(self.steps.into());
    }
}

fn arena() -> Lab {
    let mut lab = Lab::new();
    busy_scene(&mut lab.stretch());
    entangled_scene(&mut lab);
    let body = lab.climber(at(16.0, 0.0), 1.0, 20.0);
    lab.add_rope(RopeBuilder::between(at(15.0, 1.0), body).name("line"));
    lab.host.register(Thruster { body, steps: 0 }).unwrap();
    lab.host.enable("thruster").unwrap();
    lab
}

/// Gives the inputs of a frame and advances by a frame that is not a whole step. Returns the handles
/// that it was given.
fn play(lab: &mut Lab, input: usize) -> String {
    let handles = match input {
        10 => {
            let line = lab.read().rope_named("line").unwrap();
            let half = 0.5 * lab.rope(line).rest_length();
            format!("{:?}", lab.stretch().cut_rope(line, half).unwrap())
        }
        14 => {
            let body = lab.ball(at(-8.0, -0.5), 2.0);
            let link = lab.add_link(LinkBuilder::new(at(-7.0, 0.0), body));
            format!("{:?}", (body, link, lab.add_cloth(ClothBuilder::grid(4, 4, 0.1))))
        }
        18 | 22 => format!("{:?}", lab.host.set_enabled("thruster", input == 22)),
        25 | 26 => format!("{:?}", lab.host.set_enabled("stretch", input == 26)),
        _ => String::new(),
    };
    lab.host.advance(0.9 * DT).unwrap();
    handles
}

/// The game runs eight frames ahead on guesses, which have each input three frames early.
#[test]
fn rewinding_eight_frames_in_every_frame_ends_as_a_straight_run() {
    const FRAMES: usize = 36;
    let mut straight = arena();
    let truth: Vec<_> =
        (0..FRAMES).map(|frame| (play(&mut straight, frame), straight.host.state_hash())).collect();

    let mut lab = arena();
    for (frame, expected) in truth.into_iter().enumerate() {
        let confirmed = lab.host.snapshot();
        for guess in frame + 3..frame + 11 {
            play(&mut lab, guess);
        }
        lab.host.restore(&confirmed).unwrap();
        assert_eq!((play(&mut lab, frame), lab.host.state_hash()), expected, "in frame {frame}");
    }
    assert!(lab.bits() == straight.bits());
}

#[test]
fn subscribers_and_closures_stay_and_events_come_again() {
    let mut lab = Lab::new();
    lab.floor();
    let load = lab.ball(at(0.0, 2.0), 50.0);
    lab.add_link(LinkBuilder::new(at(0.0, 3.0), load).break_strain(0.1));
    lab.add_rope(RopeBuilder::new(at(1.0, 0.05), at(2.0, 0.05)));
    let snapshot = lab.host.snapshot();

    let (events, asked) = (lab.stretch().subscribe(), Arc::new(AtomicUsize::new(0)));
    let counter = asked.clone();
    lab.stretch()
        .set_rope_contact_filter(move |_, _| counter.fetch_add(1, Ordering::Relaxed) < usize::MAX);
    let [first, second] = [(); 2].map(|()| {
        lab.host.restore(&snapshot).unwrap();
        lab.run(0.4);
        (events.try_iter().collect::<Vec<_>>(), asked.swap(0, Ordering::Relaxed))
    });
    assert!(first.0.len() == 1 && first.1 > 0);
    assert_eq!(first, second);
}

#[test]
fn a_snapshot_of_other_capabilities_is_refused() {
    let (mut lab, other) = (arena(), Lab::new().host.snapshot());
    let hash = lab.host.state_hash();
    assert_eq!(
        lab.host.restore(&other).unwrap_err().to_string(),
        r#"`snapshot` is of ["stretch"], but must be of the capabilities ["thruster", "stretch"]"#
    );
    assert_eq!(lab.host.state_hash(), hash);
}

#[test]
fn a_set_with_no_host_goes_back_too() {
    let (mut set, mut world) = (Capabilities::default(), PhysicsWorld::new());
    set.register(Stretch::default()).unwrap();
    set.set_enabled("stretch", true, &mut world).unwrap();
    let vine = RopeBuilder::new(Vector::ZERO, at(1.0, 0.0)).fix_from();
    set.get_mut::<Stretch>().unwrap().in_world(&mut world).add_rope(vine).unwrap();
    let (snapshot, start) = (set.snapshot(), set.state_hash(&world.bodies));
    let [first, second] = [(); 2].map(|()| {
        set.restore(&snapshot).unwrap();
        set.before_step(&mut world).unwrap();
        world.step();
        set.after_step(&mut world).unwrap();
        let hash = set.state_hash(&world.bodies);
        set.withdraw(&mut world);
        hash
    });
    assert!(first == second && first != start);
}

#[test]
fn the_hash_sees_the_smallest_change() {
    let changes: [fn(&mut Lab); 5] = [
        |_| (),
        |lab| {
            let body = lab.host.capability::<Thruster>().unwrap().body;
            lab.body_mut(body).set_translation(at(16.0_f32.next_up(), 0.0), false);
        },
        |lab| {
            let cloth = lab.read().cloths().next().unwrap().0;
            lab.stretch().cloth_mut(cloth).unwrap().apply_impulse(5, at(1e-12, 0.0)).unwrap();
        },
        |lab| lab.host.capability_mut::<Thruster>().unwrap().0.steps += 1,
        |lab| lab.host.disable("thruster").unwrap(),
    ];
    let hashes = changes.map(|change| {
        let mut lab = arena();
        change(&mut lab);
        lab.host.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), changes.len());
}

#[test]
fn the_hash_of_known_numbers_is_pinned() {
    let mut hasher = StateHasher::default();
    hasher.integer(7);
    hasher.floats([1.5, -0.0, f32::NAN, -f32::NAN]);
    assert_eq!(hasher.finish(), 0xe502_43ae_918c_aafc);
}
