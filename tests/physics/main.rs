//! The library against closed-form physics. `common/` runs in both dimensions.

mod dim2;
mod dim3;
mod layers;
mod scene_meshes;
mod scene_shapes;
mod scenes;
mod spy;
