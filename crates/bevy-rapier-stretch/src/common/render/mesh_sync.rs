//! Meshes that follow their objects.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use rapier_stretch::{ObjectHandle, StretchError};

use super::Frame;
use super::common::bevy_rapier::prelude::{RapierContextSimulation, Vect};
use super::common::context::StretchContext;
use super::common::drawing::MeshHandle;
use super::common::hinge_chain::{HingeChainState, HingeSegment};
use super::common::objects::{Built, Cloth, Link, Object, Rope, SoftShell, SoftSolid};
use super::common::scene::Membership;
use super::common::space;
use super::common::ties::{Anchor, Tie};
use super::sketch::Sketch;
use crate::error::{ComponentError, Report};

/// The radius of a link, which has none of its own, in m.
const LINK_RADIUS: f32 = 0.01;

/// Gives its entity a mesh that follows its link, rope, hinge chain, cloth or soft body, through cuts and tears.
///
/// The plugin inserts a `Mesh3d`, or in 2D a `Mesh2d`, in place of any that the entity had. Add a material yourself.
/// A cloth is one sheet, so its material should be drawn from both sides.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[require(Transform, Visibility, Sketch, Drawn)]
#[non_exhaustive]
pub struct StretchMeshSync {
    /// The radius to draw a link, a rope or a chain with, in m. Default: its own, or 1 cm for a link.
    pub radius: Option<f32>,
}

impl StretchMeshSync {
    /// Sets [`radius`](#structfield.radius), in m.
    pub fn with_radius(radius: f32) -> Self {
        Self { radius: Some(radius) }
    }
}

/// What an entity's mesh shows.
#[derive(Component, Default)]
pub(super) struct Drawn {
    mesh: Option<Handle<Mesh>>,
    object: Option<ObjectHandle>,
    /// The frame that it was drawn in, if the object was asleep.
    asleep_in: Option<Frame>,
}

#[derive(QueryData)]
pub(super) struct Source {
    context: &'static StretchContext,
    simulation: &'static RapierContextSimulation,
    links: &'static Built<Link>,
    ropes: &'static Built<Rope>,
    cloths: &'static Built<Cloth>,
    shells: &'static Built<SoftShell>,
    solids: &'static Built<SoftSolid>,
}

#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    contexts: Query<'w, 's, Source>,
    membership: Membership<'w, 's>,
    globals: Query<'w, 's, &'static GlobalTransform>,
    chains: Query<'w, 's, &'static HingeChainState>,
    segments: Query<'w, 's, (&'static HingeSegment, &'static GlobalTransform)>,
}

pub(super) fn sync(
    mut entities: Query<(Entity, Ref<StretchMeshSync>, &GlobalTransform, &mut Sketch, &mut Drawn)>,
    sources: Sources,
    meshes: Option<ResMut<Assets<Mesh>>>,
    (mut report, mut commands): (Report, Commands),
) {
    let Some(mut meshes) = meshes else { return };
    for (entity, sync, &global, mut sketch, mut drawn) in &mut entities {
        let source =
            sources.membership.context_of(entity).and_then(|it| sources.contexts.get(it).ok());
        let (Some(source), Some(frame)) = (source, Frame::new(global)) else { continue };
        let object = source.context.handle(entity).filter(|&it| is_drawable(it));
        if object.is_none() && !sources.chains.contains(entity) {
            if drawn.mesh.is_some() {
                *drawn = default();
                commands.entity(entity).try_remove::<MeshHandle>();
            }
            continue;
        }
        if std::mem::replace(&mut drawn.object, object) != object {
            (*sketch, drawn.asleep_in) = default();
        }
        let asleep_in = source.is_sleeping(entity).then_some(frame);
        if std::mem::replace(&mut drawn.asleep_in, asleep_in) == Some(frame)
            && asleep_in.is_some()
            && !sync.is_changed()
        {
            continue;
        }
        let mut draw =
            |mesh: &mut Mesh| sources.draw(entity, &source, &sync, &mut sketch, (&frame, mesh));
        let redrawn =
            drawn.mesh.as_ref().and_then(|it| meshes.get_mut(it)).map(|mut it| draw(&mut it));
        let result = redrawn.unwrap_or_else(|| {
            let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
            draw(&mut mesh)?;
            let handle = drawn.mesh.insert(meshes.add(mesh)).clone();
            commands.entity(entity).try_insert(MeshHandle::from(handle));
            Ok(())
        });
        report.check::<StretchMeshSync, _>(entity, result.map_err(ComponentError::from));
    }
}

fn is_drawable(object: ObjectHandle) -> bool {
    use ObjectHandle::{Cloth, Link, Rope, SoftShell, SoftSolid};
    matches!(object, Link(_) | Rope(_) | Cloth(_) | SoftShell(_) | SoftSolid(_))
}

impl SourceItem<'_, '_> {
    fn is_sleeping(&self, entity: Entity) -> bool {
        self.context.rope(entity).is_some_and(|it| it.is_sleeping())
            || self.context.cloth(entity).is_some_and(|it| it.is_sleeping())
            || self.context.soft_shell(entity).is_some_and(|it| it.is_sleeping())
            || self.context.soft_solid(entity).is_some_and(|it| it.is_sleeping())
    }

    fn lag<T: Object>(&self, built: &Built<T>, entity: Entity) -> f32 {
        built.records.get(&entity).map_or(0.0, |record| record.lag(self.context.clock.lag))
    }
}

impl Sources<'_, '_> {
    fn draw(
        &self,
        entity: Entity,
        source: &SourceItem,
        sync: &StretchMeshSync,
        sketch: &mut Sketch,
        to: (&Frame, &mut Mesh),
    ) -> Result<(), StretchError> {
        let context = source.context;
        if let Some(rope) = context.rope(entity) {
            sketch.rope(rope, source.lag(source.ropes, entity), sync.radius, to)
        } else if let Some(cloth) = context.cloth(entity) {
            sketch.cloth(cloth, source.lag(source.cloths, entity), to)
        } else if let Some(shell) = context.soft_shell(entity) {
            sketch.soft_shell(shell, source.lag(source.shells, entity), to)
        } else if let Some(solid) = context.soft_solid(entity) {
            sketch.soft_solid(solid, source.lag(source.solids, entity), to)
        } else if let Some(record) = source.links.records.get(&entity) {
            let ends = context.stretch().link(record.object.try_into()?)?.ends();
            let ends = record
                .spec
                .ties
                .iter()
                .zip(ends)
                .map(|(tie, end)| self.drawn_at(tie).unwrap_or(end));
            let radius = LINK_RADIUS * source.simulation.integration_parameters.length_unit;
            sketch.line(ends, sync.radius.unwrap_or(radius), to)
        } else {
            let segments = self.chains.get(entity).map_or(&[][..], |chain| &chain.segments);
            let segments: Vec<_> = self.segments.iter_many(segments).matched().collect();
            let end = |&(segment, global): &(&HingeSegment, &GlobalTransform), side: f32| {
                space::flatten(*global * (Vec3::X * side * segment.length))
            };
            let Some(first) = segments.first() else { return Ok(()) };
            let ends = [end(first, -0.5)].into_iter().chain(segments.iter().map(|it| end(it, 0.5)));
            sketch.line(ends, sync.radius.unwrap_or(first.0.radius), to)
        }
    }

    /// Where an anchor on an entity is drawn, which may be between two steps.
    fn drawn_at(&self, tie: &Tie) -> Option<Vect> {
        let Anchor::Entity { entity, local } = tie.given else { return None };
        Some(space::flatten(*self.globals.get(entity).ok()? * space::lift(local, Vec3::ZERO)))
    }
}
