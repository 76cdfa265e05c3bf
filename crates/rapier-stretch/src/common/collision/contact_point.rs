//! Where two things are closest.

use super::common::rapier::*;

/// The share of each corner in a point of each of two features. One that has fewer corners than a face ends in zeros.
pub(crate) type Weights = [[f32; DIM]; 2];

/// The closest points of a feature of an object and something else.
///
/// `W` says where on the feature that is: `()` for a point, `[f32; N]` for the shares of the corners of an edge or
/// a face, and [`Weights`] if the other thing is a feature of an object too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPoint<W = ()> {
    pub weights: W,
    /// The unit vector from the other thing towards the feature.
    pub normal: Vector,
    /// Between the two, in m. It is negative if the feature is inside a solid.
    pub distance: f32,
}

impl ContactPoint {
    pub fn new(normal: Vector, distance: f32) -> Self {
        Self { weights: (), normal, distance }
    }
}

impl<W> ContactPoint<W> {
    /// The same contact, as that of the point with these `weights` on some feature.
    pub fn at<V>(self, weights: V) -> ContactPoint<V> {
        ContactPoint { weights, normal: self.normal, distance: self.distance }
    }

    /// From the other thing's closest point to the feature's.
    pub fn apart(&self) -> Vector {
        self.normal * self.distance
    }
}
