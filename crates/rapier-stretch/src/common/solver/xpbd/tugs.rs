//! The substeps that ropes and ties ask of a cloth or a soft body.

use super::body::ParticleBody;
use super::common::world::SHORTEST_TIED_SUBSTEP;

/// In one substep, ties pull a particle away from its neighbours by at most this share of an edge.
const TUG_STRAIN: f32 = 0.1;
/// A tug is forgotten once it is this many times the latest. A change of substep jolts what is loaded, and
/// that must not be enough to change it back.
const TUG_MEMORY: f32 = 8.0;
/// The rate at which it then fades, in 1/s. A load that bounces will be back.
const FADING: f32 = 2.0;

impl ParticleBody {
    /// Once a step of `dt`: the longest substep that its ties allow. A force `F` moves a particle by `F·h²/m` before its
    /// edges answer. It is halved as often as needed, and so seldom changes.
    pub fn tied_substep(&mut self, dt: f32) -> f32 {
        let ([held, latest], mut longest) = (self.tugs, dt);
        let tug =
            if held > TUG_MEMORY * latest { held / (1.0 + FADING * dt) } else { held.max(latest) };
        self.tugs = [tug, 0.0];
        while longest > SHORTEST_TIED_SUBSTEP && tug * longest * longest > TUG_STRAIN * self.spacing
        {
            longest *= 0.5;
        }
        longest
    }
}
