//! Quality figures. They see only points, so every engine is judged by the same code.

use rapier3d::prelude::Vector;

type Measure = Box<dyn Fn(&[Vector]) -> f32>;

pub struct Gauge {
    measure: Measure,
    /// Whether it keeps the largest figure of all the steps, or reads the last step only.
    peaks: bool,
    reading: Reading,
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub name: &'static str,
    pub unit: &'static str,
    pub value: f32,
}

impl Gauge {
    /// The largest figure of any step.
    pub fn peak(
        name: &'static str,
        unit: &'static str,
        measure: impl Fn(&[Vector]) -> f32 + 'static,
    ) -> Self {
        Self { peaks: true, ..Self::last(name, unit, measure) }
    }

    /// The figure after the last step.
    pub fn last(
        name: &'static str,
        unit: &'static str,
        measure: impl Fn(&[Vector]) -> f32 + 'static,
    ) -> Self {
        let reading = Reading { name, unit, value: 0.0 };
        Self { measure: Box::new(measure), peaks: false, reading }
    }

    pub fn watch(&mut self, points: &[Vector]) {
        if self.peaks {
            self.reading.value = worse(self.reading.value, (self.measure)(points));
        }
    }

    pub fn read(&self, points: &[Vector]) -> Reading {
        let value = if self.peaks { self.reading.value } else { (self.measure)(points) };
        Reading { value, ..self.reading }
    }
}

/// The larger of two. Unlike `f32::max` it keeps a NaN, so a simulation that blows up cannot look good.
pub fn worse(a: f32, b: f32) -> f32 {
    if a.is_nan() || a > b { a } else { b }
}

/// The mean and the worst `|L/L₀ − 1|` of `edges`, each in the step where it is largest.
pub fn strains(rest: &[Vector], edges: &[[u32; 2]]) -> Vec<Gauge> {
    of_edges(rest, edges, ["mean strain", "worst strain"], f32::abs)
}

/// The same, where an edge that is shortened stands for a wrinkle and counts as zero.
pub fn stretches(rest: &[Vector], edges: &[[u32; 2]]) -> Vec<Gauge> {
    of_edges(rest, edges, ["mean stretch", "worst stretch"], |strain| worse(strain, 0.0))
}

fn of_edges(
    rest: &[Vector],
    edges: &[[u32; 2]],
    names: [&'static str; 2],
    size: fn(f32) -> f32,
) -> Vec<Gauge> {
    let length =
        |points: &[Vector], [a, b]: [u32; 2]| points[a as usize].distance(points[b as usize]);
    let edges: Vec<_> = edges.iter().map(|&ends| (ends, length(rest, ends))).collect();
    let strains = move |points: &[Vector]| -> Vec<f32> {
        edges.iter().map(|&(ends, rest)| 100.0 * size(length(points, ends) / rest - 1.0)).collect()
    };
    let (each, mean) =
        (strains.clone(), |all: Vec<f32>| all.iter().sum::<f32>() / all.len() as f32);
    vec![
        Gauge::peak(names[0], "%", move |points| mean(each(points))),
        Gauge::peak(names[1], "%", move |points| strains(points).into_iter().fold(0.0, worse)),
    ]
}

/// The number of triangles that cross another one, with which they share no corner, at the end.
pub fn crossings(triangles: Vec<[u32; 3]>) -> Gauge {
    Gauge::last("crossing triangles", "", move |points| {
        let corners: Vec<_> = triangles.iter().map(|t| t.map(|i| points[i as usize])).collect();
        let bounds: Vec<_> =
            corners.iter().map(|&[a, b, c]| (a.min(b).min(c), a.max(b).max(c))).collect();
        let cross = |i: usize, j: usize| {
            (bounds[i].0.cmple(bounds[j].1) & bounds[j].0.cmple(bounds[i].1)).all()
                && !triangles[i].iter().any(|corner| triangles[j].contains(corner))
                && (pierces(corners[i], corners[j]) || pierces(corners[j], corners[i]))
        };
        let all = 0..triangles.len();
        all.clone().filter(|&i| all.clone().any(|j| cross(i, j))).count() as f32
    })
}

/// Whether a side of the first triangle passes through the second: its ends lie on either side of the
/// second's plane, and it passes all three of the second's sides the same way round.
fn pierces(first: [Vector; 3], second: [Vector; 3]) -> bool {
    let [first, [a, b, c]] = [first, second].map(|corners| corners.map(|it| it.as_dvec3()));
    let height = |point| (b - a).cross(c - a).dot(point - a);
    (0..3).map(|side| (first[side], first[(side + 1) % 3])).any(|(p, q)| {
        let turns = [(a, b), (b, c), (c, a)].map(|(u, v)| (u - p).cross(v - p).dot(q - p));
        height(p) * height(q) < 0.0
            && (turns.iter().all(|&it| it > 0.0) || turns.iter().all(|&it| it < 0.0))
    })
}

/// The volume within closed, outward `faces`, in m³.
pub fn volume(points: &[Vector], faces: &[[u32; 3]]) -> f32 {
    let corners = faces.iter().map(|face| face.map(|i| points[i as usize] - points[0]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_triangles_that_pass_through_each_other_cross() {
        let level = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0]];
        for (x, crossing) in [(0.5, 2.0), (1.8, 0.0)] {
            let upright = [[x, -1.0, 0.5], [x, 1.0, 0.4], [x, 1.0, 0.6]];
            let points: Vec<_> = level.into_iter().chain(upright).map(Vector::from).collect();
            assert_eq!(crossings(vec![[0, 1, 2], [3, 4, 5]]).read(&points).value, crossing);
        }
    }
}
