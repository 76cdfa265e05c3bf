//! What only a tube has: an inside, and a roll about its axis.

use std::f32::consts::{PI, TAU};

use super::common::lab::*;

fn follow(curve: &mut RopeCurve, points: &[Vector], radius: f32) {
    let distances: Vec<_> =
        (0..points.len()).map(|i| i as f32 / (points.len() - 1) as f32).collect();
    curve.update_from(points, &distances, radius).unwrap();
}

/// A closed, outward-facing surface encloses π·r²·L, and a ball's volume more with round caps.
#[test]
fn a_capped_tube_encloses_its_volume() {
    let (mut curve, mut mesh) = (RopeCurve::default(), RopeMesh::default());
    follow(&mut curve, &[Vector::new(1.0, 2.0, 3.0), Vector::new(3.0, 4.0, 2.0)], 0.5);
    mesh.set_sides(64).unwrap();
    assert!(mesh.set_sides(2).is_err());
    for (caps, ends) in [(RopeCaps::Flat, 0.0), (RopeCaps::Round, PI / 6.0)] {
        mesh.set_caps(caps);
        mesh.update(&curve);
        let volumes = mesh.triangles().iter().map(|corners| {
            let [a, b, c] = corners.map(|i| mesh.positions()[i as usize]);
            let facing = (b - a).cross(c - a).normalize();
            assert!(corners.iter().all(|&i| mesh.normals()[i as usize].dot(facing) > 0.95));
            a.dot(b.cross(c)) / 6.0
        });
        assert_near(volumes.sum(), PI * 0.25 * 3.0 + ends, 0.01);
    }
}

/// Along a helix no frame is rolled against the one before it.
#[test]
fn a_helix_is_drawn_without_twist() {
    let helix = (0..60).map(|i| 0.3 * i as f32).map(|a| Vector::new(a.cos(), 0.4 * a, a.sin()));
    let (mut curve, mut bones) = (RopeCurve::default(), [Pose::IDENTITY; 120]);
    follow(&mut curve, &helix.collect::<Vec<_>>(), 0.1);
    curve.bones(&mut bones);
    let rolls =
        bones.windows(2).map(|b| (b[0].rotation.inverse() * b[1].rotation).to_scaled_axis().x);
    assert!(rolls.map(f32::abs).sum::<f32>() < 0.1);
}

/// A short end that whirls about, while nodes come and go, does not spin the rest of the rope.
#[test]
fn a_flapping_end_does_not_roll_the_rope() {
    let (mut curve, mut bone, mut random) = (RopeCurve::default(), [Pose::IDENTITY], noise(3));
    let sides = (0..200).map(|step| {
        let (sine, cosine) = (TAU * random()).sin_cos();
        let tip = Vector::new(sine, 2.0 * random() - 1.0, cosine) * 0.002;
        let count = 20 + step % 3;
        let hanging = (0..=count).map(|i| at(0.0, -2.0 * i as f32 / count as f32));
        follow(&mut curve, &[tip].into_iter().chain(hanging).collect::<Vec<_>>(), 0.02);
        curve.bones(&mut bone);
        bone[0].rotation * Vector::Y
    });
    let sides: Vec<_> = sides.collect();
    assert!(sides.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.05));
}
