//! The simulation of one garment, in local space.
//!
//! It is XPBD with small steps. Tethers to the pins take the load of a jerk. If an edge is overstrained all the same at the end of
//! the step, further passes shorten it. Only that moment is seen, so the substeps need none.

use super::common::animation::Ride;
use super::common::rapier::*;
use super::common::skin;
use super::fabric::Fabric;
use super::guide::Guide;
use super::layers::Layers;
use super::pattern::Pattern;
use super::scenery::Scenery;
use super::topology::Topology;
use crate::numerics::particles::{
    BlockBounds, Clearance, Column, Draught, LimitedEdges, Particles, RoundCone, StrainLimits,
    UNLIMITED,
};

const STRAIN_LIMITS: StrainLimits = StrainLimits { rigid: 1.06, alarm: 1.11 };
/// The most passes that shorten edges after a step. Those after the first few are over-relaxed, and leave Rapier's colliders out:
/// cloth that is pinched between a foot and the ground goes into the ground rather than stretch.
const MOST_PASSES: usize = 48;
const GENTLE_PASSES: usize = 4;
const RELAXATION: f32 = 1.6;
/// In 2D, a triangle keeps this share of its area.
const LEAST_AREA: f32 = 0.2;
/// The normals that the air meets are found again after this long, in s.
const NORMAL_LIFE: f32 = 1.0 / 120.0;

#[derive(Clone, Debug)]
pub(super) struct Drape {
    pub particles: Particles<DIM>,
    pub guide: Guide,
    pub conditions: Conditions,
    pub scenery: Scenery,
    pub layers: Layers,
    pub bounds: BlockBounds<DIM>,
    /// Those that shortened edges in the latest step.
    pub passes: usize,
    /// Where each particle's tether ends, at the start and at the end of the step.
    anchors: [[Column; DIM]; 2],
    normals: [Column; DIM],
    /// The edges and the reaches of the tethers in this step, if they grow with the skin.
    grown: Option<(LimitedEdges, Column)>,
    cones: Vec<RoundCone<DIM>>,
}

/// What holds for all of a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Conditions {
    pub ride: Ride,
    pub damping: f32,
    /// The further damping of what is slower than `calm_speed`.
    pub calm: f32,
    pub calm_speed: f32,
    /// `½·ρ·C / σ`, head on and along the cloth.
    pub drag: f32,
    pub skin_drag: f32,
    /// How far from the colliders the particles rest.
    pub margin: f32,
    pub friction: f32,
}

/// One of the `count` substeps of a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Substep {
    pub index: usize,
    pub count: usize,
    pub h: f32,
}

impl Substep {
    /// How far into the step it starts and ends.
    pub fn shares(self) -> [f32; 2] {
        [self.index, self.index + 1].map(|it| it as f32 / self.count as f32)
    }

    pub fn end(self) -> f32 {
        self.shares()[1]
    }
}

impl Drape {
    pub fn new(pattern: &Pattern, fabric: &Fabric) -> Self {
        let slots = pattern.topology.slots();
        let mut drape = Self {
            particles: Particles::new(slots, std::iter::once(0..slots).collect()),
            guide: Guide {
                shapes: [pattern.skin.rest.clone(), pattern.skin.rest.clone()],
                ..Guide::default()
            },
            conditions: Conditions::default(),
            scenery: Scenery::default(),
            layers: Layers::default(),
            bounds: BlockBounds::new(Vec::new()),
            passes: 0,
            anchors: [Column::zeros_per_axis(slots), Column::zeros_per_axis(slots)],
            normals: Column::zeros_per_axis(slots),
            grown: None,
            cones: Vec::new(),
        };
        drape.take_on(pattern, fabric);
        drape
    }

    pub fn take_on(&mut self, pattern: &Pattern, fabric: &Fabric) {
        fabric
            .inv_masses
            .iter()
            .enumerate()
            .for_each(|(slot, &w)| self.particles.set_inv_mass(slot, w));
        self.particles.forget_bending();
        self.bounds = fabric.block_bounds(&pattern.topology.points);
    }

    /// Once the guide has moved on.
    pub fn begin_step(&mut self, fabric: &Fabric, skin_stretch: f32) {
        self.grown = (skin_stretch > 0.0).then(|| {
            let ((mut edges, mut reaches), skin) =
                (self.grown.take().unwrap_or_default(), &self.guide.shapes[1]);
            edges.grow_from(&fabric.edges, skin, skin_stretch);
            reaches.grow(fabric.reaches.len(), 0.0);
            reaches.fill(UNLIMITED);
            for (slot, (reach, &pin)) in reaches.iter_mut().zip(&fabric.anchors).enumerate() {
                let skinned =
                    Vector::from(skin.point(slot)).distance(skin.point(pin as usize).into());
                *reach =
                    fabric.reaches[slot] + skin_stretch * (skinned - fabric.reaches[slot]).max(0.0);
            }
            (edges, reaches)
        });
        for (anchors, shape) in self.anchors.iter_mut().zip(&self.guide.shapes) {
            for (column, points) in anchors.iter_mut().zip(&shape.points) {
                column
                    .iter_mut()
                    .zip(&fabric.anchors)
                    .for_each(|(x, &pin)| *x = points[pin as usize]);
            }
        }
    }

    /// Moves the particles on, and solves the cloth itself.
    pub fn begin_substep(
        &mut self,
        (pattern, fabric): (&Pattern, &Fabric),
        substep @ Substep { index, h, .. }: Substep,
    ) {
        let Conditions { ride, damping, drag, skin_drag, margin, .. } = &self.conditions;
        if *drag > 0.0 && index.is_multiple_of(((NORMAL_LIFE / h + 0.5) as usize).max(1)) {
            self.particles.chord_normals(&pattern.chords, &mut self.normals);
        }
        let draught = Draught {
            drag: drag * h,
            skin: skin_drag * h,
            calm: self.conditions.calm * h,
            calm_speed: self.conditions.calm_speed,
            exposure: &fabric.exposure,
            normals: &self.normals,
        };
        let forces = ride.forces(substep.shares(), h, *damping);
        self.particles.predict_in_frame(&forces, draught, self.guide.tween(substep.end()), h);
        self.cones.clear();
        self.cones.extend(self.guide.round_cones(substep.shares(), *margin));

        self.particles.solve_hinges(&fabric.hinges, (index + 1) as f32 * h, h);
        let (edges, reaches) =
            self.grown.as_ref().map_or((&fabric.edges, &fabric.reaches), |it| (&it.0, &it.1));
        self.particles.solve_moving_tethers(&self.anchors, reaches, substep.end());
        self.particles.solve_limited_edges(edges, STRAIN_LIMITS.rigid, h);
        if DIM == 2 {
            self.keep_areas(&pattern.topology);
        }
        self.particles.solve_pose_limits(&fabric.limits, self.guide.tween(substep.end()), h);
    }

    /// Keeps them out of the colliders, and finds their velocities.
    pub fn end_substep(&mut self, fabric: &Fabric, substep: Substep) {
        self.scenery.collide(&mut self.particles, substep, self.conditions.friction);
        self.collide(fabric, substep, self.conditions.friction);
        self.particles.settle(substep.h);
    }

    /// After the last substep: takes further passes while an edge is overstrained. They leave the velocities alone.
    pub fn limit_strain(&mut self, fabric: &Fabric, last: Substep) {
        self.passes = 0;
        while self.passes < MOST_PASSES {
            let (edges, is_gentle) = (
                self.grown.as_ref().map_or(&fabric.edges, |it| &it.0),
                self.passes < GENTLE_PASSES,
            );
            let was_overstrained = self.particles.shorten_edges(
                edges,
                STRAIN_LIMITS,
                if is_gentle { 1.0 } else { RELAXATION },
            );
            self.particles.solve_pose_limits(&fabric.limits, self.guide.tween(1.0), 0.0);
            if is_gentle {
                self.scenery.collide(&mut self.particles, last, 0.0);
            }
            self.collide(fabric, last, 0.0);
            self.passes += 1;
            if !was_overstrained {
                break;
            }
        }
    }

    /// In the plane, a triangle that has turned over has all its edges at their lengths, and would stay so.
    fn keep_areas(&mut self, topology: &Topology) {
        for &triangle in &topology.triangles {
            let (slots, rest) =
                (triangle.map(|it| it as usize), skin::signed_area(topology.corners(triangle)));
            let points = slots.map(|slot| Vector::from(self.particles.position(slot)));
            let lack = LEAST_AREA * rest - skin::signed_area(points);
            if lack * rest <= 0.0 {
                continue;
            }
            let gradients = [0, 1, 2]
                .map(|i| skin::area_vector(&[points[(i + 2) % 3], points[(i + 1) % 3]]) * 0.5);
            let mobility: f32 = (0..3)
                .map(|i| self.particles.inv_mass(slots[i]) * gradients[i].length_squared())
                .sum();
            // The gradients hold for a small change only.
            let push = lack.clamp(-LEAST_AREA * rest.abs(), LEAST_AREA * rest.abs()) / mobility;
            if push.is_finite() {
                (0..3).for_each(|i| self.particles.push(slots[i], (gradients[i] * push).into()));
            }
        }
    }

    fn collide(&mut self, fabric: &Fabric, substep: Substep, friction: f32) {
        let growth = self.guide.growth_at(substep.end());
        let clearance = Clearance {
            squared_spans: &fabric.squared_spans,
            span_share: growth * growth,
            friction,
        };
        self.particles.collide_cones(&self.cones, &mut self.bounds, clearance, substep.h);
    }

    /// Fills in the share `weight` of the way from the guide to each particle. Returns whether all is finite.
    pub fn offsets(&self, weight: f32, offsets: &mut [Column; DIM]) -> bool {
        self.particles.offsets_from(&self.guide.shapes[1], weight, offsets)
    }
}
