//! glTF files that are damaged.

use stretch_script::Scene;

const MODEL: &[u8] = include_bytes!("../../../../examples/meshes/mannequin.glb");

/// What goes wrong on starting a scene with this model.
fn complaint(name: &str, model: &[u8]) -> Option<String> {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, model).unwrap();
    let scene = format!("duration = 1\n[[skeleton]]\nmodel = {path:?}\nclip = \"kick\"");
    Scene::parse(&scene).unwrap().start().err().map(|error| error.to_string())
}

/// The model, with the first `old` in it replaced by as many bytes.
fn edited(old: &str, new: &str) -> Vec<u8> {
    let (mut model, start) =
        (MODEL.to_vec(), MODEL.windows(old.len()).position(|it| it == old.as_bytes()).unwrap());
    model[start..start + old.len()].copy_from_slice(new.as_bytes());
    model
}

#[test]
fn a_damaged_model_gets_a_short_message_that_names_the_cause() {
    assert_eq!(complaint("whole.glb", MODEL), None);
    let cases = [
        (MODEL[..MODEL.len() / 2].to_vec(), "a glTF file"),
        (b"v 0 0 0".to_vec(), "a glTF file"),
        (edited("\"MAT4\"", "\"MAT3\""), "accessor 0 has the wrong type"),
        (edited("\"children\":[4]", "\"children\":[1]"), "\"chest\" has two parents"),
        (edited("\"kick\"", "\"kiks\""), "kiks"),
    ];
    for (model, cause) in cases {
        let message = complaint("damaged.glb", &model).unwrap();
        assert!(message.contains(cause) && message.len() < 1000, "{message}");
    }
}
