//! Friction anchors in a save. They are only looked up, so any will do.

use super::common::rapier::*;
use super::common::save::{self, Loaded, Saved, saved_as, schema};
use super::common::world::{Point, narrow, wide};
use super::{
    ColliderKey, Facet, FrictionAnchor, PairAnchors, PairKind, ParticleRef, SegmentAnchors, Weights,
};

saved_as!(struct FrictionAnchor<Weights> => FrictionAnchor { weights, place as apart });
saved_as!(enum PairKind => PairKind { ParticleOnFace, EdgeOnEdge });

saved_as!(struct Facet => Facet { count, corners });
saved_as!(struct ParticleRef => Particle { member, index });

impl Saved for ColliderKey {
    type Form = schema::Handle;

    fn save(&self) -> Self::Form {
        ColliderHandle::from(*self).save()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        ColliderHandle::load(form).map(Self::from)
    }
}

impl Saved for PairAnchors {
    type Form = Vec<(schema::Pair, schema::FrictionAnchor)>;

    fn save(&self) -> Self::Form {
        self.iter().map(|it| it.save()).collect()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        form.into_iter().map(Saved::load).collect()
    }
}

impl Saved for SegmentAnchors {
    type Form = Vec<schema::RopeFrictionAnchor>;

    fn save(&self) -> Self::Form {
        let saved = |(key, anchor): ((Facet, usize), FrictionAnchor)| schema::RopeFrictionAnchor {
            place: key.save(),
            slip: wide(-anchor.place).save(),
        };
        self.iter().map(saved).collect()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let loaded = |schema::RopeFrictionAnchor { place, slip }| {
            let slip: Point = save::load("slip", slip)?;
            Ok((save::load("place", place)?, FrictionAnchor::new(-narrow(slip))))
        };
        form.into_iter().map(loaded).collect()
    }
}
