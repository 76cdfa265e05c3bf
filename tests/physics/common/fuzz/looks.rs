//! Readings and drawings. Each may be refused, but what it gives must be whole.

use super::checks::faces_are_valid;
use super::dice::Dice;
use super::lab::*;
use super::{Outcome, Play};

pub fn look(Play { lab, dice, .. }: &mut Play) -> Outcome {
    let stretch = lab.read();
    assert!(stretch.wind_at(dice.point()).is_finite());
    stretch.ropes().for_each(|(_, rope)| look_at_rope(rope, dice));
    stretch.soft_shells().for_each(|(_, shell)| look_at_shell(shell, dice));
    for (_, cloth) in stretch.cloths() {
        let particle = cloth.particle_of(dice.count(0, 12)).unwrap_or_default();
        assert!(particle < cloth.positions().len() && cloth.pieces() > 0);
    }
    for (handle, grip) in stretch.grips() {
        assert!(stretch.rope(grip.rope()).unwrap().grips().any(|it| it == handle));
    }
    None
}

fn look_at_rope(rope: &Rope, dice: &mut Dice) {
    let points = [rope.point_at(dice.number(0.01, 2.0)), rope.nearest(dice.point())];
    assert!(rope.is_faulted() || points.iter().flatten().all(|it| it.position.is_finite()));

    let mut positions = rope.positions().to_vec();
    positions[0] = dice.point();
    let (mut curve, distances) = (RopeCurve::default(), Vec::from_iter(rope.distances()));
    let traced = curve.set_subdivisions(dice.count(1, 3));
    if traced.and(curve.update_from(&positions, &distances, dice.number(0.01, 0.1))).is_ok() {
        draw(&curve, dice);
    }
}

fn draw(curve: &RopeCurve, dice: &mut Dice) {
    let mut bones = vec![Pose::IDENTITY; dice.below(4)];
    curve.bones(&mut bones);
    assert!(bones.iter().all(Pose::is_finite), "a bone is not finite");

    let (mut mesh, taper) = (RopeMesh::default(), dice.number(0.01, 0.1));
    mesh.set_caps(dice.of(&[RopeCaps::Open, RopeCaps::Flat, RopeCaps::Round]));
    if mesh.update_with_radius(curve, |along| taper * along).is_ok() {
        faces_are_valid(mesh.triangles(), mesh.positions().len());
    }
}

fn look_at_shell(shell: &SoftShell, dice: &mut Dice) {
    let mut mesh = SoftShellMesh::default();
    if mesh.update(shell, dice.number(0.01, 1.0)).is_ok() {
        faces_are_valid(mesh.faces(), mesh.positions().len());
    }
    let hit = shell.cast_ray(&Ray::new(dice.point(), dice.vector(1.0)), dice.number(0.1, 10.0));
    assert!(hit.is_none_or(|hit| hit.particle < shell.positions().len()));
}
