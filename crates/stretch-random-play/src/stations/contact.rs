//! Stations at which something is dragged over an edge, tangled or pinched.

use super::scenery::table;
use crate::PLAY;
use crate::yard::{Place, Yard, pinned_along_top};

/// A hand at `place` that waits, goes `way` at `speed`, and holds still until the play ends.
pub fn hand(yard: &mut Yard, place: Place, (way, speed): (Place, f32), keys: &str) -> String {
    let hand = yard.driver(place, [0.0; 3], keys);
    let duration = (way.iter().map(|it| it * it).sum::<f32>().sqrt() / speed).min(0.6 * PLAY);
    let start = yard.between(0.3 * PLAY, 0.95 * PLAY - duration);
    for (time, velocity) in [(start, way.map(|it| it / duration)), (start + duration, [0.0; 3])] {
        let keys = format!("body = {hand}; velocity = {}", yard.vector(velocity));
        yard.command(time, "body.set_velocity", &keys);
    }
    hand
}

/// A cloth is pulled off a table by one corner.
pub fn tablecloth(yard: &mut Yard) {
    let (half, height) = (yard.between(0.3, 0.6), yard.between(0.5, 0.9));
    table(yard, half, height);
    let width = 2.0 * half + yard.between(0.2, 0.8);
    let (way, speed) =
        ([1.2, yard.between(-0.2, 0.4), yard.between(-0.6, 0.6)], yard.scale(0.2, 8.0));
    let top = height + if yard.is_flat { 0.25 } else { 0.03 };
    let hand = hand(yard, [0.5 * width, top, -0.5 * width], (way, speed), "");
    yard.cloth([0.0, top, 0.0], width, false, |[_, corner, ..]| {
        format!("pinned = [{corner}]; attach = {hand}")
    });
    if yard.chance(0.5) {
        yard.thing([0.0, top + 0.13, 0.0], 0.1);
    }
}

/// The hem of a curtain is dragged about, up to a sixth past its reach.
pub fn tugged_curtain(yard: &mut Yard) {
    let width = yard.between(1.0, 1.8);
    let (reach, angle) = (width * yard.between(0.3, 1.17), yard.between(-2.0, 2.0));
    let [aside, ahead] =
        if yard.is_flat { [1.0, 0.0] } else { [0.3, 0.95] }.map(|it| it * angle.sin());
    // In the plane it would be turned inside out above its rail.
    let down = if yard.is_flat { angle.cos().max(0.3) } else { angle.cos() };
    let (way, speed) =
        ([reach * aside.abs(), width - reach * down, reach * ahead], yard.scale(1.0, 6.0));
    let hand = hand(yard, [-0.5 * width, 2.3 - width, 0.0], (way, speed), "");
    let anchor = yard.vector([0.0; 3]);
    yard.cloth([0.0, 2.3, 0.0], width, true, |corners @ [.., index, _]| {
        let pin = format!("{{ index = {index}, on = {hand}, anchor = {anchor} }}");
        format!("{}; pin_to = [{pin}]", pinned_along_top(corners))
    });
}

/// Two limbs come from either side of a cape, and go through each other.
pub fn pinched_cape(yard: &mut Yard) {
    let (width, speed) = (yard.between(0.8, 1.4), yard.scale(0.5, 6.0));
    yard.cloth([0.0, 2.0, 0.0], width, true, pinned_along_top);
    for side in [-1.0, 1.0] {
        let (radius, height) = (yard.between(0.05, 0.15), 2.0 - width * yard.between(0.5, 0.8));
        let (from, by) =
            (if yard.is_flat { 0.5 * width + 0.3 } else { 0.3 }, yard.between(1.0, 1.8));
        let along = |x: f32| if yard.is_flat { [x, 0.0] } else { [0.0, x] };
        let ([x, z], [dx, dz]) = (along(side * from), along(-side * from * by));
        let keys = format!("shape = {{ capsule = [0.2, {radius}] }}");
        hand(yard, [x, height, z], ([dx, 0.0, dz], speed), &keys);
    }
}

/// A sheet starts out through another that hangs.
pub fn crossed_sheets(yard: &mut Yard) {
    let width = yard.between(0.8, 1.4);
    yard.cloth([0.0, 1.8, 0.0], width, true, pinned_along_top);
    let [x, z] = [(); 2].map(|()| yard.between(0.2, 0.45) * width);
    let (x, z) = if yard.is_flat { (x + 0.5 * width, 0.0) } else { (x, z) };
    yard.cloth([x, 1.8 - 0.83 * width, z], width, false, |_| String::new());
}

/// Sheets fall on each other over a table, and something falls on them.
pub fn heap_of_cloth(yard: &mut Yard) {
    let (half, height) = (yard.between(0.15, 0.4), yard.between(0.3, 0.7));
    table(yard, half, height);
    for layer in 1..=2 {
        let ([x, z], width) = ([(); 2].map(|()| yard.between(-0.4, 0.4)), yard.between(1.0, 1.8));
        yard.cloth([x, height + 0.3 * layer as f32, z], width, false, |_| String::new());
    }
    yard.drop_from(height + 1.0);
}

/// A ram squeezes a stack of jellies to as little as half its height.
pub fn press(yard: &mut Yard) {
    let (size, count) = (yard.between(0.2, 0.35), yard.count(2, 3));
    for level in 0..count {
        let [x, z] = [(); 2].map(|()| yard.between(-0.3, 0.3) * size);
        yard.jelly([x, (2.1 * level as f32 + 1.05) * size, z], size);
    }
    let top = 2.1 * count as f32 * size;
    let (way, speed) = ([0.0, -top * yard.between(0.3, 0.5), 0.0], yard.scale(0.5, 4.0));
    let keys = format!("shape = {}", yard.cuboid([1.0, 0.1, 1.0]));
    hand(yard, [0.0, top + 0.15, 0.0], (way, speed), &keys);
}

/// A load is flung on a rope round the corners of a ledge of tiles.
pub fn swing_round_tiles(yard: &mut Yard) {
    for tile in 0..6 {
        let place = [-0.16 - 0.32 * (tile % 3) as f32, 3.0 - 0.32 * (tile / 3) as f32, 0.0];
        yard.fixed(place, &yard.cuboid([0.16, 0.16, 1.0]));
    }
    let load = yard.thing([1.9, 3.4, 0.0], 0.1);
    yard.rope([[-0.6, 3.4, 0.0], [1.8, 3.4, 0.0]], &format!("fix_from = true; b = {load}"));
    let (time, speed) = (yard.between(0.0, 0.3), yard.between(0.0, 15.0));
    let keys = format!("body = {load}; velocity = {}", yard.vector([0.0, -speed, 0.0]));
    yard.command(time, "body.set_velocity", &keys);
}
