//! The benchmarks. To add one, write a function that returns its [`Race`] and list it in [`ALL`].

pub mod characters;
pub mod cloth;
mod drum;
mod idle;
mod jellies;
mod lines;
mod nets;
mod play;
pub mod plush;
pub mod rods;
mod rollback;
mod scaling;
pub mod sheet;
mod skirt;
mod tarp;
mod threads;

use rapier3d::prelude::*;

use crate::engines::Result;
use crate::race::Race;

pub type Benchmark = (String, Box<dyn Fn() -> Result<Race>>);
type Prepare = fn() -> Result<Race>;

/// Those of [`ALL`], and one for each scene file.
pub fn all() -> Vec<Benchmark> {
    let built = ALL.iter().map(|&(name, prepare)| (name.into(), Box::new(prepare) as _));
    let files = play::files()
        .into_iter()
        .map(|(name, path)| (format!("play-{name}"), Box::new(move || play::file(&path)) as _));
    built.chain(files).collect()
}

const ALL: &[(&str, Prepare)] = &[
    ("curtain-64", cloth::curtain_64),
    ("curtain-20", cloth::curtain_20),
    ("curtain-mesh", cloth::curtain_mesh),
    ("drape", cloth::drape),
    ("drape-self", cloth::drape_self),
    ("stiff-cloth", cloth::stiff_cloth),
    ("upkeep", cloth::upkeep),
    ("jellies", jellies::race),
    ("plush", plush::race),
    ("rope-swing", lines::rope_swing),
    ("rods", rods::race),
    ("links", lines::links),
    ("rope-net", nets::net),
    ("rope-web", nets::web),
    ("rope-drum", drum::drum),
    ("tarp-on-crates", tarp::on_crates),
    ("skirt", skirt::race),
    ("characters", characters::crowd),
    ("bone-chains", characters::bone_chains),
    ("rough-2d", || play::rough(2)),
    ("rough-3d", || play::rough(3)),
    ("threads-ropes", threads::many_ropes),
    ("threads-many", threads::many_cloths),
    ("threads-large", threads::large_cloth),
    ("asleep", idle::asleep),
    ("disabled", idle::disabled),
    ("rollback", rollback::race),
    ("scaling-particles", scaling::particles),
    ("scaling-jellies", scaling::jellies),
    ("scaling-ropes", scaling::ropes),
    ("scaling-links", scaling::links),
    ("scaling-colliders", scaling::far_colliders),
    ("scaling-knots", scaling::knots),
    ("scaling-segments", scaling::segments),
    ("scaling-triangles", scaling::triangles),
    ("scaling-snapshot", scaling::snapshot),
    ("scaling-scene-file", scaling::scene_file),
];

/// In 1/s.
const DAMPING: f32 = 0.1;

/// The centre and the half extents of a box whose top is at y = 0.
const FLOOR: [Vector; 2] = [Vector::new(0.0, -0.5, 0.0), Vector::new(20.0, 0.5, 20.0)];

pub fn world_with_floor() -> PhysicsWorld {
    let (mut world, [center, half]) = (PhysicsWorld::new(), FLOOR);
    world
        .insert_collider(ColliderBuilder::cuboid(half.x, half.y, half.z).translation(center), None);
    world
}
