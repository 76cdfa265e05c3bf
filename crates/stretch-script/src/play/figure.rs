//! What there is to see of an object.

use super::{Aabb, Vec3};

/// What a figure shows. In 2D, each kind covers those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The near part of a half-space.
    Ground,
    /// Any other collider that never moves.
    Fixed,
    /// A cloth.
    Cloth,
    /// A dynamic or kinematic body.
    Body,
    /// A soft body or a solid. In 2D its lines are its skin, and its triangles fill that.
    SoftBody,
    /// A link.
    Link,
    /// A rope, or a piece of one.
    Rope,
    /// A grip or a guide, which is one point.
    Grip,
}

/// One object, as lines and triangles in world space.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The object's name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// In m.
    pub points: Vec<Vec3>,
    /// Indices into `points`.
    pub lines: Vec<[u32; 2]>,
    /// Indices into `points`.
    pub triangles: Vec<[u32; 3]>,
    /// That of its lines, in m.
    pub radius: f32,
}

impl Figure {
    pub(crate) fn new(name: &str, kind: Kind, points: Vec<Vec3>) -> Self {
        let (lines, triangles) = Default::default();
        Self { name: name.into(), kind, points, lines, triangles, radius: 0.0 }
    }

    /// The points of one of its lines or triangles.
    pub fn corners<const N: usize>(&self, face: [u32; N]) -> [Vec3; N] {
        face.map(|index| self.points[index as usize])
    }

    /// The box around its points.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.points.iter().copied())
    }

    /// The mean strain of the edges at each point of a skin, against the same skin at `start`.
    pub(super) fn strains_since(&self, start: &Self) -> Vec<f32> {
        // Where there are lines, they are the skin.
        let triangles = self.triangles.iter().filter(|_| self.lines.is_empty());
        let sides = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut sums = vec![(0.0, 0.0); self.points.len()];
        for edge in self.lines.iter().copied().chain(sides) {
            let strain = self.length(edge) / start.length(edge) - 1.0;
            for end in edge {
                let (sum, count) = &mut sums[end as usize];
                (*sum, *count) = (*sum + strain, *count + 1.0);
            }
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }

    fn length(&self, edge: [u32; 2]) -> f32 {
        let [a, b] = self.corners(edge);
        a.distance(b)
    }
}
