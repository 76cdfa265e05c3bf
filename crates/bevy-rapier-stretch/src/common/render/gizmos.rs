//! Debug lines.

use bevy::prelude::*;

use super::common::context::StretchContext;
use super::common::{StretchSet, space};

/// Draws every object, anchor, contact and bone collider with gizmos, as it is after the latest step.
///
/// Add it beside `RapierDebugRenderPlugin`, which draws the bodies.
#[derive(Clone, Copy, Debug, Default)]
pub struct StretchDebugRenderPlugin;

/// The gizmo group of the debug lines. Switch them off, or make them wider, in Bevy's `GizmoConfigStore`.
#[derive(Clone, Copy, Debug, Default, Reflect, GizmoConfigGroup)]
pub struct StretchGizmos;

impl Plugin for StretchDebugRenderPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<StretchGizmos>()
            .add_systems(PostUpdate, draw.in_set(StretchSet::Render));
    }
}

fn draw(contexts: Query<&StretchContext>, mut gizmos: Gizmos<StretchGizmos>) {
    if !gizmos.config.enabled {
        return;
    }
    for context in &contexts {
        context.stretch().debug_lines(|line| {
            let [a, b] = [line.a, line.b].map(|end| space::lift(end, Vec3::ZERO));
            gizmos.line(a, b, Srgba::from_f32_array(line.color()));
        });
    }
}
