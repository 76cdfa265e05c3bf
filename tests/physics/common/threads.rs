//! The result does not depend on the number of threads.

use super::lab::*;

#[test]
fn any_number_of_threads_gives_the_same_bits_and_events() {
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut lab = Lab::new();
        busy_scene(&mut lab.stretch());
        entangled_scene(&mut lab);
        pool.install(|| lab.run(1.5));
        assert!(lab.count(EventKind::Tear) > 0);
        (lab.bits(), lab.events)
    };
    let alone = run(1);
    assert!([2, 5].into_iter().all(|threads| run(threads) == alone));
}

/// The sizes leave the planes and the bands uneven. The sheet is slit, so it has particles beyond its grid.
#[test]
fn a_large_cloth_gives_the_same_bits_on_any_number_of_threads() {
    for (nu, nv) in [(50, 601), (163, 200)] {
        let run = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut lab = Lab::new();
            lab.stretch().set_particle_budget(usize::MAX);
            let sheet = ClothBuilder::grid(nu, nv, 0.01).u(Vector::Y).v(Vector::X).substeps(3);
            let cloth = lab.add_cloth(sheet.pinned(Pins::Top).stretch_limit(1.5));
            let blade =
                [at(0.305, -1.0), at(0.305, 0.2) + out_of_plane(), at(0.305, 0.2) - out_of_plane()];
            let mut stretch = lab.stretch();
            stretch
                .cloth_mut(cloth)
                .unwrap()
                .cut(std::array::from_fn::<_, DIM, _>(|i| blade[i]))
                .unwrap();
            let mut noise = noise(3);
            for index in 0..nu * nv {
                let kick = Vector::from_array(std::array::from_fn(|_| 1e-6 * (noise() - 0.5)));
                stretch.cloth_mut(cloth).unwrap().apply_impulse(index, kick).unwrap();
            }
            pool.install(|| lab.run(0.05));
            assert!(lab.cloth(cloth).torn() > 0);
            lab.bits()
        };
        let alone = run(1);
        assert!([2, 3, 7].into_iter().all(|threads| run(threads) == alone));
    }
}
