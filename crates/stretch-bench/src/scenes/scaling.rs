//! Our own scenes at one size and at ten times that, with the same substeps.

use std::hint::black_box;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::cloth::Scene;
use super::nets::Net;
use super::{drum, jellies, lines, tarp};
use crate::engines::{self, OURS, Result, Simulation};
use crate::race::{Entrant, Race};

const SUBSTEPS: usize = 24;

fn tenfold(what: &str, count: usize, enter: fn(&str, usize) -> Result<Entrant>) -> Result<Race> {
    let entrants = [count, 10 * count].map(|count| enter(&format!("{count} {what}"), count));
    Ok(Race { steps: 120, entrants: entrants.into_iter().collect::<Result<_>>()? })
}

pub fn particles() -> Result<Race> {
    tenfold("particles", 4096, |setting, count| {
        let scene = Scene::curtain(count.isqrt());
        let build = || Ok(scene.host(scene.builder().substeps(SUBSTEPS))?.0);
        Entrant::new(OURS, format!("about {setting}"), scene.gauges(), build)
    })
}

pub fn jellies() -> Result<Race> {
    tenfold("jellies", 20, jellies::ours)
}

pub fn ropes() -> Result<Race> {
    tenfold("ropes", 10, lines::ropes)
}

pub fn links() -> Result<Race> {
    tenfold("chains", 10, lines::linked_chains)
}

/// A curtain, over a field of fixed balls that it never comes near.
pub fn far_colliders() -> Result<Race> {
    tenfold("far colliders", 1000, |setting, count| {
        let scene = Scene::curtain(64);
        Entrant::new(OURS, setting, scene.gauges(), || {
            let (mut host, _) = scene.host(scene.builder().substeps(SUBSTEPS))?;
            for i in 0..count {
                let place = Vector::new((i % 100) as f32, -10.0, (i / 100) as f32);
                host.world_mut()
                    .insert_collider(ColliderBuilder::ball(0.3).translation(place), None);
            }
            Ok(host)
        })
    })
}

pub fn knots() -> Result<Race> {
    tenfold("knots", 40, |setting, count| {
        Net::hanging((count as f32).sqrt().round() as usize).ours(&format!("about {setting}"))
    })
}

pub fn segments() -> Result<Race> {
    tenfold("segments in a coil", 100, drum::coil)
}

pub fn triangles() -> Result<Race> {
    tenfold("triangles under a tarp", 500, tarp::on_triangles)
}

/// A call that is timed in place of a step.
struct Call<F>(F);

impl<F: FnMut()> Simulation for Call<F> {
    fn step(&mut self) {
        (self.0)();
    }

    fn points(&self) -> Vec<Vector> {
        Vec::new()
    }
}

pub fn snapshot() -> Result<Race> {
    tenfold("cloths in a snapshot", 10, |setting, count| {
        Entrant::new(OURS, setting, Vec::new(), || {
            let mut host = engines::host(PhysicsWorld::new())?;
            for z in 0..count {
                host.stretch()?.add_cloth(
                    ClothBuilder::grid(20, 20, 0.05).origin(Vector::Z * z as f32).pinned(Pins::Top),
                )?;
            }
            host.step();
            // As in a game that rolls back, a snapshot is kept until a later one takes its place.
            let mut kept = None;
            Ok(Call(move || drop(black_box(&mut kept).replace(host.snapshot()))))
        })
    })
}

/// Reading a scene and building its world. Each object is a body, a rope, a cloth, a command and an expectation.
pub fn scene_file() -> Result<Race> {
    let race = tenfold("of each object in a file", 300, |setting, count| {
        let object = |i| {
            format!(
                "[[body]]\nname = 'b{i}'\nposition = [{i}, 0, 0]\nmass = 1\n\
                 [[rope]]\nfrom = [{i}, 2, 0]\nto = [{i}, 0, 0]\nfix_from = true\nb = 'b{i}'\nsegments = 2\n\
                 [[cloth]]\nname = 'c{i}'\nnu = 2\nnv = 2\nspacing = 0.1\npriority = {i}\n\
                 [[command]]\nat = 0\ndo = 'cloth.set_effort'\ncloth = 'c{i}'\neffort = 2\n\
                 [[expect]]\nvalue = 'b{i}.speed'\nmax = 1\n"
            )
        };
        let text = String::from_iter(
            ["duration = 0.02\n".into()].into_iter().chain((0..count).map(object)),
        );
        stretch_script::Scene::parse(&text)?.run()?;
        Entrant::new(OURS, setting, Vec::new(), || {
            Ok(Call(move || drop(stretch_script::Scene::parse(&text).and_then(|it| it.run()))))
        })
    })?;
    Ok(Race { steps: 3, ..race })
}
