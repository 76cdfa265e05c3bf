//! Putting a hinge chain into the world.

use std::f32::consts::SQRT_2;

use super::HingeChain;
use super::builder::{HingeChainBuilder, Hold, lengths, shortest};
use super::common::rapier::*;
use super::common::world::RapierSets;
use super::common::{axes, space};
use super::effort::default_substeps;
use crate::base::Result;

impl HingeChainBuilder {
    /// Adds the chain's bodies, colliders and joints to a world. It needs no capability.
    pub fn insert<'a>(self, world: impl Into<RapierSets<'a>>) -> Result<HingeChain> {
        let world = &mut world.into();
        world.check()?;
        let points = self.checked_points(world.bodies)?;
        // Rapier enables the joints of each new body in turn. Were the ground last, it would enable the
        // hinge of a segment that the game disables before the next step, and then panic on it.
        let ground = self.holds.contains(&Hold::World).then(|| {
            let body = RigidBodyBuilder::fixed().translation(points[0]);
            world.bodies.insert(body.user_data(self.user_data))
        });
        let segments = self.insert_segments(&points, world);
        let [a, b] = self.holds.map(|hold| match hold {
            Hold::Free => None,
            Hold::World => ground,
            Hold::Body(body) => Some(body),
        });

        let bodies: Vec<_> = a.into_iter().chain(segments.iter().copied()).chain(b).collect();
        let places = &points[usize::from(a.is_none())..];
        let frame = axes::hinge_frame(self.axis, &points, world.gravity);
        let mut hinges = Vec::new();
        for (pair, &place) in bodies.windows(2).zip(places) {
            let mut joint = self.hinge([pair[0], pair[1]], Pose::from_parts(place, frame), world);
            let motors = self.motors.iter().filter(|(hinge, _)| *hinge == hinges.len());
            motors.for_each(|(_, motor)| motor.drive(&mut joint));
            hinges.push(world.impulse_joints.insert(pair[0], pair[1], joint, true));
        }
        let chain = HingeChain { segments, hinges, ground };
        chain.suit_effort(world);
        Ok(chain)
    }

    fn insert_segments(
        &self,
        points: &[Vector],
        world: &mut RapierSets<'_>,
    ) -> Vec<RigidBodyHandle> {
        let total: f32 = lengths(points).sum();
        let mass = self.mass.unwrap_or(total / world.length_unit());
        let radius = self.radius.unwrap_or(0.1 * shortest(points));
        // Two round ends that are this far from their hinge touch when it has turned by 90°.
        let inset = if self.collide_neighbours { SQRT_2 * radius } else { 0.0 };
        let substeps = default_substeps(shortest(points), world);
        let extra = self.substeps.unwrap_or(substeps).saturating_sub(world.base_substeps());

        let insert = |ends: &[Vector]| {
            let (along, length) = (ends[1] - ends[0]).normalize_and_length();
            let pose = Pose::from_parts(ends[0].midpoint(ends[1]), space::rotation_from_x(along));
            let body = RigidBodyBuilder::dynamic()
                .pose(pose)
                .linear_damping(self.damping)
                .angular_damping(self.damping)
                .gravity_scale(self.gravity_scale)
                .additional_solver_iterations(extra)
                .user_data(self.user_data);
            let capsule = ColliderBuilder::capsule_x(0.5 * length - inset, radius)
                .mass(mass * (length / total))
                .friction(self.friction)
                .collision_groups(self.groups)
                .user_data(self.user_data);
            let body = world.bodies.insert(body);
            world.colliders.insert_with_parent(capsule, body, world.bodies);
            body
        };
        points.windows(2).map(insert).collect()
    }

    fn hinge(
        &self,
        bodies: [RigidBodyHandle; 2],
        at: Pose,
        world: &RapierSets<'_>,
    ) -> GenericJoint {
        let frames = bodies.map(|body| world.bodies[body].position().inv_mul(&at));
        let joint = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
            .local_frame1(frames[0])
            .local_frame2(frames[1])
            .contacts_enabled(self.collide_neighbours)
            .user_data(self.user_data);
        self.limits.map_or(joint, |limits| joint.limits(JointAxis::AngX, limits)).build()
    }
}
