//! A rope's settings, while it runs.

use super::Rope;
use super::chain::{Chain, Detail, Material};
use super::common::collision::CollisionProperties;
use super::common::rapier::*;
use super::common::world::ContactGroups;
use super::rod::Lay;
use crate::base::{
    Compression, Result, RopeBasis, RopeSettings, Strength, rope_setting_methods, strength_of,
};

impl Material {
    pub fn of(settings: &RopeSettings) -> Self {
        Self {
            rigidity: settings.rigidity(),
            bending: settings.bending_stiffness().into(),
            lag: settings.lag(),
            keeps_damping: settings.damping.is_some(),
            density: settings.density(),
            drag: settings.drag().into(),
            windage: f64::from(2.0 * settings.radius() * settings.drag_coefficient()),
            pushes: settings.rod(),
        }
    }

    /// Takes on what differs between two settings. The rest keeps the bits that reeling has left it with.
    fn follow(&mut self, old: &RopeSettings, new: &RopeSettings) {
        let [old, new] = [old, new].map(Self::of);
        let keep = |own: f64, old: f64, new: f64| if old == new { own } else { new };
        *self = Self {
            rigidity: keep(self.rigidity, old.rigidity, new.rigidity),
            lag: keep(self.lag, old.lag, new.lag),
            density: keep(self.density, old.density, new.density),
            windage: keep(self.windage, old.windage, new.windage),
            ..new
        };
    }
}

/// Settings. A change takes effect in the next step, and wakes the rope. A bad value gives the error that the
/// builder would, and changes nothing.
///
/// A setting that has never been set follows its default. So a new `radius` also changes the `area`, and
/// with it the mass and the stiffness, unless those were set.
impl Rope {
    rope_setting_methods!();

    /// The settings as they are now. The length, the mass and the damping are those of the whole rope, and so
    /// change when it is reeled or cut.
    fn settings(&self) -> RopeSettings {
        let (given, length, Material { rigidity, lag, density, .. }) =
            (self.settings, self.chain.built_length(), self.chain.material);
        let part = self.chain.rod.as_ref().map(|rod| [0.0, length].map(|end| rod.share_at(end)));
        RopeSettings {
            basis: RopeBasis { length, part, ..given.basis },
            length: None,
            mass: given.mass.map(|_| (density * length) as f32),
            damping: given.damping.map(|_| (lag * rigidity / length) as f32),
            ..given
        }
    }

    fn apply_settings(&mut self, new: RopeSettings) {
        let old = self.settings();
        self.chain.material.follow(&old, &new);
        if new.length() != old.length() || new.radius() != old.radius() {
            self.chain.resize(new.exact_length() / old.exact_length(), new.radius());
        }
        if new.rod() != old.rod() {
            self.chain.measure_strains();
        }
        self.chain.rod.iter_mut().for_each(|rod| rod.follow(&new));
        if new.needs_frames() {
            self.chain.make_rod(&new, Lay::default());
        }
        self.chain.weigh();
        // The copies of the mass and the damping only say that those were set, and must stay in range.
        let mass = if new.mass == old.mass { self.settings.mass } else { new.mass };
        let damping = if new.damping == old.damping { self.settings.damping } else { new.damping };
        self.settings = RopeSettings { mass, damping, basis: self.settings.basis, ..new };
        self.follow_settings();
        self.sleep.wake();
    }

    /// Makes the copies of the settings that the solver reads.
    pub(super) fn follow_settings(&mut self) {
        let settings = &self.settings;
        self.strength = strength_of!(settings, pushes: settings.rod());
        self.collision = CollisionProperties {
            half_gap: settings.radius(),
            radius: settings.radius(),
            friction: settings.friction(),
            groups: ContactGroups {
                collision: settings.collision_groups().into(),
                solver: settings.solver_groups().into(),
            },
            collide_objects: settings.collide_objects(),
            self_collision: settings.self_collision(),
            restitution: settings.restitution(),
            collide_attached: settings.collide_attached(),
            one_way: false,
        };
    }
}

impl Chain {
    /// Multiplies the length of every segment by `factor`, for a rope of this `radius`.
    fn resize(&mut self, factor: f64, radius: f32) {
        self.detail = Detail::new(self.detail.spacing * factor, self.detail.segments, radius);
        self.segments.iter_mut().for_each(|segment| segment.built *= factor);
        self.shift.lengthen(factor);
        self.rod.iter_mut().for_each(|rod| rod.resize(factor));
        self.measure_strains();
    }
}
