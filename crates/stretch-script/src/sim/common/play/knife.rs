//! Cutting along a stroke of the mouse.

use super::lib::*;
use super::rapier::DIM;
use super::{flatten, lift};
use crate::error::Result;
use crate::play::Stroke;

pub fn cut(stroke: &Stroke, stretch: &mut StretchMut<'_>) -> Result<()> {
    let mut far_side = 0.0_f32;
    stretch.debug_lines(|line| {
        let distances = [line.a, line.b].map(|end| lift(end).distance(stroke.from.origin));
        far_side = far_side.max(distances[0]).max(distances[1]);
    });
    if stroke.normal().is_some() && far_side > 0.0 {
        // A wide stroke's triangle is shallower than its sides are long.
        let blade = stroke.blade(4.0 * far_side);
        // In 2D the eye is left out, and the two ends are the blade.
        stretch.cut(std::array::from_fn::<_, DIM, _>(|corner| flatten(blade[3 - DIM + corner])))?;
    }
    Ok(())
}
