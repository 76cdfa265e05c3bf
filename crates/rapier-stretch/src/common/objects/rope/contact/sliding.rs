//! Sliding nodes: Eulerian nodes (Sueda et al. 2011) that stay where a taut rope bends round a solid, while the
//! rope flows through them.
//!
//! A node that was dragged over a corner would have to climb it, and would lose the energy of that
//! every time. Over a peg, that halves the acceleration of a pair of weights.

use super::common::objects::rope::chain::{Chain, Role};
use super::common::world::direction;
use super::detect::ContactScope;
use super::sag::SHORTEST_IN_RADII;

/// Makes sliding nodes of those that should be, and frees the others.
pub fn update(chain: &mut Chain, scope: &ContactScope<'_>) {
    for node in 1..chain.last_node() {
        match (&chain.nodes[node].role, chain.nodes[node].contact) {
            (Role::Loose, Some(contact)) if belongs_sliding(chain, node, scope) => {
                chain.start_flow(node, contact.velocity);
                chain.nodes[node].role = Role::Sliding;
            }
            (Role::Sliding, _) if !belongs_sliding(chain, node, scope) => drop(chain.loosen(node)),
            _ => {}
        }
    }
}

/// Frees the sliding nodes whose solids have gone from under them.
pub fn free_lifted(chain: &mut Chain) {
    for index in 1..chain.last_node() {
        let node = &chain.nodes[index];
        if matches!(node.role, Role::Sliding)
            && node.contact.is_none_or(|contact| contact.load == 0.0)
        {
            chain.loosen(index);
        }
    }
}

/// Makes room at a `segment` that has run out. A sliding node that gave way would be carried round its corner, and
/// the rope would cut across that. So it does only if the node at the other end cannot be spared.
pub fn unjam(chain: &mut Chain, segment: usize) {
    if segment >= chain.last_node() {
        return;
    }
    let ends = [segment, segment + 1];
    let is_sliding = |chain: &Chain, node: usize| matches!(chain.nodes[node].role, Role::Sliding);
    if ends.iter().any(|&node| is_sliding(chain, node)) && !chain.refill(segment) {
        for node in ends {
            if is_sliding(chain, node) {
                chain.loosen(node);
            }
        }
    }
}

fn belongs_sliding(chain: &Chain, index: usize, scope: &ContactScope<'_>) -> bool {
    let node = &chain.nodes[index];
    let Some(contact) = node.contact.filter(|contact| contact.load > 0.0) else { return false };
    if chain.beside(index).iter().any(|segment| segment.tension <= 0.0) || chain.lies_flat(index) {
        return false;
    }
    if matches!(chain.nodes[index - 1].role, Role::Sliding)
        && chain.rest(index - 1) < SHORTEST_IN_RADII * scope.radius
    {
        return false;
    }
    let turn = direction(chain.span(index - 1)) - direction(chain.span(index));
    let speed = node.flow.mean_velocity.x
        + chain.tangent(index).dot(&(node.motion.velocity - contact.velocity));
    // An end or a knot cannot flow through, so the sliding node gives way to it.
    let room = (2.0 * chain.detail.closest).max(Chain::supply(speed, scope.h));
    let crowded = |(segment, neighbour): (usize, usize)| {
        let lasting = chain.is_end(neighbour) || chain.nodes[neighbour].hold().is_some();
        lasting && chain.rest(segment) < room
    };
    turn.dot(&contact.normal) > 0.0
        && ![(index - 1, index - 1), (index, index + 1)].into_iter().any(crowded)
}
