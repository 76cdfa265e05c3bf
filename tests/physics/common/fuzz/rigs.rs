//! Hinge chains, multibodies, and joints that break. Their bodies join those that other moves act on.

use super::builders::vary;
use super::game::solid;
use super::lab::*;
use super::{Move, Outcome, Play};

pub const MOVES: &[Move] = &[
    ("add a hinge chain", add_chain),
    ("drive a hinge", |Play { lab, dice, chains, .. }| {
        let (chain, hinge, world) = (dice.pick(chains)?, dice.count(0, 3), lab.world());
        let angle = chain.angle(hinge, &world.bodies, &world.impulse_joints);
        assert!(angle.is_err() || angle.is_ok_and(|it| it.abs() < 1.001 * std::f32::consts::PI));
        Some(chain.set_motor(hinge, dice.signed(0.1, 10.0), dice.number(0.1, 1e3), world))
    }),
    ("remove a hinge chain", |Play { lab, dice, chains, .. }| {
        dice.pick(chains)?.remove(lab.world());
        None
    }),
    ("add a multibody", add_multibody),
    ("watch a joint", watch_joint),
];

fn add_chain(play: &mut Play) -> Outcome {
    let dice = &mut play.dice;
    let chain = match dice.flag() {
        true => HingeChainBuilder::new(dice.point(), dice.point(), dice.count(1, 3)),
        false => HingeChainBuilder::through([(); 3].map(|()| dice.point())),
    };
    let chain = vary! { play, chain,
        a(play.body()),
        b(play.body()),
        fix_from(),
        fix_to(),
        mass(play.dice.number(0.01, 20.0)),
        radius(play.dice.number(0.003, 0.05)),
        limits([-play.dice.number(0.1, 3.0), play.dice.number(0.1, 3.0)]),
        motor(play.dice.count(0, 1), play.dice.signed(0.1, 10.0), play.dice.number(0.1, 1e3)),
        collide_neighbours(true),
        damping(play.dice.number(0.01, 10.0)),
        friction(play.dice.number(0.01, 2.0)),
        collision_groups(play.groups()),
        gravity_scale(play.dice.signed(0.1, 2.0)),
        substeps(play.dice.count(1, 12)),
    };
    Some(play.note(chain).insert(play.lab.world()).map(|chain| {
        play.bodies.extend(chain.segments());
        play.chains.push(chain);
    }))
}

/// Two links on a base that is fixed or free.
fn add_multibody(Play { lab, dice, bodies, .. }: &mut Play) -> Outcome {
    let (world, place) = (lab.world(), dice.tame_point());
    let base = dice.of(&[RigidBodyType::Fixed, RigidBodyType::Dynamic]);
    let links = [(base, 0.0), (RigidBodyType::Dynamic, 0.5), (RigidBodyType::Dynamic, 1.0)];
    let links = links.map(|(kind, x)| {
        let body = RigidBodyBuilder::new(kind).translation(place + at(x, 0.0));
        world.insert(body, solid(dice).mass(dice.tame(0.1, 10.0))).0
    });
    for pair in links.windows(2) {
        let locked = dice.of(&[JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxesMask::LIN_AXES]);
        let joint = GenericJointBuilder::new(locked).local_anchor2(at(-0.5, 0.0));
        world.insert_multibody_joint(pair[0], pair[1], joint.contacts_enabled(false)).unwrap();
    }
    bodies.extend(links);
    None
}

/// The library's own joints are among them.
fn watch_joint(Play { lab, dice, .. }: &mut Play) -> Outcome {
    let joints: Vec<_> = lab.world().impulse_joints().map(|(joint, _)| joint).collect();
    let joint = dice.pick(&joints)?;
    let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
    if let Ok(load) = strength.load(joint) {
        assert!(!load.force.is_nan() && !load.torque.is_nan(), "{load:?}");
        return Some(strength.remove(joint, world));
    }
    let breakable = Breakable::new(joint).break_force(dice.number(1.0, 1e4));
    Some(strength.add(breakable.break_torque(dice.number(0.1, 1e3)).name("joint"), world))
}
