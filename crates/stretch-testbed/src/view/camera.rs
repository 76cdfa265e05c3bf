//! Where a scene is seen from: an orbit in 3D, and straight on in 2D.

use std::f32::consts::FRAC_PI_2;

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use stretch_script::play::{Aabb, Figure, Kind, Ray, Rotation, Sandbox, Vec3};
use three_d::{ToneMapping, Viewport, radians};

use super::stage::{size, stage, union, upright};

/// The height of the view at a depth of 1.
const SPREAD: f32 = 0.6;
/// The room around a framed scene, as a factor.
const MARGIN: f32 = 1.12;
/// The edge of the action, as a factor on the size of the scene as it was framed.
const OUTSKIRTS: f32 = 2.5;
/// How fast the camera makes room for what moves, in 1/s.
const FOLLOWING: f32 = 4.0;
/// In radians for each point that the mouse moves.
const TURN: f32 = 0.006;

#[derive(Clone, Copy)]
pub struct Camera {
    flat: bool,
    /// Turns y to the scene's own up.
    upright: Rotation,
    yaw: f32,
    pitch: f32,
    /// What it looks at, and from how far.
    target: Vec3,
    distance: f32,
    /// The size of the scene when it was framed.
    size: f32,
    /// What it keeps in view, until the mouse takes over.
    stage: Option<Aabb>,
    /// Its part of the screen, which is empty before the first frame.
    window: Rect,
}

/// Framing.
impl Camera {
    pub fn on(sandbox: &Sandbox) -> Self {
        let status = sandbox.status();
        let stage = stage(&sandbox.figures(), status.length_unit);
        let (yaw, pitch) = if status.flat { (0.0, 0.0) } else { (0.35, -0.25) };
        let (target, size) = (stage.center(), size(stage));
        let upright = upright(status.gravity, status.flat);
        let (flat, stage, window) = (status.flat, Some(stage), Rect::ZERO);
        Self { flat, upright, yaw, pitch, target, distance: size, size, stage, window }
    }

    /// Stays where it is after a reload, unless the scene has become quite another.
    pub fn keep_if_it_suits(&mut self, sandbox: &Sandbox) {
        let fresh = Self::on(sandbox);
        let growth = (fresh.size / self.size).max(self.size / fresh.size);
        if fresh.flat != self.flat || fresh.upright != self.upright || growth > OUTSKIRTS {
            *self = fresh;
        }
    }

    pub fn set_window(&mut self, window: Rect) {
        if std::mem::replace(&mut self.window, window) == Rect::ZERO {
            self.close_in(1.0);
        }
    }

    /// Widens the view to what has moved in a frame of `elapsed` seconds. It does not chase what falls
    /// for ever, nor cloth, whose shreds blow away.
    pub fn follow(&mut self, figures: &[Figure], elapsed: f32) {
        let Some(stage) = &mut self.stage else { return };
        for figure in figures.iter().filter(|figure| figure.kind > Kind::Cloth) {
            let wider = union(*stage, figure.bounds());
            if size(wider) < OUTSKIRTS * self.size {
                *stage = wider;
            }
        }
        self.close_in(1.0 - (-FOLLOWING * elapsed).exp());
    }

    pub fn stop_following(&mut self) {
        self.stage = None;
    }

    /// Whether a figure reaches far beyond what is looked at.
    pub fn is_outlying(&self, figure: &Figure) -> bool {
        size(union(figure.bounds(), Aabb::new(self.target, self.target))) > OUTSKIRTS * self.size
    }

    /// Goes a share of the way to the nearest place from which all of the stage is seen.
    fn close_in(&mut self, share: f32) {
        let Some(stage) = self.stage.filter(|_| self.window.is_positive()) else { return };
        let needed = |corner: Vec3| {
            let seen = self.rotation().inverse() * (corner - stage.center());
            let half_height = seen.y.abs().max(seen.x.abs() / self.window.aspect_ratio());
            seen.z + 2.0 * MARGIN * half_height / SPREAD
        };
        let distance = stage.vertices().map(needed).into_iter().fold(0.0, f32::max);
        self.distance += (distance - self.distance) * share;
        self.target = self.target.lerp(stage.center(), share);
    }
}

/// Moving it, by the mouse's motion in points.
impl Camera {
    pub fn orbit(&mut self, motion: Vec2) {
        self.yaw -= TURN * motion.x;
        self.pitch = (self.pitch - TURN * motion.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    pub fn pan(&mut self, motion: Vec2) {
        self.target -= self.across(motion) * self.distance;
    }

    /// Magnifies by a factor. What is under `at` stays there.
    pub fn zoom(&mut self, factor: f32, at: Pos2) {
        self.stop_following();
        let distance = (self.distance / factor).clamp(1e-3 * self.size, 1e3 * self.size);
        self.target += self.across(at - self.window.center()) * (self.distance - distance);
        self.distance = distance;
    }
}

/// Between the screen and the scene.
impl Camera {
    pub fn is_flat(&self) -> bool {
        self.flat
    }

    pub fn window(&self) -> Rect {
        self.window
    }

    pub fn upright(&self) -> Rotation {
        self.upright
    }

    pub fn right(&self) -> Vec3 {
        self.rotation() * Vec3::X
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// The length in the scene of a point of the screen, at the target.
    pub fn point_size(&self) -> f32 {
        self.distance * SPREAD / self.window.height()
    }

    /// The ray through a place on the screen.
    pub fn ray(&self, at: Pos2) -> Ray {
        let across = self.across(at - self.window.center());
        match self.flat {
            true => Ray::new(self.eye() + across * self.distance, self.forward()),
            false => Ray::new(self.eye(), (self.forward() + across).normalize()),
        }
    }

    /// The point under a place on the screen that is as deep as `point`.
    pub fn beside(&self, point: Vec3, at: Pos2) -> Vec3 {
        let (ray, forward) = (self.ray(at), self.forward());
        ray.point_at((point - ray.origin).dot(forward) / ray.dir.dot(forward))
    }

    /// Where a point is on the screen, unless it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.rotation().inverse() * (point - self.eye());
        let scale = self.window.height() / (SPREAD * -seen.z);
        (seen.z < 0.0).then(|| self.window.center() + vec2(seen.x, -seen.y) * scale)
    }

    /// The same view, for the renderer. A 2D scene is all at one depth, so perspective does no harm.
    pub fn lens(&self, viewport: Viewport) -> three_d::Camera {
        let up = self.rotation() * Vec3::Y;
        let [eye, target, up] = [self.eye(), self.target, up].map(|it| it.to_array().into());
        let angle = radians(2.0 * (0.5 * SPREAD).atan());
        let (near, far) = (0.02 * self.distance, 100.0 * self.distance.max(self.size));
        let mut lens =
            three_d::Camera::new_perspective(viewport, eye, target, up, angle, near, far);
        lens.tone_mapping = ToneMapping::None;
        lens
    }

    fn rotation(&self) -> Rotation {
        self.upright * Rotation::from_rotation_y(self.yaw) * Rotation::from_rotation_x(self.pitch)
    }

    fn eye(&self) -> Vec3 {
        self.target - self.forward() * self.distance
    }

    /// An offset on the screen, in the scene at a depth of 1.
    fn across(&self, offset: Vec2) -> Vec3 {
        self.rotation() * Vec3::new(offset.x, -offset.y, 0.0) * SPREAD / self.window.height()
    }
}
