//! Cloth.

use bevy::prelude::*;
use rapier_stretch::{ClothHandle, ObjectHandle};

use super::common::bevy_rapier::prelude::Vect;
use super::common::context::StretchContext;
use super::common::plain::{self, ClothBuilder, ClothMesh, StretchMut};
use super::common::rapier::RigidBodyHandle;
use super::common::scene::{even_scale, sound};
use super::common::settings::ClothSettings;
use super::common::space;
use super::common::ties::{Anchor, Tie};
use super::{Object, Spec};
use crate::error::Result;

/// A sheet of cloth; in 2D, a net in the plane. Its readings are in [`ClothState`].
///
/// Its shape is in its entity's frame, so the `Transform` places, turns and scales it. After that, the `Transform`
/// leads the [`pinned`](#structfield.pinned) vertices. If the cloth has no pins, a change to it teleports the cloth.
///
/// A change to the shape or to the entity's scale makes a new cloth. After a change to `pinned` or `holder`, the vertices are
/// held where they are then.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Cloth {
    /// Its shape at rest.
    pub shape: ClothShape,
    /// The vertices that the `holder` carries, each where it starts. Default: none.
    pub pinned: Pins,
    /// The entity that carries them. Default: the cloth's own.
    #[entities]
    pub holder: Option<Entity>,
    /// Further vertices, each pinned to an anchor of its own. Add and remove these at any time.
    #[entities]
    pub pins: Vec<ClothPin>,
    /// Its material. There is a method to set each.
    pub settings: ClothSettings,
}

/// A vertex of a [`Cloth`] that is pinned to an anchor.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, bevy::ecs::entity::MapEntities)]
pub struct ClothPin {
    /// In a grid, row · `columns` + column.
    pub vertex: usize,
    /// What it is pinned to.
    #[entities]
    pub anchor: Anchor,
}

/// The shape of a [`Cloth`] at rest, in its entity's frame.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum ClothShape {
    /// A flat grid. Vertex 0 is at the origin, each row runs along +x, and the rows follow along −y.
    Grid {
        /// The vertices in a row.
        columns: usize,
        /// The number of rows.
        rows: usize,
        /// The distance between two neighbours, in m.
        spacing: f32,
    },
    /// A grid whose rows are closed into rings around the y axis, from the origin down. It is for 3D only.
    Tube {
        /// The vertices in a ring.
        columns: usize,
        /// The number of rings.
        rows: usize,
        /// The distance between two neighbours, in m.
        spacing: f32,
    },
    /// Any mesh of triangles. It is several times slower than a grid.
    Mesh {
        /// In m. Those that lie in one place become one particle.
        vertices: Vec<Vect>,
        /// The vertices of each triangle.
        triangles: Vec<[u32; 3]>,
        /// The texture coordinates of each vertex, or none. The warp runs the way that the second changes.
        uvs: Vec<[f32; 2]>,
    },
}

/// Some vertices of a [`Cloth`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum Pins {
    /// None.
    #[default]
    None,
    /// All of row 0, or the highest vertices of a mesh, against gravity.
    Top,
    /// The two ends of row 0 of a grid.
    Corners,
    /// These, each as row · `columns` + column, or as a mesh's vertex.
    Indices(Vec<usize>),
}

/// A [`Cloth`] after the latest step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct ClothState {
    /// Its centre of mass, in world space, in m.
    pub center: Vect,
    /// The number of edges that tears and cuts have opened.
    pub torn: usize,
    /// Whether it has come to rest, and is not stepped.
    pub is_sleeping: bool,
    /// Whether it fits in the particle budget. If not, it stands still.
    pub is_stepped: bool,
}

impl From<Vec<usize>> for Pins {
    fn from(vertices: Vec<usize>) -> Self {
        Self::Indices(vertices)
    }
}

impl<const N: usize> From<[usize; N]> for Pins {
    fn from(vertices: [usize; N]) -> Self {
        Self::Indices(vertices.into())
    }
}

impl Cloth {
    /// A cloth of any shape, with no pins.
    pub fn new(shape: ClothShape) -> Self {
        Self { shape, pinned: Pins::None, holder: None, pins: Vec::new(), settings: default() }
    }

    /// A [`ClothShape::Grid`], whose `spacing` is in m.
    pub fn grid(columns: usize, rows: usize, spacing: f32) -> Self {
        Self::new(ClothShape::Grid { columns, rows, spacing })
    }

    /// A [`ClothShape::Tube`], whose `spacing` is in m.
    pub fn tube(columns: usize, rows: usize, spacing: f32) -> Self {
        Self::new(ClothShape::Tube { columns, rows, spacing })
    }

    /// Sets [`pinned`](#structfield.pinned).
    pub fn pinned(self, pins: impl Into<Pins>) -> Self {
        Self { pinned: pins.into(), ..self }
    }

    /// Sets [`holder`](#structfield.holder).
    pub fn attach(self, holder: Entity) -> Self {
        Self { holder: Some(holder), ..self }
    }

    /// Adds one of the [`pins`](#structfield.pins).
    pub fn pin_to(mut self, vertex: usize, anchor: impl Into<Anchor>) -> Self {
        self.pins.push(ClothPin { vertex, anchor: anchor.into() });
        self
    }

    /// The holder's tie, and those of the `pins`.
    fn split<'a>(&self, ties: &'a [Tie]) -> (Option<&'a Tie>, &'a [Tie]) {
        let (holder, pins) = ties.split_at(usize::from(self.pinned != Pins::None));
        (holder.first(), pins)
    }

    /// Its shape and its `pinned` vertices, where `global` puts them.
    fn lay_out(&self, global: GlobalTransform) -> Result<ClothBuilder> {
        let placed = sound(global)?;
        let along = |axis| space::flatten(global.affine().transform_vector3(axis));
        let mesh = |vertices: &[Vect], triangles: &[[u32; 3]], uvs: &[[f32; 2]]| {
            let place = |&point| space::flatten(global * space::lift(point, Vec3::ZERO));
            let mesh = ClothBuilder::mesh(vertices.iter().map(place), triangles.iter().copied());
            if uvs.is_empty() { mesh } else { mesh.uvs(uvs.iter().copied()) }
        };
        let pins = match &self.pinned {
            Pins::None => plain::Pins::None,
            Pins::Top => plain::Pins::Top,
            Pins::Corners => plain::Pins::Corners,
            Pins::Indices(vertices) => vertices.clone().into(),
        };
        let (weave, [columns, rows], spacing, axes): (fn(_, _, _) -> _, _, _, &[Vec3]) =
            match self.shape {
                ClothShape::Grid { columns, rows, spacing } => {
                    (ClothBuilder::grid, [columns, rows], spacing, &[Vec3::X, Vec3::Y])
                }
                ClothShape::Tube { columns, rows, spacing } => {
                    (ClothBuilder::tube, [columns, rows], spacing, &Vec3::AXES)
                }
                ClothShape::Mesh { ref vertices, ref triangles, ref uvs } => {
                    return Ok(mesh(vertices, triangles, uvs).pinned(pins));
                }
            };
        if let Some(scale) = even_scale(global, axes) {
            let grid =
                weave(columns, rows, spacing * scale).origin(space::flatten(placed.translation));
            return Ok(grid.u(along(Vec3::X)).v(along(Vec3::NEG_Y)).pinned(pins));
        }
        // Cells that are no longer square take a mesh.
        let unscaled = weave(columns, rows, spacing).pinned(pins).standalone(Vect::NEG_Y)?;
        let mut grid = ClothMesh::default();
        grid.update(&unscaled, 1.0)?;
        Ok(mesh(grid.positions(), grid.triangles(), grid.uvs())
            .pinned(unscaled.pins().collect::<Vec<_>>()))
    }

    fn change_pins(
        &self,
        ties: &[Tie],
        old: (&Self, &[Tie]),
        cloth: ClothHandle,
        stretch: &mut StretchMut,
    ) -> Result<()> {
        let particle =
            |stretch: &StretchMut, pin: &ClothPin| stretch.cloth(cloth)?.particle_of(pin.vertex);
        self.pins.iter().try_for_each(|pin| particle(stretch, pin).map(drop))?;
        for (pin, tie) in self.pins.iter().zip(ties) {
            let mut known = old.0.pins.iter().zip(old.1);
            if !known.any(|(was, old)| was.vertex == pin.vertex && tie.matches(old)) {
                stretch.pin_to(cloth, particle(stretch, pin)?, tie.anchor)?;
            }
        }
        for pin in
            old.0.pins.iter().filter(|old| self.pins.iter().all(|pin| pin.vertex != old.vertex))
        {
            let index = particle(stretch, pin)?;
            stretch.cloth_mut(cloth)?.release(index)?;
        }
        Ok(())
    }

    /// Pins the `pinned` vertices to the holder's `body` where they are, and lets the others go.
    fn hold_anew(
        &self,
        spec: &Spec<Self>,
        body: Option<RigidBodyHandle>,
        handle: ClothHandle,
        stretch: &mut StretchMut,
    ) -> Result<()> {
        let wanted = self.lay_out(spec.global())?.standalone(stretch.world().gravity)?;
        let cloth = stretch.cloth(handle)?;
        let wanted: Vec<_> =
            wanted.pins().filter(|&index| !self.has_own_anchor(cloth, index)).collect();
        for index in self.held(cloth).into_iter().filter(|index| !wanted.contains(index)) {
            stretch.cloth_mut(handle)?.release(index)?;
        }
        let Some(body) = body else { return Ok(()) };
        let pose = *stretch.world().bodies[body].position();
        for index in wanted {
            let local = pose.inverse_transform_point(stretch.cloth(handle)?.positions()[index]);
            stretch.pin_to(handle, index, plain::Anchor::on(body, local))?;
        }
        Ok(())
    }

    fn has_own_anchor(&self, cloth: &plain::Cloth, index: usize) -> bool {
        self.pins.iter().any(|pin| cloth.particle_of(pin.vertex) == Ok(index))
    }

    /// The particles that the holder carries.
    fn held(&self, cloth: &plain::Cloth) -> Vec<usize> {
        cloth.pins().filter(|&index| !self.has_own_anchor(cloth, index)).collect()
    }

    /// Follows a holder that has moved on its body, as an animated bone does.
    fn move_held_pins(
        &self,
        [new, old]: [&Tie; 2],
        handle: ClothHandle,
        stretch: &mut StretchMut,
    ) -> Result<()> {
        let shift = new.frame * old.frame.inverse();
        for index in self.held(stretch.cloth(handle)?) {
            if let Some(plain::Anchor::Body { body, local }) = stretch.cloth(handle)?.anchor(index)
            {
                let local = space::flatten(shift.transform_point3(space::lift(local, Vec3::ZERO)));
                stretch.pin_to(handle, index, plain::Anchor::on(body, local))?;
            }
        }
        Ok(())
    }
}

impl Object for Cloth {
    type Settings = ClothSettings;
    type State = ClothState;
    const IS_PLACED: bool = true;

    fn settings(&self) -> ClothSettings {
        self.settings
    }

    fn anchors(&self, entity: Entity) -> impl Iterator<Item = (&'static str, Anchor)> {
        let holder = ("holder", self.holder.unwrap_or(entity).into());
        let pins = self.pins.iter().map(|pin| ("pins", pin.anchor));
        (self.pinned != Pins::None).then_some(holder).into_iter().chain(pins)
    }

    fn add(&self, spec: &Spec<Self>, stretch: &mut StretchMut) -> Result<Option<ObjectHandle>> {
        let (holder, ties) = self.split(&spec.ties);
        let mut cloth = self.lay_out(spec.global())?.user_data(spec.user_data());
        if let Some(body) = holder.and_then(|tie| tie.anchor.body()) {
            cloth = cloth.attach(body);
        }
        for (pin, tie) in self.pins.iter().zip(ties) {
            cloth = cloth.pin_to(pin.vertex, tie.anchor);
        }
        Ok(Some(stretch.add_cloth(spec.material.configure(cloth)?)?.into()))
    }

    fn can_become(&self, spec: &Spec<Self>, (old, was): (&Self, &Spec<Self>)) -> bool {
        self.shape == old.shape && spec.transform.scale == was.transform.scale
    }

    fn change(
        &self,
        spec: &Spec<Self>,
        (old, was): (&Self, &Spec<Self>),
        object: ObjectHandle,
        stretch: &mut StretchMut,
    ) -> Result<()> {
        let cloth: ClothHandle = object.try_into()?;
        let ((holder, ties), (old_holder, old_ties)) =
            (self.split(&spec.ties), old.split(&was.ties));
        self.change_pins(ties, (old, old_ties), cloth, stretch)?;
        let body = |tie: Option<&Tie>| tie.and_then(|tie| tie.anchor.body());
        if (&self.pinned, self.holder, body(holder)) != (&old.pinned, old.holder, body(old_holder))
        {
            self.hold_anew(spec, body(holder), cloth, stretch)?;
        } else if let Some((new, old)) =
            holder.zip(old_holder).filter(|(new, old)| !new.has_frame_of(old))
        {
            self.move_held_pins([new, old], cloth, stretch)?;
        }
        if spec.ties.is_empty()
            && let Some(motion) = spec.motion_since(was)?
        {
            stretch.cloth_mut(cloth)?.teleport(motion)?;
        }
        Ok(())
    }

    fn read(object: ObjectHandle, context: &StretchContext) -> Option<ClothState> {
        let cloth = context.stretch().cloth(object.try_into().ok()?).ok()?;
        Some(ClothState {
            center: cloth.center(),
            torn: cloth.torn(),
            is_sleeping: cloth.is_sleeping(),
            is_stepped: cloth.is_stepped(),
        })
    }
}
