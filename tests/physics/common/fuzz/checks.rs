//! What must hold after every call.

use super::lab::*;

pub fn all_is_sound(lab: &Lab) {
    rapier_is_finite(lab.host.world());
    let stretch = lab.read();
    for (_, rope) in stretch.ropes().filter(|(_, rope)| !rope.is_faulted()) {
        assert!(rope.positions().iter().all(|it| it.is_finite()), "a rope is not finite");
        assert!(
            rope.positions().len() >= 2 && rope.distances().is_sorted(),
            "a rope is out of order"
        );
        assert!(rope.grips().all(|grip| stretch.grip(grip).is_ok()), "a grip is lost");
    }
    stretch.cloths().for_each(|(_, cloth)| cloth_is_whole(cloth));
    stretch.soft_shells().for_each(|(_, shell)| shell_is_whole(shell));
    for (_, solid) in stretch.soft_solids() {
        swarm_is_whole(solid.positions(), solid.masses().collect(), solid.is_faulted());
        faces_are_valid(solid.cells(), solid.positions().len());
    }
}

pub fn cloth_is_whole(cloth: &Cloth) {
    swarm_is_whole(cloth.positions(), cloth.masses().collect(), cloth.is_faulted());
    faces_are_valid(cloth.triangles(), cloth.positions().len());
    faces_are_valid(&cloth.edges().collect::<Vec<_>>(), cloth.positions().len());
    assert!(cloth.pins().all(|pin| pin < cloth.positions().len()), "a pin is on no particle");
}

pub fn shell_is_whole(shell: &SoftShell) {
    swarm_is_whole(shell.positions(), shell.masses().collect(), shell.is_faulted());
    faces_are_valid(shell.faces(), shell.positions().len());
}

fn rapier_is_finite(world: &PhysicsWorld) {
    assert!(world.quarantine().is_empty(), "Rapier met a number that is not finite");
    for (_, body) in world.bodies.iter() {
        let finite = body.position().is_finite() && body.vels().is_finite();
        assert!(finite, "a body is not finite");
        assert_eq!(body.user_force(), Vector::ZERO, "a force was left on a body");
    }
}

fn swarm_is_whole(positions: &[Vector], masses: Vec<f32>, faulted: bool) {
    assert!(faulted || positions.iter().all(|it| it.is_finite()), "a particle is not finite");
    assert!(masses.len() == positions.len() && masses.iter().all(|&it| it > 0.0), "no mass");
}

pub fn faces_are_valid<const N: usize>(faces: &[[u32; N]], points: usize) {
    for face in faces {
        let valid = |i: usize| (face[i] as usize) < points && !face[..i].contains(&face[i]);
        assert!((0..N).all(valid), "{face:?} is no face among {points} points");
    }
}

pub fn mass_of_ropes(lab: &Lab) -> f64 {
    lab.read().ropes().map(|(_, rope)| f64::from(rope.mass())).sum()
}

pub fn mass_of_particle_bodies(lab: &Lab) -> f64 {
    let cloths = lab.read().cloths().flat_map(|(_, cloth)| cloth.masses());
    let shells = lab.read().soft_shells().flat_map(|(_, shell)| shell.masses());
    cloths.chain(shells).map(f64::from).sum()
}

#[track_caller]
pub fn mass_is_kept(before: f64, after: f64) {
    assert!((after - before).abs() <= 1e-5 * before, "{before} kg became {after} kg");
}

/// Compares every field of the capability, and the world's bodies and joints.
pub fn nothing_changed_since(before: &HostSnapshot, lab: &mut Lab, call: &str) {
    let describe = |lab: &mut Lab| {
        (lab.host.state_hash(), lab.world().impulse_joints.len(), describe_awake(lab.read()))
    };
    let (now, snapshot) = (describe(lab), lab.host.snapshot());
    lab.host.restore(before).unwrap();
    let then = describe(lab);
    let (mut fields, same) = (then.2.split(", ").zip(now.2.split(", ")), then == now);
    let change = fields.find(|(then, now)| then != now);
    assert!(same, "{call:?} was refused, but changed something: {change:?}");
    lab.host.restore(&snapshot).unwrap();
}

/// Borrowing an object wakes it, whatever is then asked of it. So this describes a copy that is all awake.
fn describe_awake(stretch: &Stretch) -> String {
    let mut copy = Stretch::default();
    copy.restore(&stretch.snapshot()).unwrap();
    assert!(stretch.ropes().all(|(it, _)| copy.rope_mut(it).is_ok()));
    assert!(stretch.cloths().all(|(it, _)| copy.cloth_mut(it).is_ok()));
    assert!(stretch.soft_shells().all(|(it, _)| copy.soft_shell_mut(it).is_ok()));
    assert!(stretch.soft_solids().all(|(it, _)| copy.soft_solid_mut(it).is_ok()));
    // That flag only says whether ties need a look.
    format!("{copy:?}").replace("has_lent_rope: true", "has_lent_rope: false")
}

pub fn nothing_is_left_behind(lab: Lab) {
    let (world, stretch) = (lab.host.into_world(), Stretch::default());
    assert!(!world.impulse_joints().any(|(_, it)| stretch.owns_joint(&it.data)), "a joint is left");
    assert!(!world.bodies.iter().any(|(_, it)| stretch.owns_body(it)), "a body is left");
}
