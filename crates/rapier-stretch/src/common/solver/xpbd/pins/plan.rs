//! The pins that a soft body or a solid is built with.

use std::panic::{RefUnwindSafe, UnwindSafe};

use super::ParticleBody;
use super::common::rapier::*;
use super::common::world::{Anchor, Sites, check_pose};
use crate::base::{Result, StretchError, check};

/// A particle counts as inside a region if it is outside by less than this share of an edge.
const ROUNDING: f32 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct PinPlan {
    /// Each shape with its pose, and the body that carries what is inside it.
    pub regions: Vec<(SharedShape, Pose, Option<RigidBodyHandle>)>,
    pub vertices: Vec<(usize, Anchor)>,
}

// A shape is only read, and `SoftShellBuilder` has these in every release.
impl UnwindSafe for PinPlan {}
impl RefUnwindSafe for PinPlan {}

/// The methods of a builder with a `pins` field.
macro_rules! pin_builder_methods {
    () => {
        /// Holds the particles that start inside `shape` where they are. Its `pose` is in world space. There must be some.
        pub fn pin_inside(mut self, shape: SharedShape, pose: Pose) -> Self {
            self.pins.regions.push((shape, pose, None));
            self
        }

        /// Pins the particles that start inside `shape` to `body`, as a tyre is to its hub. A dynamic body feels their pull.
        pub fn attach_inside(
            mut self,
            body: RigidBodyHandle,
            shape: SharedShape,
            pose: Pose,
        ) -> Self {
            self.pins.regions.push((shape, pose, Some(body)));
            self
        }

        /// Pins the particle of one vertex to an anchor of its own, and draws it there at up to 3 m/s.
        pub fn pin_to(mut self, vertex: usize, anchor: impl Into<Anchor>) -> Self {
            self.pins.vertices.push((vertex, anchor.into()));
            self
        }
    };
}
pub(crate) use pin_builder_methods;

impl PinPlan {
    /// With no `sites`, the object steps alone.
    pub fn fasten(
        &self,
        body: &mut ParticleBody,
        particle_of: impl Fn(usize) -> Result<usize>,
        sites: Option<Sites<'_>>,
    ) -> Result<()> {
        let pin = |body: &mut ParticleBody, index, anchor| match (sites, anchor) {
            (Some(sites), _) => {
                let at = sites.check("anchor", anchor)?.position;
                body.pin_at(index, (anchor, at), sites.world).map(|()| body.ease_pin(index, at))
            }
            (None, Anchor::World(point)) => body.move_pin(index, point),
            (None, _) => Err(StretchError::invalid(
                "anchor",
                anchor,
                "a world point, for an object that steps alone",
            )),
        };
        for (shape, pose, carrier) in &self.regions {
            let field = if carrier.is_some() { "attach_inside" } else { "pin_inside" };
            let pose = check_pose(field, *pose)?;
            let frame = match carrier.zip(sites) {
                Some((carrier, sites)) => {
                    sites.check(field, carrier.into())?;
                    *sites.world.bodies[carrier].position()
                }
                None => Pose::IDENTITY,
            };
            let is_inside = |&index: &usize| {
                shape.distance_to_point(&pose, body.positions[index], true)
                    <= ROUNDING * body.spacing
            };
            let inside: Vec<_> = (0..body.positions.len()).filter(is_inside).collect();
            let value =
                format_args!("a shape at {:?} with no particle in it", pose.translation.to_array());
            check::require(
                !inside.is_empty(),
                field,
                value,
                "a shape around one particle or more",
            )?;
            for index in inside {
                let local = frame.inverse_transform_point(body.positions[index]);
                pin(
                    body,
                    index,
                    carrier.map_or(local.into(), |carrier| Anchor::on(carrier, local)),
                )?;
            }
        }
        self.vertices
            .iter()
            .try_for_each(|&(vertex, anchor)| pin(body, particle_of(vertex)?, anchor))
    }
}
