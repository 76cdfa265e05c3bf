//! A running world, as figures for a replay.

use super::lib::StretchHost;
use super::rapier::*;
use super::soft_bodies::surface_of;
use super::{Sim, space, strain};
use crate::replay::{Figure, Mesh, Style};

/// How far a half-space is drawn, in m.
pub const HORIZON: f32 = 20.0;

pub fn figures(sim @ Sim { host, .. }: &Sim) -> Vec<Figure> {
    let world = host.world();
    let mut figures = Vec::new();
    for (_, collider) in world.colliders.iter().filter(|(_, collider)| !collider.is_sensor()) {
        let fixed = collider.parent().is_none_or(|body| world.bodies[body].is_fixed());
        let (points, mesh) =
            space::outline(collider.shape(), HORIZON * world.integration_parameters.length_unit);
        let points: Vec<_> =
            points.iter().map(|&p| collider.position().transform_point(p)).collect();
        figures.push(figure(if fixed { Style::Fixed } else { Style::Body }, &points, mesh));
    }
    let Ok(stretch) = host.stretch_ref() else { return figures };
    for (_, link) in stretch.links() {
        figures.push(Figure {
            strains: vec![link.strain()],
            ..figure(Style::Link, &link.ends(), Mesh::of([[0, 1]]))
        });
    }
    for (_, rope) in stretch.ropes() {
        let segments = (1..rope.positions().len() as u32).map(|i| [i - 1, i]);
        let line = figure(Style::Rope, rope.positions(), Mesh::of(segments));
        figures.push(Figure { strains: strain::along(rope), ..line });
    }
    for (_, cloth) in stretch.cloths() {
        let sheet = figure(Style::Cloth, cloth.positions(), space::cloth_mesh(cloth));
        figures.push(Figure { strains: cloth.particle_strains(), ..sheet });
    }
    for (_, shell) in stretch.soft_shells() {
        figures.push(figure(
            Style::SoftBody,
            shell.positions(),
            Mesh::of(shell.faces().iter().copied()),
        ));
    }
    for surface in stretch.soft_solids().filter_map(|(_, solid)| surface_of(solid)) {
        let faces = Mesh::of(surface.faces().iter().copied());
        figures.push(figure(Style::SoftBody, surface.positions(), faces));
    }
    let looks = sim.actors.iter().flat_map(|actor| actor.looks(stretch));
    figures.extend(looks.map(|(points, mesh)| figure(Style::Body, &points, mesh)));
    for (handle, garment) in stretch.garments() {
        let (points, triangles) = sim.look_of(handle, garment);
        figures.push(figure(Style::Cloth, points, Mesh::of(triangles.iter().copied())));
    }
    for (points, bones) in stretch.bone_chains().map(|(_, chain)| super::actor::bone_ends(chain)) {
        figures.push(figure(Style::Rope, &points, Mesh::of(bones)));
    }
    figures
}

fn figure(style: Style, points: &[Vector], mesh: Mesh) -> Figure {
    let in_space =
        |point: &Vector| std::array::from_fn(|axis| if axis < DIM { point[axis] } else { 0.0 });
    Figure { style, points: points.iter().map(in_space).collect(), mesh, strains: Vec::new() }
}
