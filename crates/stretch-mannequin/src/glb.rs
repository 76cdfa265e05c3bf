//! The figure as a binary glTF file.

use serde_json::{Value, json};

use crate::{Joint, Mesh, Move, Routine, Sheet, body, rest_pose};

/// Keys in a second.
const RATE: f32 = 60.0;
/// glTF's codes for the types of numbers.
const U16: u32 = 5123;
const F32: u32 = 5126;

#[derive(Default)]
struct Writer {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Writer {
    /// Adds an accessor of items of a `kind` such as `VEC3`, and returns its index.
    fn add<const N: usize>(
        &mut self,
        kind: &str,
        number: u32,
        items: impl IntoIterator<Item = [f32; N]>,
    ) -> usize {
        // Rounded, so that the file is the same whatever the platform's sine is.
        let items: Vec<_> = items
            .into_iter()
            .map(|item| item.map(|x| (x * 4096.0).round() / 4096.0 + 0.0))
            .collect();
        let start = self.data.len();
        for &x in items.as_flattened() {
            if number == F32 {
                self.data.extend(x.to_le_bytes())
            } else {
                self.data.extend((x as u16).to_le_bytes())
            }
        }
        let bound = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..N).filter_map(|i| items.iter().map(|it| it[i]).reduce(pick)))
        };
        let index = self.views.len();
        self.views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start }),
        );
        self.accessors.push(json!({
            "bufferView": index, "componentType": number, "type": kind, "count": items.len(),
            "min": bound(f32::min), "max": bound(f32::max),
        }));
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        index
    }

    fn mesh(&mut self, name: &str, mesh: &Mesh) -> Value {
        let attributes = json!({
            "POSITION": self.add("VEC3", F32, mesh.vertices.iter().map(|it| it.to_array())),
            "JOINTS_0": self.add("VEC4", U16, mesh.joints.iter().map(|&[a, b]| [a, b, 0, 0].map(f32::from))),
            "WEIGHTS_0": self.add("VEC4", F32, mesh.weights.iter().map(|&[a, b]| [a, b, 0.0, 0.0])),
        });
        let indices =
            self.add("SCALAR", U16, mesh.triangles.as_flattened().iter().map(|&it| [it as f32]));
        json!({ "name": name, "primitives": [{ "attributes": attributes, "indices": indices }] })
    }

    fn clip(&mut self, name: &str, routine: &Routine) -> Value {
        let times: Vec<_> =
            (0..=(routine.duration() * RATE) as usize).map(|key| key as f32 / RATE).collect();
        let poses: Vec<_> = times.iter().map(|&time| routine.local_pose(time)).collect();
        let input = self.add("SCALAR", F32, times.iter().map(|&time| [time]));
        let mut tracks = vec![(
            0,
            "translation",
            self.add("VEC3", F32, poses.iter().map(|pose| pose[0].0.to_array())),
        )];
        for joint in (0..Joint::ALL.len())
            .filter(|&joint| poses.iter().any(|pose| !pose[joint].1.is_near_identity()))
        {
            tracks.push((
                joint,
                "rotation",
                self.add("VEC4", F32, poses.iter().map(|pose| pose[joint].1.to_array())),
            ));
        }
        let channel = |(index, &(node, path, _))| json!({ "sampler": index, "target": { "node": node, "path": path } });
        json!({
            "name": name,
            "samplers": Vec::from_iter(tracks.iter().map(|track| json!({ "input": input, "output": track.2 }))),
            "channels": Vec::from_iter(tracks.iter().enumerate().map::<Value, _>(|it: (usize, &(usize, &str, usize))| channel(it))),
        })
    }
}

/// A file with the meshes `body`, `skirt` and `cape`, and the clips `kick`, `crouch` and `routine`.
pub fn glb() -> Vec<u8> {
    let mut writer = Writer::default();
    let meshes = [
        ("body", body()),
        ("skirt", Sheet::skirt(40, 14).mesh),
        ("cape", Sheet::cape(12, 18).mesh),
    ];
    let joint_node = |&joint: &Joint| {
        let children = Vec::from_iter(
            Joint::ALL.iter().filter(|it| it.info().1 == Some(joint)).map(|&it| it as usize),
        );
        let mut node = json!({ "name": joint.info().0, "translation": joint.info().2.to_array() });
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let mesh_nodes = meshes
        .iter()
        .enumerate()
        .map(|(index, it)| json!({ "name": it.0, "mesh": index, "skin": 0 }));
    let nodes = Vec::from_iter(Joint::ALL.iter().map(joint_node).chain(mesh_nodes));
    let unbind = |pose: &rapier_stretch::dim3::JointPose| {
        rapier_stretch::dim3::rapier::glamx::Mat4::from_translation(-pose.translation)
            .to_cols_array()
    };
    let routine = vec![
        Move::Stand,
        Move::Kick,
        Move::Dash,
        Move::Turn,
        Move::Roll,
        Move::Crouch,
        Move::Stand,
    ];
    let clips = [("routine", routine), ("kick", vec![Move::Kick]), ("crouch", vec![Move::Crouch])];
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "stretch-mannequin" },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter([0].into_iter().chain(Joint::ALL.len()..nodes.len())) }],
        "nodes": nodes,
        "skins": [{ "joints": Vec::from_iter(0..Joint::ALL.len()), "inverseBindMatrices": writer.add("MAT4", F32, rest_pose().iter().map(unbind)) }],
        "meshes": Vec::from_iter(meshes.iter().map(|(name, mesh)| writer.mesh(name, mesh))),
        "animations": clips.map(|(name, moves)| writer.clip(name, &Routine(moves))),
    });
    document["buffers"] = json!([{ "byteLength": writer.data.len() }]);
    (document["bufferViews"], document["accessors"]) =
        (writer.views.into(), writer.accessors.into());

    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, total, text_size, data_size] =
        [2, 28 + text.len() + writer.data.len(), text.len(), writer.data.len()]
            .map(|it| (it as u32).to_le_bytes());
    [b"glTF", &version[..], &total, &text_size, b"JSON", &text, &data_size, b"BIN\0", &writer.data]
        .concat()
}
