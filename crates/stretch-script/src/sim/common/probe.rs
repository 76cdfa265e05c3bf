//! Reading quantities out of a running world.

use super::lib::*;
use super::rapier::*;
use super::{Named, Sim, space};
use crate::error::{Fault, Result};
use crate::suggest::nearest;

enum Reading {
    Number(f32),
    Vector(Vector),
}

/// A quantity's name, and how to read it.
type Gauge<T> = (&'static str, fn(&T) -> Reading);

const BODY: &[Gauge<RigidBody>] = &[
    ("position", |body| Reading::Vector(body.translation())),
    ("velocity", |body| Reading::Vector(body.linvel())),
    ("speed", |body| Reading::Number(body.linvel().length())),
];

/// What there is to read of a joint. Only a hinge has an angle and a speed.
struct JointState {
    load: JointLoad,
    hinge: Option<[f32; 2]>,
}

const JOINT: &[Gauge<JointState>] = &[
    ("force", |joint| Reading::Number(joint.load.force)),
    ("torque", |joint| Reading::Number(joint.load.torque)),
];
const HINGE: &[Gauge<JointState>] = &[
    ("angle", |joint| Reading::Number(joint.hinge.unwrap_or_default()[0])),
    ("speed", |joint| Reading::Number(joint.hinge.unwrap_or_default()[1])),
];

#[derive(Default)]
struct GripState {
    distance: f32,
    position: Vector,
    velocity: Vector,
    force: Vector,
}

const GRIP: &[Gauge<GripState>] = &[
    ("distance", |grip| Reading::Number(grip.distance)),
    ("position", |grip| Reading::Vector(grip.position)),
    ("velocity", |grip| Reading::Vector(grip.velocity)),
    ("speed", |grip| Reading::Number(grip.velocity.length())),
    ("force", |grip| Reading::Vector(grip.force)),
];

impl From<Grip<'_>> for GripState {
    fn from(grip: Grip<'_>) -> Self {
        let (distance, position) = (grip.distance(), grip.position());
        Self { distance, position, velocity: grip.velocity(), force: grip.force() }
    }
}

impl Reading {
    /// What is read of something that is not there.
    fn missing(self) -> Self {
        match self {
            Self::Number(_) => Self::Number(f32::NAN),
            Self::Vector(_) => Self::Vector(Vector::NAN),
        }
    }
}

macro_rules! tension_gauges {
    () => {
        &[
            ("length", |it| Reading::Number(it.length())),
            ("rest_length", |it| Reading::Number(it.rest_length())),
            ("strain", |it| Reading::Number(it.strain())),
            ("plastic_set", |it| Reading::Number(it.plastic_set())),
            ("force", |it| Reading::Number(it.force())),
        ]
    };
}

macro_rules! particle_gauges {
    () => {
        &[
            ("center", |it| Reading::Vector(it.center())),
            ("min", |it| Reading::Vector(it.bounds().mins)),
            ("max", |it| Reading::Vector(it.bounds().maxs)),
            ("speed", |it| Reading::Number(it.speed())),
        ]
    };
}

const LINK: &[&[Gauge<Link>]] = &[tension_gauges!()];
const ROPE: &[&[Gauge<Rope>]] = &[
    tension_gauges!(),
    particle_gauges!(),
    &[
        ("mass", |rope| Reading::Number(rope.mass())),
        ("max_tension", |rope| Reading::Number(rope.tensions().fold(f32::MIN, f32::max))),
        ("contacts", |rope| Reading::Number(rope.contacts().len() as f32)),
        ("from", |rope| Reading::Vector(rope.positions()[0])),
        ("to", |rope| Reading::Vector(rope.positions()[rope.positions().len() - 1])),
    ],
];
const CLOTH: &[&[Gauge<Cloth>]] = &[
    particle_gauges!(),
    &[
        ("strain", |cloth| Reading::Number(cloth.strain())),
        ("mass", |cloth| Reading::Number(cloth.mass())),
        ("pin_force", |cloth| Reading::Vector(cloth.pin_forces().iter().map(|pin| pin.1).sum())),
        ("torn", |cloth| Reading::Number(cloth.torn() as f32)),
        ("pieces", |cloth| Reading::Number(cloth.pieces() as f32)),
    ],
];
const SOFT_BODY: &[&[Gauge<SoftShell>]] =
    &[particle_gauges!(), &[("volume_ratio", |shell| Reading::Number(shell.volume_ratio()))]];

const AXES: [&str; 3] = ["x", "y", "z"];

impl Sim {
    pub(super) fn read(&self, path: &str) -> Result<f32> {
        // A name may hold dots, so the path is taken apart from its end.
        let (stem, axis) = match path.rsplit_once('.') {
            Some((stem, last)) if axis_named(last).is_some() => (stem, axis_named(last)),
            _ => (path, None),
        };
        let invalid = |allowed: &str| Fault::invalid("value", path, allowed);
        let (name, quantity) =
            stem.rsplit_once('.').ok_or_else(|| invalid("\"<name>.<quantity>\""))?;

        let stretch = self.host.stretch_ref()?;
        let reading = match self.named(name)? {
            Named::Body(_) => {
                gauge(&self.host.world().bodies[self.body("value", name)?], &[BODY], quantity)
            }
            Named::Joint(joint) => {
                let joint = self.joint_state(joint)?;
                gauge(&joint, &[JOINT, if joint.hinge.is_some() { HINGE } else { &[] }], quantity)
            }
            Named::Object(ObjectHandle::Link(link)) => gauge(stretch.link(link)?, LINK, quantity),
            Named::Object(ObjectHandle::Rope(rope)) => gauge(stretch.rope(rope)?, ROPE, quantity),
            Named::Piece(whole) => match stretch.rope_named(name) {
                Ok(piece) => gauge(stretch.rope(piece)?, ROPE, quantity),
                Err(_) => gauge(stretch.rope(whole)?, ROPE, quantity).map(Reading::missing),
            },
            Named::Grip => match stretch.grip_named(name) {
                Ok(grip) => gauge(&stretch.grip(grip)?.into(), &[GRIP], quantity),
                Err(_) => gauge(&GripState::default(), &[GRIP], quantity).map(Reading::missing),
            },
            Named::Object(ObjectHandle::Cloth(cloth)) => {
                gauge(stretch.cloth(cloth)?, CLOTH, quantity)
            }
            Named::Object(ObjectHandle::SoftShell(shell)) => {
                gauge(stretch.soft_shell(shell)?, SOFT_BODY, quantity)
            }
            _ => Err("a quantity of a body, joint, link, rope, grip, cloth or soft body".into()),
        };
        match (reading.map_err(|allowed| invalid(&allowed))?, axis) {
            (Reading::Number(number), None) => Ok(number),
            (Reading::Vector(vector), Some(axis)) if axis < DIM => Ok(vector[axis]),
            (Reading::Number(_), Some(_)) => Err(invalid("without an axis, since it is a number")),
            (Reading::Vector(_), _) => {
                Err(invalid(&format!("one component: .{}", AXES[..DIM].join(" or ."))))
            }
        }
    }

    pub(super) fn readable_paths(&self) -> Vec<String> {
        let endings = &["", ".x", ".y", ".z"];
        let paths = self.names.iter().flat_map(|(name, named)| {
            let paths = move |quantity| endings.map(|axis| format!("{name}.{quantity}{axis}"));
            named.quantities().into_iter().flat_map(paths)
        });
        paths.filter(|path| self.read(path).is_ok()).collect()
    }

    fn joint_state(&self, handle: ImpulseJointHandle) -> Result<JointState> {
        let load = self.host.capability::<JointStrength>()?.load(handle)?;
        let world = self.host.world();
        let joint =
            world.impulse_joints.get(handle).ok_or_else(|| Fault::new("the joint is gone"))?;
        let [a, b] = [joint.body1(), joint.body2()].map(|body| &world.bodies[body]);
        let hinge = joint.data.as_revolute().map(|hinge| {
            let frame = a.rotation() * joint.data.local_frame1.rotation;
            [
                hinge.angle(a.rotation(), b.rotation()),
                space::about_hinge(frame, b.angvel() - a.angvel()),
            ]
        });
        Ok(JointState { load, hinge })
    }

    /// FNV-1a, which unlike the standard library's hasher is the same in every release.
    pub(super) fn hash_state(&self) -> Result<u64> {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut add = |vector: Vector| {
            for byte in vector.to_array().into_iter().flat_map(f32::to_le_bytes) {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        };
        let stretch = self.host.stretch_ref()?;
        for (_, body) in
            self.host.world().bodies.iter().filter(|(_, body)| !stretch.owns_body(body))
        {
            let tips = Vector::AXES.map(|axis| body.position().transform_point(axis));
            tips.into_iter().flat_map(|tip| [tip, body.velocity_at_point(tip)]).for_each(&mut add);
        }
        for (_, rope) in stretch.ropes() {
            rope.positions().iter().copied().chain(rope.velocities()).for_each(&mut add);
        }
        for (_, cloth) in stretch.cloths() {
            cloth.positions().iter().copied().chain(cloth.velocities()).for_each(&mut add);
        }
        for (_, shell) in stretch.soft_shells() {
            shell.positions().iter().copied().chain(shell.velocities()).for_each(&mut add);
        }
        Ok(hash)
    }
}

impl Named {
    fn quantities(self) -> Vec<&'static str> {
        fn names<T>(gauges: &[&[Gauge<T>]]) -> Vec<&'static str> {
            gauges.iter().copied().flatten().map(|gauge| gauge.0).collect()
        }
        match self {
            Self::Body(_) => names(&[BODY]),
            Self::Joint(_) => names(&[JOINT, HINGE]),
            Self::Grip => names(&[GRIP]),
            Self::Object(ObjectHandle::Link(_)) => names(LINK),
            Self::Object(ObjectHandle::Rope(_)) => names(ROPE),
            Self::Object(ObjectHandle::Cloth(_)) => names(CLOTH),
            Self::Object(ObjectHandle::SoftShell(_)) => names(SOFT_BODY),
            _ => Vec::new(),
        }
    }
}

fn axis_named(name: &str) -> Option<usize> {
    AXES.iter().position(|axis| axis.eq_ignore_ascii_case(name))
}

/// Reads `quantity`, or says which quantities there are.
fn gauge<T>(object: &T, gauges: &[&[Gauge<T>]], quantity: &str) -> Result<Reading, String> {
    let all = gauges.iter().copied().flatten();
    match all.clone().find(|(name, _)| name.eq_ignore_ascii_case(quantity)) {
        Some((_, read)) => Ok(read(object)),
        None => {
            let names: Vec<_> = all.map(|gauge| gauge.0).collect();
            let hint = nearest(quantity, names.clone()).map(|it| format!("; did you mean {it:?}?"));
            Err(format!("one of its quantities: {}{}", names.join(", "), hint.unwrap_or_default()))
        }
    }
}
