//! What a game does to its own world. These values are all ones that Rapier takes.

use super::super::own_solids;
use super::dice::Dice;
use super::lab::*;
use super::saves::assert_same;
use super::{Move, Outcome, Play, checks};

pub const MOVES: &[Move] = &[
    ("remove a body", |play| {
        let body = play.any_body()?;
        play.lab.world().remove_body(body).map(|_| Ok(()))
    }),
    ("change a body", change_body),
    ("change a body", change_body),
    ("change a collider", change_collider),
    ("remove a collider", |play| {
        let collider = play.any_collider()?;
        play.lab.world().remove_collider(collider).map(|_| Ok(()))
    }),
    ("join two bodies", join_bodies),
    ("remove a joint", |Play { lab, dice, .. }| {
        let joints: Vec<_> = lab.world().impulse_joints().map(|(joint, _)| joint).collect();
        lab.world().remove_impulse_joint(dice.pick(&joints)?).map(|_| Ok(()))
    }),
    ("change the step", |play| {
        let dt = play.dice.of(&[0.0, 1e-6, 1.0 / 240.0, DT, DT, DT, 1.0 / 30.0, 0.1]);
        play.lab.world().integration_parameters.dt = play.note(dt);
        None
    }),
    ("change gravity", |Play { lab, dice, .. }| {
        lab.world().gravity = dice.tame_vector(20.0) * dice.of(&[0.0, 1.0]);
        None
    }),
];

pub const TIME: &[Move] = &[
    ("step", |play| play.steps(1)),
    ("step twice", |play| play.steps(2)),
    ("step a while", |play| play.steps(5)),
    ("step, go back and step again", |play| {
        let snapshot = play.lab.host.snapshot();
        play.steps(2);
        let hash = play.lab.host.state_hash();
        play.lab.host.restore(&snapshot).unwrap();
        play.steps(2);
        assert_eq!(play.lab.host.state_hash(), hash, "the steps did not repeat");
        None
    }),
];

/// The world and the game's own capabilities go back by a snapshot, since Rapier's serde forgets a joint that has
/// just been removed.
pub fn save_and_load(play: &mut Play) -> Outcome {
    let (saved, before) = (play.lab.host.save().unwrap(), play.lab.host.snapshot());
    play.steps(2);
    if play.has_overflowed() {
        return None;
    }
    let (hash, state) = (play.lab.host.state_hash(), play.lab.host.save().unwrap());
    play.lab.host.restore(&before).unwrap();
    let world = std::mem::take(play.lab.world());
    play.lab.host.load(world, &saved).unwrap();
    play.steps(2);
    assert_eq!(play.lab.host.state_hash(), hash, "the steps did not repeat");
    // A load forgets at once the bodies that the next step would.
    if play.lab.world().integration_parameters.dt > 0.0 {
        assert_same(&play.lab.host.save().unwrap(), &state);
    }
    None
}

impl Play {
    /// The library's own body is among them.
    fn any_body(&mut self) -> Option<RigidBodyHandle> {
        let all: Vec<_> = self.lab.world().bodies.iter().map(|(body, _)| body).collect();
        self.dice.pick(&all)
    }

    fn any_collider(&mut self) -> Option<ColliderHandle> {
        let all: Vec<_> = self.lab.world().colliders.iter().map(|(it, _)| it).collect();
        self.dice.pick(&all)
    }

    pub(super) fn steps(&mut self, count: usize) -> Outcome {
        let (ropes, swarms) =
            (checks::mass_of_ropes(&self.lab), checks::mass_of_particle_bodies(&self.lab));
        for _ in 0..count {
            self.lab.step();
            let bodies = self.lab.host.world().bodies.iter();
            self.note(Vec::from_iter(bodies.map(|(_, it)| (it.translation(), it.linvel()))));
            if self.has_overflowed() {
                return None;
            }
            checks::all_is_sound(&self.lab);
        }
        checks::mass_is_kept(swarms, checks::mass_of_particle_bodies(&self.lab));
        if !self.reeled {
            checks::mass_is_kept(ropes, checks::mass_of_ropes(&self.lab));
        }
        None
    }
}

pub fn solid(dice: &mut Dice) -> ColliderBuilder {
    match dice.below(5) {
        0 => dice.of(&own_solids()),
        1 => ColliderBuilder::capsule_y(0.2, 0.05),
        2 => ColliderBuilder::ball(dice.tame(0.02, 0.4)),
        _ => cuboid(dice.tame(0.02, 0.5), dice.tame(0.02, 0.5)),
    }
}

fn body_type(dice: &mut Dice) -> RigidBodyType {
    use RigidBodyType::*;
    dice.of(&[Dynamic, Dynamic, Dynamic, Fixed, KinematicPositionBased, KinematicVelocityBased])
}

pub fn add_body(Play { lab, dice, bodies, .. }: &mut Play) -> Outcome {
    let body = RigidBodyBuilder::new(body_type(dice)).translation(dice.tame_point());
    let collider = solid(dice).mass(dice.tame(0.01, 1e3));
    bodies.push(lab.world().insert(body.sleeping(dice.chance(0.2)), collider).0);
    None
}

fn change_body(play: &mut Play) -> Outcome {
    let (body, change) = (play.body(), play.dice.below(8));
    play.note((body, change));
    // Rapier leaves it to the multibody to place, move and enable its links.
    if change < 3 && play.lab.world().multibody_joints.rigid_body_link(body).is_some() {
        return None;
    }
    if change == 0 {
        remove_own_joints(&mut play.lab, body);
    }
    let (body, dice) = (play.lab.host.world_mut().bodies.get_mut(body)?, &mut play.dice);
    match change {
        0 => body.set_enabled(!body.is_enabled()),
        1 => body.set_translation(dice.tame_point() * dice.of(&[1.0, 1.0, 1e3]), dice.flag()),
        2 => body.set_body_type(body_type(dice), true),
        3 => body.set_linvel(dice.tame_vector(50.0), true),
        4 => body.set_angvel(spin(dice.tame(0.1, 50.0)), true),
        5 => body.set_additional_mass(dice.tame(0.01, 1e3), true),
        6 => body.lock_rotations(dice.flag(), true),
        _ => body.set_next_kinematic_translation(dice.tame_point()),
    }
    None
}

fn change_collider(play: &mut Play) -> Outcome {
    let (collider, change) = (play.any_collider()?, play.dice.below(4));
    play.note((collider, change));
    let (collider, dice) = (&mut play.lab.host.world_mut().colliders[collider], &mut play.dice);
    match change {
        0 => collider.set_enabled(!collider.is_enabled()),
        1 => collider.set_shape(solid(dice).shape),
        2 => collider.set_sensor(!collider.is_sensor()),
        _ => collider.set_translation_wrt_parent(dice.tame_vector(0.3)),
    }
    None
}

fn join_bodies(play: &mut Play) -> Outcome {
    let (a, b) = (play.body(), play.body());
    let Play { lab, dice, .. } = play;
    let world = lab.world();
    let [first, second] = [a, b].map(|it| world.bodies.get(it).filter(|it| it.is_enabled()));
    let apart = first?.position().inverse_transform_point(second?.translation());
    if a == b || apart.length() >= 3.0 {
        return None;
    }
    let joint = GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor1(apart);
    let joint = world.insert_impulse_joint(a, b, joint);
    let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
    strength.add(Breakable::new(joint).break_force(dice.tame(1.0, 1e4)), world).unwrap();
    None
}

/// Rapier can panic on an enabled joint with a disabled body. The library sees to its own joints, and the
/// game to the rest.
fn remove_own_joints(lab: &mut Lab, body: RigidBodyHandle) {
    let joints = lab.host.world().impulse_joints.attached_joints(body);
    let own = joints.filter(|(.., joint)| !lab.read().owns_joint(&joint.data));
    for joint in own.map(|(_, _, joint, _)| joint).collect::<Vec<_>>() {
        lab.world().remove_impulse_joint(joint);
    }
}
