//! Finding the planes of one substep.

use super::common::collision::{ContactPoint, ObjectFilter, RUN};
use super::common::coupling::SolverBody;
use super::common::objects::rope::chain::{Chain, NodeContact};
use super::common::objects::rope::hold::Hold;
use super::common::rapier::*;
use super::common::world::{Point, narrow, wide};
use super::gather::{NearbyParts, runs};
use super::placed::Placed;
use super::plane::Plane;
use super::sag::Sag;
use crate::base::operations::QUERY;

/// The most planes on one node.
const MOST_PLANES: usize = 3;
/// New nodes make new segments, which are checked in turn up to this many times.
const REFINEMENT_ROUNDS: usize = 3;
/// A substep may take a node this many times as far as is expected.
pub const CAUTION: f64 = 3.0;
const HURRIED_CAUTION: f64 = 1.25;

/// Two planes whose normals have a dot product under this can pinch a rope.
pub const OPPOSED: f64 = -0.5;

/// What detection knows of the substep.
pub struct ContactScope<'a> {
    pub h: f64,
    pub radius: f64,
    pub solver_bodies: &'a [SolverBody],
    /// Work is short. It then looks only as far as things are expected to go, and adds nodes once.
    pub is_hurried: bool,
}

impl<'a> ContactScope<'a> {
    fn caution(&self) -> f64 {
        if self.is_hurried { HURRIED_CAUTION } else { CAUTION }
    }

    fn place(&self, parts: &'a NearbyParts, part: usize) -> Placed<'a> {
        parts.place(&parts.all[part], self.solver_bodies, self.radius)
    }
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct Detector {
    runs: Vec<Aabb>,
    candidates: Vec<Candidate>,
    sags: Vec<(usize, Sag)>,
    pub work: u64,
}

/// A part that a node could reach.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    node: usize,
    part: usize,
    contact: ContactPoint,
}

impl Detector {
    pub fn find(
        &mut self,
        chain: &mut Chain,
        (parts, filter): (&NearbyParts, &ObjectFilter),
        scope: &ContactScope<'_>,
        planes: &mut Vec<Plane>,
    ) {
        if parts.all.is_empty() {
            planes.clear();
            chain.nodes.iter_mut().for_each(|node| node.contact = None);
            return;
        }
        let furthest =
            chain.nodes.iter().map(|node| node.expected.norm_squared()).fold(0.0, f64::max);
        let reach = 2.0 * scope.radius + scope.caution() * furthest.sqrt();
        let rounds = if scope.is_hurried { 1 } else { REFINEMENT_ROUNDS };
        for round in 0..=rounds {
            let has_room = if scope.is_hurried { chain.is_coarse() } else { chain.has_room() };
            self.survey(chain, parts, scope, reach, round < rounds && has_room);
            self.choose_planes(chain, (parts, filter), scope, planes);
            if !self.support_sags(chain, (parts, filter), scope) {
                break;
            }
        }
    }

    /// Lists the nodes that are near each part, and the segments that come nearer than their ends.
    fn survey(
        &mut self,
        chain: &Chain,
        parts: &NearbyParts,
        scope: &ContactScope<'_>,
        reach: f64,
        sags: bool,
    ) {
        self.candidates.clear();
        self.sags.clear();
        self.runs.clear();
        self.runs.extend(runs(chain, reach as f32, |node| node.position));
        for (index, part) in parts.all.iter().enumerate() {
            let placed = scope.place(parts, index);
            self.work += QUERY;
            // The rope may have taken a body far from where Rapier had it.
            let own = placed.moving_bounds(scope.caution() * scope.h).map_or(part.bounds, |it| {
                if scope.is_hurried { it } else { it.merged(&part.bounds) }
            });
            let bounds = own.add_half_extents(Vector::splat(reach as f32));
            let near = self.runs.iter().enumerate().filter(|(_, run)| run.intersects(&own));
            let segments =
                near.flat_map(|(run, _)| run * RUN..chain.last_node().min((run + 1) * RUN));
            let mut latest = None;
            for segment in segments {
                let ends = [segment, segment + 1].map(|i| chain.nodes[i].position);
                if !bounds.intersects(&Aabb::from_points(ends.map(narrow))) {
                    continue;
                }
                self.work += 2 * QUERY;
                let travel = placed.velocity_at(ends[0]) * scope.h;
                let closing = |node: usize| (chain.nodes[node].expected - travel).norm();
                let reach = match scope.is_hurried {
                    true => {
                        2.0 * scope.radius
                            + HURRIED_CAUTION * closing(segment).max(closing(segment + 1))
                    }
                    false => reach + CAUTION * travel.norm(),
                };
                let mut visit = |node: usize| {
                    let contact = placed.approach_point(chain.nodes[node].position)?;
                    if contact.distance < reach as f32
                        && chain.nodes[node].hold().is_none_or(Hold::meets_solids)
                    {
                        self.candidates.push(Candidate { node, part: index, contact });
                    }
                    Some(contact)
                };
                let first = match latest {
                    Some((node, contact)) if node == segment => contact,
                    _ => visit(segment),
                };
                let second = visit(segment + 1);
                latest = Some((segment + 1, second));
                if let (Some(first), Some(second), true) = (first, second, sags) {
                    let sag =
                        Sag::find(&placed, (segment, ends), [first, second], [scope.radius, reach]);
                    let foreseen =
                        || Sag::foresee(&placed, (segment, chain), [first, second], scope);
                    let sag = if scope.is_hurried { sag } else { sag.or_else(foreseen) };
                    self.sags.extend(sag.map(|sag| (index, sag)));
                }
            }
        }
    }

    /// Gives each node the planes of its nearest parts. A part that lies behind a plane needs none of
    /// its own: that is what keeps a rope from catching on the seams of a mesh.
    fn choose_planes(
        &mut self,
        chain: &mut Chain,
        (parts, filter): (&NearbyParts, &ObjectFilter),
        scope: &ContactScope<'_>,
        planes: &mut Vec<Plane>,
    ) {
        self.candidates.sort_unstable_by(|a, b| {
            let nearer = a.contact.distance.total_cmp(&b.contact.distance);
            a.node.cmp(&b.node).then(nearer).then(a.part.cmp(&b.part))
        });
        planes.clear();
        let mut groups = self.candidates.chunk_by(|a, b| a.node == b.node).peekable();
        for node in 0..chain.nodes.len() {
            let (first, x) = (planes.len(), chain.nodes[node].position);
            for candidate in groups.next_if(|group| group[0].node == node).unwrap_or_default() {
                let Candidate { contact, part, .. } = *candidate;
                let (normal, foot) = (wide(contact.normal), -wide(contact.apart()));
                let behind = |plane: &Plane| {
                    plane.constraint.normal.dot(&foot) + plane.gap + scope.radius
                        < 0.01 * scope.radius
                        && plane.constraint.normal.dot(&normal) > 0.0
                };
                if planes.len() == first + MOST_PLANES || planes[first..].iter().any(behind) {
                    continue;
                }
                let placed = scope.place(parts, part);
                // A face that the rope runs right through has no hold on it.
                let pierced = f64::from(contact.distance) < 0.1 * scope.radius
                    && !chain.is_end(node)
                    && normal.dot(&chain.tangent(node)).abs() > 0.9;
                if pierced
                    || is_buried(chain, &placed, x, contact.distance, scope)
                    || !placed.is_wanted(filter, x, contact)
                {
                    continue;
                }
                let velocity = placed.velocity_at(x);
                let travel = chain.nodes[node].expected - velocity * scope.h;
                let contact = placed.plane_for(x, contact, travel);
                planes.push(Plane::new(node, placed.solid, contact, scope.radius, velocity));
            }
            spare_pinched(chain.nodes[node].contact, planes, first, scope);
            chain.nodes[node].contact = recall(chain.nodes[node].contact, &mut planes[first..]);
        }
    }

    /// Adds nodes where segments need them, for one part each. Returns whether it added any.
    fn support_sags(
        &mut self,
        chain: &mut Chain,
        (parts, filter): (&NearbyParts, &ObjectFilter),
        scope: &ContactScope<'_>,
    ) -> bool {
        // From the far end, so that the segments yet to come keep their numbers.
        self.sags.sort_unstable_by(|(i, a), (j, b)| {
            b.segment
                .cmp(&a.segment)
                .then(a.contact.distance.total_cmp(&b.contact.distance))
                .then(i.cmp(j))
        });
        let before = chain.nodes.len();
        for sags in self.sags.chunk_by(|a, b| a.1.segment == b.1.segment) {
            sags.iter().any(|(part, sag)| {
                let (placed, x) = (scope.place(parts, *part), sag.point(chain));
                sag.is_urgent(chain, &placed, scope)
                    && !is_buried(chain, &placed, x, sag.contact.distance, scope)
                    && placed.is_wanted(filter, x, sag.contact)
                    && sag.support(chain, &placed, scope.radius)
            });
        }
        chain.nodes.len() > before
    }
}

/// A rope that is pinched, as under a crate on the floor, is squashed: it keeps to one of the two solids
/// and lets the other through. Between two rigid planes it would be shot out like a pip. It keeps to the
/// one that is fixed, or else the one that it lay on. The node's planes are those from `first` on.
fn spare_pinched(
    previous: Option<NodeContact>,
    planes: &mut Vec<Plane>,
    first: usize,
    scope: &ContactScope<'_>,
) {
    let lay_on = |plane: &Plane| previous.is_some_and(|contact| contact.collider == plane.collider);
    let rank = |plane: &Plane| (plane.solver_body.is_some(), !lay_on(plane));
    for i in (first..planes.len()).rev() {
        let plane = &planes[i];
        let pinches = |(j, kept): (usize, &Plane)| {
            let closing = (kept.velocity - plane.velocity).dot(&kept.constraint.normal).max(0.0);
            (rank(kept), j) < (rank(plane), i - first)
                && kept.constraint.normal.dot(&plane.constraint.normal) < OPPOSED
                && kept.gap < scope.radius + 2.0 * closing * scope.h
        };
        if plane.solver_body.is_some() && planes[first..].iter().enumerate().any(pinches) {
            planes.remove(i);
        }
    }
}

/// The touch of a node with these planes. The one that continues `previous` inherits its load.
fn recall(previous: Option<NodeContact>, planes: &mut [Plane]) -> Option<NodeContact> {
    let heir = previous.filter(|contact| contact.load > 0.0).and_then(|contact| {
        let same = |plane: &Plane| {
            plane.collider == contact.collider && plane.constraint.normal.dot(&contact.normal) > 0.8
        };
        let heir = planes.iter().position(same)?;
        planes[heir].constraint.load = contact.load;
        Some(heir)
    });
    let plane = planes.get_mut(heir.unwrap_or(0))?;
    plane.foremost = true;
    Some(plane.contact_at_start())
}

/// Whether `x` is inside a part only because the rope is held in there, as by an anchor in the middle of
/// a beam. Pushing it out would fight the hold.
fn is_buried(
    chain: &Chain,
    placed: &Placed<'_>,
    x: Point,
    distance: f32,
    scope: &ContactScope<'_>,
) -> bool {
    f64::from(distance) < 0.7 * scope.radius
        && chain.holds().any(|(node, _)| {
            let held = chain.nodes[node].position;
            let depth =
                placed.approach_point(held).map_or(0.0, |it| scope.radius - f64::from(it.distance));
            (x - held).norm() < 2.0 * depth
        })
}
