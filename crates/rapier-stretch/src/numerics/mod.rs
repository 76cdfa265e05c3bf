//! The numerical methods. They are generic over the dimension, and know nothing of Rapier.

pub(crate) mod bdf2;
pub(crate) mod particles;
pub(crate) mod rotation;
pub(crate) mod sparse;
