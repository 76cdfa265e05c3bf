//! The rows that several tables have.

/// Of links and ropes. The table gives their defaults as `default_strength`.
macro_rules! strength {
    ($head:tt $rows:tt $($parts:tt)*) => {
        settings!($head $rows {
            /// The elastic strain past which the rest length flows, so that the force stays level.
            /// Default: none, it never yields.
            YieldStrain(yield_strain, set_yield_strain): Limit<f32> {
                check: if_any(check::positive), default(s): s.default_strength().yield_strain
            }

            /// The stiffness while yielding, as a share of the elastic stiffness: at least 0 and less
            /// than 1. Default: 0.
            Hardening(hardening, set_hardening): Plain<f32> {
                check: check::hardening, default(s): s.default_strength().hardening
            }

            /// The strain, against the length as built, past which it breaks. Default: none.
            BreakStrain(break_strain, set_break_strain): Limit<f32> {
                check: if_any(check::positive), default(s): s.default_strength().break_strain
            }

            /// The tension past which it breaks, in N. Default: none.
            BreakForce(break_force, set_break_force): Limit<f32> {
                unit: "N", check: if_any(check::positive), default(s): s.default_strength().break_force
            }

            /// The elastic shortening, as a positive strain, past which the rest length flows, so that the
            /// push stays level. It acts on a link that can push, and on a rod. Default: none.
            CompressiveYieldStrain(compressive_yield_strain, set_compressive_yield_strain): Limit<f32> {
                check: if_any(check::positive), default: None
            }

            /// The shortening, as a positive strain against the length as built, past which it breaks.
            /// Default: none.
            CompressiveBreakStrain(compressive_break_strain, set_compressive_break_strain): Limit<f32> {
                check: if_any(check::positive), default: None
            }

            /// The push past which it breaks, as a positive force in N. Default: none.
            #[doc(alias = "strut")]
            CompressiveBreakForce(compressive_break_force, set_compressive_break_force): Limit<f32> {
                unit: "N", check: if_any(check::positive), default: None
            }
        } $($parts)*);
    };
}

/// Of ropes, cloths and soft bodies.
macro_rules! particles {
    ($head:tt $rows:tt $($parts:tt)*) => {
        settings!($head $rows {
            /// The coefficient of friction, combined with a collider's by that collider's rule.
            /// Default: 0.5.
            Friction(friction, set_friction): Plain<f32> {
                check: check::non_negative, default: 0.5
            }

            /// The groups that decide which colliders it meets. Default: all.
            CollisionGroups(collision_groups, set_collision_groups): Rapier<Groups> {
                default: Groups::ALL
            }

            /// The groups that are tested against a collider's solver groups. A contact needs both these and
            /// the collision groups to allow it. Default: all.
            SolverGroups(solver_groups, set_solver_groups): Rapier<Groups> { default: Groups::ALL }

            /// Whether it collides with the other ropes, cloths and soft bodies that have this set, as
            /// far as their collision groups allow. Those that are near each other all take the
            /// substeps of the one that needs most. Default: false.
            CollideObjects(collide_objects, set_collide_objects): Plain<bool> { default: false }

            /// A factor on gravity. Default: 1.
            GravityScale(gravity_scale, set_gravity_scale): Plain<f32> {
                check: check::finite, default: 1.0
            }

            /// A factor on its number of substeps, from 0.1 to 16, on top of the capability's. Less is
            /// cheaper and stretchier, as for a level of detail. Default: 1.
            #[doc(alias = "quality")]
            Effort(effort, set_effort): Plain<f32> { check: check::effort, default: 1.0 }

            /// Whether it stops being stepped once it has come to rest. Default: true.
            CanSleep(can_sleep, set_can_sleep): Plain<bool> { default: true }
        } $($parts)*);
    };
}

/// Of cloths and soft bodies.
macro_rules! particle_body {
    ($head:tt $rows:tt $($parts:tt)*) => {
        settings!($head $rows {
            /// Whether dynamic bodies move it without being moved back, as suits a cape. That is also
            /// cheaper. Default: false.
            OneWay(one_way, set_one_way): Plain<bool> { default: false }
        } $($parts)*);
    };
}
