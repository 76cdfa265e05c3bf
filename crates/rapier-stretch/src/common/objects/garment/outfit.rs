//! One step of all the garments on a skeleton.

use super::Garment;
use super::common::animation::{LONGEST_STEP, Skeleton};
use super::common::rapier::*;
use super::common::world::{Environment, RapierSets};
use super::drape::{Conditions, Substep};
use super::layers;
use crate::base::{Cost, GarmentHandle, clock, operations};
use crate::numerics::particles::LaneWidth;

/// At an effort of 1, in s.
const SUBSTEP: f32 = 1.0 / 480.0;
/// A collider moves by no more than this share of its radius in a substep, with up to `HURRY` times the substeps.
const SWEEP: f32 = 0.4;
const HURRY: usize = 4;
/// While the guide glides, the damping is at least this, in 1/s. The glide is not real motion, and should leave none.
const GLIDE_DAMPING: f32 = 10.0;
/// The fibres of real cloth rub, which stops small motion where damping alone would let folds creep on. So motion that is slower
/// than `CALM_SPEED`, in m/s, is damped `CALM` times as much, up to `MOST_CALM` in 1/s.
const CALM_SPEED: f32 = 0.04;
const CALM: f32 = 20.0;
const MOST_CALM: f32 = 50.0;
/// The drag coefficient of cloth along the wind, on the area of one side.
const SKIN_DRAG: f32 = 0.06;

pub(crate) type Piece<'a> = (GarmentHandle, &'a mut Garment);

/// Steps the garments of one `skeleton`.
pub(crate) fn step_outfit(
    outfit: &mut [Piece<'_>],
    skeleton: &Skeleton,
    (environment, world): (&Environment, &RapierSets<'_>),
    lanes: LaneWidth,
) {
    outfit.iter_mut().for_each(|(_, garment)| garment.follow(skeleton, environment, lanes));
    outfit.sort_unstable_by_key(|(handle, garment)| {
        (!garment.is_simulated(), garment.layer(), *handle)
    });
    let simulated = outfit.partition_point(|(_, garment)| garment.is_simulated());
    let simulated = &mut outfit[..simulated];
    let is_layered = DIM == 3 && simulated.array_windows().any(|[a, b]| a.1.layer() != b.1.layer());
    // Layers must take their substeps together.
    for group in simulated.chunk_by_mut(|_, _| is_layered) {
        simulate(group, (environment, world));
    }
    outfit.iter_mut().for_each(|(_, garment)| garment.show());
}

/// `group` is in the order of its layers.
fn simulate(group: &mut [Piece<'_>], (environment, world): (&Environment, &RapierSets<'_>)) {
    let count = group.iter().map(|(_, garment)| garment.substeps(environment)).max().unwrap_or(1);
    let h = environment.dt.min(LONGEST_STEP) / count as f32;
    for (depth, layer) in group.chunk_by_mut(|a, b| a.1.layer() == b.1.layer()).enumerate() {
        layer
            .iter_mut()
            .for_each(|(_, garment)| garment.prepare((environment, world), count, depth));
    }
    layers::pair_up(group);
    for index in 0..count {
        let substep = Substep { index, count, h };
        for (_, garment) in &mut *group {
            garment.drape.begin_substep((&garment.pattern, &garment.fabric), substep);
        }
        layers::keep_order(group, substep);
        group
            .iter_mut()
            .for_each(|(_, garment)| garment.drape.end_substep(&garment.fabric, substep));
    }
    let last = Substep { index: count - 1, count, h };
    group.iter_mut().for_each(|(_, garment)| garment.drape.limit_strain(&garment.fabric, last));
    for (_, garment) in group {
        let (pass, drape) =
            (garment.particles() as u64 * operations::GARMENT_PARTICLE, &garment.drape);
        let contacts = (drape.layers.len() + drape.scenery.len()) as u64 * operations::CONTACT;
        let added = pass * drape.passes as u64 + contacts * count as u64;
        garment.worn.cost =
            Cost { base: pass * count as u64, added, substeps: count, limited: false };
    }
}

impl Garment {
    /// Takes up the skeleton's pose.
    fn follow(&mut self, skeleton: &Skeleton, environment: &Environment, lanes: LaneWidth) {
        let starts = self.worn.begin_step(&self.settings.wearing(), skeleton, environment.dt);
        self.skin(skeleton, lanes);
        let drape = &mut self.drape;
        drape.particles.lanes = lanes;
        if starts {
            drape.guide.start(&self.pattern.skin.rest, &self.worn.mount.cones);
            drape.particles.rest_on(&self.pattern.skin.rest);
        }
        if self.worn.weight > 0.0 {
            let (cones, dt) = (
                self.worn.mount.cones(skeleton.stepped(), self.worn.frame()),
                environment.dt.min(LONGEST_STEP),
            );
            drape.guide.follow(&self.posed.shape, cones, dt, self.settings.basis.length_unit);
        }
    }

    fn substeps(&self, environment: &Environment) -> usize {
        let effort = environment.effort * self.effort();
        let base = clock::substeps(
            environment.dt.min(LONGEST_STEP),
            SUBSTEP / effort,
            crate::base::MAX_SUBSTEPS / HURRY,
        );
        ((self.drape.guide.sweep(self.thickness()) / SWEEP).ceil() as usize)
            .clamp(base, HURRY * base)
    }

    /// For a step of so many `substeps`, with `depth` layers below it.
    fn prepare(
        &mut self,
        (environment, world): (&Environment, &RapierSets<'_>),
        substeps: usize,
        depth: usize,
    ) {
        let (settings, drape, unit) =
            (&self.settings, &mut self.drape, self.settings.basis.length_unit);
        let air = 0.5 * environment.atmosphere.density / (unit * unit * unit) / settings.density()
            * self.worn.frame().scale;
        drape.conditions = Conditions {
            ride: self.worn.ride(&settings.wearing(), environment, substeps),
            damping: if drape.guide.is_gliding() {
                settings.damping().max(GLIDE_DAMPING)
            } else {
                settings.damping()
            },
            calm: (CALM * settings.damping()).min(MOST_CALM),
            calm_speed: CALM_SPEED * unit,
            drag: air * settings.drag_coefficient(),
            skin_drag: air * settings.drag_coefficient().min(SKIN_DRAG),
            margin: settings.thickness() + settings.layer_gap() * depth as f32,
            friction: settings.friction(),
        };
        drape.begin_step(&self.fabric, settings.skin_stretch());
        drape.particles.bound_blocks(&mut drape.bounds);
        drape.scenery.find(
            (&drape.particles, &drape.bounds),
            &self.worn.motion.frames,
            settings,
            (environment, world),
        );
    }
}
