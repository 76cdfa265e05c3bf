//! Strength.

use super::lab::*;
use super::{Make, Swatch};

/// A strip is drawn out until it has stretched by 1.3 times what it should bear.
#[test]
fn a_strip_tears_in_one_rip_at_its_force_and_its_strain() {
    for make in [Make::Grid, Make::Mesh(1), Make::Mesh(2)] {
        for (cells, stiffness, force) in [(20, 1e3, 200.0), (20, 1e4, 500.0), (30, 1e5, 2000.0)] {
            let strip = Swatch::strip(cells);
            let clamps = Pins::from_iter(strip.row(0).chain(strip.row(cells)));
            let cloth =
                strip.made(make).pinned(clamps).stretch_stiffness(stiffness).tear_force(force);
            // In 3D, a tilt lets the halves fold as they spring back.
            let mut cloth = cloth.standalone((out_of_plane() * 0.1 - Vector::Y) * G).unwrap();
            let (limit, mut pull, mut strain) = (force / stiffness, 0.0_f32, 0.0);
            for step in 1..=130 {
                let drawn = 0.01 * step as f32 * limit;
                for index in strip
                    .row(cells)
                    .filter(|&index| cloth.anchor(index).is_some())
                    .collect::<Vec<_>>()
                {
                    cloth.move_pin(index, strip.place(index) - at(0.0, drawn)).unwrap();
                }
                cloth.step(DT).unwrap();
                if cloth.torn() == 0 {
                    pull = pull.max(cloth.pin_forces()[strip.nu..].iter().map(|it| it.1.y).sum());
                    strain = drawn;
                }
            }
            assert_near(pull, 0.5 * force, 0.1);
            assert_near(strain, limit, 0.1);
            // Now and then, the halves of a stiff mesh shed a second scrap as they spring back.
            let most = if make != Make::Grid && stiffness > 1e3 { 4 } else { 3 };
            assert!(
                (2..=most).contains(&cloth.pieces()),
                "{make:?} at {force} N/m: {} pieces",
                cloth.pieces()
            );
        }
    }
}

/// It then has the stiffness of the weight of 500 m of itself.
#[test]
fn cloth_with_only_a_tear_strain_tears_at_the_same_load_at_any_resolution() {
    let strength = 0.2 * 500.0 * 0.2 * G * 0.5;
    for (cells, make) in [(10, Make::Grid), (30, Make::Grid), (20, Make::Mesh(1))] {
        for (share, tears) in [(0.8, false), (1.2, true)] {
            let strip = Swatch::strip(cells);
            let (mut lab, cloth, bar) =
                strip.hang(strip.made(make).tear_strain(0.2), share * strength / G);
            lab.body_mut(bar).set_linear_damping(20.0);
            lab.run(1.5);
            assert_eq!(lab.cloth(cloth).torn() > 0, tears, "{cells} {make:?} {share}");
        }
    }
}
