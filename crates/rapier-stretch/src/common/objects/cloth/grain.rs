//! The way that the warp runs in each triangle of a mesh.

use super::common::rapier::*;
use super::common::solver::xpbd::Layout;
use super::common::solver::xpbd::SLIVER;
use crate::base::{Result, StretchError, check};
use crate::numerics::particles::Grain;

/// A direction says nothing about a triangle that it meets at a steeper angle than the one with this cosine.
const STEEP: f32 = 0.3;

/// What a builder has been told of the grain.
#[derive(Clone, Debug, Default)]
pub(super) enum GrainSource {
    /// From the UVs, or else up and down.
    #[default]
    Unset,
    Uniform(Vector),
    Each(Vec<Vector>),
}

impl GrainSource {
    /// `triangles` is the number of triangles that the builder was given.
    pub fn check(&self, triangles: usize) -> Result<()> {
        match self {
            Self::Unset => Ok(()),
            Self::Uniform(warp) => {
                let is_direction = check::vector("grain", *warp)?.try_normalize().is_some();
                check::require(is_direction, "grain", warp.to_array(), "a direction, not zero")
                    .map(drop)
            }
            Self::Each(all) if all.len() != triangles => {
                let allowed = format!("one for each of the {triangles} triangles");
                Err(StretchError::invalid("grains", format_args!("{} long", all.len()), allowed))
            }
            Self::Each(all) => all.iter().try_for_each(|&it| check::vector("grains", it).map(drop)),
        }
    }

    /// A unit vector near the warp of each of the `triangles`. `sources` has their places among the builder's.
    pub fn warps(
        &self,
        sources: impl Iterator<Item = usize>,
        (rest, triangles): (&[Vector], &[[u32; 3]]),
        layout: &Layout<3>,
        down: Vector,
    ) -> Vec<Vector> {
        let warp = |((triangle, face), source): ((&[u32; 3], &[u32; 3]), usize)| {
            let given = match self {
                Self::Unset => None,
                Self::Uniform(warp) => warp.try_normalize(),
                Self::Each(all) => all[source].try_normalize(),
            };
            let uvs = face.map(|vertex| layout.vertices[vertex as usize].uv);
            given.or_else(|| along_v(triangle.map(|it| rest[it as usize]), uvs)).unwrap_or(down)
        };
        triangles.iter().zip(&layout.faces).zip(sources).map(warp).collect()
    }
}

/// The direction in which the second texture coordinate changes while the first does not.
fn along_v([a, b, c]: [Vector; 3], [p, q, r]: [[f32; 2]; 3]) -> Option<Vector> {
    ((c - a) * (q[0] - p[0]) - (b - a) * (r[0] - p[0])).try_normalize()
}

/// The fibres of a triangle whose warp runs as near to the unit vector `warp` as its plane allows. Where that is not near,
/// its weft runs along an axis of the world. A sliver has none.
pub(super) fn grain_of([a, b, c]: [Vector; 3], warp: Vector) -> Option<Grain> {
    let (along, base) = (b - a).normalize_and_length();
    let (out, height) = (c - a).reject_from_normalized(along).normalize_and_length();
    let longest = base.max(a.distance(c)).max(b.distance(c));
    let in_plane = |direction: Vector| {
        let [x, y] = [direction.dot(along), direction.dot(out)];
        let length = (x * x + y * y).sqrt();
        (length > STEEP).then_some([x / length, y / length])
    };
    let [x, y] = in_plane(warp)
        .or_else(|| Vector::AXES.into_iter().find_map(in_plane).map(|[x, y]| [-y, x]))
        .filter(|_| base * height > SLIVER * longest * longest)?;

    // The slopes of the barycentric coordinates. Rounding must not tie a fibre along a side to the third corner.
    let foot = (c - a).dot(along) / base;
    let weights = [[y, -x], [x, y]].map(|[x, y]| {
        let slopes =
            [(foot - 1.0) * y / height - x / base, x / base - foot * y / height, y / height];
        let [p, q, r] = slopes.map(|slope| if slope.abs() * longest < 1e-3 { 0.0 } else { slope });
        match [p, q].map(|slope| slope == 0.0) {
            [true, _] => [0.0, -r, r],
            _ => [-q - r, q, r],
        }
    });
    Some(Grain { weights, area: 0.5 * base * height, bears: [true; 2] })
}
