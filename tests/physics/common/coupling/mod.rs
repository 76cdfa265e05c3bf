//! Objects obey Rapier's own rules. Where no formula gives a value, a rigid body in the same place does.

mod ccd;
mod filters;
mod joints;
mod levels;
mod piles;
mod vehicles;
mod warnings;

use super::lab;
use lab::*;

/// Something of about 0.2 m that falls.
#[derive(Clone, Copy, Debug)]
enum Faller {
    Rigid,
    Rope,
    Cloth,
    Jelly,
}

impl Faller {
    const OBJECTS: [Self; 3] = [Self::Rope, Self::Cloth, Self::Jelly];

    /// Adds 1 kg of it around `middle`, with collision groups and solver groups.
    fn add(self, lab: &mut Lab, middle: Vector, [collision, solver]: [InteractionGroups; 2]) {
        macro_rules! dressed {
            ($builder:expr) => {
                $builder.mass(1.0).collision_groups(collision).solver_groups(solver)
            };
        }
        let half = at(0.1, 0.0);
        match self {
            Self::Rigid => {
                let body = RigidBodyBuilder::dynamic().translation(middle);
                lab.world().insert(body, dressed!(ColliderBuilder::ball(0.1)));
            }
            Self::Rope => {
                _ = lab.add_rope(dressed!(RopeBuilder::new(middle - half, middle + half)))
            }
            Self::Cloth => {
                let corner = middle - half - out_of_plane() * 0.1;
                lab.add_cloth(dressed!(level_sheet(5, 0.2, 0.0).origin(corner)));
            }
            Self::Jelly => _ = lab.add_shell(dressed!(SoftShellBuilder::ball(middle, 0.1))),
        }
    }

    /// A point of the latest one.
    fn position(self, lab: &Lab) -> Vector {
        let stretch = lab.read();
        match self {
            Self::Rigid => {
                let bodies = lab.host.world().bodies.iter();
                bodies.last().unwrap().1.translation()
            }
            Self::Rope => stretch.ropes().last().unwrap().1.bounds().center(),
            Self::Cloth => stretch.cloths().last().unwrap().1.center(),
            Self::Jelly => stretch.soft_shells().last().unwrap().1.center(),
        }
    }
}

const UNGROUPED: [InteractionGroups; 2] = [InteractionGroups::all(); 2];

fn all_asleep(lab: &Lab) -> bool {
    let (stretch, mut bodies) = (lab.read(), lab.host.world().bodies.iter());
    bodies.all(|(_, body)| !body.is_dynamic() || body.is_sleeping())
        && stretch.ropes().all(|(_, it)| it.is_sleeping())
        && stretch.cloths().all(|(_, it)| it.is_sleeping())
        && stretch.soft_shells().all(|(_, it)| it.is_sleeping())
}
