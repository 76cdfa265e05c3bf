//! Friction anchors in a save. They are only looked up, so any will do.

use super::common::save::{self, Loaded, Saved, saved_as, schema};
use super::rope_vs_object::{Facet, ParticleRef, RopeFrictionAnchor};
use super::surface_vs_surface::{FrictionAnchor, FrictionAnchors, PairKind};

saved_as!(struct FrictionAnchor => FrictionAnchor { weights, apart });
saved_as!(enum PairKind => PairKind { ParticleOnFace, EdgeOnEdge });

saved_as!(struct RopeFrictionAnchor => RopeFrictionAnchor { place, slip });
saved_as!(struct Facet => Facet { count, corners });
saved_as!(struct ParticleRef => Particle { member, index });

impl Saved for FrictionAnchors {
    type Form = Vec<(schema::Pair, schema::FrictionAnchor)>;

    fn save(&self) -> Self::Form {
        self.0.save()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Saved::load(form).map(Self)
    }
}
