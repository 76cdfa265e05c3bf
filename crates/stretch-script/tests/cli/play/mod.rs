//! What the testbed does to a scene, with no window. Each test of a world runs in 2D and in 3D.

mod limits;
mod mouse;
mod panel;
mod steering;

use stretch_script::Scene;
use stretch_script::play::{Kind, Ray, Sandbox, Vec3};

/// 80 kg on the end of 3 m of rope. `Z` stands for a third coordinate of zero, if there is one.
const PENDULUM: &str = r#"
[[body]]
name = "bob"
position = [0, -3 Z]
shape = { ball = 0.2 }
mass = 80

[[rope]]
name = "line"
from = [0, 0 Z]
to = [0, -3 Z]
fix_from = true
b = "bob"
"#;

/// A square metre that hangs from its top edge.
const SHEET: &str = r#"
[[cloth]]
name = "sheet"
nu = 11
nv = 11
spacing = 0.1
pinned = "top"
damping = 3
"#;

/// The same tables in 2D and in 3D, in a scene that lasts a second.
fn both(tables: &str) -> [Sandbox; 2] {
    [(2, ""), (3, ", 0")].map(|(dim, z)| {
        let text = format!("dim = {dim}\nduration = 1\n{}", tables.replace(" Z", z));
        Sandbox::new(Scene::parse(&text).unwrap()).unwrap()
    })
}

fn run(sandbox: &mut Sandbox, seconds: f64) {
    (0..(seconds / sandbox.dt()).round() as usize).for_each(|_| sandbox.step());
}

fn read(sandbox: &Sandbox, path: &str) -> f32 {
    let (name, quantity) = path.split_once('.').unwrap();
    sandbox.readings(name).into_iter().find(|(it, _)| it == quantity).expect(path).1
}

#[track_caller]
fn assert_near(sandbox: &Sandbox, path: &str, expected: f32, tolerance: f32) {
    let (value, flat) = (read(sandbox, path), sandbox.status().flat);
    assert!((value - expected).abs() <= tolerance, "{path} is {value}, not {expected}; 2D: {flat}");
}

fn names(sandbox: &Sandbox, kind: Kind) -> Vec<String> {
    sandbox.figures().into_iter().filter(|it| it.kind == kind).map(|it| it.name).collect()
}

fn log(sandbox: &Sandbox) -> String {
    sandbox.log().collect::<Vec<_>>().join("\n")
}

fn at(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

/// The ray to a point of the plane z = 0: straight on in 2D, and from one eye in 3D.
fn ray(sandbox: &Sandbox, point: Vec3) -> Ray {
    let eye = if sandbox.status().flat { point + 5.0 * Vec3::Z } else { Vec3::new(1.0, 0.5, 5.0) };
    Ray::new(eye, (point - eye).normalize())
}
