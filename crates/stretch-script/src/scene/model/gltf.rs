//! glTF files.

use std::path::Path;

use gltf::accessor::{DataType, Dimensions, Iter};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Channel, Interpolation, Property};
use gltf::{Accessor, Buffer, Gltf, Node, Primitive, Semantic};

use super::clip::Track;
use super::{Clip, Joint, Mat4, Model, Quat, SkinnedMesh, Transform, Vec3, Vec4};
use crate::error::{Fault, Result};
use crate::scene::Folder;

/// The most items in an accessor.
const MAX_ITEMS: usize = 1 << 22;
const FLOAT: &[DataType] = &[DataType::F32];
const SHARE: &[DataType] = &[DataType::F32, DataType::U8, DataType::U16];

/// The bytes of each buffer.
struct Buffers(Vec<Vec<u8>>);

pub fn load_gltf(folder: &Folder, name: &str) -> Result<Model> {
    let path = &folder.join(name);
    // A file can have the same flaw in thousands of places.
    let cause = |fault: Fault| String::from_iter(fault.message.chars().take(300));
    read(folder, path)
        .map_err(|fault| Fault::invalid("model", path, format!("a glTF file ({})", cause(fault))))
}

fn read(folder: &Folder, path: &Path) -> Result<Model> {
    let bytes = folder.read(path)?;
    let Gltf { document, blob } =
        Gltf::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .map_err(Fault::new)?;
    let load = |buffer: Buffer<'_>| match buffer.source() {
        gltf::buffer::Source::Bin => Ok(blob.clone().unwrap_or_default()),
        gltf::buffer::Source::Uri(uri) if uri.starts_with("data:") => {
            Err(Fault::new("its data is embedded as text; export it as .glb"))
        }
        gltf::buffer::Source::Uri(uri) => folder
            .read(&path.with_file_name(&*urlencoding::decode(uri).map_err(Fault::new)?))
            .map_err(|fault| Fault::new(format!("{uri:?}: {}", fault.message))),
    };
    let buffers = Buffers(document.buffers().map(load).collect::<Result<_>>()?);

    let joint = |node: Node<'_>| {
        let (translation, rotation, scale) = node.transform().decomposed();
        let rest = Transform {
            translation: translation.into(),
            rotation: Quat::from_array(rotation),
            scale: scale.into(),
        };
        Joint { name: name_of(node.name(), node.index()), parent: None, rest }
    };
    let mut joints: Vec<_> = document.nodes().map(joint).collect();
    for (node, child) in document
        .nodes()
        .flat_map(|node| node.children().map(move |child| (node.index(), child.index())))
    {
        if joints[child].parent.replace(node).is_some() {
            return Err(Fault::new(format!("the node {:?} has two parents", joints[child].name)));
        }
    }
    if let Some(joint) = joints.iter().find(|joint| !joint.rest.matrix().determinant().is_normal())
    {
        return Err(Fault::new(format!(
            "the node {:?} has a scale or a rotation of zero",
            joint.name
        )));
    }
    let mut model = Model::new(joints)?;

    let rest = model.compose(&model.rest());
    for node in document.nodes().filter(|node| node.mesh().is_some()) {
        model.meshes.push(buffers.mesh(&node, &rest)?);
    }
    for clip in document.animations() {
        let channels =
            clip.channels().filter(|it| it.target().property() != Property::MorphTargetWeights);
        let tracks = channels.map(|channel| buffers.track(&channel)).collect::<Result<_>>()?;
        model.clips.push(Clip { name: name_of(clip.name(), clip.index()), tracks });
    }
    Ok(model)
}

fn name_of(name: Option<&str>, index: usize) -> String {
    name.map_or_else(|| index.to_string(), String::from)
}

/// The crate's readers trust an accessor to have the type that its use asks for.
fn check(
    accessor: Option<Accessor<'_>>,
    dimensions: &[Dimensions],
    types: &[DataType],
) -> Result<()> {
    let is_sound = |it: &Accessor<'_>| {
        dimensions.contains(&it.dimensions())
            && types.contains(&it.data_type())
            && (1..=MAX_ITEMS).contains(&it.count())
            && it.view().is_none_or(|view| view.stride().is_none_or(|stride| stride >= it.size()))
            && it.sparse().is_none_or(|sparse| sparse.count() > 0)
    };
    match accessor.filter(|it| !is_sound(it)) {
        Some(it) => Err(Fault::new(format!("accessor {} has the wrong type or size", it.index()))),
        None => Ok(()),
    }
}

fn cut_short(what: &str) -> Fault {
    Fault::new(format!("the data of {what} is missing or cut short"))
}

impl Buffers {
    fn get(&self, buffer: &Buffer<'_>) -> Option<&[u8]> {
        self.0.get(buffer.index()).map(Vec::as_slice)
    }

    /// All the triangles of a node, put on the `rest` pose.
    fn mesh(&self, node: &Node<'_>, rest: &[Mat4]) -> Result<SkinnedMesh> {
        let mut mesh =
            SkinnedMesh { name: name_of(node.name(), node.index()), ..SkinnedMesh::default() };
        let mut bones = vec![(node.index(), rest[node.index()])];
        if let Some(skin) = node.skin() {
            check(skin.inverse_bind_matrices(), &[Dimensions::Mat4], FLOAT)?;
            let mut inverse_binds =
                skin.reader(|it| self.get(&it)).read_inverse_bind_matrices().into_iter().flatten();
            let mut unbind =
                || inverse_binds.next().map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array_2d(&it));
            bones = skin
                .joints()
                .map(|joint| (joint.index(), rest[joint.index()] * unbind()))
                .collect();
        }
        let primitives = node.mesh().into_iter().flat_map(|it| it.primitives());
        for primitive in primitives.filter(|it| it.mode() == gltf::mesh::Mode::Triangles) {
            self.add_primitive(&mut mesh, &primitive, &bones, node.skin().is_some())?;
        }
        Ok(mesh)
    }

    /// `bones` has each joint of the skin, with the map from the mesh to the rest pose.
    fn add_primitive(
        &self,
        mesh: &mut SkinnedMesh,
        primitive: &Primitive<'_>,
        bones: &[(usize, Mat4)],
        is_skinned: bool,
    ) -> Result<()> {
        check(primitive.get(&Semantic::Positions), &[Dimensions::Vec3], FLOAT)?;
        check(primitive.get(&Semantic::Joints(0)), &[Dimensions::Vec4], &SHARE[1..])?;
        check(primitive.get(&Semantic::Weights(0)), &[Dimensions::Vec4], SHARE)?;
        check(
            primitive.indices(),
            &[Dimensions::Scalar],
            &[DataType::U8, DataType::U16, DataType::U32],
        )?;
        let (reader, first, what) = (
            primitive.reader(|it| self.get(&it)),
            mesh.vertices.len(),
            format!("the mesh {:?}", mesh.name),
        );
        let vertices: Vec<_> =
            reader.read_positions().ok_or_else(|| cut_short(&what))?.map(Vec3::from).collect();
        let skins: Vec<_> = match reader.read_joints(0).zip(reader.read_weights(0)) {
            Some((joints, weights)) if is_skinned => {
                joints.into_u16().zip(weights.into_f32()).collect()
            }
            _ => vec![([0; 4], [1.0, 0.0, 0.0, 0.0]); vertices.len()],
        };
        let indices: Vec<_> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or_else(|| cut_short(&what))?.into_u32().collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        if skins.len() != vertices.len() || indices.iter().any(|&it| it as usize >= vertices.len())
        {
            return Err(cut_short(&what));
        }
        for (index, (vertex, (joints, weights))) in vertices.into_iter().zip(skins).enumerate() {
            let (total, used) = (
                weights.iter().sum::<f32>(),
                [0, 1, 2, 3].map(|i| if weights[i] > 0.0 { joints[i] as usize } else { 0 }),
            );
            if total <= 0.0 || used.iter().any(|&it| it >= bones.len()) {
                return Err(Fault::new(format!(
                    "vertex {} of {what} has the joints {joints:?} and the weights {weights:?}",
                    first + index
                )));
            }
            let weights = weights.map(|weight| weight / total);
            mesh.vertices
                .push((0..4).map(|i| bones[used[i]].1.transform_point3(vertex) * weights[i]).sum());
            mesh.joints.push(used.map(|it| bones[it].0));
            mesh.weights.push(weights);
        }
        mesh.triangles.extend(
            indices
                .as_chunks()
                .0
                .iter()
                .map(|corners: &[u32; 3]| corners.map(|it| it + first as u32)),
        );
        self.add_attributes(mesh, primitive, first)
    }

    /// Adds the colours and the custom numbers of the vertices from `first` on.
    fn add_attributes(
        &self,
        mesh: &mut SkinnedMesh,
        primitive: &Primitive<'_>,
        first: usize,
    ) -> Result<()> {
        let mut add = |name: String, values: &mut dyn Iterator<Item = f32>| {
            let all = mesh.attributes.entry(name).or_default();
            all.resize(first, 0.0);
            all.extend(values);
        };
        for (semantic, accessor) in primitive.attributes() {
            match semantic {
                Semantic::Colors(set) => {
                    check(Some(accessor), &[Dimensions::Vec3, Dimensions::Vec4], SHARE)?;
                    let colors = primitive.reader(|it| self.get(&it)).read_colors(set);
                    let colors: Vec<_> =
                        colors.into_iter().flat_map(|it| it.into_rgba_f32()).collect();
                    "rgba".chars().enumerate().for_each(|(i, part)| {
                        add(format!("COLOR_{set}.{part}"), &mut colors.iter().map(|it| it[i]))
                    });
                }
                Semantic::Extras(name)
                    if check(Some(accessor.clone()), &[Dimensions::Scalar], FLOAT).is_ok() =>
                {
                    add(
                        format!("_{name}"),
                        &mut Iter::<f32>::new(accessor, |it| self.get(&it)).into_iter().flatten(),
                    );
                }
                _ => {}
            }
        }
        mesh.attributes.values_mut().for_each(|values| values.resize(mesh.vertices.len(), 0.0));
        Ok(())
    }

    fn track(&self, channel: &Channel<'_>) -> Result<Track> {
        let (sampler, property) = (channel.sampler(), channel.target().property());
        check(Some(sampler.input()), &[Dimensions::Scalar], FLOAT)?;
        match property {
            Property::Rotation => check(
                Some(sampler.output()),
                &[Dimensions::Vec4],
                &[SHARE, &[DataType::I8, DataType::I16]].concat(),
            )?,
            _ => check(Some(sampler.output()), &[Dimensions::Vec3], FLOAT)?,
        }
        let reader = channel.reader(|it| self.get(&it));
        let times: Vec<_> = reader.read_inputs().into_iter().flatten().collect();
        let values: Vec<_> = match reader.read_outputs() {
            Some(ReadOutputs::Translations(all) | ReadOutputs::Scales(all)) => {
                all.map(|it| Vec3::from(it).extend(0.0)).collect()
            }
            Some(ReadOutputs::Rotations(all)) => all.into_f32().map(Vec4::from).collect(),
            _ => Vec::new(),
        };
        let interpolation = sampler.interpolation();
        if times.is_empty()
            || values.len()
                != times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 }
        {
            return Err(cut_short(&format!("clip {}", channel.animation().index())));
        }
        Ok(Track { joint: channel.target().node().index(), property, interpolation, times, values })
    }
}
