//! What a world looks like in one frame.

use serde::Serialize;

/// One object in one frame.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub style: Style,
    pub points: Vec<[f32; 3]>,
    pub mesh: Mesh,
    /// One for each line of a link or a rope, and for each point of a cloth. The rest have none.
    pub strains: Vec<f32>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    Fixed,
    Body,
    Link,
    Rope,
    Cloth,
    SoftBody,
}

/// Lines or triangles, as indices into a figure's points.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Mesh {
    pub corners: usize,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub fn of<const N: usize>(faces: impl IntoIterator<Item = [u32; N]>) -> Self {
        Self { corners: N, indices: faces.into_iter().flatten().collect() }
    }
}
