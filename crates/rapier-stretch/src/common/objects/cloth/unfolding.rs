//! Undoing the folds of a 2D net.
//!
//! In 3D a fold swings open again. In the plane, a triangle that has been forced over is held there by its own edges,
//! which would have to get shorter to let it back. The net would stay crumpled for good.
//!
//! So such a net goes *limp* once it has no load: its edges buckle where they would push, as real threads do out of the
//! plane. Edges that only pull have one state of rest, and a net that hangs drops into that. A piece with no pins has
//! nothing to draw it out, and is steered to its shape as built. When no triangle is over, the edges firm up again.

use super::Cloth;
use super::common::rapier::*;
use super::common::solver::xpbd::Deformable;
use super::common::{skin, space};

/// A wholly limp edge pushes as if it were squeezed by no more than this strain.
const LIMPEST: f32 = 1e-3;
/// The time that edges take to firm up, in s.
const FIRMING: f32 = 1.0;
/// A fold that strains no thread by this much does no harm, unless a net that hangs is to collide with
/// itself or others. One that lies folded is left so, since to open it would lift it.
const LOCKED: f32 = 0.05;
/// A loose piece goes to its shape at this rate, in 1/s, and at no more than this speed, in m/s.
const STEERING_RATE: f32 = 30.0;
const STEERING_SPEED: f32 = 2.0;

/// The rigid motion that fits one piece best.
#[derive(Clone, Copy, Default)]
struct Fit {
    mass: f32,
    is_pinned: bool,
    /// Each times the mass.
    rest_center: Vector,
    center: Vector,
    velocity: Vector,
    /// In proportion to the cosine and the sine of its turn.
    turn: [f32; 2],
    /// The greatest distance of a particle from its place.
    furthest: f32,
}

impl Cloth {
    /// Once the contacts of a step of `dt` have been found.
    pub(super) fn unfold(&mut self, dt: f32, length_unit: f32) {
        if DIM > 2 {
            return;
        }
        let is_loaded = self.body.contacts.burden > 0.0 || self.body.contacts.unstoppable;
        let collides = self.settings.self_collision() || self.settings.collide_objects();
        let hangs_crossed = !self.body.pins.is_empty() && (collides || self.limpness > 0.0);
        let harmless =
            self.tearing_strains().into_iter().fold(LOCKED, |least, it| least.min(0.5 * it));
        let is_folded =
            !is_loaded && (hangs_crossed || self.strain() > harmless) && self.is_folded();
        self.set_limpness(if is_folded { 1.0 } else { (self.limpness - dt / FIRMING).max(0.0) });
        if !is_loaded && self.is_limp() {
            self.steer_loose_pieces(STEERING_RATE.min(1.0 / dt), STEERING_SPEED * length_unit);
        }
    }

    /// From 0, which is firm, to 1.
    pub(super) fn set_limpness(&mut self, limpness: f32) {
        self.limpness = limpness;
        self.body.particles.buckling = libm::powf(LIMPEST, limpness);
    }

    pub(super) fn is_folded(&self) -> bool {
        self.fabric.triangles.iter().any(|corners| {
            let area = |points: &[Vector]| skin::signed_area(corners.map(|it| points[it as usize]));
            area(&self.body.positions) * area(&self.fabric.rest) < 0.0
        })
    }

    /// This is shape matching (Müller et al. 2005) on the velocities. It keeps each piece's momentum.
    fn steer_loose_pieces(&mut self, rate: f32, speed: f32) {
        let (pieces, body, rest) = (self.fabric.piece_of_each(), &self.body, &self.fabric.rest);
        let mut fits = vec![Fit::default(); pieces.len()];
        self.body.pins.keys().for_each(|&pin| fits[pieces[pin] as usize].is_pinned = true);
        for (index, &mass) in body.masses.iter().enumerate() {
            let (fit, slot) = (&mut fits[pieces[index] as usize], body.slot(index));
            fit.mass += mass;
            fit.rest_center += rest[index] * mass;
            fit.center += body.local(slot) * mass;
            fit.velocity += Vector::from(body.particles.velocity(slot)) * mass;
        }
        let arms = |index: usize, fit: &Fit, x: Vector| {
            [rest[index] - fit.rest_center / fit.mass, x - fit.center / fit.mass]
        };
        for (index, &mass) in body.masses.iter().enumerate() {
            let fit = &mut fits[pieces[index] as usize];
            let [built, now] = arms(index, fit, body.local(body.slot(index)));
            fit.turn[0] += built.dot(now) * mass;
            fit.turn[1] += 2.0 * skin::signed_area([Vector::ZERO, built, now]) * mass;
        }
        let way = |(index, &piece): (usize, &u32)| {
            let fit = &fits[piece as usize];
            let angle = libm::atan2f(fit.turn[1], fit.turn[0]);
            let [built, now] = arms(index, fit, body.local(body.slot(index)));
            space::turned(Rotation::IDENTITY, space::angular_from(std::array::from_fn(|_| angle)))
                * built
                - now
        };
        let ways: Vec<_> = pieces.iter().enumerate().map(way).collect();
        for (way, &piece) in ways.iter().zip(&pieces) {
            fits[piece as usize].furthest = fits[piece as usize].furthest.max(way.length());
        }
        for (index, fit) in
            pieces.iter().map(|&it| &fits[it as usize]).enumerate().filter(|(_, it)| !it.is_pinned)
        {
            let velocity = fit.velocity / fit.mass + ways[index] * rate.min(speed / fit.furthest);
            self.body.particles.set_velocity(self.body.slot(index), velocity.into());
        }
    }
}
