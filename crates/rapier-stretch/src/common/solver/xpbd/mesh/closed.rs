//! Meshes that enclose a volume.

use std::collections::BTreeMap;

use super::common::rapier::*;
use super::common::skin;
use super::layout::Layout;
use super::weld::{Source, Welded};
use crate::base::{Result, StretchError, check};

/// A mesh is flat if its volume is under this share of its surface times its size.
const FLAT: f32 = 1e-5;

impl Source<DIM> {
    pub fn ball(radius: f32, subdivisions: usize) -> Result<Self> {
        let (radius, (points, faces)) = (check::size("radius", radius)?, skin::ball(subdivisions));
        Ok(Self::new(points.into_iter().map(|point| point * radius), faces))
    }

    pub fn cuboid(half: Vector, subdivisions: usize) -> Result<Self> {
        half.to_array().into_iter().try_for_each(|x| check::size("half_extents", x).map(drop))?;
        let (points, faces) = skin::cube(subdivisions);
        Ok(Self::new(points.into_iter().map(|point| point * half), faces))
    }

    /// Welds it into a closed skin that is wound outwards, and says how to draw that with the vertices as they were given.
    pub fn close(&self, uvs: Option<&[[f32; 2]]>) -> Result<(Welded<DIM>, Layout<DIM>)> {
        let mut mesh = self.weld("faces")?;
        let mut turned = vec![false; self.faces.len()];
        for (turn, &face) in wind_outwards(&mut mesh)?.into_iter().zip(&mesh.kept) {
            turned[face] = turn;
        }
        let vertices = (mesh.particles.iter().copied(), &mesh.points[..]);
        let layout = Layout::new(vertices, (self.faces.clone(), turned), uvs)?;
        Ok((mesh, layout))
    }
}

/// Winds every face anticlockwise as seen from outside, and returns which it has turned over.
fn wind_outwards(mesh: &mut Welded<DIM>) -> Result<Vec<bool>> {
    let mut sides = BTreeMap::<_, Vec<(usize, bool)>>::new();
    for (index, &face) in mesh.faces.iter().enumerate() {
        for (side, forwards) in skin::sides(face) {
            sides.entry(side).or_default().push((index, forwards));
        }
    }
    if let Some((side, faces)) = sides.iter().find(|(_, faces)| faces.len() != 2) {
        let vertices = side.map(|particle| mesh.particles.iter().position(|&p| p == particle));
        let (vertices, count) = (vertices.map(Option::unwrap_or_default), faces.len());
        let place = (mesh.origin + mesh.points[side[0] as usize]).to_array();
        let flaw = if count == 1 { "open".into() } else { format!("a join of {count} faces") };
        let value = format_args!("{flaw} at the vertices {vertices:?}, near {place:?}");
        return Err(StretchError::invalid("faces", value, "closed, with two faces at every join"));
    }

    // Two neighbours agree if they run along their common side in opposite directions.
    let mut turned = vec![None; mesh.faces.len()];
    for first in 0..turned.len() {
        let mut open = vec![(first, turned[first].unwrap_or(false))];
        while let Some((index, turn)) = open.pop() {
            if let Some(before) = turned[index].replace(turn) {
                let value = format_args!("one-sided at index {}", mesh.kept[index]);
                check::require(before == turn, "faces", value, "a skin with an inside")?;
                continue;
            }
            for (side, forwards) in skin::sides(mesh.faces[index]) {
                let others = sides[&side].iter().filter(|(other, _)| *other != index);
                open.extend(others.map(|&(other, along)| (other, turn ^ (along == forwards))));
            }
        }
    }

    let (mut volume, mut surface) = (0.0, 0.0);
    for (face, turn) in mesh.faces.iter().zip(&turned) {
        let corners =
            face.map(|corner| skin::Packed::from(mesh.points[corner as usize].to_array()));
        let gradient = skin::volume_gradient(corners);
        volume += gradient.dot(corners[0]) * if *turn == Some(true) { -1.0 } else { 1.0 };
        surface += gradient.length() * corners[0].length();
    }
    let allowed = "a skin around a volume (an area in 2D)";
    check::require(volume.abs() > FLAT * surface, "faces", format_args!("flat"), allowed)?;

    let turned: Vec<_> = turned.iter().map(|&turn| (turn == Some(true)) ^ (volume < 0.0)).collect();
    mesh.faces
        .iter_mut()
        .zip(&turned)
        .filter(|(_, turn)| **turn)
        .for_each(|(face, _)| face.reverse());
    Ok(turned)
}
