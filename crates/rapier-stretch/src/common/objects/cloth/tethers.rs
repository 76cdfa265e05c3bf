//! How far each particle is from its nearest pin, measured along the cloth. These are the rest lengths of
//! the long-range attachments (Kim, Chentanez and Müller 2012).

use super::common::solver::xpbd::{straighten, ways_along_edges};
use super::fabric::Fabric;

/// For each particle that is joined to a pin and is not one: its index, the pin's, and the distance
/// between them in m.
pub(super) fn nearest_pins(
    fabric: &Fabric,
    pins: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, usize, f32)> {
    let mut nearest = ways_along_edges(&fabric.rest, &fabric.triangles, pins);
    if fabric.weave.is_none() {
        straighten(&fabric.rest, &fabric.triangles, &mut nearest);
    }
    // On a whole grid the way is straight, and shorter than any path along edges.
    let straight = fabric.weave.is_some() && fabric.torn == 0;
    let reached = nearest.into_iter().enumerate().filter(|(_, (path, _))| path.is_normal());
    reached.map(move |(index, (path, pin))| {
        (index, pin, if straight { fabric.rest_length([index as u32, pin as u32]) } else { path })
    })
}
