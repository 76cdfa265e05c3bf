//! A host with the tools that most tests need.

pub use super::stretch::prelude::*;
pub use super::stretch::rapier::prelude::*;
pub use super::{at, axle, cuboid, level_field, peg, sheet, spin, yaw};

pub const G: f32 = 9.81;
pub const DT: f32 = 1.0 / 60.0;

/// Asserts that `measured` is within the share `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(measured: f32, expected: f32, tolerance: f32) {
    let error = (measured - expected) / expected;
    assert!(error.abs() <= tolerance, "{measured} is {:+.2} % from {expected}", 100.0 * error);
}

/// A number from the environment, for a longer run by hand.
pub fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
}

/// A repeatable stream of numbers in `0..1`.
pub fn noise(mut seed: u32) -> impl FnMut() -> f32 {
    move || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as f32 / (1 << 24) as f32
    }
}

/// The bits of every position and velocity in a world and a capability.
pub fn bits(bodies: &RigidBodySet, stretch: &Stretch) -> Vec<u32> {
    let mut all: Vec<Vector> = Vec::new();
    for (_, body) in bodies.iter().filter(|(_, body)| !stretch.owns_body(body)) {
        all.extend([body.translation(), *body.rotation() * Vector::X, body.linvel()]);
    }
    for (_, rope) in stretch.ropes() {
        all.extend(rope.positions().iter().copied().chain(rope.velocities()));
    }
    for (_, cloth) in stretch.cloths() {
        all.extend(cloth.positions().iter().copied().chain(cloth.velocities()));
    }
    for (_, shell) in stretch.soft_shells() {
        all.extend(shell.positions().iter().copied().chain(shell.velocities()));
    }
    for (_, solid) in stretch.soft_solids() {
        all.extend(solid.positions().iter().copied().chain(solid.velocities()));
    }
    all.extend(stretch.garments().flat_map(|(_, garment)| garment.positions()));
    all.extend(stretch.bone_chains().flat_map(|(_, chain)| chain.tails()));
    all.iter().flat_map(|v| v.to_array().map(f32::to_bits)).collect()
}

pub struct Lab {
    pub host: PhysicsHost,
    /// Every event so far.
    pub events: Vec<StretchEvent>,
}

impl Lab {
    pub fn new() -> Self {
        Self::around(PhysicsWorld::new())
    }

    pub fn weightless() -> Self {
        let mut lab = Self::new();
        lab.world().gravity = Vector::ZERO;
        lab
    }

    pub fn around(world: PhysicsWorld) -> Self {
        let mut host = PhysicsHost::new(world);
        host.register(Stretch::default()).unwrap();
        host.enable("stretch").unwrap();
        let events = Vec::new();
        Self { host, events }
    }

    pub fn world(&mut self) -> &mut PhysicsWorld {
        self.host.world_mut()
    }

    pub fn stretch(&mut self) -> StretchMut<'_> {
        self.host.stretch().unwrap()
    }

    pub fn read(&self) -> &Stretch {
        self.host.stretch_ref().unwrap()
    }

    pub fn bits(&self) -> Vec<u32> {
        bits(&self.host.world().bodies, self.read())
    }

    pub fn body(&self, body: RigidBodyHandle) -> &RigidBody {
        &self.host.world().bodies[body]
    }

    pub fn body_mut(&mut self, body: RigidBodyHandle) -> &mut RigidBody {
        &mut self.world().bodies[body]
    }

    pub fn y(&self, body: RigidBodyHandle) -> f32 {
        self.body(body).translation().y
    }

    pub fn link(&self, link: LinkHandle) -> &Link {
        self.read().link(link).unwrap()
    }

    pub fn rope(&self, rope: RopeHandle) -> &Rope {
        self.read().rope(rope).unwrap()
    }

    pub fn cloth(&self, cloth: ClothHandle) -> &Cloth {
        self.read().cloth(cloth).unwrap()
    }

    pub fn shell(&self, shell: SoftShellHandle) -> &SoftShell {
        self.read().soft_shell(shell).unwrap()
    }

    pub fn add_link(&mut self, link: LinkBuilder) -> LinkHandle {
        self.stretch().add_link(link).unwrap()
    }

    pub fn add_rope(&mut self, rope: RopeBuilder) -> RopeHandle {
        self.stretch().add_rope(rope).unwrap()
    }

    pub fn add_grip(&mut self, rope: RopeHandle, grip: GripBuilder) -> GripHandle {
        self.stretch().add_grip(rope, grip).unwrap()
    }

    pub fn grip(&self, grip: GripHandle) -> Grip<'_> {
        self.read().grip(grip).unwrap()
    }

    pub fn set_mode(&mut self, grip: GripHandle, mode: GripMode) {
        self.stretch().grip_mut(grip).unwrap().set_mode(mode).unwrap();
    }

    /// Sets the winch at a rope's `from` end.
    pub fn reel(&mut self, rope: RopeHandle, winch: Winch) {
        self.stretch().rope_mut(rope).unwrap().set_winch(RopeEnd::From, winch).unwrap();
    }

    pub fn add_cloth(&mut self, cloth: ClothBuilder) -> ClothHandle {
        self.stretch().add_cloth(cloth).unwrap()
    }

    pub fn add_shell(&mut self, shell: SoftShellBuilder) -> SoftShellHandle {
        self.stretch().add_soft_shell(shell).unwrap()
    }

    pub fn add_skeleton(&mut self, skeleton: SkeletonBuilder) -> SkeletonHandle {
        self.stretch().add_skeleton(skeleton).unwrap()
    }

    pub fn add_garment(&mut self, garment: GarmentBuilder) -> GarmentHandle {
        self.stretch().add_garment(garment).unwrap()
    }

    pub fn add_chain(&mut self, chain: BoneChainBuilder) -> BoneChainHandle {
        self.stretch().add_bone_chain(chain).unwrap()
    }

    pub fn garment(&self, garment: GarmentHandle) -> &Garment {
        self.read().garment(garment).unwrap()
    }

    pub fn chain(&self, chain: BoneChainHandle) -> &BoneChain {
        self.read().bone_chain(chain).unwrap()
    }

    /// Takes a step that ends in this `pose`.
    pub fn step_to(&mut self, skeleton: SkeletonHandle, pose: &[JointPose]) {
        self.stretch().skeleton_mut(skeleton).unwrap().set_pose(pose).unwrap();
        self.step();
    }

    /// A world with `unit` units in a metre. A negative `unit` has y pointing down.
    pub fn in_units(unit: f32) -> Self {
        let mut lab = Self::new();
        lab.world().gravity *= unit;
        lab.world().integration_parameters.length_unit = unit.abs();
        lab
    }

    /// A small dynamic ball.
    pub fn ball(&mut self, position: Vector, mass: f32) -> RigidBodyHandle {
        let body = RigidBodyBuilder::dynamic().translation(position);
        let radius = 0.05 * self.world().integration_parameters.length_unit;
        self.world().insert(body, ColliderBuilder::ball(radius).mass(mass)).0
    }

    /// A kinematic point that moves with `velocity`.
    pub fn mover(&mut self, position: Vector, velocity: Vector) -> RigidBodyHandle {
        let body = RigidBodyBuilder::kinematic_velocity_based();
        self.world().insert_body(body.translation(position).linvel(velocity))
    }

    /// A floor whose top is at y = 0.
    pub fn floor(&mut self) {
        let floor = cuboid(20.0, 0.5).translation(at(0.0, -0.5)).friction(0.5);
        self.world().insert_collider(floor, None);
    }

    /// A hand at `position` with a torso on a ball joint below it. Returns the hand.
    pub fn climber(&mut self, position: Vector, hand: f32, torso: f32) -> RigidBodyHandle {
        let (hand, torso) = (self.ball(position, hand), self.ball(position + at(0.0, -0.6), torso));
        let shoulder =
            GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor2(at(0.0, 0.6));
        self.world().insert_impulse_joint(hand, torso, shoulder);
        hand
    }

    /// A crate on the floor at the origin, which never sleeps. Its middle is 0.25 m up.
    pub fn crate_on_floor(&mut self, mass: f32) -> RigidBodyHandle {
        self.floor();
        let body = RigidBodyBuilder::dynamic().translation(at(0.0, 0.25)).can_sleep(false);
        self.world().insert(body, cuboid(0.5, 0.25).mass(mass).friction(0.5)).0
    }

    pub fn step(&mut self) {
        self.host.step();
        self.events.extend_from_slice(self.host.stretch_ref().unwrap().events());
    }

    pub fn run(&mut self, seconds: f32) {
        self.record(seconds, |_| ());
    }

    /// Steps for `seconds`, and returns what `probe` gives after each step.
    pub fn record<T>(&mut self, seconds: f32, mut probe: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let steps = (seconds / self.world().integration_parameters.dt).round() as usize;
        let sample = |_| {
            self.step();
            probe(self)
        };
        (0..steps).map(sample).collect()
    }

    /// Ramps the weight of `body` up from nothing over 2 s.
    pub fn lower_gently(&mut self, body: RigidBodyHandle) {
        for step in 1..=120 {
            self.body_mut(body).set_gravity_scale(step as f32 / 120.0, true);
            self.step();
        }
    }

    pub fn cost(&self, object: impl Into<ObjectHandle>) -> rapier_stretch::Cost {
        let object = object.into();
        self.read().costs().find(|it| it.0 == object).unwrap().1
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.events.iter().filter(|event| event.kind == kind).count()
    }
}

pub fn largest(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max)
}

pub fn least(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MAX, f32::min)
}

pub fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// The largest change from one value to the next.
pub fn largest_jump(values: &[f32]) -> f32 {
    values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

/// The mean time between upward crossings of zero, for values that are a step apart.
pub fn period_of(values: &[f32]) -> f32 {
    let pairs = values.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<_> = pairs.map(|(i, v)| (i as f32 + v[0] / (v[0] - v[1])) * DT).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

/// A rope of `mass` kg and `rigidity` (E·A) N, as the builder takes them.
pub fn cable(rope: RopeBuilder, mass: f32, rigidity: f32) -> RopeBuilder {
    rope.mass(mass).area(1e-4).youngs_modulus(rigidity / 1e-4)
}

/// The energy of a load and its rope: motion, height and stretch.
pub fn rope_energy(lab: &Lab, load: RigidBodyHandle, rope: RopeHandle, rigidity: f32) -> f32 {
    let (body, rope) = (lab.body(load), lab.rope(rope));
    let nodes = rope.positions().iter().zip(rope.velocities()).zip(rope.masses());
    let moving: f32 = nodes.map(|((x, v), m)| m * (0.5 * v.length_squared() + G * x.y)).sum();
    let distances: Vec<_> = rope.distances().collect();
    let segments = rope.positions().windows(2).zip(distances.windows(2));
    let lengths = segments.map(|(x, along)| (x[0].distance(x[1]), along[1] - along[0]));
    let stretched: f32 = lengths
        .map(|(length, rest)| 0.5 * rigidity / rest * (length - rest).max(0.0).powi(2))
        .sum();
    body.kinetic_energy() + body.mass() * G * body.translation().y + moving + stretched
}

/// A 20 × 20 curtain of 0.4 kg, 0.95 m square, hanging from y = 0.
pub fn curtain() -> ClothBuilder {
    ClothBuilder::grid(20, 20, 0.05).mass(0.4).pinned(Pins::Top)
}

/// A 1 × 0.6 m flag of 0.05 kg/m², on a pole from y = 0 down to −0.6.
pub fn flag() -> ClothBuilder {
    let pole: Pins = (0..13).map(|row| row * 21).collect();
    ClothBuilder::grid(21, 13, 0.05).mass(0.03).pinned(pole)
}

/// One of everything, in motion and in contact, with a link that breaks and a cloth that tears.
pub fn busy_scene(stretch: &mut StretchMut<'_>) {
    let world = stretch.world();
    world.colliders.insert(cuboid(20.0, 0.5).translation(at(0.0, -2.0)));
    let [bob, load, weight] = [(3.5, 2.0), (6.0, 30.0), (8.0, 20.0)].map(|(x, mass)| {
        let body = world.bodies.insert(RigidBodyBuilder::dynamic().translation(at(x, 0.0)));
        world.colliders.insert_with_parent(cuboid(0.1, 0.1).mass(mass), body, world.bodies);
        body
    });
    stretch.set_wind(at(6.0, 0.0)).unwrap();
    stretch.add_link(LinkBuilder::new(at(3.0, 0.0), bob).anchor_b(at(0.1, 0.1))).unwrap();
    let wire = LinkBuilder::new(at(8.0, 1.0), weight).yield_strain(0.05).break_strain(0.3);
    stretch.add_link(wire.name("wire")).unwrap();
    stretch.add_rope(RopeBuilder::between(at(4.5, 0.0), load)).unwrap();
    stretch.add_cloth(flag().stretch_limit(1.02)).unwrap();
    let sheet = ClothBuilder::grid(11, 7, 0.1).origin(at(-4.0, -1.0)).pinned(Pins::Corners);
    let sheet = stretch.add_cloth(sheet.tear_strain(0.2)).unwrap();
    stretch.cloth_mut(sheet).unwrap().move_pin(0, at(-4.5, -1.0)).unwrap();
    stretch.add_soft_shell(SoftShellBuilder::ball(at(-1.0, -0.8), 0.3)).unwrap();
}

/// Beside [`busy_scene`], objects that lean on one body, collide with each other and are tied together.
pub fn entangled_scene(lab: &mut Lab) {
    let ball = |x, y| SoftShellBuilder::ball(at(x, y), 0.25).subdivisions(1);
    for shell in [ball(-8.3, -1.2), ball(-7.7, -1.2)] {
        lab.add_shell(shell);
    }
    let plank = RigidBodyBuilder::dynamic().translation(at(-8.0, -0.85));
    lab.world().insert(plank, cuboid(0.6, 0.05).mass(3.0));
    for shell in [ball(-11.0, -1.2), ball(-11.0, -0.6), ball(-13.0, -1.2)] {
        lab.add_shell(shell.collide_objects(true));
    }
    let banner =
        lab.add_cloth(ClothBuilder::grid(6, 6, 0.1).origin(at(12.0, 1.0)).self_collision(true));
    lab.add_rope(RopeBuilder::between(at(11.5, 2.0), Anchor::on_cloth(banner, 0)).segments(4));
    lab.add_link(LinkBuilder::new(at(13.0, 2.0), Anchor::on_cloth(banner, 5)));
}

/// A square sheet that lies level at `height`, centred over the origin. In 2D it is a strip of two rows.
pub fn level_sheet(side: usize, size: f32, height: f32) -> ClothBuilder {
    let (rows, across) = if DIM == 3 { (side, out_of_plane()) } else { (2, Vector::Y) };
    let sheet = ClothBuilder::grid(side, rows, size / (side - 1) as f32).u(Vector::X).v(across);
    sheet.origin(at(-0.5 * size, height) - out_of_plane() * 0.5 * size)
}

/// A level sheet of 2 m and 1 kg whose top is at y = 0. It is pinned all round, or in 2D at its ends.
pub fn tarp(side: usize) -> ClothBuilder {
    let on_hem = |line: usize| line == 0 || line == side - 1;
    let count = if DIM == 3 { side * side } else { 2 * side };
    let hem: Pins =
        (0..count).filter(|i| on_hem(i % side) || DIM == 3 && on_hem(i / side)).collect();
    let height = if DIM == 3 { 0.0 } else { -2.0 / (side - 1) as f32 };
    level_sheet(side, 2.0, height).mass(1.0).pinned(hem)
}

/// The z axis, or zero in 2D.
pub fn out_of_plane() -> Vector {
    Vector::ONE - at(1.0, 1.0)
}

/// [`curtain`] as a mesh, with its inner vertices moved by up to the share `jitter` of a cell.
pub fn mesh_curtain(jitter: f32) -> ClothBuilder {
    let (grid, mut noise) = (curtain().standalone(Vector::ZERO).unwrap(), noise(7));
    let vertices = grid.positions().iter().enumerate().map(|(index, &point)| {
        let inner = [index / 20, index % 20].iter().all(|line| (1..19).contains(line));
        point + at(noise() - 0.5, noise() - 0.5) * if inner { 0.1 * jitter } else { 0.0 }
    });
    ClothBuilder::mesh(vertices, grid.triangles().to_vec()).mass(0.4).pinned(Pins::Top)
}
