//! Animation clips, with glTF's three kinds of interpolation.

use gltf::animation::{Interpolation, Property};

use super::{Mat4, Quat, Vec3, Vec4};

/// A joint in its parent's frame.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub(super) tracks: Vec<Track>,
}

/// It has at least one key.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub joint: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    /// One for each key, or for a spline three: the tangent before, the value and the tangent after.
    pub values: Vec<Vec4>,
}

impl Transform {
    pub fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(
            self.scale,
            self.rotation.normalize(),
            self.translation,
        )
    }

    pub fn towards(&self, to: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(to.translation, share),
            rotation: self.rotation.lerp(to.rotation, share),
            scale: self.scale.lerp(to.scale, share),
        }
    }
}

impl Clip {
    /// In s.
    pub fn duration(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max)
    }

    /// Writes what it animates over a `pose`.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        for track in &self.tracks {
            let (value, joint) = (track.sample(time), &mut pose[track.joint]);
            match track.property {
                Property::Translation => joint.translation = value.truncate(),
                Property::Rotation => joint.rotation = Quat::from_vec4(value).normalize(),
                _ => joint.scale = value.truncate(),
            }
        }
    }
}

impl Track {
    fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let s = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => self.values[from],
            (Interpolation::Linear, Property::Rotation) => {
                let [from, to] =
                    [from, to].map(|key| Quat::from_vec4(self.values[key]).normalize());
                from.slerp(to, s).into()
            }
            (Interpolation::Linear, _) => self.values[from].lerp(self.values[to], s),
            (Interpolation::CubicSpline, _) => {
                let [start, leaving, arriving, end] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|it| self.values[it]);
                start.lerp(end, s * s * (3.0 - 2.0 * s))
                    + (leaving * (1.0 - s) - arriving * s) * (span * s * (1.0 - s))
            }
        }
    }
}
