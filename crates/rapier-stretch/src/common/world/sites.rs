//! Finding anchors of every kind.

use super::anchor::Anchor;
use super::sets::RapierSets;
use super::site::Site;
use crate::base::{Result, StretchError, check};

/// The ropes, cloths and soft bodies, as far as anchors know them.
pub(crate) trait ObjectSites {
    /// Where an anchor on one of them is.
    fn site(&self, anchor: Anchor) -> Result<Site>;
}

/// All that an anchor can be on.
#[derive(Clone, Copy)]
pub(crate) struct Sites<'a> {
    pub world: &'a RapierSets<'a>,
    pub objects: &'a dyn ObjectSites,
}

impl Sites<'_> {
    /// Where an anchor is that the game has just given as `field`.
    pub fn check(&self, field: &'static str, anchor: Anchor) -> Result<Site> {
        if anchor.object().is_some() {
            return self.objects.site(anchor);
        }
        check::vector(field, anchor.local())?;
        if let Some(body) = anchor.body().filter(|&body| !self.world.bodies.contains(body)) {
            let handle = format!("{:?}", body.into_raw_parts());
            return Err(StretchError::StaleBody { field, handle });
        }
        let allowed = "on a body whose position and velocity are finite";
        anchor.locate(self.world).ok_or_else(|| StretchError::invalid(field, anchor, allowed))
    }

    /// Where an anchor is, or `None` if what it is on is gone or has faulted.
    pub fn locate(&self, anchor: Anchor) -> Option<Site> {
        self.check("anchor", anchor).ok()
    }
}
