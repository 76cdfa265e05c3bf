//! A rope that is likely not what the game meant is warned of once.

use super::lab::*;
use crate::spy::listen;

#[test]
fn a_rope_far_shorter_than_its_gap_is_warned_of() {
    for (length, warnings) in [(1.0, 1), (3.9, 0)] {
        let heard = listen(|| {
            let mut lab = Lab::new();
            lab.add_rope(RopeBuilder::between(Vector::ZERO, at(4.0, 0.0)).length(length));
            lab.run(0.2);
        });
        assert_eq!(heard.warnings, warnings);
    }
}

#[test]
fn a_jammed_winch_is_warned_of() {
    for (jammed, winch, warnings) in [
        (true, Winch::new(-0.5), 1),
        (true, Winch::new(-0.5).max_force(500.0), 0),
        (false, Winch::new(-0.5), 0),
    ] {
        let heard = listen(|| {
            let (mut lab, end) = (Lab::new(), at(0.0, -4.0));
            let end = if jammed { Anchor::from(end) } else { lab.ball(end, 500.0).into() };
            let rope = lab.add_rope(RopeBuilder::between(Vector::ZERO, end));
            lab.reel(rope, winch);
            lab.run(2.0);
        });
        assert_eq!(heard.warnings, warnings, "{jammed} {winch:?}");
    }
}
