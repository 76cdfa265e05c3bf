//! Cutting along a stroke of the mouse.

use super::super::lib::*;
use super::super::rapier::DIM;
use super::{flatten, lift};
use crate::error::Result;
use crate::play::Stroke;

/// No cut is made within this share of a rope's length from an end.
const STUB: f32 = 2e-3;

pub fn cut(stroke: &Stroke, stretch: &mut StretchMut<'_>) -> Result<()> {
    if stroke.normal().is_some() {
        cut_links(stroke, stretch)?;
        cut_ropes(stroke, stretch)?;
        cut_cloths(stroke, stretch)?;
    }
    Ok(())
}

fn cut_links(stroke: &Stroke, stretch: &mut StretchMut<'_>) -> Result<()> {
    let crossed = |link: &Link| stroke.crossing(link.ends().map(lift)).is_some();
    let links: Vec<_> = stretch.links().filter(|(_, it)| crossed(it)).map(|(it, _)| it).collect();
    Ok(links.into_iter().try_for_each(|link| stretch.remove(link))?)
}

fn cut_ropes(stroke: &Stroke, stretch: &mut StretchMut<'_>) -> Result<()> {
    let ropes: Vec<_> = stretch.ropes().map(|(it, rope)| (it, crossings(stroke, rope))).collect();
    for (rope, distances) in ropes {
        // The handle stays with the piece at `from`, so the furthest cut comes first.
        for distance in distances.into_iter().rev() {
            let length = stretch.rope(rope)?.rest_length();
            stretch.cut_rope(rope, distance.clamp(STUB * length, (1.0 - STUB) * length))?;
        }
    }
    Ok(())
}

/// The distances along a rope at which it crosses the stroke, in m, in rising order.
fn crossings(stroke: &Stroke, rope: &Rope) -> Vec<f32> {
    let nodes: Vec<_> = rope.positions().iter().copied().map(lift).zip(rope.distances()).collect();
    let cross =
        |&[(a, from), (b, to)]: &[_; 2]| Some(from + stroke.crossing([a, b])? * (to - from));
    nodes.array_windows().filter_map(cross).collect()
}

fn cut_cloths(stroke: &Stroke, stretch: &mut StretchMut<'_>) -> Result<()> {
    let cloths: Vec<_> = stretch.cloths().map(|(handle, _)| handle).collect();
    for handle in cloths {
        let cloth = stretch.cloth_mut(handle)?;
        let bounds = cloth.bounds();
        let far_side =
            lift(bounds.center()).distance(stroke.from.origin) + bounds.extents().length();
        // A wide stroke's triangle is shallower than its sides are long.
        let blade = stroke.blade(4.0 * far_side);
        // In 2D the eye is left out, and the two ends are the blade.
        cloth.cut(std::array::from_fn::<_, DIM, _>(|corner| flatten(blade[3 - DIM + corner])))?;
    }
    Ok(())
}
