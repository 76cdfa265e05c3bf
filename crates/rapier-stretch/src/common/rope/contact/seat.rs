//! Seats: nodes that stay where a taut rope bends round a solid, while the rope flows through them.
//!
//! A node that was dragged over a corner would have to climb it, and would lose the energy of that
//! every time. Over a peg, that halves the acceleration of a pair of weights.

use super::super::chain::{Chain, Role};
use super::super::math::direction;
use super::detect::Scope;
use super::sag::SHORTEST;

/// Seats the nodes that should be, and frees the others.
pub fn update(chain: &mut Chain, scope: &Scope<'_>) {
    for node in 1..chain.last_node() {
        match (&chain.nodes[node].role, chain.nodes[node].touch) {
            (Role::Loose, Some(touch)) if belongs_seated(chain, node, scope) => {
                chain.start_flow(node, touch.velocity);
                chain.nodes[node].role = Role::Seat;
            }
            (Role::Seat, _) if !belongs_seated(chain, node, scope) => drop(chain.loosen(node)),
            _ => {}
        }
    }
}

/// Frees the seats whose solids have gone from under them.
pub fn free_lifted(chain: &mut Chain) {
    for index in 1..chain.last_node() {
        let node = &chain.nodes[index];
        if matches!(node.role, Role::Seat) && node.touch.is_none_or(|touch| touch.load == 0.0) {
            chain.loosen(index);
        }
    }
}

fn belongs_seated(chain: &Chain, index: usize, scope: &Scope<'_>) -> bool {
    let node = &chain.nodes[index];
    let Some(touch) = node.touch.filter(|touch| touch.load > 0.0) else { return false };
    if chain.beside(index).iter().any(|segment| segment.tension <= 0.0) || chain.lies_flat(index) {
        return false;
    }
    if matches!(chain.nodes[index - 1].role, Role::Seat)
        && chain.rest(index - 1) < SHORTEST * scope.radius
    {
        return false;
    }
    let turn = direction(chain.span(index - 1)) - direction(chain.span(index));
    let speed = node.flow.mean_velocity.x
        + chain.tangent(index).dot(&(node.motion.velocity - touch.velocity));
    // An end or a knot cannot flow through, so the seat gives way to it.
    let room = (2.0 * chain.detail.closest).max(Chain::supply(speed, scope.h));
    let crowded = |(segment, neighbour): (usize, usize)| {
        let lasting = chain.is_end(neighbour) || chain.nodes[neighbour].hold().is_some();
        lasting && chain.rest(segment) < room
    };
    turn.dot(&touch.normal) > 0.0
        && ![(index - 1, index - 1), (index, index + 1)].into_iter().any(crowded)
}
