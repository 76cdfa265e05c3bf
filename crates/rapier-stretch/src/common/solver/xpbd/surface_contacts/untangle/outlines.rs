//! Parting outlines that overlap, in 2D.
//!
//! Two outlines, or two stretches of one, cut each other into arcs. As in global intersection analysis (Baraff, Witkin
//! and Kass 2003), each arc is either on the right side of the other or on the wrong one. A wrong arc is drawn towards
//! its chord, where the two meet with no overlap.
//!
//! A loop in the skin of a soft body would be inflated by its pressure faster than that. So it is pulled straight in
//! one move.

use std::f32::consts::PI;
use std::ops::Range;

use super::Plan;
use super::common::collision::{Crossing, Surfaces};
use super::common::rapier::*;
use super::common::skin;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct Outlines {
    /// The faces of each ring that is crossed, in order, one ring after another.
    order: Vec<u32>,
    rings: Vec<Range<usize>>,
    /// By face: its ring, and its place in that.
    places: Vec<Option<(usize, usize)>>,
    cuts: Vec<Cut>,
}

/// Where a ring passes through another, or through itself.
#[derive(Clone, Copy, Debug)]
struct Cut {
    /// Its own and the other.
    rings: [usize; 2],
    faces: [u32; 2],
    /// The place of its face in the ring, and the share of the way along that.
    place: usize,
    share: f32,
    point: Vector,
    /// Of the other face.
    normal: Vector,
    goes_in: bool,
}

/// One ring, with the cuts that one ring makes in it. Arc `i` runs from cut `i` to the next.
struct Arcs<'a> {
    faces: &'a [u32],
    cuts: &'a [Cut],
    surfaces: &'a Surfaces,
    points: &'a [Vector],
}

impl Outlines {
    pub fn plan(
        &mut self,
        crossings: &[Crossing],
        surfaces: &Surfaces,
        points: &[Vector],
        plan: &mut Plan,
    ) {
        self.order.clear();
        self.rings.clear();
        self.cuts.clear();
        self.places.clear();
        self.places.resize(surfaces.faces.len(), None);
        for &Crossing { edge, face } in crossings {
            let has_edge = |it: &&u32| surfaces.faces[**it as usize].contains(&edge[1]);
            if let Some(&own) = surfaces.faces_around.of(edge[0]).iter().find(has_edge) {
                self.add_cut([own, face], surfaces, points);
                self.add_cut([face, own], surfaces, points);
            }
        }
        self.cuts.sort_unstable_by(|a, b| {
            (a.rings, a.place)
                .cmp(&(b.rings, b.place))
                .then(a.share.total_cmp(&b.share))
                .then(a.faces.cmp(&b.faces))
        });
        self.cuts.dedup_by_key(|it| it.faces);
        for cuts in self.cuts.chunk_by(|a, b| a.rings == b.rings) {
            let [own, other] = cuts[0].rings;
            let arcs = Arcs { faces: &self.order[self.rings[own].clone()], cuts, surfaces, points };
            if own == other { arcs.part_from_itself(plan) } else { arcs.part_from_another(plan) }
        }
    }

    fn add_cut(&mut self, faces: [u32; 2], surfaces: &Surfaces, points: &[Vector]) {
        let [(own, place), (other, _)] = faces.map(|face| self.place_of(face, surfaces));
        let [ours, theirs] =
            faces.map(|face| surfaces.faces[face as usize].map(|it| points[it as usize]));
        let normal = skin::area_vector(&theirs);
        let [from, to] = [0, 1].map(|end| normal.dot(ours[end] - theirs[0]));
        let share = if from == to { 0.5 } else { (from / (from - to)).clamp(0.0, 1.0) };
        let point = ours[0].lerp(ours[1], share);
        self.cuts.push(Cut {
            rings: [own, other],
            faces,
            place,
            share,
            point,
            normal,
            goes_in: to < from,
        });
    }

    /// Follows a face's ring, if that is new.
    fn place_of(&mut self, face: u32, surfaces: &Surfaces) -> (usize, usize) {
        if let Some(known) = self.places[face as usize] {
            return known;
        }
        let (ring, first, mut next) = (self.rings.len(), self.order.len(), Some(face));
        while let Some(face) = next {
            self.places[face as usize] = Some((ring, self.order.len() - first));
            self.order.push(face);
            let end = surfaces.faces[face as usize][1];
            let follows = |&it: &u32| {
                surfaces.faces[it as usize][0] == end && self.places[it as usize].is_none()
            };
            next = surfaces.faces_around.of(end).iter().copied().find(follows);
        }
        self.rings.push(first..self.order.len());
        (ring, 0)
    }
}

impl Arcs<'_> {
    /// The arcs within the other ring are wrong. So is a tip that has come out on its far side.
    fn part_from_another(&self, plan: &mut Plan) {
        let is_inside = |arc: usize| self.cut(arc).goes_in && !self.cut(arc + 1).goes_in;
        let is_through =
            |arc: usize| is_inside(arc) && self.cut(arc).normal.dot(self.cut(arc + 1).normal) < 0.0;
        for arc in (0..self.cuts.len()).filter(|&arc| is_inside(arc)) {
            let has_tip = self.cuts.len() > 2
                && is_through(arc)
                && is_through(arc + 2)
                && self.length(arc + 1..arc + 2) <= self.length(arc + 3..arc + self.cuts.len());
            let arcs = arc..arc + if has_tip { 3 } else { 1 };
            // Elsewhere the contacts know the inside, and help.
            if is_through(arc) {
                self.mark(arcs.clone(), plan);
            }
            self.flatten(arcs, 1.0, plan);
        }
    }

    /// The longest arc is taken to be right, and so is any other that has gone in as often as out since then.
    fn part_from_itself(&self, plan: &mut Plan) {
        if let Some(arcs) =
            self.shortest_loop().filter(|_| self.surfaces.member_of(self.particle(0)).is_hollow())
        {
            return self.straighten(arcs, plan);
        }
        let longest =
            (0..self.cuts.len()).max_by_key(|&arc| self.length(arc..arc + 1)).unwrap_or(0);
        let mut winding = 0_i32;
        for arc in longest + 1..longest + self.cuts.len() {
            winding += if self.cut(arc).goes_in { 1 } else { -1 };
            if winding == 0 {
                continue;
            }
            self.mark(arc..arc + 1, plan);
            self.flatten(arc..arc + 1, winding.signum() as f32, plan);
        }
    }

    /// The arcs from a crossing back to itself. Walls that overlap also make such a round, but they cross twice, and
    /// leave the ring with one full turn in all.
    fn shortest_loop(&self) -> Option<Range<usize>> {
        if (self.turning() - 2.0 * PI).abs() < PI {
            return None;
        }
        let loops = (0..self.cuts.len()).filter_map(|from| {
            let [own, other] = self.cut(from).faces;
            (from + 1..from + self.cuts.len())
                .find(|&to| self.cut(to).faces == [other, own])
                .map(|to| from..to)
        });
        loops
            .min_by_key(|arcs| self.length(arcs.clone()))
            .filter(|arcs| 2 * self.length(arcs.clone()) <= self.faces.len())
    }

    /// The sum of the ring's outer angles, in rad.
    fn turning(&self) -> f32 {
        let angle = |place: usize| {
            let [a, b, c] =
                [0, 1, 2].map(|ahead| self.points[self.particle(place + ahead) as usize]);
            libm::atan2f(2.0 * skin::signed_area([a, b, c]), (b - a).dot(c - b))
        };
        (0..self.faces.len()).map(angle).sum()
    }

    /// Spreads the particles of some `arcs` evenly between their two neighbours.
    fn straighten(&self, arcs: Range<usize>, plan: &mut Plan) {
        let (places, at) = (self.places(arcs), |place| self.points[self.particle(place) as usize]);
        let (before, after) = (places.start - 1, places.end);
        plan.jumps.extend(places.map(|place| {
            let share = (place - before) as f32 / (after - before) as f32;
            (self.particle(place), at(before).lerp(at(after), share) - at(place))
        }));
    }

    /// Slides the particles of some `arcs` onto their chord, if they are on this `side` of it: 1 is outside.
    fn flatten(&self, arcs: Range<usize>, side: f32, plan: &mut Plan) {
        let chord: [Vector; DIM] =
            std::array::from_fn(|end| self.cut([arcs.start, arcs.end][end.min(1)]).point);
        let outward = skin::area_vector(&chord) * side;
        for particle in self.places(arcs).map(|place| self.particle(place) as usize) {
            let point = self.points[particle];
            let weights = skin::nearest_on_face(chord, point);
            let slide = chord[0].lerp(chord[1], weights[1]) - point;
            if slide.dot(outward) <= 0.0 {
                plan.slides[particle] += slide;
            }
        }
    }

    /// Takes away the contacts that some `arcs` and their ends have with other such.
    fn mark(&self, arcs: Range<usize>, plan: &mut Plan) {
        let Range { start, end } = self.places(arcs);
        plan.marks.extend(
            (start - 1..=end).flat_map(|place| [0, 1].map(|side| [self.particle(place), side])),
        );
    }

    /// Cuts and places are counted on round the ring.
    fn cut(&self, index: usize) -> &Cut {
        &self.cuts[index % self.cuts.len()]
    }

    fn particle(&self, place: usize) -> u32 {
        self.surfaces.faces[self.faces[place % self.faces.len()] as usize][0]
    }

    /// Those of the particles in some `arcs`.
    fn places(&self, arcs: Range<usize>) -> Range<usize> {
        let after = |cut: usize| self.cut(cut).place + 1 + cut / self.cuts.len() * self.faces.len();
        after(arcs.start)..after(arcs.end)
    }

    fn length(&self, arcs: Range<usize>) -> usize {
        self.places(arcs).len()
    }
}
