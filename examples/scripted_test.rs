//! Pinning a piece of physics with a scene. In a `#[test]`, the body of `main` works as it is, and
//! `stretch_script::assert_passes("tests/scenes")` plays a whole folder of files.

use stretch_script::{Scene, SceneError};

const SCENE: &str = r#"
duration = 3

[[body]]
name = "lamp"
position = [0, -1, 0]
mass = 2

[[link]]
name = "flex"
anchor_a = [0, 0, 0]
b = "lamp"
stiffness = 400
damping = 30
break_force = 100

# At rest it carries the lamp's weight, 2 kg · 9.81 m/s².
[[expect]]
value = "flex.force"
at = 1.9
near = 19.62
tolerance = 0.2

# Someone swings from it.
[[command]]
at = 2
do = "body.set_force"
body = "lamp"
force = [0, -700, 0]

[[expect]]
event = "stretch:break"
name = "flex"
during = [2, 2.2]
"#;

fn main() -> Result<(), SceneError> {
    let scene = Scene::parse(SCENE)?;
    scene.assert_passes();
    println!("{}", scene.run()?);
    Ok(())
}
