//! Stations at which something carries, catches or tows a load.

use super::scenery::{crates, stairs};
use crate::PLAY;
use crate::yard::{Place, Yard, pinned_along_top};

fn maybe_cut(yard: &mut Yard, rope: &str) {
    if yard.chance(0.25) {
        let time = yard.late();
        yard.command(time, "rope.cut", &format!("rope = {rope}; distance = 0.3"));
        yard.loads.push(("rope", format!("\"{}#2\"", rope.trim_matches('"'))));
    }
}

pub fn hammock(yard: &mut Yard) {
    let (height, width) = (yard.between(1.0, 2.0), yard.between(1.5, 2.5));
    let (cloth, _) =
        yard.cloth([0.0, height, 0.0], width, false, |corners| format!("pinned = {corners:?}"));
    yard.hammocks.extend(yard.is_rubber.then(|| cloth.replace('"', "")));
    match yard.count(0, 2) {
        0 => drop(yard.jelly([0.05, height + 0.35, 0.0], 0.3)),
        _ => drop(yard.thing([0.05, height + 0.32, 0.0], 0.3)),
    }
    yard.drop_from(height + 1.5);
}

pub fn tarp_on_crates(yard: &mut Yard) {
    let (top, width) = (crates(yard), yard.between(2.0, 3.0));
    yard.cloth([0.0, top + 0.4, 0.0], width, false, |_| String::new());
    if yard.chance(0.5) { yard.throw_at(0.5) } else { yard.drop_from(top + 1.5) }
}

pub fn curtain(yard: &mut Yard) {
    let width = yard.between(1.2, 2.0);
    let (curtain, _) = yard.cloth([0.0, 2.3, 0.0], width, true, pinned_along_top);
    if yard.chance(0.2) {
        let blade = [[-1.5, 1.3, 0.0], [0.1, 1.6, -1.0], [0.1, 1.6, 1.0]].map(|it| yard.at(it));
        let (time, blade) = (yard.late(), blade[..if yard.is_flat { 2 } else { 3 }].join(", "));
        yard.command(time, "cloth.cut", &format!("cloth = {curtain}; blade = [{blade}]"));
    }
    if yard.is_flat || yard.chance(0.6) {
        return yard.throw_at(2.3 - 0.6 * width);
    }
    let speed = yard.between(0.5, 1.5);
    yard.driver(
        [0.1, 1.1, -0.8 * PLAY * speed],
        [0.0, 0.0, speed],
        "shape = { capsule = [0.5, 0.25] }",
    );
}

pub fn banner_with_a_bar(yard: &mut Yard) {
    let (width, mass) = (yard.between(1.0, 1.6), yard.scale(0.1, 100.0));
    let bar =
        yard.body([0.0, 2.5 - width - 0.06, 0.0], &yard.cuboid([0.5 * width, 0.04, 0.04]), mass);
    let ends = [-0.5, 0.5].map(|side| yard.vector([side * width, 0.06, 0.0]));
    yard.cloth([0.0, 2.5, 0.0], width, true, |corners @ [.., left, right]| {
        let pins = [(left, &ends[0]), (right, &ends[1])]
            .map(|(index, end)| format!("{{ index = {index}, on = {bar}, anchor = {end} }}"));
        format!("{}; pin_to = [{}]", pinned_along_top(corners), pins.join(", "))
    });
    yard.throw_at(2.5 - width);
}

pub fn net_on_slings(yard: &mut Yard) {
    let (net, _) = yard.cloth([0.0, 1.5, 0.0], 1.6, false, |_| String::new());
    let corners: &[Place] =
        &[[-0.8, 1.5, -0.8], [0.8, 1.5, -0.8], [-0.8, 1.5, 0.8], [0.8, 1.5, 0.8]];
    for &[x, y, z] in &corners[..if yard.is_flat { 2 } else { 4 }] {
        let sling =
            yard.rope([[1.8 * x, 2.5, 1.8 * z], [x, y, z]], &format!("fix_from = true; b = {net}"));
        maybe_cut(yard, &sling);
    }
    yard.drop_from(2.5);
}

pub fn pendulum(yard: &mut Yard) {
    let (length, angle) = (yard.between(1.0, 2.2), yard.between(0.0, 1.5));
    let place = [length * angle.sin(), 2.8 - length * angle.cos(), 0.0];
    let bob = yard.thing([place[0], place[1] - 0.2, 0.0], 0.2);
    let rope = yard.rope([[0.0, 2.8, 0.0], place], &format!("fix_from = true; b = {bob}"));
    maybe_cut(yard, &rope);
    let (time, speed) = (yard.late(), yard.between(0.0, 8.0));
    yard.command(
        time,
        "body.set_velocity",
        &format!("body = {bob}; velocity = {}", yard.vector([-speed, speed, 0.3 * speed])),
    );
}

pub fn crane(yard: &mut Yard) {
    let load = yard.thing([0.0, 0.3, 0.0], 0.3);
    yard.thing([0.05, 0.81, 0.0], 0.2);
    let rope =
        yard.rope([[-0.6, 4.0, 0.0], [-0.25, 0.5, 0.0]], &format!("fix_from = true; b = {load}"));
    let (time, speed) = (yard.between(1.0, 2.5), yard.between(0.3, 1.2));
    yard.command(time, "rope.reel", &format!("rope = {rope}; speed = -{speed}"));
    yard.command(PLAY, "rope.reel", &format!("rope = {rope}; speed = 0"));
}

pub fn pulley(yard: &mut Yard) {
    let (middle, shape) = ([0.0, 4.0, 0.0], "{ ball = 0.2 }");
    if yard.is_flat && yard.chance(0.6) {
        let mass = yard.scale(0.5, 20.0);
        let sheave = yard.body(middle, shape, mass);
        let axle = yard.table("body", &format!("kind = \"fixed\"; position = {}", yard.at(middle)));
        yard.table(
            "joint",
            &format!("kind = \"hinge\"; a = {axle}; b = {sheave}; at = {}", yard.at(middle)),
        );
    } else {
        yard.fixed(middle, &yard.cuboid([0.15, 0.15, 2.0]));
    }
    let [a, b] = [-0.22, 0.22].map(|x| yard.thing([x, 1.85, 0.0], 0.15));
    let over = [[-0.22, 4.22, 0.0], [0.22, 4.22, 0.0]].map(|place| yard.at(place)).join(", ");
    yard.rope([[-0.22, 2.0, 0.0], [0.22, 2.0, 0.0]], &format!("via = [{over}]; a = {a}; b = {b}"));
    yard.throw_at(1.0);
}

/// A plank on two ropes, with something soft on it.
pub fn swing(yard: &mut Yard) {
    let mass = yard.scale(1.0, 50.0);
    let plank = yard.body([0.0, 1.0, 0.0], &yard.cuboid([1.0, 0.05, 0.5]), mass);
    for x in [-1.0, 1.0] {
        yard.rope([[x, 3.0, 0.0], [x, 1.05, 0.0]], &format!("fix_from = true; b = {plank}"));
    }
    match yard.chance(0.5) {
        true => drop(yard.jelly([0.1, 1.4, 0.0], 0.3)),
        false => drop(yard.cloth([0.0, 1.3, 0.0], 1.4, false, |_| String::new())),
    }
    if yard.chance(0.5) { yard.throw_at(1.0) } else { yard.drop_from(2.4) }
}

/// A load is towed up some stairs, on a rope or a link.
pub fn tow(yard: &mut Yard) {
    let (load, speed) = (yard.thing([-1.5, 0.25, 0.0], 0.25), yard.between(0.3, 1.0));
    let tractor = yard.driver([0.0, 1.5, 0.0], [speed, 0.0, 0.0], "");
    stairs(yard, -0.5);
    match yard.chance(0.6) {
        true => {
            yard.rope([[0.0, 1.5, 0.0], [-1.3, 0.4, 0.0]], &format!("a = {tractor}; b = {load}"))
        }
        false => yard.link(&format!("a = {tractor}; b = {load}; tension_only = true")),
    };
}

pub fn tower_of_links(yard: &mut Yard) {
    let (mass, mut below) = (yard.scale(0.5, 50.0), None::<String>);
    for level in 0..yard.count(2, 5) {
        let deck =
            yard.body([0.0, 0.1 + 0.6 * level as f32, 0.0], &yard.cuboid([0.5, 0.1, 0.5]), mass);
        for [from, to] in [[-0.4, -0.4], [0.4, 0.4], [-0.4, 0.4]] {
            let Some(below) = &below else { break };
            let [from, to] = [from, to].map(|x| yard.vector([x, 0.0, 0.0]));
            yard.link(&format!("a = {below}; b = {deck}; anchor_a = {from}; anchor_b = {to}"));
        }
        below = Some(deck);
    }
    if yard.chance(0.5) { yard.throw_at(0.8) } else { yard.drop_from(3.5) }
}

pub fn bungee(yard: &mut Yard) {
    let jumper = yard.thing([0.5, 2.5, 0.0], 0.25);
    let cord = yard.pick(&[
        "tension_only = true",
        "tension_only = true; break_strain = 0.8",
        "yield_strain = 0.2",
    ]);
    yard.link(&format!("anchor_a = {}; b = {jumper}; {cord}", yard.at([0.0, 4.0, 0.0])));
    yard.throw_at(2.2);
}

pub fn jelly(yard: &mut Yard) {
    let (top, size) = (if yard.chance(0.5) { crates(yard) } else { 0.0 }, yard.between(0.25, 0.5));
    yard.jelly([-0.2, top + size + 0.05, 0.0], size);
    if yard.chance(0.3) {
        yard.throw_at(top + size)
    } else {
        yard.drop_from(top + 2.0 * size + 1.0)
    }
}

pub fn jelly_on_a_tether(yard: &mut Yard) {
    let jelly = yard.jelly([0.6, 1.2, 0.0], 0.3);
    yard.rope([[0.0, 3.0, 0.0], [0.6, 1.5, 0.0]], &format!("fix_from = true; b = {jelly}"));
    yard.throw_at(1.0);
}

pub fn chain_with_a_load(yard: &mut Yard) {
    let (mass, load) = (yard.scale(2.0, 20.0), yard.scale(0.5, 20.0));
    let (from, to) = (yard.at([0.0, 3.5, 0.0]), yard.at([0.0, 2.0, 0.0]));
    let chain = yard.table(
        "chain",
        &format!("from = {from}; to = {to}; segments = 5; fix_from = true; mass = {mass}"),
    );
    yard.mass += mass;
    let bob = yard.body([0.0, 0.8, 0.0], &yard.cuboid([0.2; 3]), load);
    let last = chain.replacen("\"", "", 2);
    yard.rope([[0.0, 2.0, 0.0], [0.0, 1.0, 0.0]], &format!("a = \"{last}.segment.4\"; b = {bob}"));
    yard.throw_at(0.9);
}
