//! Ropes of every weight, stiffness and detail, at every time step. `SWEEP` sets the number of seeds.

use super::lab::*;

/// A load on 2 m of rope. The load is 1 to 100,000 times the rope's mass, and at most doubles its length.
#[derive(Clone, Copy, Debug)]
struct Case {
    load: f32,
    rope: f32,
    rigidity: f32,
    segments: usize,
    dt: f32,
}

fn cases() -> impl Iterator<Item = Case> {
    let mut random = noise(3);
    let mut between = move |least: f32, most: f32| least * (most / least).powf(random());
    let case = move || {
        let rope = between(1e-3, 10.0);
        let (load, rigidity) = (rope * between(1.0, 1e5), between(1e2, 1e9));
        Case {
            load,
            rope,
            rigidity,
            segments: between(2.0, 257.0) as usize,
            dt: between(1.0 / 240.0, 1.0 / 30.0),
        }
    };
    let count = setting("SWEEP", 60) as usize;
    std::iter::repeat_with(case).filter(|case| case.load * G < case.rigidity).take(count)
}

impl Case {
    fn hang(self, place: Vector, damping: f32) -> (Lab, RigidBodyHandle, RopeHandle) {
        let mut lab = Lab::new();
        lab.world().integration_parameters.dt = self.dt;
        let load = lab.ball(place, self.load);
        let rope = cable(RopeBuilder::between(Vector::ZERO, load), self.rope, self.rigidity);
        let rope = lab.add_rope(rope.length(2.0).segments(self.segments).damping(damping));
        (lab, load, rope)
    }
}

/// The stretch is (load + half the rope)·g·L/EA, as far as an `f32` at 2 m can tell.
#[test]
fn every_rope_stretches_as_it_should() {
    let miss = |case: Case| {
        let critical = 2.0 * f32::sqrt(0.5 * case.rigidity * case.load);
        let (mut lab, load, _) = case.hang(at(0.0, -2.0), critical);
        lab.run(5.0);
        let expected = (case.load + 0.5 * case.rope) * G * 2.0 / case.rigidity;
        let error = -2.0 - lab.y(load) - expected;
        let within = error.abs() <= (0.02 * expected).max(2.0 * f32::EPSILON);
        (!within).then(|| format!("{case:?} is {error} from {expected}\n"))
    };
    let misses: String = cases().filter_map(miss).collect();
    assert!(misses.is_empty(), "{misses}");
}

/// With no damping, dropped through slack or swung from level.
#[test]
fn no_rope_gains_energy() {
    let miss = |(case, place): (Case, Vector)| {
        let (mut lab, load, rope) = case.hang(place, 0.0);
        // Rounded positions cannot show the stretch of a stiff rope.
        let rigidity = if case.load * G > 1e-4 * case.rigidity { case.rigidity } else { 0.0 };
        let start = rope_energy(&lab, load, rope, rigidity);
        let most = largest(&lab.record(3.0, |lab| rope_energy(lab, load, rope, rigidity)));
        let gain = (most - start) / ((case.load + case.rope) * G * 2.0);
        let kept = gain < 0.01 && lab.events.is_empty();
        (!kept).then(|| format!("{case:?} from {place} gains {gain}\n"))
    };
    // The air keeps this one barely taut until the load snatches it.
    let thread = Case {
        load: 39.32501,
        rope: 1.5230294e-3,
        rigidity: 5.9819846e8,
        segments: 19,
        dt: 0.01812065,
    };
    let starts =
        cases().chain([thread]).flat_map(|case| [(case, at(0.3, -1.0)), (case, at(2.0, 0.0))]);
    let misses: String = starts.filter_map(miss).collect();
    assert!(misses.is_empty(), "{misses}");
}
