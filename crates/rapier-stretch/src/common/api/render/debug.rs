//! Debug lines, for a game's own line renderer.

use std::f32::consts::FRAC_1_SQRT_2;

use super::common::api::standalone::Standalone;
use super::common::api::stretch::Stretch;
use super::common::objects::bone_chain::BoneChain;
use super::common::objects::cloth::Cloth;
use super::common::objects::garment::Garment;
use super::common::objects::link::Link;
use super::common::objects::rope::Rope;
use super::common::objects::soft_body::SoftShell;
use super::common::rapier::*;
use super::common::solver::xpbd::ParticleBody;
use super::common::space;
use crate::base::ObjectHandle;

/// The size of the cross that marks a point, in m.
const MARK: f32 = 0.03;
/// The length of a contact's normal, in m.
const NORMAL: f32 = 0.05;

/// One line to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// What it belongs to. It is `None` for a cloth or a soft body that steps alone.
    pub object: Option<ObjectHandle>,
    /// What it shows.
    pub kind: DebugLineKind,
    /// Where it starts, in world space, in m.
    pub a: Vector,
    /// Where it ends.
    pub b: Vector,
    /// Whether the object is not being stepped: it sleeps, has faulted, or is over the particle budget.
    pub is_idle: bool,
}

/// What a [`DebugLine`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugLineKind {
    /// A link, from its first end to its second.
    Link,
    /// A segment of a rope.
    Rope,
    /// A thread of a cloth.
    Cloth,
    /// An edge of a soft body's skin, or of a solid's surface.
    SoftShell,
    /// One stroke of the cross on a tied end or a pin.
    Anchor,
    /// One stroke of the cross on a grip or a guide.
    Grip,
    /// A contact with a collider, drawn along its normal.
    Contact,
    /// An edge of a garment.
    Garment,
    /// A bone of a bone chain.
    Bone,
    /// A part of the outline of a collider on a skeleton.
    BoneCollider,
}

impl DebugLine {
    /// A colour to draw it in, as red, green, blue and alpha from 0 to 1. Each kind has its own, which is
    /// darker for an idle object.
    pub fn color(&self) -> [f32; 4] {
        let color = match self.kind {
            DebugLineKind::Link => [1.0, 0.6, 0.1],
            DebugLineKind::Rope => [0.9, 0.8, 0.4],
            DebugLineKind::Cloth => [0.3, 0.7, 1.0],
            DebugLineKind::SoftShell => [0.4, 0.9, 0.5],
            DebugLineKind::Anchor => [1.0, 1.0, 1.0],
            DebugLineKind::Grip => [0.9, 0.4, 1.0],
            DebugLineKind::Contact => [1.0, 0.2, 0.2],
            DebugLineKind::Garment => [0.5, 0.5, 1.0],
            DebugLineKind::Bone => [1.0, 0.5, 0.7],
            DebugLineKind::BoneCollider => [0.2, 0.9, 0.9],
        };
        let [red, green, blue] = color.map(|part| if self.is_idle { 0.5 * part } else { part });
        [red, green, blue, 1.0]
    }
}

/// Drawing.
impl Stretch {
    /// Calls `draw` with a line for each link, rope segment, cloth thread, bone, and edge of a soft body or a garment, and with marks
    /// for anchors, grips, contacts and the colliders of skeletons. Rapier's own debug renderer draws the bodies and colliders.
    #[doc(alias = "debug_render", alias = "gizmos")]
    pub fn debug_lines(&self, mut draw: impl FnMut(DebugLine)) {
        let draw: &mut dyn FnMut(DebugLine) = &mut draw;
        for (handle, link) in self.links() {
            Pen::new(Some(handle.into()), link.settings.basis.length_unit, draw).link(link);
        }
        for (handle, rope) in self.ropes() {
            Pen::new(Some(handle.into()), rope.settings.basis.length_unit, draw).rope(rope);
        }
        for (handle, grip) in self.grips() {
            let unit = self.state.objects.ropes[grip.rope()].settings.basis.length_unit;
            Pen::new(Some(handle.into()), unit, draw).mark(DebugLineKind::Grip, grip.position());
        }
        for (handle, cloth) in self.cloths() {
            Pen::new(Some(handle.into()), cloth.settings.basis.length_unit, draw).cloth(cloth);
        }
        for (handle, shell) in self.soft_shells() {
            Pen::new(Some(handle.into()), shell.settings.basis.length_unit, draw)
                .surface(&shell.body);
        }
        for (handle, solid) in self.soft_solids() {
            Pen::new(Some(handle.into()), solid.settings.basis.length_unit, draw)
                .surface(&solid.body);
        }
        for (handle, skeleton) in self.skeletons() {
            let mut pen = Pen::new(Some(handle.into()), 1.0, draw);
            skeleton.colliders().for_each(|ends| pen.bone_collider(ends));
        }
        for (handle, garment) in self.garments() {
            Pen::new(Some(handle.into()), 1.0, draw).garment(garment);
        }
        for (handle, chain) in self.bone_chains() {
            Pen::new(Some(handle.into()), 1.0, draw).bone_chain(chain);
        }
    }
}

impl Standalone<Cloth> {
    /// As [`Stretch::debug_lines`].
    pub fn debug_lines(&self, mut draw: impl FnMut(DebugLine)) {
        Pen::new(None, self.settings.basis.length_unit, &mut draw).cloth(self);
    }
}

impl Standalone<SoftShell> {
    /// As [`Stretch::debug_lines`].
    pub fn debug_lines(&self, mut draw: impl FnMut(DebugLine)) {
        Pen::new(None, self.settings.basis.length_unit, &mut draw).surface(&self.body);
    }
}

/// Draws one object.
struct Pen<'a> {
    object: Option<ObjectHandle>,
    length_unit: f32,
    is_idle: bool,
    draw: &'a mut dyn FnMut(DebugLine),
}

impl<'a> Pen<'a> {
    fn new(
        object: Option<ObjectHandle>,
        length_unit: f32,
        draw: &'a mut dyn FnMut(DebugLine),
    ) -> Self {
        Self { object, length_unit, is_idle: false, draw }
    }

    fn link(mut self, link: &Link) {
        self.is_idle =
            link.spring.span.is_asleep() || link.sleep.as_ref().is_some_and(|it| it.is_asleep());
        self.line(DebugLineKind::Link, link.ends());
        link.ends().into_iter().for_each(|end| self.mark(DebugLineKind::Anchor, end));
    }

    fn rope(mut self, rope: &Rope) {
        self.is_idle = rope.is_sleeping() || rope.is_faulted();
        let points = rope.positions();
        points.array_windows().for_each(|&ends| self.line(DebugLineKind::Rope, ends));
        for (anchor, end) in rope.anchors().into_iter().zip([0, points.len() - 1]) {
            if anchor.is_some() {
                self.mark(DebugLineKind::Anchor, points[end]);
            }
        }
        rope.contacts().for_each(|contact| self.contact(contact.position, contact.normal));
    }

    fn cloth(mut self, cloth: &Cloth) {
        self.is_idle = cloth.is_sleeping() || cloth.is_faulted() || !cloth.is_stepped();
        let points = cloth.positions();
        cloth
            .edges()
            .for_each(|ends| self.line(DebugLineKind::Cloth, ends.map(|end| points[end as usize])));
        cloth.pins().for_each(|pin| self.mark(DebugLineKind::Anchor, points[pin]));
        cloth.contacts().for_each(|contact| self.contact(contact.position, contact.normal));
    }

    fn surface(mut self, body: &ParticleBody) {
        self.is_idle = body.sleep.is_asleep() || body.faulted;
        // Each edge is a side twice, once in each direction.
        let sides =
            body.faces.iter().flat_map(|face| (0..DIM).map(|i| [face[i], face[(i + 1) % DIM]]));
        for ends in sides.filter(|[from, to]| from < to) {
            self.line(DebugLineKind::SoftShell, ends.map(|end| body.positions[end as usize]));
        }
        body.pins.keys().for_each(|&pin| self.mark(DebugLineKind::Anchor, body.positions[pin]));
        body.contacts()
            .into_iter()
            .for_each(|contact| self.contact(contact.position, contact.normal));
    }

    fn garment(mut self, garment: &Garment) {
        self.is_idle = !garment.is_simulated();
        let place =
            |slot: u32| garment.worn.frame().pose.transform_point(garment.shown[1][slot as usize]);
        garment
            .pattern
            .topology
            .edges
            .iter()
            .for_each(|edge| self.line(DebugLineKind::Garment, edge.ends.map(place)));
    }

    fn bone_chain(mut self, chain: &BoneChain) {
        self.is_idle = !chain.is_simulated();
        chain
            .poses()
            .iter()
            .zip(chain.tails())
            .for_each(|(pose, tail)| self.line(DebugLineKind::Bone, [pose.translation, tail]));
    }

    /// An octagon in each plane of each sphere, and lines between the two spheres.
    fn bone_collider(&mut self, ends: [(Vector, f32); 2]) {
        const SINES: [f32; 8] =
            [0.0, FRAC_1_SQRT_2, 1.0, FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2, -1.0, -FRAC_1_SQRT_2];
        let axes = space::matrix_of(space::rotation_from_x(
            (ends[1].0 - ends[0].0).normalize_or(Vector::X),
        ));
        for (first, second) in
            (0..DIM).flat_map(|i| (0..i).map(move |j| (axes.col(i), axes.col(j))))
        {
            let out = |corner: usize| first * SINES[(corner + 2) % 8] + second * SINES[corner % 8];
            for ((center, radius), corner) in
                ends.into_iter().flat_map(|end| (0..8).map(move |corner| (end, corner)))
            {
                self.line(
                    DebugLineKind::BoneCollider,
                    [corner, corner + 1].map(|it| center + out(it) * radius),
                );
            }
        }
        for out in (1..DIM).flat_map(|i| [axes.col(i), -axes.col(i)]) {
            self.line(
                DebugLineKind::BoneCollider,
                ends.map(|(center, radius)| center + out * radius),
            );
        }
    }

    fn line(&mut self, kind: DebugLineKind, [a, b]: [Vector; 2]) {
        (self.draw)(DebugLine { object: self.object, kind, a, b, is_idle: self.is_idle });
    }

    fn mark(&mut self, kind: DebugLineKind, point: Vector) {
        for axis in Vector::AXES {
            let arm = axis * (0.5 * MARK * self.length_unit);
            self.line(kind, [point - arm, point + arm]);
        }
    }

    fn contact(&mut self, point: Vector, normal: Vector) {
        self.line(DebugLineKind::Contact, [point, point + normal * (NORMAL * self.length_unit)]);
    }
}
