//! Stations with things that keep a shape: solids and rods.

use super::contact::hand;
use super::scenery::crates;
use crate::yard::Yard;

pub fn solid(yard: &mut Yard) {
    let (top, size) = (if yard.chance(0.5) { crates(yard) } else { 0.0 }, yard.between(0.25, 0.5));
    yard.solid([-0.2, top + size + 0.05, 0.0], size);
    if yard.chance(0.3) {
        yard.throw_at(top + size)
    } else {
        yard.drop_from(top + 2.0 * size + 1.0)
    }
}

pub fn solid_on_a_tether(yard: &mut Yard) {
    let solid = yard.solid([0.6, 1.2, 0.0], 0.3);
    yard.rope([[0.0, 3.0, 0.0], [0.6, 1.5, 0.0]], &format!("fix_from = true; b = {solid}"));
    yard.throw_at(1.0);
}

/// It is pressed down to as little as a fifth of its height.
pub fn solid_in_a_press(yard: &mut Yard) {
    let size = yard.between(0.2, 0.4);
    yard.solid([0.0, 1.05 * size, 0.0], size);
    let (way, speed) = ([0.0, -0.05 - size * yard.between(0.6, 1.6), 0.0], yard.scale(0.5, 4.0));
    let keys = format!("shape = {}", yard.cuboid([1.0, 0.1, 1.0]));
    hand(yard, [0.0, 2.1 * size + 0.15, 0.0], (way, speed), &keys);
}

/// The keys of a rod whose bending stiffness is between these, in N·m².
fn rod(yard: &mut Yard, least: f32, most: f32) -> String {
    let bending = yard.scale(least, most);
    let limit = yard.pick(&["", "", "; yield_moment = ", "; break_moment = "]);
    let limit = if limit.is_empty() { String::new() } else { format!("{limit}{}", 2.0 * bending) };
    format!("rod = true; clamp_from = true; bending_stiffness = {bending}{limit}")
}

pub fn aerial(yard: &mut Yard) {
    let keys = rod(yard, 10.0, 1e3);
    yard.rope([[0.0, 0.1, 0.0], [0.0, 2.0, 0.0]], &keys);
    yard.throw_at(1.5);
}

pub fn fishing_rod(yard: &mut Yard) {
    let (keys, mass) = (rod(yard, 30.0, 1e3), yard.scale(0.2, 5.0));
    let way = [0.0, yard.between(0.2, 1.0), 0.0];
    let speed = yard.scale(1.0, 8.0);
    let angler = hand(yard, [-1.0, 1.5, 0.0], (way, speed), "");
    let rod = yard.rope([[-1.0, 1.5, 0.0], [1.0, 2.5, 0.0]], &format!("a = {angler}; {keys}"));
    let catch = yard.body([1.0, 0.5, 0.0], "{ ball = 0.1 }", mass);
    yard.rope([[1.0, 2.5, 0.0], [1.0, 0.6, 0.0]], &format!("a = {rod}; b = {catch}"));
}
