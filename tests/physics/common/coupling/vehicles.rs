//! Default damping leaves a steady common motion alone, and still calms a swing.

use super::lab::*;

/// Where the hem of a curtain and the end of a cord are against their carriage, in each step of 20 s.
fn ride(speed: f32, damping: Option<f32>) -> Vec<[f32; 2]> {
    let mut lab = Lab::new();
    lab.stretch().set_air_density(0.0).unwrap();
    let car = lab.mover(Vector::ZERO, at(speed, 0.0));
    let mut curtain = ClothBuilder::grid(2, 11, 0.1).pinned([0]).attach(car);
    let mut cord = RopeBuilder::new(at(3.0, 0.0), at(3.6, -0.8)).a(car);
    if let Some(damping) = damping {
        (curtain, cord) = (curtain.damping(damping), cord.drag(damping));
    }
    let (curtain, cord) = (lab.add_cloth(curtain), lab.add_rope(cord));
    lab.record(20.0, |lab| {
        let ends =
            [lab.cloth(curtain).center().x, lab.rope(cord).positions().last().unwrap().x - 3.0];
        ends.map(|x| x - lab.body(car).translation().x)
    })
}

#[test]
fn a_curtain_and_a_cord_hang_straight_in_a_train() {
    for speed in [0.0, 10.0] {
        let ride = ride(speed, None);
        for object in 0..2 {
            let swing: Vec<_> = ride.iter().map(|it| it[object]).collect();
            let [early, late] = [&swing[..180], &swing[1020..]].map(|it| largest(it) - least(it));
            assert!(
                mean(&swing[600..]).abs() < 0.04 && late < 0.8 * early,
                "{speed}: {} {early} {late}",
                mean(&swing[600..])
            );
        }
    }
}

/// A chain under a drag of `c·v` hangs at the angle whose tangent is `c·v/g`.
#[test]
fn damping_that_is_set_acts_against_the_world() {
    let [_, cord] = ride(G / 2.0, Some(2.0)).pop().unwrap();
    assert_near(-cord, 0.5_f32.sqrt(), 0.02);
}
