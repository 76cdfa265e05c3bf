//! What is drawn.

use super::prelude::*;

fn middle(points: &[Vect]) -> Vect {
    points.iter().sum::<Vect>() / points.len() as f32
}

#[test]
fn between_steps_what_is_tied_to_a_body_is_drawn_on_it() {
    for (substeps, is_interpolated) in [(1, true), (4, true), (1, false)] {
        let mut game =
            Game::in_mode(TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps }, 0.007);
        let bob = game.ball(v(1.0, 0.0), 5.0);
        game.edit::<Velocity>(bob).linear = v(0.0, -4.0);
        if is_interpolated {
            game.insert(bob, TransformInterpolation::default());
        }
        let thin = StretchMeshSync::with_radius(0.001);
        let cape = Cloth::grid(2, 2, 0.1).pinned([0]).one_way(true);
        let drawn = [
            game.spawn((Rope::between(v(0.0, 0.0), bob).segments(4), thin, placed(v(7.0, 7.0)))),
            game.spawn((Link::between(v(2.0, 0.0), bob).stiffness(1.0), thin)),
            game.spawn((cape, thin, ChildOf(bob))),
        ];
        game.run(3);
        for _ in 0..15 {
            game.run(1);
            for entity in drawn {
                let gaps =
                    game.vertices(entity).into_iter().map(|it| it.distance(game.position(bob)));
                let gap = gaps.fold(f32::MAX, f32::min);
                // The bob goes 70 mm in a step.
                assert!(gap < 0.006, "a gap of {gap} m with {substeps} substeps");
            }
        }
    }
}

#[test]
fn a_cloths_mesh_is_its_particles_and_opens_where_it_is_cut() {
    let mut game = Game::new();
    let place = placed(v(1.0, 0.0)).with_scale(Vec3::splat(2.0));
    let cloth =
        game.spawn((Cloth::grid(3, 5, 0.05).pinned(Pins::Top), place, StretchMeshSync::default()));
    game.run(2);
    assert_all_near(&game.vertices(cloth), game.context().cloth(cloth).unwrap().positions(), 1e-5);

    game.command(Cut::blade(blade(v(0.0, -0.21), v(3.0, -0.21))));
    game.run(25);
    assert!(game.heard::<CutEvent>()[0].torn > 0);
    let (vertices, mesh) = (game.vertices(cloth), game.mesh(cloth));
    assert!(vertices.len() > 15 && vertices.iter().any(|it| it.y < -0.6), "a piece has fallen");
    assert_eq!(mesh.attribute(Mesh::ATTRIBUTE_UV_0).unwrap().len(), vertices.len());
    let corners: Vec<_> = mesh.indices().unwrap().iter().map(|it| vertices[it]).collect();
    for [a, b, c] in corners.as_chunks().0 {
        assert!(a.distance(*b).max(b.distance(*c)) < 0.16, "no triangle spans the cut");
    }
}

#[test]
fn a_soft_body_is_covered_once() {
    let mut game = Game::new();
    let half = v(0.1, 0.0) + 0.1;
    let jelly = game.spawn((
        SoftShell::cuboid(half).subdivisions(2),
        placed(v(1.0, 0.0)),
        StretchMeshSync::default(),
    ));
    game.run(5);
    assert_near(middle(&game.vertices(jelly)), game.position(jelly), 0.01);
    let area: f32 = game.mesh(jelly).triangles().unwrap().map(|it| it.area()).sum();
    let expected = if half.to_array().len() == 2 { 0.08 } else { 0.4 };
    assert_share(area, expected, 0.02);
}

#[test]
fn a_mesh_that_others_share_is_left_alone() {
    let mut game = Game::new();
    let shared = game.world().resource_mut::<Assets<Mesh>>().add(round_mesh());
    let rope = Rope::new(v(0.0, 0.0), v(1.0, 0.0)).segments(2);
    let rope = game.spawn((rope, MeshHandle::from(shared.clone()), StretchMeshSync::default()));
    game.run(2);
    assert_ne!(game.get::<MeshHandle>(rope).0, shared);
    let kept = game.world().resource::<Assets<Mesh>>().get(&shared).unwrap().count_vertices();
    assert_eq!(kept, round_mesh().count_vertices());
}

#[test]
fn debug_lines_go_to_gizmos() {
    let mut game = Game::with_plugins(FIXED, DT, |app| {
        app.add_plugins((
            RapierPhysicsPlugin::<NoUserData>::default(),
            <RapierStretchPlugin>::default(),
        ))
        .add_plugins((bevy::gizmos::GizmoPlugin, StretchDebugRenderPlugin));
    });
    game.spawn(Link::between(v(1.0, 2.0), v(3.0, 4.0)));
    game.run(1);
    let line = [Vec3::new(1.0, 2.0, 0.0), Vec3::new(3.0, 4.0, 0.0)];
    let drawn = game.world().resource::<Assets<GizmoAsset>>();
    assert!(drawn.iter().any(|(_, it)| it.list_positions.as_chunks().0.contains(&line)));
}
