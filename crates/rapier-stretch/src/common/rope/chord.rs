//! The part of a rope's pull that Rapier solves: a joint along the straight line between its ends.

use super::super::spring::{Law, Spring};
use super::Rope;
use super::chain::{Chain, Point};

impl Rope {
    /// The rope as a link between its ends. A rope is never shorter than its chord, so it pulls at least
    /// this hard. A rod pushes through its chord too, while it is straight.
    pub(super) fn chord_law(&self) -> Law {
        let chain = &self.chain;
        let (built, material) = (chain.built_length(), chain.material);
        let straight = || chain.length() - chord_of(chain).norm() < 1e-5 * built;
        let elastic_limit = self.strength.elastic_limit(chain.plastic);
        Law {
            rest: (built * (1.0 + chain.plastic)) as f32,
            stiffness: (material.rigidity / built) as f32,
            damping: (material.lag * material.rigidity / built) as f32,
            tension_only: !(material.rod && straight()),
            yield_force: elastic_limit.map(|strain| (material.rigidity * strain) as f32),
        }
    }

    /// What the chord's joint pulled the ends with during this substep of Rapier's step, and the length
    /// at which it was at rest before and after. That is the rope's own, plus any `give`.
    pub(super) fn follow_chord(
        &mut self,
        law: &Law,
        h: f64,
        progress: [f64; 2],
    ) -> ([Point; 2], [f64; 2]) {
        let built = self.chain.built_length();
        let rest = built * (1.0 + self.chain.plastic);
        let tracked = progress.map(|progress| {
            let [a, b] = self.ends.each_ref().map(|end| end.as_ref()?.on_track(progress));
            Some(b? - a?)
        });
        self.chain.give = 0.0;
        let (Some(chord), [Some(before), Some(after)]) =
            (self.chord.as_ref().filter(|c| c.is_engaged()), tracked)
        else {
            return ([Point::zeros(); 2], [rest; 2]);
        };
        let carried = chord
            .solved_force()
            .map_or(f64::INFINITY, |force| f64::from(force.max(0.0) / law.stiffness));
        let rests = [before, after].map(|chord| rest.max(chord.norm() - carried));
        self.chain.give = (rests[1] - rest) / built;
        (chord_pulls(law, [before, after], rests, h), rests)
    }

    /// The joint's tension, while it is at work and too stiff for Rapier's substeps to resolve. Lengths
    /// then say little about forces, so the joint alone decides how hard the rope pulls.
    fn leading_tension(&self) -> Option<f64> {
        let force = self.chord.as_ref().and_then(Spring::solved_force)?;
        (force != 0.0).then_some(force.into())
    }

    /// By how much the segments' mean tension exceeds a leading joint's.
    pub(super) fn measure_tension_error(&self) -> f64 {
        self.leading_tension().map_or(0.0, |led| {
            let segments = &self.chain.segments;
            segments.iter().map(|segment| segment.tension).sum::<f64>() / segments.len() as f64
                - led
        })
    }

    /// Takes any tension of the rope's own out of what the ends get beside a leading joint. The joint
    /// would cancel it and hand it back as a kick, and a chain of such ropes would shake itself apart.
    pub(super) fn leave_tension_to_joint(&mut self, dt: f64) {
        if self.leading_tension().is_some()
            && let [Some(a), Some(b)] = &mut self.ends
            && let (Some(on_a), Some(on_b)) = (a.surplus(dt), b.surplus(dt))
        {
            let along = chord_of(&self.chain).try_normalize(0.0).unwrap_or_default();
            let tensions = [0, 1].map(|i| along * (0.5 * along.dot(&(on_a[i] - on_b[i]))));
            a.forgo(tensions, dt);
            b.forgo(tensions.map(|force| -force), dt);
        }
    }
}

/// From the first node to the last.
pub(super) fn chord_of(chain: &Chain) -> Point {
    chain.nodes[chain.end_node(1)].position - chain.nodes[0].position
}

/// The forces on both ends from `law`, as the chord and its rest length each go from the first value to
/// the second in `h` seconds.
pub(super) fn chord_pulls(law: &Law, chords: [Point; 2], rests: [f64; 2], h: f64) -> [Point; 2] {
    let least = if law.tension_only { 0.0 } else { f64::NEG_INFINITY };
    let [before, now] = [0, 1].map(|i| (chords[i].norm() - rests[i]).max(least));
    let tension = f64::from(law.stiffness) * now + f64::from(law.damping) * (now - before) / h;
    let tension = tension.max(least).min(law.yield_force.map_or(f64::INFINITY, f64::from));
    let pull = chords[1].try_normalize(0.0).unwrap_or_default() * tension;
    [pull, -pull]
}
