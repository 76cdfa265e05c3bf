//! A game that is saved and loaded into a new host goes on bit for bit.

mod fixtures;
mod mutations;
mod refusals;

use std::fmt::Display;

use rmpv::Value;

use super::lab::{self, *};

/// The world by Rapier's serde, and the rest by ours.
#[derive(Clone)]
pub struct Saved {
    pub world: Vec<u8>,
    pub state: Vec<u8>,
}

impl Saved {
    pub fn of(lab: &Lab) -> Self {
        let world = rmp_serde::to_vec(lab.host.world()).unwrap();
        Self { world, state: lab.host.save().unwrap() }
    }

    pub fn world(&self) -> PhysicsWorld {
        rmp_serde::from_slice(&self.world).unwrap()
    }

    /// In a game that has just been started.
    pub fn load(&self) -> Result<Lab, StretchError> {
        let mut lab = new_game();
        lab.host.load(self.world(), &self.state).map(|()| lab)
    }
}

/// The length of the header of a save, and of each capability's state in it.
const HEADER: usize = 24;

fn document(sealed: &[u8]) -> Value {
    rmpv::decode::read_value(&mut &sealed[HEADER..]).unwrap()
}

/// Names the first field in which two saves differ.
#[track_caller]
pub fn assert_same(a: &[u8], b: &[u8]) {
    fn difference(a: &Value, b: &Value) -> Option<String> {
        let within = |place: &dyn Display, a, b| Some(format!(".{place}{}", difference(a, b)?));
        match (a, b) {
            (Value::Binary(a), Value::Binary(b)) if a.len() > HEADER => {
                difference(&document(a), &document(b))
            }
            (Value::Map(a), Value::Map(b)) => {
                a.iter().zip(b).find_map(|(a, b)| within(&a.0, &a.1, &b.1))
            }
            (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
                a.iter().zip(b).enumerate().find_map(|(i, (a, b))| within(&i, a, b))
            }
            _ => Some(format!(": {a} and {b}")).filter(|_| a.to_string() != b.to_string()),
        }
    }
    assert!(a == b, "the saves differ at {:?}", difference(&document(a), &document(b)));
}

pub fn new_game() -> Lab {
    let mut lab = Lab::new();
    lab.host.register(JointStrength::default()).unwrap();
    lab.host.register(Gravity::new(GravityField::default()).unwrap()).unwrap();
    lab
}

/// A box falls through a sheet and tears it, a wire yields, and a winch hoists 20 kg at 0.25 m/s.
fn yard(lab: &mut Lab) {
    let sheet = tarp(9).origin(at(19.0, 0.0) - out_of_plane()).tear_strain(0.3);
    lab.add_cloth(sheet.name("sheet").user_data(u128::MAX));
    let falling = RigidBodyBuilder::dynamic().translation(at(20.0, 0.6)).linvel(at(0.0, -3.0));
    lab.world().insert(falling, cuboid(0.3, 0.2).mass(300.0));

    let weight = lab.ball(at(24.0, 4.0), 20.0);
    let wire = LinkBuilder::new(at(24.0, 5.0), weight).damping(100.0).yield_strain(0.1);
    lab.add_link(wire.hardening(0.2).name("brace"));

    let load = lab.ball(at(26.0, 0.0), 20.0);
    let hoist = lab.add_rope(RopeBuilder::between(at(26.0, 4.0), load).segments(6).name("hoist"));
    lab.reel(hoist, Winch::new(-0.25).min_length(1.0));
}

/// Small objects that use the rest of what a save holds.
fn sundries(lab: &mut Lab) {
    let gone = lab.add_link(LinkBuilder::new(at(0.0, 9.0), at(1.0, 9.0)));
    let peg = peg(0.2).translation(at(30.0, 3.0));
    lab.world().insert_collider(peg, None);
    let over = RopeBuilder::new(at(29.79, 2.0), at(30.21, 2.2)).segments(8);
    lab.add_rope(over.via([at(29.79, 3.21), at(30.21, 3.21)]).collide_objects(true));
    let vine = RopeBuilder::new(at(32.0, 4.0), at(32.5, 1.0)).segments(4).fix_from();
    let vine = lab.add_rope(vine.name("vine"));
    let hero = GripBuilder::mass(60.0, at(32.4, 1.5)).mode(GripMode::Climb { speed: -0.3 });
    lab.add_grip(vine, hero.name("hero"));

    let grid = ClothBuilder::grid(4, 3, 0.2).standalone(Vector::ZERO).unwrap();
    let mast = lab.ball(at(34.0, 2.0), 5.0);
    let sail = ClothBuilder::mesh(grid.positions().to_vec(), grid.triangles().to_vec());
    let sail = sail.origin(at(34.1, 2.0)).pinned([0]).attach(mast).priority(1);
    let sail = lab.add_cloth(sail.pin_to(3, Anchor::on_rope(vine, 0.5)).name("sail"));
    let (pose, mut distances) = (lab.cloth(sail).positions().to_vec(), [f32::INFINITY; 12]);
    distances[11] = 0.5;
    lab.stretch().cloth_mut(sail).unwrap().set_pose_limits(&pose, &distances).unwrap();
    let brick = SoftShellBuilder::cuboid(at(36.0, 0.0), Vector::splat(0.2)).subdivisions(1);
    let brick = lab.add_shell(brick.angular_velocity(spin(2.0)).name("brick"));
    lab.stretch().soft_shell_mut(brick).unwrap().set_pressure(1.5).unwrap();
    super::characters::dress(lab);
    lab.stretch().remove(gone).unwrap();
    lab.stretch().set_wind(Wind::steady(at(2.0, 0.0)).gusts(0.5, 1.0, 7)).unwrap();

    let (post, lamp) = (lab.mover(at(40.0, 1.0), Vector::ZERO), lab.ball(at(40.0, 0.0), 3.0));
    let joint = FixedJointBuilder::new().local_anchor2(at(0.0, 1.0));
    let joint = lab.world().insert_impulse_joint(post, lamp, joint);
    let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
    strength.add(Breakable::new(joint).break_force(100.0).name("bracket"), world).unwrap();
    let field = GravityField::uniform(at(0.0, -G)).attractor(at(36.0, -1.0), 0.1, 1.0);
    lab.host.capability_mut::<Gravity>().unwrap().0.set_field(field).unwrap();
    ["strength", "gravity"].into_iter().for_each(|name| lab.host.enable(name).unwrap());
}

/// A rod that yields, a solid that dents on its pins, and a balloon that is driven.
fn shapes(lab: &mut Lab) {
    let hub = lab.mover(at(44.0, 0.0), at(0.1, 0.0));
    let rod = RopeBuilder::new(at(44.0, 0.0), at(45.0, 0.0)).via([at(44.5, 0.1)]).keep_shape();
    let rod = rod.a(hub).clamp_from().segments(4).mass(1.0).bending_stiffness(20.0).taper(0.7);
    lab.add_rope(rod.yield_moment(6.0).name("aerial"));
    let slab = SoftSolidBuilder::cuboid(at(44.0, 2.0), Vector::splat(0.2)).cell_size(0.2);
    let slab =
        slab.attach_inside(hub, SharedShape::ball(0.05), Pose::from_translation(at(44.0, 2.2)));
    let slab = lab.add_solid(slab.youngs_modulus(3e4).yield_stress(3e3).name("slab"));
    lab.stretch().soft_solid_mut(slab).unwrap().set_force(at(1.0, 0.0)).unwrap();
    let balloon = SoftShellBuilder::ball(at(47.0, 0.0), 0.2).subdivisions(1).gas_pressure(500.0);
    let balloon = lab.add_shell(balloon.viscosity(1.0).pin_to(0, at(47.0, 0.2)).name("balloon"));
    lab.stretch().soft_shell_mut(balloon).unwrap().set_torque(spin(0.1)).unwrap();
}

/// One of everything, `seconds` in.
fn small_game(seconds: f32) -> Lab {
    let mut lab = new_game();
    yard(&mut lab);
    sundries(&mut lab);
    shapes(&mut lab);
    lab.run(seconds);
    lab
}

/// Advances by a frame that is not a whole step, and returns what can be compared.
fn frame(lab: &mut Lab) -> (u64, Vec<StretchEvent>) {
    let events = lab.stretch().subscribe();
    lab.host.advance(1.3 * DT).unwrap();
    (lab.host.state_hash(), events.try_iter().collect())
}

#[test]
fn a_game_that_is_saved_and_loaded_in_every_frame_ends_as_a_straight_run() {
    let mut straight = small_game(0.0);
    busy_scene(&mut straight.stretch());
    entangled_scene(&mut straight);
    let (mut saved, mut kinds) = (Saved::of(&straight), Vec::new());
    for number in 0..50 {
        let mut lab = saved.load().unwrap();
        assert_same(&lab.host.save().unwrap(), &saved.state);
        let expected = frame(&mut straight);
        assert_eq!(frame(&mut lab), expected, "in frame {number}");
        kinds.extend(expected.1.into_iter().filter_map(|it| Some((it.name?.to_string(), it.kind))));
        saved = Saved::of(&lab);
    }
    assert_same(&saved.state, &straight.host.save().unwrap());
    for (name, kind) in
        [("sheet", EventKind::Tear), ("brace", EventKind::Yield), ("wire", EventKind::Break)]
    {
        assert!(kinds.contains(&(name.into(), kind)), "{name} had no {kind}");
    }
}

#[test]
fn a_save_made_while_a_sheet_tears_goes_on_with_the_same_events() {
    let mut straight = small_game(0.0);
    while straight.count(EventKind::Tear) == 0 {
        straight.step();
    }
    let mut lab = Saved::of(&straight).load().unwrap();
    straight.events.clear();
    for lab in [&mut lab, &mut straight] {
        let sheet = lab.read().cloth_named("sheet").unwrap();
        lab.run(0.2);
        lab.stretch().cloth_mut(sheet).unwrap().move_pin(0, at(18.0, 1.0)).unwrap();
        lab.run(1.8);
    }
    assert!(lab.count(EventKind::Tear) > 0);
    assert_eq!(lab.events, straight.events);
    assert!(lab.bits() == straight.bits());
}

#[test]
fn sleepers_sleep_on_and_piles_keep_their_friction_anchors() {
    let mut straight = new_game();
    straight.floor();
    let load = straight.ball(at(3.0, 1.0), 5.0);
    let line = straight.add_rope(RopeBuilder::between(at(3.0, 2.0), load).segments(4));
    for height in [0.05, 0.15] {
        straight.add_cloth(level_sheet(5, 0.3, height).collide_objects(true).can_sleep(false));
    }
    let laid = RopeBuilder::new(at(-0.3, 0.4), at(0.3, 0.4)).segments(6).mass(0.01);
    straight.add_rope(laid.collide_objects(true));
    straight.run(2.0);

    let mut lab = Saved::of(&straight).load().unwrap();
    assert!(lab.rope(line).is_sleeping());
    lab.run(0.2);
    straight.run(0.2);
    assert!(lab.rope(line).is_sleeping() && lab.bits() == straight.bits());
}

#[test]
fn handles_outlive_a_save_and_the_same_ones_come_next() {
    let mut straight = small_game(0.1);
    let hero = straight.read().grip_named("hero").unwrap();
    let hero: GripHandle = rmp_serde::from_slice(&rmp_serde::to_vec(&hero).unwrap()).unwrap();
    let mut lab = Saved::of(&straight).load().unwrap();
    assert_eq!(lab.grip(hero).position(), straight.grip(hero).position());
    let link = || LinkBuilder::new(at(0.0, 9.0), at(1.0, 9.0));
    for _ in 0..2 {
        assert_eq!(lab.add_link(link()), straight.add_link(link()));
    }
}

#[test]
fn what_was_switched_off_stays_off() {
    let mut straight = small_game(0.1);
    straight.host.disable("stretch").unwrap();
    straight.run(0.1);
    let mut lab = Saved::of(&straight).load().unwrap();
    assert!(!lab.host.is_enabled("stretch").unwrap());
    for lab in [&mut lab, &mut straight] {
        lab.host.enable("stretch").unwrap();
        lab.run(0.2);
    }
    assert!(lab.bits() == straight.bits());
}

#[test]
fn a_game_with_no_host_saves_too() {
    let step = |stretch: &mut Stretch, world: &mut PhysicsWorld| {
        stretch.before_step(&mut *world).unwrap();
        world.step();
        assert!(stretch.in_world(&mut *world).save().is_err(), "within a step");
        stretch.after_step(world).unwrap();
    };
    let (mut stretch, mut world) = (Stretch::default(), PhysicsWorld::new());
    busy_scene(&mut stretch.in_world(&mut world));
    (0..5).for_each(|_| step(&mut stretch, &mut world));
    let state = stretch.in_world(&mut world).save().unwrap();
    let saved = Saved { world: rmp_serde::to_vec(&world).unwrap(), state };

    let (mut loaded, mut loaded_world) = (Stretch::default(), saved.world());
    loaded.in_world(&mut loaded_world).load(&saved.state).unwrap();
    let mut hosted = saved.load().unwrap();
    for _ in 0..10 {
        step(&mut stretch, &mut world);
        step(&mut loaded, &mut loaded_world);
        hosted.step();
    }
    let expected = bits(&world.bodies, &stretch);
    assert!(bits(&loaded_world.bodies, &loaded) == expected && hosted.bits() == expected);
}

/// A capability of the game's, which counts steps.
struct Counter(u8);

impl Capability for Counter {
    fn name(&self) -> &'static str {
        "counter"
    }

    fn finish(&mut self, _: &mut StepContext<'_>) {
        self.0 += 1;
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.0)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StretchError> {
        self.0 = *snapshot.get()?;
        Ok(())
    }

    fn save_state(&self) -> Result<Vec<u8>, StretchError> {
        Ok(vec![self.0])
    }

    fn load_state(&self, state: &[u8], _: &RapierSets<'_>) -> Result<Snapshot, StretchError> {
        match *state {
            [count] => Ok(Snapshot::new(count)),
            _ => Err(StretchError::invalid("counter", state, "one byte")),
        }
    }
}

#[test]
fn a_capability_of_the_games_is_saved_and_must_be_there_to_load() {
    let mut first = Lab::new();
    first.host.register(Counter(0)).unwrap();
    first.host.enable("counter").unwrap();
    first.run(3.0 * DT);
    let saved = Saved::of(&first);
    let error = saved.load().err().unwrap().to_string();
    assert!(error.starts_with(r#"the save was made with the capability "counter""#), "{error}");

    // This game also has capabilities that the save has not.
    let mut lab = new_game();
    lab.host.register(Counter(0)).unwrap();
    lab.host.load(saved.world(), &saved.state).unwrap();
    lab.step();
    assert_eq!(lab.host.capability::<Counter>().unwrap().0, 4);
}

/// Why the manual asks for `flush_joint_changes`. The fault is Rapier's, so this has no capability.
#[test]
fn rapiers_serde_forgets_that_a_joint_has_just_been_removed() {
    let mut world = PhysicsWorld::new();
    let [a, b] =
        [(); 2].map(|()| world.insert_body(RigidBodyBuilder::dynamic().additional_mass(1.0)));
    let joint = world.insert_impulse_joint(a, b, FixedJointBuilder::new());
    world.step();
    world.remove_impulse_joint(joint);
    let copy = |world: &PhysicsWorld| {
        Saved { world: rmp_serde::to_vec(world).unwrap(), state: Vec::new() }.world()
    };
    let unflushed = copy(&world);
    RapierSets::from(&mut world).flush_joint_changes();
    // One body is kept in motion. The other can sleep only in an island of its own.
    let sleeps = [copy(&world), unflushed].map(|mut world| {
        world.gravity = Vector::ZERO;
        world.bodies[a].set_linvel(at(1.0, 0.0), true);
        world.bodies[b].set_linvel(Vector::ZERO, true);
        (0..240).for_each(|_| world.step());
        world.bodies[b].is_sleeping()
    });
    assert_eq!(sleeps, [true, false]);
}
