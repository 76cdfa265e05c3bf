//! Ropes that cross, which only 3D has room for.

use super::common::lab::*;

/// A light rope with a weight on each end falls across a line.
#[test]
fn a_line_catches_a_rope_with_heavy_weights() {
    for (mass, height) in [(80.0, 1.0), (500.0, 0.3)] {
        let mut lab = Lab::new();
        let line = RopeBuilder::between(at(-1.5, 0.0), at(1.5, 0.0)).segments(12).mass(1.0);
        let line = lab.add_rope(line.collide_objects(true));
        let [a, b] =
            [-1.0, 1.0].map(|side| lab.ball(at(0.1, height) + Vector::Z * side, 0.5 * mass));
        [a, b].into_iter().for_each(|weight| lab.body_mut(weight).set_linear_damping(1.0));
        lab.add_rope(RopeBuilder::between(a, b).segments(21).mass(0.5).collide_objects(true));
        lab.run(4.0);
        assert_near(
            mean(
                &lab.record(2.0, |lab| {
                    -lab.rope(line).end_forces().into_iter().sum::<Vector>().y / G
                }),
            ),
            mass + 1.5,
            0.02,
        );
    }
}
