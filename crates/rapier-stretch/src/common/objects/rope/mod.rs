//! Ropes and rods: chains of particles on a direct, implicit solver.

mod air;
mod builder;
mod chain;
mod contact;
mod ends;
mod grip;
mod hold;
mod overload;
mod queries;
mod readings;
mod remesh;
mod rod;
mod route;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod solve;
mod step;
mod teleport;
mod ties;
mod warnings;

use std::ops::RangeInclusive;

pub use builder::RopeBuilder;
pub use contact::RopeContact;
pub use grip::{Grip, GripBuilder, GripMut};
pub(crate) use hold::{Hold, Support, narrowed};
pub use queries::RopeHit;
pub use readings::RopePoint;

use super::common;
use crate::base::{Account, Label, ObjectKind, Result, RopeSettings, Strength, StretchError};
use chain::Chain;
use common::collision::{CollisionProperties, SegmentAnchors};
use common::rapier::*;
use common::world::{SleepState, StretchEvent, narrow};
use contact::Contacts;
use solve::RopeTerms;
use warnings::Warned;

/// A cut leaves each piece at least this share of the rope's length.
const SHORTEST_PIECE: f32 = 1e-4;

/// A rope or rod with mass, each end free or tied. Its readings are from the latest step,
/// and its forces are means over that step.
///
/// It gains and loses nodes as it is reeled, gripped, or drawn round corners.
#[derive(Clone, Debug)]
pub struct Rope {
    pub(crate) label: Label,
    pub(crate) chain: Chain,
    /// As they were last given. Reeling and cutting outdate some: see [`Self::settings`].
    pub(crate) settings: RopeSettings,
    /// The next two follow from `settings`.
    pub(crate) collision: CollisionProperties,
    strength: Strength,
    points: Vec<Vector>,
    yielded: bool,
    /// A segment has broken in this step, and the rope is yet to be parted there.
    parting: Option<StretchEvent>,
    /// It has just parted at this end, and is still overloaded where the relief has yet to reach. It
    /// must not break again for that.
    recoiling: [bool; 2],
    pub(crate) faulted: bool,
    warned: Warned,
    pub(crate) sleep: SleepState,

    pub(crate) account: Account,
    /// For how many more substeps its tensions are not to be trusted, after a solve that was cut short.
    unsettled: u32,
    pub(crate) terms: RopeTerms,
    pub(crate) contacts: Contacts,
    pub(crate) friction_anchors: SegmentAnchors,
}

impl Rope {
    fn new(label: Label, chain: Chain, settings: RopeSettings) -> Self {
        let mut rope = Self {
            label,
            yielded: chain.plastic != 0.0
                || chain.rod.as_ref().is_some_and(|rod| rod.has_yielded()),
            chain,
            settings,
            collision: CollisionProperties::default(),
            strength: Strength::default(),
            points: Vec::new(),
            parting: None,
            recoiling: [false; 2],
            faulted: false,
            warned: Warned::default(),
            sleep: SleepState::default(),

            account: Account::default(),
            unsettled: 0,
            terms: RopeTerms::default(),
            contacts: Contacts::default(),
            friction_anchors: SegmentAnchors::default(),
        };
        rope.follow_settings();
        rope.publish();
        rope
    }

    /// The distances at which it can be cut.
    pub(crate) fn cuttable(&self) -> RangeInclusive<f32> {
        let margin = SHORTEST_PIECE * self.rest_length();
        margin..=self.rest_length() - margin
    }

    pub(crate) fn cut(&mut self, distance: f32) -> Result<Self> {
        self.check_alive()?;
        let (length, range) = (self.rest_length(), self.cuttable());
        let (least, most) = (*range.start(), *range.end());
        if !range.contains(&distance) {
            let allowed = format!("inside the rope of {length}, from {least} to {most}");
            return Err(StretchError::invalid("distance", distance, allowed));
        }
        let (segment, before) = self.chain.locate(distance.into());
        // Each piece keeps a stub of the segment, so a grip on either of its nodes is still a grip.
        let stub = (0.1 * f64::from(least) / self.chain.rest(segment)).min(0.5);
        Ok(self.split(segment, before.clamp(stub, 1.0 - stub)))
    }

    /// Parts the rope, and returns the piece at `to`.
    fn split(&mut self, segment: usize, before: f64) -> Self {
        let (label, chain) =
            (Label { name: None, ..self.label }, self.chain.split(segment, before));
        let mut piece = Self::new(label, chain, self.settings);
        let [from, to] = self.recoiling;
        (self.recoiling, piece.recoiling) = ([from, from || to], [from || to, to]);
        // Each piece may pass through the other's bodies.
        let bodies = |rope: &Self| {
            let held = rope.chain.holds().filter_map(|(_, hold)| hold.attached_body());
            held.chain(rope.contacts.released.iter().copied()).collect::<Vec<_>>()
        };
        piece.contacts.released = bodies(self);
        self.contacts.released = bodies(&piece);
        self.publish();
        piece
    }

    pub(crate) fn check_alive(&self) -> Result<()> {
        if self.faulted { Err(StretchError::Faulted { kind: ObjectKind::Rope }) } else { Ok(()) }
    }

    fn check_distance(&self, distance: f32) -> Result<f64> {
        let length = self.rest_length();
        // The rest length is rounded, and changes by rounding as the rope runs through guides.
        if !(0.0..=length * (1.0 + 1e-5)).contains(&distance) {
            let allowed = format!("on the rope, from 0 to its rest length of {length}");
            return Err(StretchError::invalid("distance", distance, allowed));
        }
        Ok(distance.into())
    }

    fn publish(&mut self) {
        self.points.clear();
        self.points.extend(self.chain.nodes.iter().map(|node| narrow(node.position)));
    }
}
