//! Rods of any stiffness are whipped, loaded, reeled, teleported and cut, and then calm down.

use super::lab::*;
use super::{edit, weight};

/// Plays for a second, and returns the energy at each step after it lets go.
fn play(seed: u32) -> (Lab, Vec<f32>) {
    let (mut lab, mut noise) = (Lab::new(), noise(seed.wrapping_mul(0x9e37_79b9)));
    let mut dice = move || 2.0 * noise() - 1.0;
    lab.floor();
    let bending = [0.0, 1e-3, 0.1, 10.0, 1e3, 1e9][seed as usize % 6];
    let hand = lab.mover(at(0.0, 2.5), Vector::ZERO);
    let bow = at(0.75, 2.5 + 0.3 * dice()) + out_of_plane() * 0.3 * dice();
    let mut rod = RopeBuilder::new(at(0.0, 2.5), at(1.5, 2.5)).via([bow]).a(hand).clamp_from();
    rod = rod.segments(16).bending_stiffness(bending).rod(dice() > -0.5).taper(0.7 + 0.3 * dice());
    rod = if bending > 1.0 || dice() > 0.0 { rod.keep_shape() } else { rod.twist(6.0 * dice()) };
    rod = rod
        .yield_moment((dice() > 0.3).then_some(20.0))
        .break_moment((dice() > 0.5).then_some(200.0));
    if dice() > 0.0 {
        rod = rod.b(weight(&mut lab, at(1.5, 2.5), 10.0_f32.powf(1.5 + 1.5 * dice())));
        rod = if dice() > 0.0 { rod.clamp_to() } else { rod };
    }
    let rod = lab.add_rope(rod);
    for _ in 0..5 {
        let velocity = at(8.0 * dice(), 2.0 * dice()) + out_of_plane() * 8.0 * dice();
        lab.body_mut(hand).set_linvel(velocity, true);
        lab.body_mut(hand).set_angvel(spin(15.0 * dice()) + yaw(15.0 * dice()), true);
        let length = lab.rope(rod).rest_length();
        match dice() {
            ..-0.6 => lab.reel(rod, Winch::new(2.0 * dice()).min_length(0.5)),
            ..-0.4 => drop(lab.stretch().cut_rope(rod, length * (0.7 + 0.2 * dice()))),
            ..-0.2 => lab
                .body_mut(hand)
                .set_position(Pose::new(at(dice(), 4.0), spin(3.0 * dice())), true),
            ..0.0 => edit(&mut lab, rod, |rod| rod.turn_clamp(RopeEnd::From, spin(2.0 * dice()))),
            _ => {}
        }
        lab.run(0.2);
    }
    lab.reel(rod, Winch::new(0.0));
    lab.body_mut(hand).set_linvel(Vector::ZERO, true);
    lab.body_mut(hand).set_angvel(spin(0.0), true);
    lab.run(0.1);
    let energies = lab.record(1.0, |lab| lab.host.energy().unwrap().total() as f32);
    (lab, energies)
}

/// `SWEEP=1000` tries more seeds.
#[test]
fn once_it_is_let_go_no_rod_gains_energy() {
    let gains = (0..setting("SWEEP", 12)).filter_map(|seed| {
        let (lab, energies) = play(seed);
        let is_sound = largest(&energies) <= energies[0] + 0.05 * energies[0].abs() + 0.1;
        (!is_sound || lab.count(EventKind::Fault) > 0)
            .then(|| (seed, energies[0], largest(&energies)))
    });
    assert_eq!(gains.collect::<Vec<_>>(), []);
}
