//! Finding anchors of every kind.

use super::Anchor;
use super::host::RapierSets;
use super::rapier::Vector;
use super::site::Site;
use super::swarm::Swarm;
use super::{Cloth, Rope, SoftShell};
use crate::error::{Result, StretchError};
use crate::handle::Set;
use crate::{ClothHandle, ObjectKind, RopeHandle, SoftShellHandle, check};

/// All that an anchor can be on.
#[derive(Clone, Copy)]
pub(crate) struct Sites<'a> {
    pub world: &'a RapierSets<'a>,
    pub ropes: &'a Set<RopeHandle, Rope>,
    pub cloths: &'a Set<ClothHandle, Cloth>,
    pub shells: &'a Set<SoftShellHandle, SoftShell>,
}

impl Sites<'_> {
    /// Where an anchor is that the game has just given as `field`.
    pub fn check(&self, field: &'static str, anchor: Anchor) -> Result<Site> {
        let lost = |allowed| StretchError::invalid(field, anchor, allowed);
        let particle = |swarm: &Swarm, index, kind| {
            if swarm.faulted {
                return Err(StretchError::Faulted { kind });
            }
            let velocity = swarm.particles.velocity(swarm.slot(swarm.checked(index)?));
            Ok(Site { velocity: Vector::from(velocity), ..Site::fixed(swarm.positions()[index]) })
        };
        match anchor {
            Anchor::Rope { rope, distance } => {
                let rope = self.ropes.get(rope)?;
                rope.check_alive()?;
                let point = rope.point_at(distance)?;
                Ok(Site { velocity: point.velocity, ..Site::fixed(point.position) })
            }
            Anchor::Cloth { cloth, index } => {
                particle(&self.cloths.get(cloth)?.swarm, index, ObjectKind::Cloth)
            }
            Anchor::SoftShell { shell, index } => {
                particle(&self.shells.get(shell)?.swarm, index, ObjectKind::SoftShell)
            }
            Anchor::World(_) | Anchor::Body { .. } => {
                check::vector(field, anchor.local())?;
                if let Some(body) = anchor.body().filter(|&body| !self.world.bodies.contains(body))
                {
                    let handle = format!("{:?}", body.into_raw_parts());
                    return Err(StretchError::StaleBody { field, handle });
                }
                let site = anchor.locate(self.world);
                site.ok_or_else(|| lost("on a body whose position and velocity are finite"))
            }
        }
    }

    /// Where an anchor is, or `None` if what it is on is gone or has faulted.
    pub fn locate(&self, anchor: Anchor) -> Option<Site> {
        self.check("anchor", anchor).ok()
    }
}
