//! Reading `"<name>.<quantity>"` out of a running world. What is gone, or is yet to come, reads as NaN.

use rapier_stretch::ObjectKind;

use super::gauges::*;
use super::lib::*;
use super::rapier::*;
use super::{Named, Sim, space};
use crate::error::{Fault, Result};

const AXES: [&str; 3] = ["x", "y", "z"];

/// A path, taken apart.
struct Query<'a> {
    path: &'a str,
    name: &'a str,
    quantity: &'a str,
    axis: Option<usize>,
}

impl<'a> Query<'a> {
    /// A name may hold dots, so the path is read from its end.
    fn parse(path: &'a str) -> Result<Self> {
        let axis_named = |name: &str| AXES.iter().position(|axis| axis.eq_ignore_ascii_case(name));
        let (stem, axis) = match path.rsplit_once('.') {
            Some((stem, last)) if axis_named(last).is_some() => (stem, axis_named(last)),
            _ => (path, None),
        };
        let parts = stem.rsplit_once('.');
        let (name, quantity) =
            parts.ok_or_else(|| Fault::invalid("value", path, "\"<name>.<quantity>\""))?;
        Ok(Self { path, name, quantity, axis })
    }

    fn invalid(&self, allowed: impl Into<String>) -> Fault {
        Fault::invalid("value", self.path, allowed)
    }

    /// Splits the name at the last `word`, in any letter case, into an object and a part of it.
    fn part(&self, word: &str) -> Option<(&'a str, &'a str)> {
        let start = self.name.to_ascii_lowercase().rfind(word)?;
        Some((&self.name[..start], &self.name[start + word.len()..]))
    }

    fn is_on<T>(&self, panel: Panel<T>) -> bool {
        quantities_on(panel).iter().any(|it| it.eq_ignore_ascii_case(self.quantity))
    }

    fn read<T>(&self, panel: Panel<T>, subject: Option<&T>) -> Result<f32> {
        let mut gauges = panel.iter().copied().flatten();
        let Some((_, gauge)) = gauges.find(|it| it.0.eq_ignore_ascii_case(self.quantity)) else {
            let names = quantities_on(panel);
            let fault = self.invalid(format!("one of its quantities: {}", names.join(", ")));
            return Err(fault.suggest(self.quantity, names));
        };
        let component = match (gauge.components(), self.axis) {
            (1, None) => 0,
            (1, Some(_)) => return Err(self.invalid("without an axis, since it is a number")),
            (count, Some(axis)) if axis < count => axis,
            (count, _) => {
                return Err(
                    self.invalid(format!("one component: .{}", AXES[..count].join(" or .")))
                );
            }
        };
        Ok(subject.map_or(f32::NAN, |subject| gauge.read(subject, component)))
    }
}

impl Sim {
    pub(super) fn read(&self, path: &str) -> Result<f32> {
        let query = Query::parse(path)?;
        if !self.names.contains_key(query.name) {
            if query.name == "world" && query.is_on(COST) {
                return query.read(COST, Some(&self.host.stretch_ref()?.profile().cost));
            }
            if query.name == "world" {
                return query.read(WORLD, Some(&self.host.energy()?));
            }
            if let Some((object, index)) = query.part(".particle.") {
                return self.read_particle(&query, object, index);
            }
            if let Some((garment, index)) = query.part(".vertex.") {
                return self.read_vertex(&query, garment, index);
            }
            if let Some((skeleton, joint)) = query.part(".joint.") {
                return self.read_skeleton_joint(&query, skeleton, joint);
            }
            if let Some((rope, distance)) = query.part(".point_at(") {
                return self.read_rope_point(&query, rope, distance);
            }
        }
        match self.named(query.name)? {
            Named::Body(body) => query.read(BODY, self.host.world().bodies.get(body)),
            Named::Joint(joint) => self.read_joint(&query, joint),
            Named::Chain(_) => {
                let name = query.name;
                Err(query.invalid(format!("of a part, such as {name}.segment.0 or {name}.hinge.0")))
            }
            Named::Object(kind) => self.read_object(&query, kind),
        }
    }

    /// The paths of all that has a name of its own in the scene.
    pub(super) fn readable_paths(&self) -> Vec<String> {
        let endings = &["", ".x", ".y", ".z"];
        let paths = self.names.iter().flat_map(|(name, named)| {
            let paths = move |quantity| endings.map(|axis| format!("{name}.{quantity}{axis}"));
            named.quantities().into_iter().flat_map(paths)
        });
        let world = quantities_on(WORLD).into_iter().map(|quantity| format!("world.{quantity}"));
        paths.chain(world).filter(|path| self.read(path).is_ok()).collect()
    }

    fn read_object(&self, query: &Query<'_>, kind: ObjectKind) -> Result<f32> {
        let (stretch, name) = (self.host.stretch_ref()?, query.name);
        let object = || match kind {
            ObjectKind::Rope => stretch.rope_named(name).map(ObjectHandle::from),
            ObjectKind::Cloth => stretch.cloth_named(name).map(ObjectHandle::from),
            ObjectKind::Garment => stretch.garment_named(name).map(ObjectHandle::from),
            ObjectKind::BoneChain => stretch.bone_chain_named(name).map(ObjectHandle::from),
            ObjectKind::SoftSolid => stretch.soft_solid_named(name).map(ObjectHandle::from),
            _ => stretch.soft_shell_named(name).map(ObjectHandle::from),
        };
        match kind {
            ObjectKind::Cloth | ObjectKind::SoftShell | ObjectKind::SoftSolid
                if query.is_on(CROSSINGS) =>
            {
                query.read(CROSSINGS, object().and_then(|it| stretch.crossings(it)).ok().as_ref())
            }
            ObjectKind::Rope
            | ObjectKind::Cloth
            | ObjectKind::SoftShell
            | ObjectKind::SoftSolid
                if query.is_on(PENETRATION) =>
            {
                let depth =
                    object().and_then(|it| stretch.penetration(it, &self.host.world().colliders));
                query.read(PENETRATION, depth.ok().as_ref())
            }
            ObjectKind::Rope
            | ObjectKind::Cloth
            | ObjectKind::SoftShell
            | ObjectKind::SoftSolid
            | ObjectKind::Garment
            | ObjectKind::BoneChain
                if query.is_on(COST) =>
            {
                let own =
                    object().ok().and_then(|object| stretch.costs().find(|it| it.0 == object));
                query.read(COST, own.map(|it| it.1).as_ref())
            }
            ObjectKind::Link => {
                query.read(LINK, stretch.link_named(name).and_then(|it| stretch.link(it)).ok())
            }
            ObjectKind::Rope => query.read(ROPE, rope_called(stretch, name)),
            ObjectKind::Cloth => query.read(CLOTH, cloth_called(stretch, name)),
            ObjectKind::SoftShell if query.is_on(GAS) => query.read(
                GAS,
                shell_called(stretch, name).and_then(SoftShell::inner_pressure).as_ref(),
            ),
            ObjectKind::SoftShell => query.read(SOFT_BODY, shell_called(stretch, name)),
            ObjectKind::SoftSolid => query.read(SOLID, solid_called(stretch, name)),
            ObjectKind::Skeleton => query.read(
                SKELETON,
                stretch.skeleton_named(name).and_then(|it| stretch.skeleton(it)).ok(),
            ),
            ObjectKind::Garment => query
                .read(GARMENT, stretch.garment_named(name).and_then(|it| stretch.garment(it)).ok()),
            ObjectKind::BoneChain => query.read(
                BONE_CHAIN,
                stretch.bone_chain_named(name).and_then(|it| stretch.bone_chain(it)).ok(),
            ),
            _ => {
                let grip = stretch.grip_named(name).and_then(|it| stretch.grip(it));
                query.read(GRIP, grip.ok().map(GripState::from).as_ref())
            }
        }
    }

    fn read_particle(&self, query: &Query<'_>, name: &str, index: &str) -> Result<f32> {
        let stretch = self.host.stretch_ref()?;
        let index = index.parse().map_err(|_| query.invalid("of a particle's index, from 0 up"))?;
        let (panel, particle) = match self.named(name)? {
            Named::Object(ObjectKind::Cloth) => (
                CLOTH_PARTICLE,
                cloth_called(stretch, name).map(|it| Particle::of_cloth(it, index)),
            ),
            Named::Object(ObjectKind::SoftShell) => {
                (PARTICLE, shell_called(stretch, name).map(|it| Particle::of_shell(it, index)))
            }
            Named::Object(ObjectKind::SoftSolid) => {
                (PARTICLE, solid_called(stretch, name).map(|it| Particle::of_solid(it, index)))
            }
            _ => return Err(query.invalid("of a particle of a cloth or a soft body")),
        };
        match particle {
            Some(None) => Err(query.invalid(format!("of a particle that {name:?} has"))),
            particle => query.read(panel, particle.flatten().as_ref()),
        }
    }

    fn read_vertex(&self, query: &Query<'_>, name: &str, index: &str) -> Result<f32> {
        let (stretch, wrong) =
            (self.host.stretch_ref()?, || query.invalid("of a vertex that a garment has"));
        let (Named::Object(ObjectKind::Garment), Ok(index)) =
            (self.named(name)?, index.parse::<usize>())
        else {
            return Err(wrong());
        };
        let garment = stretch.garment_named(name).and_then(|it| stretch.garment(it)).ok();
        query
            .read(PLACE, garment.map(|it| it.positions().get(index).ok_or_else(wrong)).transpose()?)
    }

    /// A joint of a bone chain is where that has swung it.
    fn read_skeleton_joint(&self, query: &Query<'_>, name: &str, joint: &str) -> Result<f32> {
        let (stretch, Named::Object(ObjectKind::Skeleton)) =
            (self.host.stretch_ref()?, self.named(name)?)
        else {
            return Err(query.invalid("of a joint of a skeleton"));
        };
        let Some(actor) =
            self.actors.iter().find(|it| stretch.skeleton_named(name) == Ok(it.skeleton))
        else {
            return query.read(PLACE, None);
        };
        query.read(
            PLACE,
            Some(&actor.swung_pose(stretch)[actor.model.joint("value", joint)?].translation),
        )
    }

    fn read_rope_point(&self, query: &Query<'_>, name: &str, distance: &str) -> Result<f32> {
        let distance = distance.strip_suffix(')').and_then(|it| it.trim().parse::<f32>().ok());
        let (Named::Object(ObjectKind::Rope), Some(distance @ 0.0..)) =
            (self.named(name)?, distance)
        else {
            return Err(query.invalid("of a rope's point, such as line.point_at(1.5)"));
        };
        let rope = rope_called(self.host.stretch_ref()?, name);
        query.read(ROPE_POINT, rope.and_then(|rope| rope.point_at(distance).ok()).as_ref())
    }

    fn read_joint(&self, query: &Query<'_>, handle: ImpulseJointHandle) -> Result<f32> {
        let world = self.host.world();
        let load = self.host.capability::<JointStrength>()?.load(handle).ok();
        let Some((joint, load)) = world.impulse_joints.get(handle).zip(load) else {
            return query.read(HINGE, None);
        };
        let Some(hinge) = joint.data.as_revolute() else {
            return query.read(JOINT, Some(&JointState { load, angle: 0.0, speed: 0.0 }));
        };
        let [a, b] = [joint.body1(), joint.body2()].map(|body| &world.bodies[body]);
        let frame = a.rotation() * joint.data.local_frame1.rotation;
        let angle = hinge.angle(a.rotation(), b.rotation());
        let speed = space::about_hinge(frame, b.angvel() - a.angvel());
        query.read(HINGE, Some(&JointState { load, angle, speed }))
    }
}

impl Named {
    fn quantities(self) -> Vec<&'static str> {
        match self {
            Self::Body(_) => quantities_on(BODY),
            Self::Joint(_) => quantities_on(HINGE),
            Self::Chain(_) => Vec::new(),
            Self::Object(ObjectKind::Link) => quantities_on(LINK),
            Self::Object(ObjectKind::Rope) => quantities_on(ROPE),
            Self::Object(ObjectKind::Cloth) => quantities_on(CLOTH),
            Self::Object(ObjectKind::SoftShell) => quantities_on(SOFT_BODY),
            Self::Object(ObjectKind::SoftSolid) => quantities_on(SOLID),
            Self::Object(ObjectKind::Skeleton) => quantities_on(SKELETON),
            Self::Object(ObjectKind::Garment) => quantities_on(GARMENT),
            Self::Object(ObjectKind::BoneChain) => quantities_on(BONE_CHAIN),
            Self::Object(_) => quantities_on(GRIP),
        }
    }
}

fn quantities_on<T>(panel: Panel<T>) -> Vec<&'static str> {
    panel.iter().copied().flatten().map(|gauge| gauge.0).collect()
}

fn rope_called<'a>(stretch: &'a Stretch, name: &str) -> Option<&'a Rope> {
    stretch.rope(stretch.rope_named(name).ok()?).ok()
}

fn cloth_called<'a>(stretch: &'a Stretch, name: &str) -> Option<&'a Cloth> {
    stretch.cloth(stretch.cloth_named(name).ok()?).ok()
}

fn shell_called<'a>(stretch: &'a Stretch, name: &str) -> Option<&'a SoftShell> {
    stretch.soft_shell(stretch.soft_shell_named(name).ok()?).ok()
}

fn solid_called<'a>(stretch: &'a Stretch, name: &str) -> Option<&'a SoftSolid> {
    stretch.soft_solid(stretch.soft_solid_named(name).ok()?).ok()
}
