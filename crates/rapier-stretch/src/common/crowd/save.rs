//! A crowd's footholds in a save. They are only looked up, so any will do.

use super::super::save::{self, Loaded, Saved, saved_as, schema};
use super::friction::{Foothold, Footholds};
use super::pair::Kind;

saved_as!(struct Foothold => Foothold { weights, apart });
saved_as!(enum Kind => PairKind { ParticleOnFace, EdgeOnEdge });

impl Saved for Footholds {
    type Form = Vec<(schema::Pair, schema::Foothold)>;

    fn save(&self) -> Self::Form {
        self.0.save()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Saved::load(form).map(Self)
    }
}
