//! Drawing: meshes that follow the simulation, and debug lines.

mod frame;
mod geometry;
mod gizmos;
mod mesh_sync;
mod sketch;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;

pub(super) use self::frame::Frame;
pub(super) use self::geometry::Geometry;
pub use self::gizmos::{StretchDebugRenderPlugin, StretchGizmos};
pub use self::mesh_sync::StretchMeshSync;
use super::{Garment, StretchSet, common};

pub(super) fn add_to(app: &mut App) {
    let sync = mesh_sync::sync.in_set(StretchSet::Render).before(AssetEventSystems);
    app.register_type::<(StretchMeshSync, Garment)>().add_systems(PostUpdate, sync);
}
