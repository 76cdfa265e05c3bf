//! Random objects.

use super::super::plain_box;
use super::Play;
use super::lab::*;

/// Calls each setter on the builder, or with a chance of three in four leaves it out.
macro_rules! vary {
    ($play:ident, $builder:expr, $($setter:ident($($argument:expr),*)),* $(,)?) => {{
        let mut builder = $builder;
        $(if $play.dice.chance(0.25) {
            builder = builder.$setter($($argument),*);
        })*
        builder
    }};
}
pub(super) use vary;

/// The setters that ropes, cloth and soft bodies share.
macro_rules! vary_surface {
    ($play:ident, $builder:expr) => {
        vary! { $play, $builder,
            name($play.name()),
            mass($play.dice.number(0.01, 20.0)),
            friction($play.dice.number(0.01, 2.0)),
            gravity_scale($play.dice.signed(0.1, 2.0)),
            effort($play.dice.number(0.1, 2.0)),
            can_sleep(false),
            collide_objects(true),
        }
    };
}

/// The setters that links and ropes share.
macro_rules! vary_strength {
    ($play:ident, $builder:expr) => {
        vary! { $play, $builder,
            length($play.dice.number(0.3, 3.0)),
            damping($play.dice.number(0.1, 100.0)),
            yield_strain($play.dice.number(0.01, 0.5)),
            hardening($play.dice.number(0.01, 0.9)),
            break_strain($play.dice.number(0.05, 2.0)),
            break_force($play.dice.number(1.0, 1e4)),
        }
    };
}

impl Play {
    pub(super) fn groups(&mut self) -> InteractionGroups {
        self.dice.of(&[InteractionGroups::all(), InteractionGroups::none()])
    }

    /// One of a few, so that some are taken.
    pub(super) fn name(&mut self) -> String {
        self.dice.below(12).to_string()
    }

    pub(super) fn body(&mut self) -> RigidBodyHandle {
        self.dice.of(&self.bodies)
    }

    pub(super) fn anchor(&mut self) -> Anchor {
        let dice = &mut self.dice;
        let anchor = match dice.below(8) {
            0 | 1 => Some(Anchor::on(dice.of(&self.bodies), dice.vector(0.1))),
            2 => dice.pick(&self.ropes).map(|it| Anchor::on_rope(it, dice.number(0.01, 1.5))),
            3 => dice.pick(&self.cloths).map(|it| Anchor::on_cloth(it, dice.count(0, 8))),
            4 => dice.pick(&self.shells).map(|it| Anchor::on_soft_shell(it, dice.count(0, 7))),
            5 => dice.pick(&self.solids).map(|it| Anchor::on_soft_solid(it, dice.count(0, 7))),
            _ => None,
        };
        anchor.unwrap_or_else(|| dice.point().into())
    }

    pub(super) fn grip_mode(&mut self) -> GripMode {
        let (friction, brake) = (self.dice.number(0.01, 1.0), self.dice.number(0.1, 100.0));
        let speed = self.dice.signed(0.1, 5.0);
        self.dice.of(&[
            GripMode::Hold,
            GripMode::Climb { speed },
            GripMode::Slide { friction, brake },
        ])
    }

    pub(super) fn winch(&mut self) -> Winch {
        let winch = vary! { self, Winch::new(self.dice.signed(0.1, 10.0)),
            max_force(self.dice.number(1.0, 1e4)),
            min_length(self.dice.number(0.1, 1.0)),
            max_length(self.dice.number(1.0, 5.0)),
            ratchet(true),
        };
        self.note(winch)
    }

    pub(super) fn link(&mut self) -> LinkBuilder {
        let link = vary! { self, LinkBuilder::new(self.anchor(), self.anchor()),
            name(self.name()),
            stiffness(self.dice.number(1.0, 1e6)),
            tension_only(true),
        };
        let link = vary_strength!(self, link);
        self.note(link)
    }

    pub(super) fn rope(&mut self) -> RopeBuilder {
        let rope = match self.dice.flag() {
            true => RopeBuilder::between(self.anchor(), self.anchor()),
            false => vary! { self, RopeBuilder::new(self.dice.point(), self.dice.point()),
                fix_from(),
                b(self.body()),
            },
        };
        let rope = vary! { self, rope.segments(self.dice.count(1, 8)),
            via([self.dice.point()]),
            youngs_modulus(self.dice.number(1e5, 1e11)),
            radius(self.dice.number(0.003, 0.05)),
            bending_stiffness(self.dice.number(1e-3, 10.0)),
            drag(self.dice.number(0.01, 10.0)),
            restitution(self.dice.number(0.01, 1.0)),
            rod(true),
            collide_attached(true),
            self_collision(true),
        };
        let rope = if self.dice.below(3) == 0 { self.rod(rope) } else { rope };
        let rope = vary_surface!(self, vary_strength!(self, rope));
        self.note(rope)
    }

    fn rod(&mut self, rope: RopeBuilder) -> RopeBuilder {
        vary! { self, rope.bending_stiffness(self.dice.number(1e-3, 1e3)),
            clamp_from(),
            clamp_to(),
            keep_shape(),
            rest_shape([self.dice.point(), self.dice.point(), self.dice.point()]),
            twist(self.dice.signed(0.1, 1.5)),
            twist_stiffness(self.dice.number(1e-3, 1e3)),
            taper(self.dice.number(0.1, 2.0)),
            bending_damping(self.dice.number(1e-3, 0.1)),
            yield_moment(self.dice.number(0.1, 100.0)),
            break_moment(self.dice.number(0.1, 100.0)),
        }
    }

    pub(super) fn grip(&mut self) -> GripBuilder {
        let grip = match self.dice.below(3) {
            0 => GripBuilder::new(self.anchor()),
            1 => GripBuilder::guide(self.anchor()),
            _ => vary! { self, GripBuilder::mass(self.dice.number(0.1, 100.0), self.dice.point()),
                velocity(self.dice.vector(5.0)),
                stands_for(self.body()),
            },
        };
        let grip = vary! { self, grip.reach(self.dice.number(1.0, 10.0)),
            name(self.name()),
            distance(self.dice.number(0.01, 1.5)),
            mode(self.grip_mode()),
        };
        self.note(grip)
    }

    pub(super) fn cloth(&mut self) -> ClothBuilder {
        let (nu, nv) = (self.dice.count(2, 6), self.dice.count(2, 6));
        let cloth = match self.dice.chance(0.7) {
            true => vary! { self, ClothBuilder::grid(nu, nv, self.dice.number(0.03, 0.3)),
                u(self.dice.vector(1.0)),
            },
            false => self.cloth_mesh(),
        };
        let cloth = vary! { self, cloth.origin(self.dice.point()),
            pinned(Pins::Top),
            pinned([self.dice.count(0, 3)]),
            attach(self.body()),
            pin_to(self.dice.count(0, 3), self.anchor()),
            thickness(self.dice.number(0.002, 0.05)),
            stretch_stiffness(self.dice.number(10.0, 1e5)),
            shear_stiffness(self.dice.number(0.1, 1e3)),
            bend_stiffness(self.dice.number(1e-6, 1.0)),
            damping(self.dice.number(0.1, 20.0)),
            lift_coefficient(self.dice.number(0.1, 5.0)),
            stretch_limit(self.dice.number(1.0, 1.5)),
            tear_strain(self.dice.number(0.01, 1.0)),
            tear_force(self.dice.number(0.1, 100.0)),
            self_collision(true),
            substeps(self.dice.count(1, 12)),
            iterations(self.dice.count(1, 3)),
            priority(self.dice.below(3) as i32),
            one_way(true),
        };
        let cloth = vary_surface!(self, cloth);
        self.note(cloth)
    }

    /// A crumpled strip, with one more triangle anywhere.
    fn cloth_mesh(&mut self) -> ClothBuilder {
        let place = |i: u32| at((i / 2) as f32, (i % 2) as f32) * 0.2;
        let vertices: Vec<_> = (0..10).map(|i| place(i) + self.dice.vector(0.05)).collect();
        let stray = [(); 3].map(|()| self.dice.count(0, 9) as u32);
        ClothBuilder::mesh(vertices, (0..8).map(|i| [i, i + 1, i + 2]).chain([stray]))
    }

    pub(super) fn shell(&mut self) -> SoftShellBuilder {
        let (center, size) = (self.dice.point(), self.dice.number(0.05, 0.5));
        let kind = self.dice.below(3);
        let shell = match kind {
            0 => SoftShellBuilder::ball(center, size),
            1 => SoftShellBuilder::cuboid(center, self.dice.vector(0.3).abs() + 0.05),
            _ => {
                let (vertices, faces) = plain_box(size);
                SoftShellBuilder::mesh(vertices.into_iter().map(|it| it + center), faces)
            }
        };
        let detail = self.dice.count(0, 1);
        let shell = vary! { self, if kind < 2 { shell.subdivisions(detail) } else { shell },
            velocity(self.dice.vector(10.0)),
            angular_velocity(spin(self.dice.signed(0.1, 20.0))),
            stiffness(self.dice.number(0.01, 1.0)),
            pressure(self.dice.number(0.3, 3.0)),
            gas_pressure(self.dice.number(10.0, 1e4)),
            viscosity(self.dice.number(0.01, 100.0)),
            damping_ratio(self.dice.number(0.01, 2.0)),
            thickness(self.dice.number(0.002, 0.05)),
            substeps(self.dice.count(1, 12)),
            one_way(true),
        };
        let shell = vary_surface!(self, shell);
        self.note(shell)
    }

    pub(super) fn solid(&mut self) -> SoftSolidBuilder {
        let (center, size) = (self.dice.point(), self.dice.number(0.1, 0.5));
        let solid = match self.dice.below(4) {
            0 => SoftSolidBuilder::ball(center, size),
            1 => SoftSolidBuilder::cuboid(center, self.dice.vector(0.3).abs() + 0.05),
            2 => {
                let corners = [(); DIM + 1].map(|()| center + self.dice.vector(0.5));
                SoftSolidBuilder::cells(corners, [std::array::from_fn(|k| k as u32)])
            }
            _ => {
                let (vertices, faces) = plain_box(size);
                SoftSolidBuilder::mesh(vertices.into_iter().map(|it| it + center), faces)
            }
        };
        let place = Pose::from_translation(center);
        let solid = vary! { self, solid.cell_size(self.dice.number(0.2, 0.5)),
            name(self.name()),
            velocity(self.dice.vector(10.0)),
            angular_velocity(spin(self.dice.signed(0.1, 20.0))),
            youngs_modulus(self.dice.number(1e3, 1e6)),
            poisson_ratio(self.dice.number(0.01, 0.49)),
            density(self.dice.number(20.0, 2e3)),
            viscosity(self.dice.number(0.1, 1e3)),
            yield_stress(self.dice.number(100.0, 1e5)),
            attach_inside(self.body(), SharedShape::ball(0.3), place),
            collide_objects(true),
        };
        self.note(solid)
    }
}
