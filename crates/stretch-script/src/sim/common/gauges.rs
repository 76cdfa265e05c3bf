//! The quantities of each kind of thing, and how to read them.

use rapier_stretch::Cost;

use super::lib::*;
use super::rapier::*;
use super::space;
use Gauge::{Angular, Flag, Number, Vectorial};

/// How to read one quantity of a `T`.
pub enum Gauge<T> {
    Number(fn(&T) -> f32),
    /// It reads as 1 or 0.
    Flag(fn(&T) -> bool),
    Vectorial(fn(&T) -> Vector),
    /// A number in 2D, and a vector in 3D.
    Angular(fn(&T) -> AngVector),
}

/// Groups of gauges, each gauge with the name of its quantity.
pub type Panel<T> = &'static [&'static [(&'static str, Gauge<T>)]];

impl<T> Gauge<T> {
    pub fn components(&self) -> usize {
        match self {
            Number(_) | Flag(_) => 1,
            Vectorial(_) => DIM,
            Angular(_) => ANG_DIM,
        }
    }

    pub fn read(&self, subject: &T, component: usize) -> f32 {
        match self {
            Number(read) => read(subject),
            Flag(read) => read(subject).into(),
            Vectorial(read) => read(subject)[component],
            Angular(read) => space::angular_parts(read(subject))[component],
        }
    }
}

pub const BODY: Panel<RigidBody> = &[&[
    ("position", Vectorial(|body| body.translation())),
    ("velocity", Vectorial(|body| body.linvel())),
    ("speed", Number(|body| body.linvel().length())),
    ("rotation", Angular(|body| space::turn_of(body.rotation()))),
    ("angular_velocity", Angular(|body| body.angvel())),
    ("is_sleeping", Flag(RigidBody::is_sleeping)),
]];

/// What there is to read of a joint. The angle and the speed are those of a hinge.
pub struct JointState {
    pub load: JointLoad,
    pub angle: f32,
    pub speed: f32,
}

pub const JOINT: Panel<JointState> = &[&[
    ("force", Number(|joint| joint.load.force)),
    ("torque", Number(|joint| joint.load.torque)),
]];

pub const HINGE: Panel<JointState> =
    &[JOINT[0], &[("angle", Number(|hinge| hinge.angle)), ("speed", Number(|hinge| hinge.speed))]];

macro_rules! tension_gauges {
    () => {
        &[
            ("length", Number(|it| it.length())),
            ("built_length", Number(|it| it.built_length())),
            ("rest_length", Number(|it| it.rest_length())),
            ("strain", Number(|it| it.strain())),
            ("plastic_set", Number(|it| it.plastic_set())),
            ("force", Number(|it| it.force())),
        ]
    };
}

macro_rules! particle_gauges {
    () => {
        &[
            ("center", Vectorial(|it| it.center())),
            ("min", Vectorial(|it| it.bounds().mins)),
            ("max", Vectorial(|it| it.bounds().maxs)),
            ("speed", Number(|it| it.speed())),
            ("elastic_energy", Number(|it| it.elastic_energy())),
            ("particles", Number(|it| it.positions().len() as f32)),
            ("is_sleeping", Flag(|it| it.is_sleeping())),
            ("is_faulted", Flag(|it| it.is_faulted())),
            ("contacts", Number(|it| it.contacts().len() as f32)),
            ("contact_force", Vectorial(|it| it.contacts().map(|contact| contact.force).sum())),
        ]
    };
}

pub const WORLD: Panel<Energy> = &[&[
    ("energy", Number(|it| it.total() as f32)),
    ("kinetic_energy", Number(|it| it.kinetic as f32)),
    ("potential_energy", Number(|it| it.potential as f32)),
    ("elastic_energy", Number(|it| it.elastic as f32)),
]];

/// Of the latest step, for the world or for one object.
pub const COST: Panel<Cost> = &[&[
    ("work", Number(|it| it.work() as f32)),
    ("added_work", Number(|it| it.added as f32)),
    ("substeps", Number(|it| it.substeps as f32)),
    ("limited", Number(|it| f32::from(it.limited))),
]];

/// These two are slow to measure, and so are read only when they are asked for by name.
pub const CROSSINGS: Panel<usize> = &[&[("crossings", Number(|&it| it as f32))]];
pub const PENETRATION: Panel<f32> = &[&[("penetration", Number(|&it| it))]];

pub const LINK: Panel<Link> = &[
    tension_gauges!(),
    &[
        ("a", Vectorial(|link| link.ends()[0])),
        ("b", Vectorial(|link| link.ends()[1])),
        ("stiffness", Number(Link::stiffness)),
        ("elastic_energy", Number(Link::elastic_energy)),
        ("damping", Number(Link::damping)),
    ],
];

pub const ROPE: Panel<Rope> = &[
    tension_gauges!(),
    particle_gauges!(),
    &[
        ("mass", Number(Rope::mass)),
        ("max_tension", Number(|rope| rope.tensions().fold(f32::MIN, f32::max))),
        ("from", Vectorial(|rope| rope.positions()[0])),
        ("to", Vectorial(|rope| rope.positions()[rope.positions().len() - 1])),
        ("from_force", Vectorial(|rope| rope.end_forces()[0])),
        ("to_force", Vectorial(|rope| rope.end_forces()[1])),
        ("from_moment", Angular(|rope| rope.end_moments()[0])),
        ("to_moment", Angular(|rope| rope.end_moments()[1])),
        ("twist", Number(Rope::twist)),
        ("plastic_bend", Number(Rope::plastic_bend)),
    ],
];

pub const ROPE_POINT: Panel<RopePoint> = &[&[
    ("position", Vectorial(|point| point.position)),
    ("velocity", Vectorial(|point| point.velocity)),
    ("speed", Number(|point| point.velocity.length())),
    ("tangent", Vectorial(|point| point.tangent)),
    ("tension", Number(|point| point.tension)),
]];

/// A [`Grip`] without its borrow.
pub struct GripState {
    distance: f32,
    position: Vector,
    velocity: Vector,
    force: Vector,
}

impl From<Grip<'_>> for GripState {
    fn from(grip: Grip<'_>) -> Self {
        let (distance, position) = (grip.distance(), grip.position());
        Self { distance, position, velocity: grip.velocity(), force: grip.force() }
    }
}

pub const GRIP: Panel<GripState> = &[&[
    ("distance", Number(|grip| grip.distance)),
    ("position", Vectorial(|grip| grip.position)),
    ("velocity", Vectorial(|grip| grip.velocity)),
    ("speed", Number(|grip| grip.velocity.length())),
    ("force", Vectorial(|grip| grip.force)),
]];

pub const CLOTH: Panel<Cloth> = &[
    particle_gauges!(),
    &[
        ("strain", Number(Cloth::strain)),
        ("mass", Number(Cloth::mass)),
        ("pins", Number(|cloth| cloth.pins().len() as f32)),
        ("pin_force", Vectorial(|cloth| cloth.pin_forces().iter().map(|pin| pin.1).sum())),
        ("torn", Number(|cloth| cloth.torn() as f32)),
        ("pieces", Number(|cloth| cloth.pieces() as f32)),
        ("is_stepped", Flag(Cloth::is_stepped)),
    ],
];

pub const SOFT_BODY: Panel<SoftShell> = &[
    particle_gauges!(),
    &[
        ("mass", Number(SoftShell::mass)),
        ("volume", Number(SoftShell::volume)),
        ("volume_ratio", Number(SoftShell::volume_ratio)),
        ("pins", Number(|shell| shell.pins().len() as f32)),
    ],
];

/// Of a soft body that holds a gas.
pub const GAS: Panel<f32> = &[&[("inner_pressure", Number(|&it| it))]];

pub const SOLID: Panel<SoftSolid> = &[
    particle_gauges!(),
    &[
        ("mass", Number(SoftSolid::mass)),
        ("volume", Number(SoftSolid::volume)),
        ("volume_ratio", Number(SoftSolid::volume_ratio)),
        ("pins", Number(|solid| solid.pins().len() as f32)),
        ("strain", Number(SoftSolid::strain)),
        ("plastic_strain", Number(SoftSolid::plastic_strain)),
        ("cells", Number(|solid| solid.cells().len() as f32)),
        ("inverted_cells", Number(|solid| solid.inverted_cells() as f32)),
    ],
];

/// One particle of a cloth, a soft body or a solid.
pub struct Particle {
    position: Vector,
    velocity: Vector,
    mass: f32,
    pin_force: Vector,
}

impl Particle {
    pub fn of_cloth(cloth: &Cloth, index: usize) -> Option<Self> {
        let pin = cloth.pin_forces().into_iter().find(|&(pinned, _)| pinned == index);
        Some(Self {
            position: *cloth.positions().get(index)?,
            velocity: cloth.velocities().nth(index)?,
            mass: cloth.masses().nth(index)?,
            pin_force: pin.map_or(Vector::ZERO, |(_, force)| force),
        })
    }

    pub fn of_shell(shell: &SoftShell, index: usize) -> Option<Self> {
        Some(Self {
            position: *shell.positions().get(index)?,
            velocity: shell.velocities().nth(index)?,
            mass: shell.masses().nth(index)?,
            pin_force: Vector::ZERO,
        })
    }

    pub fn of_solid(solid: &SoftSolid, index: usize) -> Option<Self> {
        Some(Self {
            position: *solid.positions().get(index)?,
            velocity: solid.velocities().nth(index)?,
            mass: solid.masses().nth(index)?,
            pin_force: Vector::ZERO,
        })
    }
}

pub const PARTICLE: Panel<Particle> = &[&[
    ("position", Vectorial(|particle| particle.position)),
    ("velocity", Vectorial(|particle| particle.velocity)),
    ("speed", Number(|particle| particle.velocity.length())),
    ("mass", Number(|particle| particle.mass)),
]];

pub const CLOTH_PARTICLE: Panel<Particle> =
    &[PARTICLE[0], &[("pin_force", Vectorial(|particle| particle.pin_force))]];

pub const SKELETON: Panel<Skeleton> = &[&[("joints", Number(|it| it.pose().len() as f32))]];

/// Of one joint of a skeleton or of a bone chain, and of one vertex of a garment.
pub const PLACE: Panel<Vector> = &[&[("position", Vectorial(|&it| it))]];

pub const GARMENT: Panel<Garment> = &[&[
    ("center", Vectorial(|it| it.positions().iter().sum::<Vector>() / it.positions().len() as f32)),
    ("min", Vectorial(|it| it.positions().iter().copied().fold(Vector::MAX, Vector::min))),
    ("max", Vectorial(|it| it.positions().iter().copied().fold(Vector::MIN, Vector::max))),
    ("strain", Number(Garment::strain)),
    (
        "skin_distance",
        Number(|it| {
            it.skinned_positions()
                .zip(it.positions())
                .map(|(a, &b)| a.distance(b))
                .fold(0.0, f32::max)
        }),
    ),
    ("blend_weight", Number(Garment::blend_weight)),
    ("particles", Number(|it| it.particles() as f32)),
]];

pub const BONE_CHAIN: Panel<BoneChain> = &[&[
    ("root", Vectorial(|it| it.poses()[0].translation)),
    ("tip", Vectorial(|it| it.tails().last().unwrap_or_default())),
    ("blend_weight", Number(BoneChain::blend_weight)),
]];
