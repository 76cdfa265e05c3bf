//! Building skeletons, garments and bone chains.

use std::collections::BTreeMap;

use super::Sim;
use super::actor::{Actor, point_of, pose_of};
use super::build::{configure, with_settings};
use super::lib::*;
use super::rapier::*;
use super::values::{optional, size, vector};
use crate::error::{Fault, Result};
use crate::scene::model::{Joint, Model, SkinnedMesh, Transform, Vec3, find, load_gltf};
use crate::scene::{
    BoneChainTable, BoneColliderTable, GarmentTable, MeshTable, PaintTable, SkeletonJointTable,
    SkeletonTable,
};

/// A mesh of a garment, on the rest pose.
struct Piece {
    vertices: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
    /// Its place among the model's meshes, if it is one of them.
    index: Option<usize>,
}

impl Sim {
    pub(super) fn add_skeleton(&mut self, table: &SkeletonTable) -> Result<SkeletonHandle> {
        let model = match (&table.model, &table.joints) {
            (Some(path), None) => load_gltf(&self.folder, path)?,
            (None, Some(joints)) => model_of(joints)?,
            _ => return Err(Fault::new("a skeleton needs one of `model` and `joints`")),
        };
        let scale = size("scale", table.scale.unwrap_or(1.0))?;
        let rest = model.compose(&model.rest());
        let skeleton = SkeletonBuilder::new(
            model.joints.iter().map(|it| it.parent),
            rest.iter().map(|it| pose_of(it, scale)),
        );
        let colliders =
            table.colliders.iter().map(|it| collider(it, &model)).collect::<Result<Vec<_>>>()?;
        let handle = self.host.stretch()?.add_skeleton(configure!(
            skeleton.colliders(colliders),
            table,
            name
        ))?;

        self.actors.push(Actor::new(handle, model, scale));
        let last = self.actors.len() - 1;
        let actor = &mut self.actors[last];
        for name in &table.hide {
            actor.is_hidden[actor.model.mesh("hide", name)?] = true;
        }
        actor.teleport(&table.position, &table.rotation)?;
        actor.steer(&table.velocity, &table.angular_velocity, 0.0)?;
        table
            .clip
            .iter()
            .try_for_each(|clip| actor.play(clip, 0.0, 1.0, table.looped.unwrap_or(true)))?;
        self.host.stretch()?.skeleton_mut(handle)?.set_pose(actor.advance(0.0))?;
        Ok(handle)
    }

    pub(super) fn add_garment(&mut self, table: &GarmentTable) -> Result<GarmentHandle> {
        let Actor { skeleton, model, scale, .. } = self.actor(&table.skeleton)?.clone();
        let piece = |field, mesh| self.garment_mesh(field, mesh, table, (&model, scale));
        let (own, fine) = (
            piece("mesh", &table.mesh)?,
            table.render_mesh.as_ref().map(|it| piece("render_mesh", it)).transpose()?,
        );
        let source = own.index.map(|index| &model.meshes[index]);

        let garment = GarmentBuilder::new(skeleton, own.vertices.clone(), own.triangles);
        let mut garment = match (&table.on_joint, &table.weights_from, source) {
            (Some(joint), None, _) => garment.on_joint(model.joint("on_joint", joint)?),
            (None, Some(body), _) => {
                let SkinnedMesh { vertices, triangles, joints, weights, .. } =
                    model.meshes[model.mesh("weights_from", body)?].clone();
                garment.weights_from(
                    vertices.into_iter().map(|it| point_of(it) * scale),
                    triangles,
                    joints,
                    weights,
                )
            }
            (None, None, Some(mesh)) => garment.weights(mesh.joints.clone(), mesh.weights.clone()),
            _ => return Err(Fault::new("this garment needs one of `on_joint` and `weights_from`")),
        };
        for (paint, values) in table.paints() {
            garment = garment
                .paint(paint, painted(values, &own.vertices, source.map(|it| &it.attributes))?);
        }
        if let Some(height) = table.pin_above {
            let top = own.vertices.iter().map(|it| it.y).fold(f32::MIN, f32::max);
            if !(..=top).contains(&height) {
                return Err(Fault::invalid(
                    "pin_above",
                    height,
                    format!("at most {top}, the top of the mesh"),
                ));
            }
            garment =
                garment.pins((0..own.vertices.len()).filter(|&it| own.vertices[it].y >= height));
        }
        if let Some(root) = &table.root {
            garment = garment.root(model.joint("root", root)?);
        }
        let garment = with_settings!(
            configure!(garment, table, name, pins, colliders; wind),
            table,
            GarmentSetting
        );
        let handle = self.host.stretch()?.add_garment(garment)?;

        let hidden = [own.index, fine.as_ref().and_then(|it| it.index)];
        let added = self.host.stretch_ref()?.garment(handle)?;
        let bound =
            fine.map(|it| GarmentMesh::bound(added, it.vertices, it.triangles)).transpose()?;
        let actor = self.actor(&table.skeleton)?;
        hidden.into_iter().flatten().for_each(|index| actor.is_hidden[index] = true);
        actor.render_meshes.extend(bound.map(|mesh| (handle, mesh)));
        Ok(handle)
    }

    pub(super) fn add_bone_chain(&mut self, table: &BoneChainTable) -> Result<BoneChainHandle> {
        let actor = self.actor(&table.skeleton)?;
        let chain = BoneChainBuilder::new(actor.skeleton, actor.model.joint("root", &table.root)?);
        let chain = with_settings!(
            configure!(chain, table, name, colliders; wind),
            table,
            BoneChainSetting
        );
        Ok(self.host.stretch()?.add_bone_chain(chain)?)
    }

    fn garment_mesh(
        &self,
        field: &'static str,
        mesh: &MeshTable,
        table: &GarmentTable,
        (model, scale): (&Model, f32),
    ) -> Result<Piece> {
        let mut piece = match mesh {
            MeshTable::File(name) if !name.to_ascii_lowercase().ends_with(".obj") => {
                let index = model.mesh(field, name)?;
                let vertices =
                    model.meshes[index].vertices.iter().map(|&it| point_of(it) * scale).collect();
                Piece {
                    vertices,
                    triangles: model.meshes[index].triangles.clone(),
                    index: Some(index),
                }
            }
            _ => self.mesh(mesh).map(|it| Piece {
                vertices: it.vertices,
                triangles: it.faces,
                index: None,
            })?,
        };
        let (scale, shift) = (
            size("scale", table.scale.unwrap_or(1.0))?,
            optional("translation", &table.translation)?,
        );
        piece
            .vertices
            .iter_mut()
            .for_each(|vertex| *vertex = *vertex * scale + shift.unwrap_or_default());
        Ok(piece)
    }
}

fn model_of(tables: &[SkeletonJointTable]) -> Result<Model> {
    let place = |it: &SkeletonJointTable| -> Result<Vec3> {
        let position = vector("position", &it.position)?;
        Ok(Vec3::from_array(std::array::from_fn(
            |axis| if axis < DIM { position[axis] } else { 0.0 },
        )))
    };
    let joint = |table: &SkeletonJointTable| {
        let names = || tables.iter().map(|it| it.name.as_str());
        let parent =
            table.parent.as_ref().map(|name| find("parent", name, "joint", names())).transpose()?;
        let origin = parent.map_or(Ok(Vec3::ZERO), |parent| place(&tables[parent]))?;
        Ok(Joint { name: table.name.clone(), parent, rest: Transform::at(place(table)? - origin) })
    };
    Model::new(tables.iter().map(joint).collect::<Result<_>>()?)
}

fn collider(table: &BoneColliderTable, model: &Model) -> Result<BoneCollider> {
    let from = model.joint("from", &table.from)?;
    let to = table.to.as_ref().map_or(Ok(from), |name| model.joint("to", name))?;
    let offset = optional("offset", &table.offset)?.unwrap_or_default();
    let collider =
        BoneCollider::tapered(from, to, table.radius, table.to_radius.unwrap_or(table.radius));
    Ok(collider.offsets(offset, optional("to_offset", &table.to_offset)?.unwrap_or(offset)))
}

fn painted(
    table: &PaintTable,
    vertices: &[Vector],
    attributes: Option<&BTreeMap<String, Vec<f32>>>,
) -> Result<Vec<f32>> {
    // Either end may be infinite.
    let between = |[from, to]: [f32; 2], share: f32| match share {
        ..=0.0 => from,
        1.0.. => to,
        _ => from * (1.0 - share) + to * share,
    };
    Ok(match table {
        PaintTable::Same(value) => vec![*value; vertices.len()],
        PaintTable::Each(values) => values.clone(),
        PaintTable::Gradient { from, to, values } => {
            let (start, end) = (vector("from", from)?, vector("to", to)?);
            if start == end {
                return Err(Fault::invalid("to", to, "another point than `from`"));
            }
            vertices
                .iter()
                .map(|&it| {
                    between(*values, (it - start).dot(end - start) / start.distance_squared(end))
                })
                .collect()
        }
        PaintTable::Attribute { attribute, values } => {
            let known = Vec::from_iter(attributes.into_iter().flat_map(BTreeMap::keys));
            let unknown = || {
                Fault::invalid("attribute", attribute, format!("one that the mesh has: {known:?}"))
            };
            let shares = attributes.and_then(|all| all.get(attribute)).ok_or_else(unknown)?;
            shares
                .iter()
                .map(|&share| values.map_or(share, |values| between(values, share)))
                .collect()
        }
    })
}
