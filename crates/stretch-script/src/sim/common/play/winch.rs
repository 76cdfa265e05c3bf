//! Reeling a rope from the keyboard.

use super::lib::*;
use super::{G, length_unit};
use crate::error::{Fault, Result};

/// What is left when a rope is reeled right in, in m.
const LEAST_LENGTH: f32 = 0.2;
/// The winch stalls at this many times the weight of all that it could lift, so that a rope between
/// two posts is not tightened without end.
const STRENGTH: f32 = 5.0;

/// Pays out at `speed`, in m/s, from an end that does not hang on a dynamic body if there is one.
pub fn reel(rope: RopeHandle, speed: f32, host: &mut PhysicsHost) -> Result<()> {
    let (unit, bodies) = (length_unit(host), &host.world().bodies);
    let is_load = |anchor: &Anchor| match *anchor {
        Anchor::World(_) => false,
        Anchor::Body { body, .. } => bodies.get(body).is_some_and(|body| body.is_dynamic()),
        _ => true,
    };
    let ends = [RopeEnd::From, RopeEnd::To].into_iter();
    let tied = ends.zip(host.stretch_ref()?.rope(rope)?.anchors());
    let (end, _) = (tied.filter_map(|(end, anchor)| Some((end, anchor?))))
        .min_by_key(|(_, anchor)| is_load(anchor))
        .ok_or_else(|| Fault::new("a winch needs a rope with a tied end"))?;
    let winch = Winch::new(speed * unit)
        .min_length(LEAST_LENGTH * unit)
        .max_force(STRENGTH * moving_mass(host)? * G * unit)
        .ratchet(true);
    Ok(host.stretch()?.rope_mut(rope)?.set_winch(end, winch)?)
}

/// In kg.
fn moving_mass(host: &PhysicsHost) -> Result<f32> {
    let stretch = host.stretch_ref()?;
    let bodies = host.world().rigid_bodies().filter(|(_, body)| body.is_dynamic());
    let nodes = stretch.ropes().flat_map(|(_, rope)| rope.masses());
    let cloths = stretch.cloths().flat_map(|(_, cloth)| cloth.masses());
    let shells = stretch.soft_shells().flat_map(|(_, shell)| shell.masses());
    let solids = stretch.soft_solids().map(|(_, solid)| solid.mass());
    Ok(bodies
        .map(|(_, body)| body.mass())
        .chain(nodes)
        .chain(cloths)
        .chain(shells)
        .chain(solids)
        .sum())
}
