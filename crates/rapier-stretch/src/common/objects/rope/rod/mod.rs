//! What a rod has beyond a rope: a frame on each segment, and a hinge at each node that resists their turning.
//!
//! It is a discrete elastic rod (Bergou et al. 2008 and 2010). A frame's x axis follows its segment, so its only
//! freedom is to roll. A hinge's strain is the logarithm of the rotation between its two frames, as in geodesic finite
//! elements for Cosserat rods (Sander 2010), which stays bounded however sharply the rod folds:
//!
//! ```text
//! ε = log(qₐ⁻¹·q_b) − rest − set        energy = ½·(C·εₓ² + B·ε_y² + B·ε_z²) / l
//! ```
//!
//! `B` and `C` are the stiffnesses in bending and in twisting, and `l` is half of the two segments. A clamp is a frame of
//! no length at an end. In 2D the same code runs with every turn about z.

mod clamp;
mod embedding;
mod lay;
mod overload;
mod readings;
mod remesh;
#[cfg(feature = "serde")]
mod save;
mod shape;
mod teleport;

pub(crate) use clamp::Clamp;
pub(super) use embedding::{flat_angular, frame_of, lift, lift_angular};
pub(super) use lay::Lay;

use super::chain::{Chain, Segment};
use super::common;
use super::common::world::Point;
use crate::base::{RopeSettings, girth, mean_area};
use crate::numerics::bdf2::Motion;
use crate::numerics::rotation::{self, Axial, Frame};
use shape::RestShape;

/// A rod that rolls slower than this, in rad/s, is at rest.
pub(super) const REST_SPIN: f64 = 2e-3;

#[derive(Clone, Debug)]
pub(crate) struct Rod {
    pub material: RodMaterial,
    shape: RestShape,
    /// The rest shape and the taper are laid out along the rod as it was built, which was `extent` long. Its `from` end
    /// is now `origin` along that.
    origin: f64,
    extent: f64,
    /// Its mean area when it was last weighed, as a share of that at the thick end.
    fullness: Option<f64>,
    /// One for each segment.
    pub sections: Vec<Section>,
    /// One for each node. Those at the ends act only at a clamp.
    pub hinges: Vec<Hinge>,
    /// For so many more seconds no moment breaks it.
    respite: f64,
}

/// What a rod is made of, where it is as thick as at its `from` end as built. Its stiffness in bending is the rope's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RodMaterial {
    /// The shear modulus × the polar moment of area, in N·m².
    pub twisting: f64,
    /// Damping ÷ stiffness, in s.
    pub lag: f64,
    /// The polar moment of area ÷ the area, in m².
    pub gyration: f64,
    pub radius: f64,
    pub taper: f64,
    pub yield_moment: Option<f64>,
    pub hardening: f64,
    pub break_moment: Option<f64>,
}

/// A segment's cross-section.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub frame: Frame,
    /// About the segment, in rad/s.
    pub spin: Motion<1>,
    /// The share of the area that the taper leaves, and the moment of inertia about the segment. Weighing sets them.
    pub area: f64,
    pub inertia: f64,
}

/// Its turns are in the frames beside it, and its moments in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinge {
    /// The permanent turn from yielding.
    pub set: Axial,
    /// The mean rate of the elastic strain over the latest substep.
    pub strain_rate: Axial,
    /// The share of the elastic moment that yielding leaves, which the next substep starts from.
    pub softening: f64,
    /// Of the rod after the node on the rod before it, as a mean over the step.
    pub mean_moment: Point,
    /// The frame at the node at the end of the previous step.
    pub previous: Frame,
    /// The turn of the rest shape, the length that it stands for, and the share of the radius that the taper leaves.
    /// Weighing sets them.
    pub rest: Axial,
    pub length: f64,
    pub girth: f64,
}

impl RodMaterial {
    pub fn of(settings: &RopeSettings) -> Self {
        Self {
            twisting: settings.twist_stiffness().into(),
            lag: settings.bending_damping().into(),
            gyration: 2.0 * f64::from(settings.second_moment()) / f64::from(settings.area()),
            radius: settings.radius().into(),
            taper: settings.taper().into(),
            yield_moment: settings.yield_moment().map(f64::from),
            hardening: settings.hardening().into(),
            break_moment: settings.break_moment().map(f64::from),
        }
    }
}

impl Section {
    fn new(frame: Frame) -> Self {
        Self { frame, spin: Motion::steady([0.0].into()), area: 1.0, inertia: 0.0 }
    }
}

impl Hinge {
    fn new(previous: Frame) -> Self {
        Self {
            set: Axial::zeros(),
            strain_rate: Axial::zeros(),
            softening: 1.0,
            mean_moment: Point::zeros(),
            previous,
            rest: Axial::zeros(),
            length: 0.0,
            girth: 1.0,
        }
    }

    /// The turn at which it has no moment.
    pub fn relaxed(&self) -> Axial {
        self.rest + self.set
    }

    /// The whole turn between two frames.
    pub fn turn(&self, [before, after]: &[Frame; 2]) -> Axial {
        rotation::nearer_way(rotation::between(before, after), self.relaxed())
    }

    /// A moment that the thick end can bear, for this section.
    pub fn strength(&self, moment: f64) -> f64 {
        moment * self.girth * self.girth * self.girth
    }
}

impl Rod {
    /// The moment for each radian of a hinge's strain about its three axes, with the rope's `bending` stiffness.
    pub fn stiffness(&self, node: usize, bending: f64) -> Axial {
        let Hinge { girth, length, .. } = self.hinges[node];
        Axial::new(self.material.twisting, bending, bending)
            * (girth * girth * girth * girth / length)
    }

    /// The place that is `built` metres from the `from` end, as a share of the rod as it was built.
    pub fn share_at(&self, built: f64) -> f64 {
        (self.origin + built) / self.extent
    }

    /// Takes on new settings. A new taper moves the mass along the rod, and leaves its sum to the settings.
    pub fn follow(&mut self, settings: &RopeSettings) {
        let old = std::mem::replace(&mut self.material, RodMaterial::of(settings));
        self.fullness = self.fullness.filter(|_| old.taper == self.material.taper);
    }

    /// Works out what follows from where each segment lies along the rod. The mean `density` changes with that too.
    fn survey(&mut self, segments: &[Segment], density: &mut f64) {
        let (taper, mut along, mut volume) = (self.material.taper, 0.0, 0.0);
        let (mut before, mut turned) = (0.0, self.shape.turn_at(self.share_at(0.0)));
        for node in 0..self.hinges.len() {
            let after = segments.get(node).map_or(0.0, |segment| segment.built);
            let [start, middle, end] = [0.0, 0.5, 1.0].map(|it| self.share_at(along + it * after));
            let (hinge, turn) = (&mut self.hinges[node], self.shape.turn_at(middle));
            (hinge.rest, hinge.length) = (turn - turned, 0.5 * (before + after));
            hinge.girth = girth(taper, start);
            if let Some(section) = self.sections.get_mut(node) {
                section.area = mean_area(taper, [start, end]);
                volume += section.area * after;
            }
            (along, before, turned) = (along + after, after, turn);
        }
        let fullness = volume / along;
        *density *= fullness / self.fullness.replace(fullness).unwrap_or(fullness);
    }
}

impl Chain {
    /// Shares a rod's mass among its nodes, by the taper.
    pub(super) fn weigh_rod(&mut self) {
        let Some(rod) = &mut self.rod else { return };
        rod.survey(&self.segments, &mut self.material.density);
        let density = self.material.density / rod.fullness.unwrap_or(1.0);
        self.nodes[0].mass = 0.0;
        for (i, (section, segment)) in rod.sections.iter_mut().zip(&self.segments).enumerate() {
            let mass = density * section.area * segment.built;
            section.inertia = mass * rod.material.gyration * section.area;
            self.nodes[i].mass += 0.5 * mass;
            self.nodes[i + 1].mass = 0.5 * mass;
        }
    }

    /// The frames before and after a rod's node. An end has none unless it is clamped.
    pub fn sides(&self, node: usize) -> Option<[Frame; 2]> {
        let sections = &self.rod.as_ref()?.sections;
        let side = |segment: usize| match sections.get(segment) {
            Some(section) => Some(section.frame),
            None => self.clamp(node).map(|clamp| clamp.frame),
        };
        Some([side(node.wrapping_sub(1))?, side(node)?])
    }

    /// The elastic strain of a rod's hinge, in radians.
    pub fn hinge_strain(&self, rod: &Rod, node: usize) -> Axial {
        let hinge = &rod.hinges[node];
        self.sides(node).map_or(Axial::zeros(), |sides| hinge.turn(&sides) - hinge.relaxed())
    }

    /// The frame at a rod's node.
    fn frame_at(&self, rod: &Rod, node: usize) -> Frame {
        let Some([before, after]) = self.sides(node) else {
            return rod.sections[node.saturating_sub(1)].frame;
        };
        let behind = self.segments.get(node.wrapping_sub(1)).map_or(0.0, |segment| segment.built);
        rotation::blended(&before, &after, 0.5 * behind / rod.hinges[node].length)
    }

    /// Notes where a rod's frames are as a step begins.
    pub(super) fn note_frames(&mut self) {
        for node in 0..self.rod.as_ref().map_or(0, |rod| rod.hinges.len()) {
            let frame = self.rod.as_ref().map(|rod| self.frame_at(rod, node));
            if let (Some(rod), Some(frame)) = (&mut self.rod, frame) {
                rod.hinges[node].previous = frame;
            }
        }
    }

    /// Turns a rod's frames along their segments, after its nodes have been moved.
    pub(super) fn aim_frames(&mut self) {
        let sections = self.rod.iter_mut().flat_map(|rod| &mut rod.sections);
        for (section, ends) in sections.zip(self.nodes.windows(2)) {
            section.frame =
                rotation::aimed(&section.frame, lift(ends[1].position - ends[0].position));
        }
    }

    /// Whether it is a rod that still rolls, or whose clamp still turns. Its nodes show neither.
    pub(super) fn is_turning(&self) -> bool {
        self.rod.as_ref().is_some_and(|rod| {
            let clamps = [0, self.last_node()].map(|end| self.clamp(end));
            rod.sections.iter().any(|section| section.spin.mean_velocity.x.abs() > REST_SPIN)
                || clamps.into_iter().flatten().any(|clamp| clamp.turning != Axial::zeros())
        })
    }
}
