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
