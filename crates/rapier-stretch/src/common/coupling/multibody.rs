//! Links of a multibody. They are solved as free bodies on rigid joints, and their corrections are then
//! turned into the multibody's own coordinates.

use nalgebra::{DMatrix, DVector};

use super::common::rapier::*;
use super::common::space;
use super::common::world::{
    RapierSets, SpatialVector64, narrow, narrow_angular, wide, wide_angular,
};

/// The parent and the child of a multibody's joint, and the joint as an ordinary one.
pub fn joint_of(
    handle: MultibodyJointHandle,
    world: &RapierSets<'_>,
) -> Option<([RigidBodyHandle; 2], GenericJoint)> {
    let (multibody, id) = world.multibody_joints.get(handle)?;
    let link = multibody.link(id)?;
    let mut joint = link.joint().data;
    if link.joint().kinematic {
        joint.locked_axes = JointAxesMask::all();
    }
    Some((
        [multibody.link(link.parent_id()?)?.rigid_body_handle(), link.rigid_body_handle()],
        joint,
    ))
}

/// Moves a multibody as near as it can go to the links' `correction`s, each a move and a velocity.
/// Returns whether its pose has changed.
pub fn correct(
    index: MultibodyIndex,
    correction: impl Fn(RigidBodyHandle) -> [SpatialVector64; 2],
    world: &mut RapierSets<'_>,
) -> Option<bool> {
    let multibody = world.multibody_joints.get_multibody(index)?;
    let count = multibody.ndofs();
    let (mut mass, mut momenta) =
        (DMatrix::<f64>::zeros(count, count), DMatrix::<f64>::zeros(count, 2));
    for link in multibody.links() {
        let body = world.bodies.get(link.rigid_body_handle())?;
        let wanted = correction(link.rigid_body_handle());
        for i in 0..count {
            let momentum = momentum(body, motion(multibody, link, i)?);
            for j in 0..count {
                mass[(i, j)] += momentum.dot(&motion(multibody, link, j)?);
            }
            (0..2).for_each(|j| momenta[(i, j)] += momentum.dot(&wanted[j]));
        }
    }
    // A coordinate that moves no mass stays as it is.
    mass.set_diagonal(&mass.diagonal().map(|m| m * (1.0 + 1e-12) + 1e-30));
    let solution = mass.cholesky()?.solve(&momenta).cast::<f32>();
    if !solution.iter().all(|x| x.is_finite()) {
        return None;
    }
    let (moves, speeds): (DVector<f32>, _) = (solution.column(0).into(), solution.column(1));

    let multibody = world.multibody_joints.get_multibody_mut_internal(index)?;
    for link in multibody.links() {
        let mut change = SpatialVector64::default();
        for i in 0..count {
            change += motion(multibody, link, i)? * f64::from(speeds[i]);
        }
        let body = world.bodies.get_mut(link.rigid_body_handle())?;
        body.set_linvel(body.linvel() + narrow(change.linear), false);
        body.set_angvel(body.angvel() + narrow_angular(change.angular), false);
    }
    let mut velocities = multibody.generalized_velocity_mut();
    (0..count).for_each(|i| velocities[i] += speeds[i]);
    if moves.iter().all(|&x| x == 0.0) {
        return Some(false);
    }
    multibody.apply_displacements(moves.as_slice());
    multibody.forward_kinematics(world.bodies, false);
    multibody.update_rigid_bodies(world.bodies, true);
    // That does not mark the bodies as moved, so Rapier would leave their colliders behind.
    for body in multibody.links().filter_map(|link| world.bodies.get(link.rigid_body_handle())) {
        for &collider in body.colliders() {
            let collider = world.colliders.get_mut(collider)?;
            collider.set_position(*body.position() * *collider.position_wrt_parent()?);
        }
    }
    Some(true)
}

/// How a link moves with one of the multibody's coordinates.
fn motion(
    multibody: &Multibody,
    link: &MultibodyLink,
    coordinate: usize,
) -> Option<SpatialVector64> {
    let jacobian = multibody.body_jacobian(link.link_id());
    let column = (coordinate < jacobian.ncols()).then(|| jacobian.column(coordinate))?;
    let linear = Vector::from_array(std::array::from_fn(|axis| column[axis]));
    Some(SpatialVector64::new(
        linear,
        space::angular_from(std::array::from_fn(|axis| column[DIM + axis])),
    ))
}

fn momentum(body: &RigidBody, velocity: SpatialVector64) -> SpatialVector64 {
    let inertia = body.mass_properties().effective_angular_inertia();
    SpatialVector64 {
        linear: wide(narrow(velocity.linear) * body.mass()),
        angular: wide_angular(space::spin(inertia, narrow_angular(velocity.angular))),
    }
}
