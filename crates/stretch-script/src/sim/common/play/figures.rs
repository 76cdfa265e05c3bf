//! A running world, as figures with names.

use std::collections::BTreeMap;

use rapier_stretch::dim2::rapier::prelude as plane;

use super::draw::HORIZON;
use super::lib::*;
use super::rapier::*;
use super::soft_bodies::surface_of;
use super::{Named, Sim, actor, space, strain};
use super::{flatten, length_unit, lift};
use crate::play::{Figure, Kind, Vec3};
use crate::replay::Mesh;

/// Each collider's figure in its own frame. A scene adds none after the start.
pub struct Colliders(Vec<(ColliderHandle, Figure)>);

impl Colliders {
    pub fn of(sim: &Sim) -> Self {
        let (world, reach) = (sim.host.world(), HORIZON * length_unit(&sim.host));
        let bodies = sim.names.iter().filter_map(|(name, named)| match *named {
            Named::Body(body) => Some((name, world.bodies.get(body)?)),
            _ => None,
        });
        let mut figures = Vec::new();
        for (name, body) in bodies {
            let colliders = body.colliders().iter().map(|&it| (it, &world.colliders[it]));
            for (handle, collider) in colliders.filter(|(_, collider)| !collider.is_sensor()) {
                let kind = match collider.shape().as_halfspace() {
                    Some(_) => Kind::Ground,
                    None if body.is_fixed() => Kind::Fixed,
                    None => Kind::Body,
                };
                let (points, mesh) = space::outline(collider.shape(), reach);
                figures.push((handle, with_faces(figure(name, kind, &points), &mesh)));
            }
        }
        Self(figures)
    }

    pub fn figures(&self, world: &PhysicsWorld) -> impl Iterator<Item = Figure> {
        self.0.iter().filter_map(|(collider, local)| {
            let (pose, mut figure) = (world.colliders.get(*collider)?.position(), local.clone());
            figure.points.iter_mut().for_each(|it| *it = lift(pose.transform_point(flatten(*it))));
            Some(figure)
        })
    }
}

fn with_faces(figure: Figure, Mesh { corners, indices }: &Mesh) -> Figure {
    match corners {
        2 => Figure { lines: indices.as_chunks().0.into(), ..figure },
        _ => Figure { triangles: indices.as_chunks().0.into(), ..figure },
    }
}

/// The capability's objects. The hand's link has no name, and is left out.
pub fn of_objects(stretch: &Stretch) -> impl Iterator<Item = Figure> {
    let links = stretch.links().filter_map(|(_, link)| {
        Some(Figure { lines: vec![[0, 1]], ..figure(link.name()?, Kind::Link, &link.ends()) })
    });
    let ropes = stretch.ropes().filter_map(|(_, rope)| {
        let nodes = figure(rope.name()?, Kind::Rope, rope.positions());
        let lines = (1..nodes.points.len() as u32).map(|node| [node - 1, node]).collect();
        Some(Figure { lines, radius: rope.radius(), ..nodes })
    });
    let grips = (stretch.grips())
        .map(|(_, grip)| figure(grip.name().unwrap_or_default(), Kind::Grip, &[grip.position()]));
    let cloths = stretch.cloths().filter_map(|(_, cloth)| {
        let particles = figure(cloth.name()?, Kind::Cloth, cloth.positions());
        Some(Figure { triangles: cloth.triangles().into(), ..particles })
    });
    let shells = (stretch.soft_shells())
        .filter_map(|(_, shell)| Some(skin(shell.name()?, shell.positions(), shell.faces())));
    let solids = stretch.soft_solids().filter_map(|(_, solid)| {
        let surface = surface_of(solid)?;
        Some(skin(solid.name()?, surface.positions(), surface.faces()))
    });
    links.chain(ropes).chain(grips).chain(cloths).chain(shells).chain(solids)
}

fn skin(name: &str, points: &[Vector], faces: &[[u32; DIM]]) -> Figure {
    let faces = Mesh::of(faces.iter().copied());
    let mut skin = with_faces(figure(name, Kind::SoftBody, points), &faces);
    skin.triangles.extend(filling(&skin).unwrap_or_default());
    skin
}

/// The skeletons, and what they wear.
pub fn of_characters(sim: &Sim) -> Vec<Figure> {
    let (Ok(stretch), mut figures) = (sim.host.stretch_ref(), Vec::new()) else {
        return Vec::new();
    };
    for actor in &sim.actors {
        let name =
            stretch.skeleton(actor.skeleton).ok().and_then(Skeleton::name).unwrap_or_default();
        figures.extend(
            actor
                .looks(stretch)
                .iter()
                .map(|(points, mesh)| with_faces(figure(name, Kind::Body, points), mesh)),
        );
    }
    for (handle, garment) in stretch.garments() {
        let (points, triangles) = sim.look_of(handle, garment);
        figures.push(Figure {
            triangles: triangles.into(),
            ..figure(garment.name().unwrap_or_default(), Kind::Cloth, points)
        });
    }
    for (_, chain) in stretch.bone_chains() {
        let (points, lines) = actor::bone_ends(chain);
        figures.push(Figure {
            lines,
            radius: chain.radius(),
            ..figure(chain.name().unwrap_or_default(), Kind::Rope, &points)
        });
    }
    figures
}

/// The strain at each point of the named link, cloth or rope.
pub fn strains(name: &str, sim: &Sim) -> Option<Vec<f32>> {
    let stretch = sim.host.stretch_ref().ok()?;
    if let Ok(link) = stretch.link_named(name) {
        return Some(vec![stretch.link(link).ok()?.strain(); 2]);
    }
    if let Ok(cloth) = stretch.cloth_named(name) {
        return Some(stretch.cloth(cloth).ok()?.particle_strains());
    }
    let mut strains = strain::along(stretch.rope(stretch.rope_named(name).ok()?).ok()?);
    strains.extend(strains.last().copied());
    Some(strains)
}

fn figure(name: &str, kind: Kind, points: &[Vector]) -> Figure {
    Figure::new(name, kind, points.iter().copied().map(lift).collect())
}

/// The triangles inside a figure's lines, if those are one loop in the plane that does not cross itself.
fn filling(figure: &Figure) -> Option<Vec<[u32; 3]>> {
    // At a sharp corner, two lines have a point each.
    let place = |point: u32| figure.points[point as usize].to_array().map(f32::to_bits);
    let starts: BTreeMap<_, _> =
        figure.lines.iter().map(|&[from, _]| (place(from), from)).collect();
    let onto = |&[from, to]: &[u32; 2]| Some((from, *starts.get(&place(to))?));
    let next: BTreeMap<_, _> = figure.lines.iter().map(onto).collect::<Option<_>>()?;
    let first = *next.keys().next()?;
    let onward = |corner: &u32| next.get(corner).copied().filter(|&corner| corner != first);
    let ring: Vec<_> = std::iter::successors(Some(first), onward).take(next.len()).collect();
    let polygon = ring.iter().map(|&corner| Vec3::truncate(figure.points[corner as usize]));
    let mesh =
        (ring.len() == next.len()).then(|| plane::TriMesh::from_polygon(polygon.collect()))??;
    Some(mesh.indices().iter().map(|ear| ear.map(|corner| ring[corner as usize])).collect())
}
