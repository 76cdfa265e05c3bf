//! Dressed characters, and hair.

use std::rc::Rc;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;
use stretch_mannequin::{Mesh, Move, Routine, Sheet};

use crate::engines::{self, Driven, OURS, Result};
use crate::gauge;
use crate::race::{Entrant, Race};

const STEPS: usize = 360;
const CHARACTERS: usize = 20;
/// In 1/s.
pub const DAMPING: f32 = 1.0;

/// A mesh with no seam, and the maximum distance of each vertex in m.
pub struct Piece {
    pub mesh: Mesh,
    pub max_distances: Vec<f32>,
}

/// For each step, the pose of each character.
pub type Film = Rc<Vec<Vec<Vec<JointPose>>>>;

impl Piece {
    /// Its top row is pinned, and its hem may go 1 m from its skin.
    fn new(sheet: &Sheet) -> Self {
        let Mesh { vertices, triangles, joints, weights } = &sheet.mesh;
        let first = |vertex: usize| {
            vertices.iter().position(|&it| it == vertices[vertex]).unwrap_or(vertex)
        };
        let kept = Vec::from_iter((0..vertices.len()).filter(|&vertex| first(vertex) == vertex));
        let (depths, welded) = (Vec::from_iter(sheet.depths()), |vertex: u32| {
            kept.partition_point(|&it| it < first(vertex as usize)) as u32
        });
        let mesh = Mesh {
            vertices: kept.iter().map(|&it| vertices[it]).collect(),
            triangles: triangles.iter().map(|corners| corners.map(welded)).collect(),
            joints: kept.iter().map(|&it| joints[it]).collect(),
            weights: kept.iter().map(|&it| weights[it]).collect(),
        };
        Self { mesh, max_distances: kept.iter().map(|&it| depths[it].sqrt()).collect() }
    }
}

/// Twenty characters side by side, each with a skirt of 600 particles and a cape of 400 on 12 colliders. They run, kick and crouch,
/// each in its own time.
pub fn crowd() -> Result<Race> {
    let outfit = [Piece::new(&Sheet::skirt(40, 15)), Piece::new(&Sheet::cape(16, 25))];
    let routine = Routine(vec![Move::Stand, Move::Run, Move::Kick, Move::Crouch]);
    let pose = |step: usize, character: usize| {
        let (time, place) = (
            step as f32 / 60.0 + 0.04 * character as f32,
            JointPose::from_translation([4.0 * character as f32, 0.0, 0.0]),
        );
        Vec::from_iter(routine.pose(time).into_iter().map(|joint| place * joint))
    };
    let film: Film = Rc::new(
        (0..STEPS).map(|step| (0..CHARACTERS).map(|it| pose(step, it)).collect()).collect(),
    );

    let (mut rest, mut edges) = (Vec::new(), Vec::new());
    for Piece { mesh, .. } in outfit.iter().cycle().take(2 * CHARACTERS) {
        let first = rest.len() as u32;
        edges.extend(
            mesh.triangles
                .iter()
                .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
                .filter(|[a, b]| a < b)
                .map(|it| it.map(|end| first + end)),
        );
        rest.extend(&mesh.vertices);
    }
    let gauges = || gauge::stretches(&rest, &edges);

    let ours = Entrant::twice(OURS, "defaults", gauges(), || {
        let (mut host, film) = (engines::host(PhysicsWorld::new())?, film.clone());
        let mut skeletons = Vec::new();
        for _ in 0..CHARACTERS {
            let mut stretch = host.stretch()?;
            let skeleton = stretch.add_skeleton(stretch_mannequin::skeleton())?;
            for Piece { mesh, max_distances } in &outfit {
                let Mesh { vertices, triangles, joints, weights } = mesh.clone();
                let garment = GarmentBuilder::new(skeleton, vertices, triangles)
                    .weights(joints, weights)
                    .damping(DAMPING);
                stretch.add_garment(garment.paint(Paint::MaxDistance, max_distances.clone()))?;
            }
            skeletons.push(skeleton);
        }
        Ok(Driven::new(host, move |host: &mut PhysicsHost, step: usize| {
            pose_all(host, &skeletons, &film[step])
        }))
    })?;
    #[allow(unused_mut)]
    let mut entrants = vec![ours];
    #[cfg(feature = "jolt")]
    for iterations in [5, 16, 48] {
        let crowd = || Ok(engines::jolt_crowd::Crowd::new(&outfit, film.clone(), iterations));
        entrants.push(Entrant::new(
            engines::JOLT,
            format!("{iterations} iterations"),
            gauges(),
            crowd,
        )?);
    }
    Ok(Race { steps: STEPS, entrants })
}

/// A hundred strands of 8 joints on a head that walks, nods and turns, with the head and the shoulders as colliders.
pub fn bone_chains() -> Result<Race> {
    const STRANDS: usize = 100;
    const JOINTS: usize = 8;
    let (mut parents, mut rest) = (vec![None], vec![JointPose::IDENTITY]);
    for (strand, joint) in
        (0..STRANDS).flat_map(|strand| (0..JOINTS).map(move |joint| (strand, joint)))
    {
        let (sin, cos) = (2.4 * strand as f32).sin_cos();
        let out = Vector::new(cos, 0.2 + strand as f32 / STRANDS as f32, sin).normalize();
        parents.push(Some(if joint == 0 { 0 } else { rest.len() - 1 }));
        rest.push(JointPose::from_translation(
            out * 0.125 + out.with_y(-0.4) * (0.04 * joint as f32),
        ));
    }
    let pose = |step: usize| {
        let time = step as f32 / 60.0;
        let turn = Rotation::from_rotation_y((3.0 * time).sin())
            * Rotation::from_rotation_x(0.3 * (5.0 * time).sin());
        let head = JointPose::new([time.sin(), 0.05 * (9.0 * time).sin(), 0.0], turn, Vector::ONE);
        vec![Vec::from_iter(rest.iter().map(|&joint| head * joint))]
    };
    let film: Film = Rc::new((0..STEPS).map(pose).collect());

    let ours = Entrant::twice(OURS, "defaults", Vec::new(), || {
        let (mut host, film) = (PhysicsHost::with_stretch(PhysicsWorld::new()), film.clone());
        let mut stretch = host.stretch()?;
        let shoulders =
            BoneCollider::sphere(0, 0.07).offsets([-0.2, -0.25, 0.0], [0.2, -0.25, 0.0]);
        let skeleton = stretch.add_skeleton(
            SkeletonBuilder::new(parents.clone(), &rest)
                .colliders([BoneCollider::sphere(0, 0.1), shoulders]),
        )?;
        for strand in 0..STRANDS {
            stretch.add_bone_chain(BoneChainBuilder::new(skeleton, 1 + JOINTS * strand))?;
        }
        Ok(Driven::new(host, move |host: &mut PhysicsHost, step: usize| {
            pose_all(host, &[skeleton], &film[step])
        }))
    })?;
    Ok(Race { steps: STEPS, entrants: vec![ours] })
}

fn pose_all(host: &mut PhysicsHost, skeletons: &[SkeletonHandle], poses: &[Vec<JointPose>]) {
    let mut stretch = host.stretch().expect("the capability is registered");
    for (&skeleton, pose) in skeletons.iter().zip(poses) {
        stretch.skeleton_mut(skeleton).and_then(|it| it.set_pose(pose)).expect("the pose is sound");
    }
}
