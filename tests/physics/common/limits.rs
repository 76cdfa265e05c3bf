//! What is too large is refused before it is allocated.

use stretch_script::Scene;

use super::lab::*;

/// Asserts that `add` is refused for `field`, having allocated no more than the error's text.
#[track_caller]
fn refused<T>(field: &str, add: impl FnOnce(&mut StretchMut<'_>) -> Result<T, StretchError>) {
    let (mut lab, mut error) = (Lab::new(), None);
    let used = allocation_counter::measure(|| error = add(&mut lab.stretch()).err());
    let error = error.expect("it was accepted").to_string();
    assert!(error.starts_with(&format!("`{field}` is")), "{error}");
    assert!(used.bytes_total < 4096, "{} bytes were allocated", used.bytes_total);
}

#[test]
fn too_many_particles_are_refused() {
    refused("nu", |it| it.add_cloth(ClothBuilder::grid(100_000, 100_000, 0.1)));
    refused("nv", |it| it.add_cloth(ClothBuilder::grid(2, usize::MAX, 0.1)));
    refused("nu × nv", |it| it.add_cloth(ClothBuilder::grid(1025, 1024, 0.1)));
    let ball = SoftShellBuilder::ball(Vector::ZERO, 1.0);
    refused("subdivisions", |it| it.add_soft_shell(ball.subdivisions(6)));
}

#[test]
fn too_large_a_mesh_is_refused() {
    let vertices = vec![Vector::ZERO; (1 << 20) + 1];
    let cloth = ClothBuilder::mesh(vertices.clone(), [[0, 1, 2]]);
    refused("the number of vertices", |it| it.add_cloth(cloth));
    let shell = SoftShellBuilder::mesh(vertices, [[0; DIM]]);
    refused("the number of vertices", |it| it.add_soft_shell(shell));
    let cloth = ClothBuilder::mesh([Vector::ZERO; 3], vec![[0, 1, 2]; (2 << 20) + 1]);
    refused("the number of faces", |it| it.add_cloth(cloth));
}

#[test]
fn too_many_segments_are_refused() {
    let rope = RopeBuilder::new(Vector::ZERO, Vector::X);
    refused("segments", |it| it.add_rope(rope.clone().segments(16_385)));
    let winding = rope.via(vec![Vector::Y; 16_385]);
    refused("the number of points in via", |it| it.add_rope(winding));
    let chain = HingeChainBuilder::new(Vector::ZERO, Vector::X, 1025);
    let mut world = PhysicsWorld::new();
    refused("segments", |_| chain.insert(&mut world));
}

#[test]
fn too_many_substeps_are_refused() {
    let cloth = ClothBuilder::grid(1024, 1024, 0.1);
    refused("substeps", |it| it.add_cloth(cloth.clone().substeps(1025)));
    refused("iterations", |it| it.add_cloth(cloth.iterations(257)));
    let ball = SoftShellBuilder::ball(Vector::ZERO, 1.0);
    refused("substeps", |it| it.add_soft_shell(ball.substeps(1025)));
    refused("max_rapier_substeps", |it| it.set_max_rapier_substeps(1025));
}

/// The error of a scene file, and the bytes that it took to find.
fn refusal_of(text: &str) -> (String, u64) {
    let (text, mut error) = (format!("dim = {DIM}\n{text}"), None);
    let run = || error = Scene::parse(&text).and_then(|scene| scene.run()).err();
    let used = allocation_counter::measure(run).bytes_total;
    (error.expect("it was accepted").to_string(), used)
}

#[test]
fn too_large_a_scene_is_refused_within_a_megabyte() {
    let cloth = "[[cloth]]\nname = 'sky'\nnu = 100_000\nnv = 100_000\nspacing = 0.1";
    for (text, expected) in [
        (format!("duration = 1\n{cloth}"), "`nu` is 100000"),
        ("dt = 0.01\nduration = 1_000_001".into(), "`duration` is 1000001"),
    ] {
        let (error, bytes) = refusal_of(&text);
        assert!(error.contains(expected) && bytes < 1 << 20, "{error}, in {bytes} bytes");
    }
}

#[test]
fn a_hinge_on_too_long_an_arm_is_refused() {
    let mut world = PhysicsWorld::new();
    let far = world.insert_body(RigidBodyBuilder::dynamic().translation(at(7e7, 0.0)));
    let chain = HingeChainBuilder::new(Vector::ZERO, Vector::X, 2).b(far);
    refused("b", |_| chain.insert(&mut world));
}

#[test]
fn a_hinge_chain_as_thin_as_a_needle_is_refused() {
    let chain = HingeChainBuilder::new(Vector::ZERO, Vector::X, 2).radius(1e-6);
    refused("radius", |it| chain.insert(it.world()));
}
