//! Scenes that a player could cause, made from a seed, as the text of a scene file.
//!
//! A scene is a yard of stations, such as a hammock or a crane, with ordinary sizes, masses and materials. For
//! [`PLAY`] seconds things are dropped, thrown, dragged and cut. Then whatever drives the scene lets go.

mod stations;
mod yard;

use yard::Yard;

/// How long a scene is driven for, in s.
pub const PLAY: f32 = 3.0;

/// One seed's scene.
#[derive(Clone, Debug)]
pub struct RandomPlay {
    /// A scene file with no expectations.
    pub text: String,
    /// The mass of all that can move, in kg.
    pub mass: f32,
}

impl RandomPlay {
    /// The scene of a seed in `dim` dimensions, which goes on for `aftermath` seconds after the play.
    ///
    /// Every fourth seed is near the limits of 4,000 cloth particles, 20 ropes, 100 bodies, 2,000 kg and 50 m/s.
    pub fn new(seed: u64, dim: usize, aftermath: f32) -> Self {
        let mut yard = Yard::new(seed, dim, PLAY + aftermath);
        stations::ground(&mut yard);
        let count = if yard.is_extreme { 14 } else { yard.count(1, 3) };
        for place in 0..count {
            yard.move_to(place);
            if yard.has_room() {
                yard.pick(stations::ALL)(&mut yard);
            }
        }
        Self { text: yard.text, mass: yard.mass }
    }
}
