//! Curves, meshes and bones for drawing a rope.

use std::f32::consts::{FRAC_PI_2, PI};

use super::lab::*;

const RADIUS: f32 = 0.02;

/// The curve through `points`, of a rope that is not stretched.
fn curve_through(points: &[Vector]) -> RopeCurve {
    let mut distances = vec![0.0];
    for ends in points.windows(2) {
        distances.push(distances[distances.len() - 1] + ends[0].distance(ends[1]));
    }
    let mut curve = RopeCurve::default();
    curve.update_from(points, &distances, RADIUS).unwrap();
    curve
}

fn mesh_of(curve: &RopeCurve) -> RopeMesh {
    let mut mesh = RopeMesh::default();
    mesh.update(curve);
    mesh
}

fn distance_to(line: &[Vector], point: Vector) -> f32 {
    let distance = |ends: &[Vector]| {
        let along = ends[1] - ends[0];
        let share = (point - ends[0]).dot(along) / along.length_squared().max(1e-20);
        point.distance(ends[0] + along * share.clamp(0.0, 1.0))
    };
    line.windows(2).map(distance).fold(f32::MAX, f32::min)
}

/// Lines with the sharpest bends and the least even nodes that a rope can have.
fn awkward_lines() -> Vec<Vec<Vector>> {
    let lines: [&[(f32, f32)]; 5] = [
        &[(-1.0, 0.0), (0.0, 0.0), (0.0, -1.0)],
        &[(-1.0, 0.0), (0.0, 0.0), (7e-4, -7e-4), (7e-4, -1.0)],
        &[(-1.0, 0.0), (0.0, 0.0), (0.0, 0.0), (0.0, 0.0), (-1.0, -0.2), (-1.0, -0.2)],
        &[(-1.0, 0.0), (0.0, 0.0), (-0.7, 0.0)],
        &[(0.0, 0.0), (0.3, 0.4), (0.6, 0.0), (0.9, 0.4), (0.9, 0.39), (1.5, 0.4)],
    ];
    lines.map(|line| line.iter().map(|&(x, y)| at(x, y)).collect()).into()
}

/// Nodes 30° apart on a circle have chords that fall 3.4 % inside it. The curve follows the circle.
#[test]
fn a_coarse_arc_is_drawn_round() {
    let nodes: Vec<_> =
        (0..=6).map(|i| (i as f32 * PI / 6.0).sin_cos()).map(|(s, c)| at(c, s)).collect();
    let curve = curve_through(&nodes);
    assert_eq!(curve.points().len(), 25);
    curve.points().iter().for_each(|point| assert_near(point.length(), 1.0, 0.002));
    assert!(curve.points().iter().step_by(4).eq(&nodes));
    assert!(curve.distances().is_sorted());
}

/// A rope that runs over the corner of a box is drawn neither in the box nor lifted off its faces.
#[test]
fn a_wrapped_rope_stays_on_its_corner() {
    for (arc_nodes, spacing) in [(1, 1.0), (1, 0.1), (2, 1.0), (3, 0.25), (31, 1.0)] {
        let count = (1.0 / spacing) as usize;
        let top = (1..=count).rev().map(|i| at(-spacing * i as f32, RADIUS));
        let side = (1..=count).map(|i| at(RADIUS, -spacing * i as f32));
        // The sides of a polygon around the corner, which clear it by the radius.
        let step = FRAC_PI_2 / arc_nodes as f32;
        let arc = (0..arc_nodes).map(|i| ((i as f32 + 0.5) * step).sin_cos());
        let arc = arc.map(|(s, c)| at(s, c) * (RADIUS / (0.5 * step).cos()));
        let nodes: Vec<_> = top.chain(arc).chain(side).collect();
        for &point in curve_through(&nodes).points() {
            assert!(point.max(Vector::ZERO).length() >= 0.999 * RADIUS, "{point}");
            assert!(distance_to(&nodes, point) < 0.2 * RADIUS, "{point}");
        }
    }
}

/// The mesh has no spike, and is as wide in the sharpest bend as anywhere.
#[test]
fn a_mesh_keeps_its_width_around_any_bend() {
    for nodes in awkward_lines() {
        let curve = curve_through(&nodes);
        let mesh = mesh_of(&curve);
        for (&position, &normal) in mesh.positions().iter().zip(mesh.normals()) {
            assert_near(normal.length(), 1.0, 1e-4);
            assert!(distance_to(curve.points(), position - normal * RADIUS) < 1e-5);
        }
        // Between two vertices the surface dips no more than the sides of its octagon do.
        for &[a, b, c] in mesh.triangles() {
            let normals = [a, b, c].map(|i| mesh.normals()[i as usize]);
            let mut pairs = [(0, 1), (1, 2), (2, 0)].map(|(i, j)| normals[i].dot(normals[j]));
            pairs.sort_by(f32::total_cmp);
            assert!(pairs[2] > 0.7 && (DIM == 2 || pairs[0] > 0.6), "{pairs:?}");
        }
    }
}

/// A texture stretches with the rope, and a radius can vary along it.
#[test]
fn a_mesh_tapers_by_unstretched_distance() {
    let mut curve = RopeCurve::default();
    curve
        .update_from(&[Vector::ZERO, at(1.0, 0.0), at(4.0, 0.0)], &[0.0, 0.5, 2.0], RADIUS)
        .unwrap();
    let mut mesh = RopeMesh::default();
    mesh.set_caps(RopeCaps::Open);
    mesh.update_with_radius(&curve, |distance| 0.5 - 0.2 * distance).unwrap();
    for ((position, normal), [around, along]) in
        mesh.positions().iter().zip(mesh.normals()).zip(mesh.uvs())
    {
        assert!((along - 0.5 * position.x).abs() < 1e-5 && (0.0..=1.0).contains(around));
        assert_near(position.distance(at(position.x, 0.0)), 0.5 - 0.1 * position.x, 1e-4);
        assert_near(normal.x, 0.1 / 1.01_f32.sqrt(), 1e-3);
    }
    // Seen from +z, the triangles that face that way are anticlockwise, and cover the outline once.
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|i| mesh.positions()[i as usize]);
        0.5 * ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x))
    };
    assert_near(mesh.triangles().iter().map(area).filter(|&area| area > 0.0).sum(), 2.4, 1e-4);
}

#[test]
fn bones_are_evenly_spaced_and_point_along_the_rope() {
    let mut bones = [Pose::IDENTITY; 5];
    curve_through(&[at(0.0, 0.0), at(0.01, 0.0), at(2.0, 0.0), at(2.0, -2.0)]).bones(&mut bones);
    let places = [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (2.0, -1.0), (2.0, -2.0)];
    let directions = [(1.0, 0.0), (1.0, 0.0), (1.0, -1.0), (0.0, -1.0), (0.0, -1.0)];
    for ((bone, place), direction) in bones.iter().zip(places).zip(directions) {
        assert!(bone.translation.distance(at(place.0, place.1)) < 1e-5);
        assert!(
            (bone.rotation * Vector::X).distance(at(direction.0, direction.1).normalize()) < 1e-4
        );
    }
}

/// Through a whole swing, and between steps, no bone turns further than its piece of the rope does. The
/// buffers are the same ones throughout.
#[test]
fn a_swinging_rope_is_drawn_without_a_flip() {
    let mut lab = Lab::new();
    let bob = lab.ball(at(2.0, 0.0), 20.0);
    let sideways = Vector::AXES[DIM - 1] * 0.5;
    lab.body_mut(bob).set_linvel(sideways, true);
    let rope = lab.add_rope(RopeBuilder::between(Vector::ZERO, bob).segments(12));
    let mut curve = RopeCurve::default();
    let frames = lab.record(5.0, |lab| {
        [0.5, 1.0].map(|alpha| {
            let mut bones = [Pose::IDENTITY; 6];
            curve.update(lab.rope(rope), alpha).unwrap();
            curve.bones(&mut bones);
            assert!(
                bones[5].translation.distance(lab.rope(rope).interpolated(alpha).last().unwrap())
                    < 1e-5
            );
            (bones, curve.points().as_ptr())
        })
    });
    for pair in frames.as_flattened().windows(2) {
        assert_eq!(pair[0].1, pair[1].1);
        for (before, after) in pair[0].0.iter().zip(pair[1].0) {
            let moved = |axis: Vector| (before.rotation * axis).distance(after.rotation * axis);
            assert!(moved(Vector::Y) <= moved(Vector::X) + 0.01);
        }
    }
}

#[test]
fn a_rope_drawn_into_one_point_is_a_ball() {
    let mesh = mesh_of(&curve_through(&[at(1.0, 2.0); 4]));
    assert!(!mesh.triangles().is_empty());
    mesh.positions().iter().for_each(|p| assert_near(p.distance(at(1.0, 2.0)), RADIUS, 1e-3));
    assert!(mesh_of(&RopeCurve::default()).positions().is_empty());
}

#[test]
fn bad_drawing_input_is_refused_and_changes_nothing() {
    let line = [Vector::ZERO, at(1.0, 0.0)];
    let mut curve = curve_through(&line);
    let (mut mesh, before) = (mesh_of(&curve), curve.points().to_vec());
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::new(line[0], line[1]));
    for (result, field) in [
        (curve.update(lab.rope(rope), f32::NAN), "`alpha`"),
        (curve.update_from(&line[..1], &[0.0], 0.1), "points"),
        (curve.update_from(&line, &[0.0], 0.1), "distances"),
        (curve.update_from(&line, &[1.0, 0.0], 0.1), "`distances`"),
        (curve.update_from(&[line[0], at(f32::NAN, 0.0)], &[0.0, 1.0], 0.1), "`points`"),
        (curve.update_from(&line, &[0.0, 1.0], -0.1), "`radius`"),
        (curve.set_subdivisions(0), "`subdivisions`"),
        (mesh.update_with_radius(&curve, |_| f32::NAN), "`radius`"),
    ] {
        assert!(result.unwrap_err().to_string().contains(field));
    }
    assert_eq!((curve.points(), mesh.positions()), (&before[..], mesh_of(&curve).positions()));
}
