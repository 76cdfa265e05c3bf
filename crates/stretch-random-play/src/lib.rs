//! Scenes that a player could cause, made from a seed, as the text of a scene file.
//!
//! A scene is a yard of stations, such as a hammock or a crane, with ordinary sizes, masses and materials. For
//! [`PLAY`] seconds things are dropped, thrown, dragged, tugged, cut and crushed. Then whatever drives the scene lets
//! go.

mod stations;
mod yard;

use yard::Yard;

/// How long a scene is driven for, in s.
pub const PLAY: f32 = 3.0;
/// When its dynamic bodies, ropes, soft bodies and solids are taken away, so that no cloth has a load, in s.
pub const UNLOADING: f32 = PLAY + 8.0;
/// When it ends, in s.
pub const END: f32 = PLAY + 10.0;

/// One seed's scene.
#[derive(Clone, Debug)]
pub struct RandomPlay {
    /// A scene file with no expectations.
    pub text: String,
    /// The mass of all that can move, in kg.
    pub mass: f32,
    /// Whether its objects collide with each other, and its cloths and soft bodies with themselves.
    pub has_layers: bool,
    /// The kind and the name of each table, such as `"cloth"` and `"cloth3"`.
    pub names: Vec<(&'static str, String)>,
    /// The rubber cloths that hang by their corners. Their own weight stretches the threads there.
    pub hammocks: Vec<String>,
}

impl RandomPlay {
    /// The scene of a seed in `dim` dimensions.
    ///
    /// Every fourth seed is near the limits of 4,000 cloth particles, 20 ropes, 100 bodies, 2,000 kg and 50 m/s.
    /// In two seeds of three, objects collide with each other and with themselves.
    pub fn new(seed: u64, dim: usize) -> Self {
        let mut yard = Yard::new(seed, dim, END);
        stations::ground(&mut yard);
        let count = if yard.is_extreme { 14 } else { yard.count(1, 3) };
        for place in 0..count {
            yard.move_to(place);
            if yard.has_room() {
                yard.pick(stations::ALL)(&mut yard);
            }
        }
        yard.move_to(count);
        yard.pick(stations::SHAPES)(&mut yard);
        for (kind, name) in std::mem::take(&mut yard.loads) {
            yard.command(UNLOADING, &format!("{kind}.remove"), &format!("{kind} = {name}"));
        }
        let Yard { text, mass, has_layers, names, hammocks, .. } = yard;
        Self { text, mass, has_layers, names, hammocks }
    }
}
