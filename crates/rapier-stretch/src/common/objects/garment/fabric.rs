//! The constraints of a garment, from its settings and its paint.

use std::f32::consts::TAU;

use super::common::animation::Cone;
use super::common::rapier::*;
use super::common::solver::xpbd::{hinge, lump_masses, straighten, ways_along_edges};
use super::pattern::Pattern;
use super::topology::{Edge, Topology};
use crate::base::{GarmentSettings, Paint, Result, StretchError, check};
use crate::numerics::particles::{
    BLOCK, BlockBounds, Column, Hinges, LimitedEdge, LimitedEdges, PoseLimits, UNLIMITED,
};

/// A tether is this many times as long as the way along the cloth, which leaves the edges room to settle.
const TETHER_SLACK: f32 = 1.02;
/// An edge is the diagonal of a quad if it is the longest of both its triangles, and the cosines of the angles across from it
/// are below this.
const RIGHT_ANGLE: f32 = 0.4;
/// On the square of the span that a particle keeps clear, since the triangles may be stretched.
const SPAN_MARGIN: f32 = 1.2;
/// When an overstrained edge is shortened, the end that is further from the pins takes up to this much more than half of the move.
/// The shortening then runs outwards from the pins, and is done in a few passes.
const BIAS: f32 = 0.45;
/// The compliance of what has no stiffness.
const LIMP: f32 = 1e10;

/// What each vertex was painted with, for each kind of paint.
#[derive(Clone, Debug, Default)]
pub(super) struct Paints(pub [Option<Vec<f32>>; Paint::ALL.len()]);

/// The same for each particle, with the defaults filled in.
pub(super) struct ParticlePaints([Vec<f32>; Paint::ALL.len()]);

/// Each column has a number for each slot.
#[derive(Debug)]
pub(super) struct Fabric {
    pub inv_masses: Vec<f32>,
    /// A factor on the air's acceleration.
    pub exposure: Column,
    pub edges: LimitedEdges,
    pub hinges: Hinges,
    /// The nearest pin, and how far it may be. Both are empty if nothing is pinned.
    pub anchors: Vec<u32>,
    pub reaches: Column,
    pub limits: PoseLimits,
    /// See [`Clearance`](crate::numerics::particles::Clearance).
    pub squared_spans: Column,
}

impl Paints {
    pub fn get(&self, paint: Paint) -> Option<&[f32]> {
        self.0[paint as usize].as_deref()
    }

    pub fn set(&mut self, paint: Paint, values: Vec<f32>) {
        self.0[paint as usize] = Some(values);
    }

    /// Gives `pins` a maximum distance of zero, among so many `vertices`.
    pub fn pin(&mut self, pins: &[usize], vertices: usize) -> Result<()> {
        for &pin in pins {
            let distances = self.0[Paint::MaxDistance as usize]
                .get_or_insert_with(|| vec![f32::INFINITY; vertices]);
            check::one_for_each(
                Paint::MaxDistance.name(),
                distances.len(),
                (vertices, "vertices"),
            )?;
            distances[check::within("pins", pin, 0..=vertices - 1)?] = 0.0;
        }
        Ok(())
    }

    pub fn check(&self, vertices: usize) -> Result<()> {
        Paint::ALL.iter().try_for_each(|&paint| {
            self.get(paint).map_or(Ok(()), |it| paint.check(it, vertices))
        })?;
        let any = |paint, holds: fn(f32) -> bool| {
            self.get(paint).is_some_and(|it| it.iter().copied().any(holds))
        };
        if any(Paint::MaxDistance, is_limit) || any(Paint::Pull, |pull| pull > 0.0) {
            return Ok(());
        }
        let allowed = "finite somewhere, or nothing holds the garment on: give it `pins`, or paint this or `pull`";
        Err(StretchError::invalid(
            Paint::MaxDistance.name(),
            format_args!("infinite at every vertex"),
            allowed,
        ))
    }

    pub fn merged(&self, pattern: &Pattern) -> ParticlePaints {
        ParticlePaints(std::array::from_fn(|index| {
            let (paint, count) = (Paint::ALL[index], pattern.topology.points.len());
            let Some(given) = self.get(paint) else { return vec![paint.default_value(); count] };
            let is_distance = matches!(paint, Paint::MaxDistance | Paint::Backstop);
            let mut merged = vec![if is_distance { f32::INFINITY } else { 0.0 }; count];
            for &(vertex, slot, share) in &pattern.members {
                merged[slot] = match paint {
                    Paint::MaxDistance | Paint::Backstop => merged[slot].min(given[vertex]),
                    Paint::Pull => merged[slot].max(given[vertex]),
                    Paint::Mass | Paint::Stiffness => merged[slot] + given[vertex] * share,
                };
            }
            merged
        }))
    }
}

fn is_limit(distance: f32) -> bool {
    distance < check::LARGEST
}

impl ParticlePaints {
    fn of(&self, paint: Paint) -> &[f32] {
        &self.0[paint as usize]
    }

    fn stiffness_at(&self, [a, b]: [u32; 2]) -> f32 {
        0.5 * (self.of(Paint::Stiffness)[a as usize] + self.of(Paint::Stiffness)[b as usize])
    }
}

impl Fabric {
    /// The settings that it depends on.
    pub fn material(s: &GarmentSettings) -> impl PartialEq + use<> {
        (
            s.mass(),
            s.stretch_stiffness(),
            s.shear_stiffness(),
            s.bend_stiffness(),
            s.thickness(),
            s.backstop_radius(),
        )
    }

    /// `cones` are the colliders in the bind pose.
    pub fn new(
        topology: &Topology,
        paints: &ParticlePaints,
        settings: &GarmentSettings,
        cones: &[Cone],
    ) -> Self {
        let Topology { points, triangles, .. } = topology;
        let areas = triangles.iter().map(|&it| (it, topology.area_of(it)));
        let mut masses = lump_masses(settings.mass(), points.len(), areas);
        masses.iter_mut().zip(paints.of(Paint::Mass)).for_each(|(mass, factor)| *mass *= factor);

        let (distances, pulls) = (paints.of(Paint::MaxDistance), paints.of(Paint::Pull));
        let slots = 0..points.len();
        // A loose piece that nothing holds would fall for ever, so it stays on its skin.
        let held = ways_along_edges(
            points,
            triangles,
            slots.clone().filter(|&i| is_limit(distances[i]) || pulls[i] > 0.0),
        );
        let is_pinned = |slot: usize| distances[slot] == 0.0 || held[slot].0.is_infinite();
        let mut ways =
            ways_along_edges(points, triangles, slots.clone().filter(|&slot| is_pinned(slot)));
        straighten(points, triangles, &mut ways);
        ways.truncate(if slots.clone().any(is_pinned) { points.len() } else { 0 });

        let room = |&point: &Vector| {
            cones.iter().map(|it| it.power(point, settings.thickness())).fold(f32::MAX, f32::min)
        };
        let rooms: Vec<_> = points.iter().map(room).collect();
        let column = |padding: f32, value: &dyn Fn(usize) -> f32| {
            let mut column = Column::filled(topology.slots(), padding);
            column.iter_mut().zip(slots.clone()).for_each(|(entry, slot)| *entry = value(slot));
            column
        };
        let limits = |paint: Paint| match paints.of(paint) {
            values if slots.clone().all(|slot| is_pinned(slot) || !is_limit(values[slot])) => {
                Column::default()
            }
            values => column(UNLIMITED, &|slot| {
                if is_pinned(slot) { UNLIMITED } else { values[slot].min(UNLIMITED) }
            }),
        };
        Self {
            inv_masses: slots
                .clone()
                .map(|slot| if is_pinned(slot) { 0.0 } else { 1.0 / masses[slot] })
                .collect(),
            exposure: column(0.0, &|slot| 1.0 / paints.of(Paint::Mass)[slot]),
            edges: edges(topology, paints, settings, &rooms, &ways),
            hinges: hinges(topology, paints, settings, &masses),
            anchors: ways.iter().map(|&(_, pin)| pin as u32).collect(),
            reaches: if ways.is_empty() {
                Column::default()
            } else {
                column(UNLIMITED, &|slot| (ways[slot].0 * TETHER_SLACK).min(UNLIMITED))
            },
            limits: PoseLimits {
                pull: if pulls.iter().any(|&it| it > 0.0) {
                    column(0.0, &|slot| (TAU * pulls[slot]) * (TAU * pulls[slot]))
                } else {
                    Column::default()
                },
                max_distance: limits(Paint::MaxDistance),
                backstop: limits(Paint::Backstop),
                backstop_radius: settings.backstop_radius(),
            },
            // What fits closely in the bind pose must not be blown up.
            squared_spans: column(0.0, &|slot| {
                (SPAN_MARGIN * topology.squared_spans[slot]).min(rooms[slot]).max(0.0)
            }),
        }
    }

    /// A sphere for each block, around the free particle that is nearest to its middle.
    pub fn block_bounds(&self, points: &[Vector]) -> BlockBounds<DIM> {
        let hub = |first: usize| {
            let block = first..points.len().min(first + BLOCK);
            let middle = points[block.clone()].iter().sum::<Vector>() / block.len() as f32;
            let hub = block
                .clone()
                .min_by_key(|&slot| points[slot].distance_squared(middle).to_bits())
                .unwrap_or(first);
            (
                hub as u32,
                self.squared_spans[block].iter().fold(0.0, |most, span| span.max(most)).sqrt(),
            )
        };
        BlockBounds::new((0..points.len()).step_by(BLOCK).map(hub).collect())
    }
}

/// A thread is as stiff as the strip that it stands for. Pushed, it is as soft as a diagonal, since real cloth would buckle
/// within it. `rooms` is negative for a particle that is inside a collider in the bind pose.
fn edges(
    topology: &Topology,
    paints: &ParticlePaints,
    settings: &GarmentSettings,
    rooms: &[f32],
    ways: &[(f32, usize)],
) -> LimitedEdges {
    let point = |slot: u32| topology.points[slot as usize];
    let edge = |&Edge { ends: slots @ [a, b], apexes: (c, d) }: &Edge| {
        let rest = point(a).distance(point(b));
        let is_across_a_right_angle = |apex: u32| {
            let [(u, p), (v, q)] =
                slots.map(|end| (point(end) - point(apex)).normalize_and_length());
            u.dot(v) < RIGHT_ANGLE && rest > p.max(q)
        };
        let area = topology.area_of([a, b, c]) + d.map_or(0.0, |d| topology.area_of([a, b, d]));
        let thread =
            settings.stretch_stiffness().map_or(0.0, |it| (rest * rest / (it * area)).min(LIMP));
        let diagonal = (0.5 / (settings.shear_stiffness() * paints.stiffness_at(slots)))
            .abs()
            .clamp(thread, LIMP);
        let is_diagonal = is_across_a_right_angle(c) && d.is_some_and(is_across_a_right_angle);
        let slope =
            if ways.is_empty() { 0.0 } else { (ways[a as usize].0 - ways[b as usize].0) / rest };
        let share = 0.5 + BIAS * if slope.is_finite() { slope.clamp(-1.0, 1.0) } else { 0.0 };
        // Where the skin or a collider has the last word, more passes would not help.
        let is_free = |end: u32| paints.of(Paint::MaxDistance)[end as usize] > rest;
        let is_watched =
            slots.into_iter().any(is_free) && slots.iter().all(|&end| rooms[end as usize] >= 0.0);
        LimitedEdge {
            slots,
            rest,
            pulled: if is_diagonal { diagonal } else { thread },
            pushed: diagonal,
            is_watched,
            share,
        }
    };
    LimitedEdges::new(topology.edges.iter().map(edge), topology.points.len() as u32)
}

fn hinges(
    topology: &Topology,
    paints: &ParticlePaints,
    settings: &GarmentSettings,
    masses: &[f32],
) -> Hinges {
    let bend = |&Edge { ends: [a, b], apexes: (c, d) }: &Edge| {
        let (slots, stiffness) =
            ([a, b, c, d?], settings.bend_stiffness() * paints.stiffness_at([a, b]));
        let bend = hinge(slots.map(|slot| topology.points[slot as usize]), stiffness)?;
        (DIM == 3 && bend.compliance.abs() < LIMP * LIMP).then_some((slots, bend))
    };
    let bends: Vec<_> = topology.edges.iter().filter_map(bend).collect();
    let mut frequencies: Vec<_> =
        bends.iter().map(|(slots, it)| it.frequency(slots.map(|it| masses[it as usize]))).collect();
    frequencies.sort_unstable_by(f32::total_cmp);
    let median = frequencies.get(frequencies.len() / 2).copied().unwrap_or(0.0);
    Hinges::new(bends.into_iter(), std::iter::empty(), median, topology.points.len() as u32)
}
