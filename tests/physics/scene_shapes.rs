//! The shapes that a scene can give a body.

use stretch_script::Scene;

/// Each has a level top at y = 0.5 around x = 1, in 2D and in 3D.
const GROUNDS: [[&str; 2]; 5] = [
    [
        "round_cuboid = { half_extents = [2, 0.3], radius = 0.2 }",
        "round_cuboid = { half_extents = [2, 0.3, 1], radius = 0.2 }",
    ],
    [
        "convex_hull = [[-2, 0.5], [2, 0.5], [0, -1], [0, 0]]",
        "convex_hull = [[-2, 0.5, 0], [2, 0.5, 1], [2, 0.5, -1], [0, -1, 0], [0, 0, 0]]",
    ],
    [
        "polyline = [[-2, 1], [0, 0.5], [2, 0.5]]",
        "polyline = [[-2, 1, 0], [0, 0.5, 0], [2, 0.5, 0]]",
    ],
    [
        "trimesh = { vertices = [[-2, 0.5], [0, -1], [2, 0.5]], triangles = [[0, 1, 2]] }",
        "trimesh = { vertices = [[-2, 0.5, 0], [2, 0.5, 1], [2, 0.5, -1]], triangles = [[0, 1, 2]] }",
    ],
    [
        "heightfield = { heights = [1, 0.25, 0.25], scale = [4, 2] }",
        "heightfield = { heights = [[1, 0.25, 0.25], [1, 0.25, 0.25]], scale = [4, 2, 3] }",
    ],
];

fn scene(dim: usize, kind: &str, shape: &str) -> Result<Scene, stretch_script::SceneError> {
    let position = &[1.0, 1.0, 0.0][..dim];
    Scene::parse(&format!(
        "dim = {dim}
        duration = 1.5
        body = [
          {{ name = 'ground', kind = '{kind}', shape = {{ {shape} }} }},
          {{ name = 'ball', position = {position:?}, shape = {{ ball = 0.1 }} }},
        ]
        expect = [
          {{ value = 'ball.position.y', near = 0.6, tolerance = 0.006 }},
          {{ value = 'ground.speed', near = 14.715, tolerance = 0.01 }},
        ]"
    ))
}

/// A ball rests on each shape at its radius, and the replay has both. Let go, each falls at g.
#[test]
fn every_shape_holds_a_ball_and_is_drawn() {
    for (dim, shape) in GROUNDS.iter().flat_map(|shapes| [2, 3].into_iter().zip(shapes)) {
        let (report, replay) = scene(dim, "fixed", shape).unwrap().record().unwrap();
        assert!(report.expectations[0].passed, "{shape}\n{report}");
        assert!(!replay.to_html().contains(r#""indices":[]"#), "{shape}");
        let report = scene(dim, "dynamic", shape).unwrap().run().unwrap();
        assert!(report.expectations[1].passed, "{shape}\n{report}");
    }
}

#[test]
fn a_bad_shape_is_named() {
    for (dim, shape, field) in [
        (2, "convex_hull = [[0, 0], [1, 1], [2, 2]]", "`convex_hull`"),
        (2, "convex_hull = [[1, 1], [1, 1], [1, 1]]", "`convex_hull`"),
        (3, "convex_hull = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]", "`convex_hull`"),
        (3, "polyline = [[0, 0, 0]]", "`polyline`"),
        (2, "polyline = [[0, 0], [nan, 0]]", "`polyline`"),
        (
            2,
            "trimesh = { vertices = [[0, 0], [1, 0], [0, 1]], triangles = [[0, 1, 3]] }",
            "`triangles`",
        ),
        (2, "trimesh = { vertices = [[0, 0], [1, 0], [0, 1]], triangles = [] }", "`triangles`"),
        (2, "heightfield = { heights = [1], scale = [1, 1] }", "`heights`"),
        (2, "heightfield = { heights = [1, inf], scale = [1, 1] }", "`heights`"),
        (3, "heightfield = { heights = [[1, 2], [3]], scale = [1, 1, 1] }", "`heights`"),
        (3, "heightfield = { heights = [[1], [3]], scale = [1, 1, 1] }", "`heights`"),
        (3, "round_cuboid = { half_extents = [1, 1, 1], radius = 0 }", "`radius`"),
    ] {
        let error = scene(dim, "fixed", shape).and_then(|scene| scene.run()).unwrap_err();
        assert!(error.message.contains(field), "{error}");
    }
}
