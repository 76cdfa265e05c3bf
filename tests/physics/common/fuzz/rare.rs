//! Objects with the settings that `builders` leaves out.

use super::builders::vary;
use super::lab::*;
use super::{Outcome, Play};

/// Adds an object that has a name, so that commands can find it.
pub fn add(play: &mut Play) -> Outcome {
    let name = play.name();
    Some(match play.dice.below(4) {
        0 => {
            let link = play.rare_link().name(name);
            play.lab.stretch().add_link(link).map(|it| play.links.push(it))
        }
        1 => {
            let rope = play.rare_rope().name(name);
            play.lab.stretch().add_rope(rope).map(|it| play.ropes.push(it))
        }
        2 => {
            let cloth = play.rare_cloth().name(name);
            play.lab.stretch().add_cloth(cloth).map(|it| play.cloths.push(it))
        }
        _ => {
            let shell = vary!(play, play.shell(), uvs(play.uvs()), collision_groups(play.groups()));
            play.lab.stretch().add_soft_shell(shell.name(name)).map(|it| play.shells.push(it))
        }
    })
}

impl Play {
    fn rare_link(&mut self) -> LinkBuilder {
        use LinkPreset::*;
        let link = vary! { self, self.link(),
            preset(self.dice.of(&[Bungee, CopperWire, RubberBand])),
            anchor_a(self.dice.vector(0.2)),
            anchor_b(self.dice.vector(0.2)),
            user_data(u128::MAX), compressive_yield_strain(self.dice.number(0.01, 0.5)), compressive_break_force(self.dice.number(1.0, 1e4)),
        };
        self.note(link)
    }

    fn rare_rope(&mut self) -> RopeBuilder {
        let rope = vary! { self, self.rope(),
            a(self.body()),
            fix_to(), solver_groups(self.groups()),
            area(self.dice.number(1e-6, 1e-3)),
            drag_coefficient(self.dice.number(0.1, 2.0)),
            collision_groups(self.groups()),
        };
        self.note(rope)
    }

    fn rare_cloth(&mut self) -> ClothBuilder {
        use ClothPreset::*;
        let cloth = vary! { self, self.cloth(),
            preset(self.dice.of(&[Silk, Cotton, Canvas, Rubber])),
            v(self.dice.vector(1.0)),
            uvs(self.uvs()),
            pinned(Pins::Corners),
            drag_coefficient(self.dice.number(0.1, 2.0)),
            collision_groups(self.groups()),
        };
        self.note(cloth)
    }

    /// As many as some of the meshes have vertices.
    fn uvs(&mut self) -> Vec<[f32; 2]> {
        vec![[self.dice.number(0.1, 1.0); 2]; self.dice.of(&[0, 8, 10, 24])]
    }
}
