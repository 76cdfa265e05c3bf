//! Describing a cloth.

use super::Cloth;
use super::common::rapier::*;
use super::common::solver::xpbd::{ParticleBody, Source};
use super::common::space;
use super::common::world::{Anchor, Sites};
use super::grain::GrainSource;
use super::material::Stiffness;
use super::pattern::Pattern;
use super::settings::properties;
use crate::base::{
    ClothBasis, ClothPreset, ClothSettings, Label, Result, StretchError, check,
    cloth_builder_methods, label_setters,
};
use crate::numerics::particles::Grid;

/// Describes a [`Cloth`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClothBuilder {
    nu: usize,
    nv: usize,
    spacing: f32,
    is_tube: bool,
    /// It takes the place of the grid.
    mesh: Option<Source<3>>,
    uvs: Option<Vec<[f32; 2]>>,
    grain: GrainSource,

    origin: Vector,
    u: Option<Vector>,
    v: Option<Vector>,

    pinned: Pins,
    attach: Option<RigidBodyHandle>,
    anchors: Vec<(usize, Anchor)>,
    settings: ClothSettings,
    label: Label,
}

/// Which particles of a cloth start pinned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pins {
    /// None.
    #[default]
    None,
    /// All of row 0, or a mesh's highest vertices against gravity.
    Top,
    /// The two ends of row 0 of a grid.
    Corners,
    /// These, each as row · `nu` + column, or as a mesh's vertex.
    Indices(Vec<usize>),
}

impl From<Vec<usize>> for Pins {
    fn from(indices: Vec<usize>) -> Self {
        Self::Indices(indices)
    }
}

impl<const N: usize> From<[usize; N]> for Pins {
    fn from(indices: [usize; N]) -> Self {
        Self::Indices(indices.into())
    }
}

impl FromIterator<usize> for Pins {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        Self::Indices(indices.into_iter().collect())
    }
}

impl ClothBuilder {
    /// The most particles along either side of a grid.
    pub(super) const MAX_SIDE: usize = 2048;

    /// A flat grid of `nv` rows of `nu` particles, `spacing` metres apart. It has at most 2,048 a side, and
    /// 1,048,576 in all.
    pub fn grid(nu: usize, nv: usize, spacing: f32) -> Self {
        Self {
            nu,
            nv,
            spacing,
            is_tube: false,
            mesh: None,
            uvs: None,
            grain: GrainSource::Unset,

            origin: Vector::ZERO,
            u: None,
            v: None,

            pinned: Pins::None,
            attach: None,
            anchors: Vec::new(),
            settings: ClothSettings::default(),
            label: Label::default(),
        }
    }

    /// A grid whose rows are closed into rings of `nu` particles, for a skirt, a sleeve or a windsock. It is for 3D only,
    /// and costs as much as a mesh.
    ///
    /// The [`origin`](Self::origin) is the middle of the first ring, [`v`](Self::v) runs along the axis, and
    /// [`u`](Self::u) points to particle 0. For drawing it has `nv` more vertices, which repeat the first column.
    pub fn tube(nu: usize, nv: usize, spacing: f32) -> Self {
        Self { is_tube: true, ..Self::grid(nu, nv, spacing) }
    }

    /// Any mesh of triangles, with its `vertices` in m. It is at rest in that shape, flat or not.
    ///
    /// Vertices that lie in one place become one particle, and triangles may be wound either way. A
    /// mesh is the same fabric as a grid, with its threads along its [`grain`](Self::grain). It is several times slower.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<Vector>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self { mesh: Some(Source::new(vertices, triangles)), ..Self::grid(0, 0, 0.0) }
    }

    /// The texture coordinates of each vertex, for drawing and for a mesh's grain. Default: a grid's run from (0, 0) at
    /// particle 0 to (1, 1), and a mesh's are zero.
    pub fn uvs(mut self, uvs: impl IntoIterator<Item = [f32; 2]>) -> Self {
        self.uvs = Some(uvs.into_iter().collect());
        self
    }

    /// The direction of a mesh's warp. Each triangle takes the nearest one in its plane, and its weft runs at right angles
    /// to that. Default: the way in which the second of its [`uvs`](Self::uvs) changes, or with no UVs, along gravity.
    pub fn grain(mut self, direction: impl Into<Vector>) -> Self {
        self.grain = GrainSource::Uniform(direction.into());
        self
    }

    /// A [`grain`](Self::grain) for each triangle of a mesh. One that is zero leaves its triangle to the default.
    pub fn grains(mut self, directions: impl IntoIterator<Item = impl Into<Vector>>) -> Self {
        self.grain = GrainSource::Each(directions.into_iter().map(Into::into).collect());
        self
    }

    /// Where a grid's particle 0 is, or the zero of a mesh's vertices, in m. Default: the world's origin.
    pub fn origin(mut self, origin: impl Into<Vector>) -> Self {
        self.origin = origin.into();
        self
    }

    /// The direction along a row. Default: as near to +x as is at right angles to `v`.
    pub fn u(mut self, direction: impl Into<Vector>) -> Self {
        self.u = Some(direction.into());
        self
    }

    /// The direction from one row to the next, at right angles to `u`. Default: as near to gravity
    /// as that allows, or to −y if there is no gravity.
    pub fn v(mut self, direction: impl Into<Vector>) -> Self {
        self.v = Some(direction.into());
        self
    }

    /// The particles that are held where they start. Default: none.
    pub fn pinned(mut self, pins: impl Into<Pins>) -> Self {
        self.pinned = pins.into();
        self
    }

    /// The body that carries the [`pinned`](Self::pinned) particles, each where it starts. Default:
    /// none, they are fixed in the world.
    pub fn attach(mut self, body: RigidBodyHandle) -> Self {
        self.attach = Some(body);
        self
    }

    /// Pins one more vertex to an anchor of its own. It goes there during the first step.
    pub fn pin_to(mut self, vertex: usize, anchor: impl Into<Anchor>) -> Self {
        self.anchors.push((vertex, anchor.into()));
        self
    }

    cloth_builder_methods!();
    label_setters!();

    pub(crate) fn build(
        self,
        gravity: Vector,
        length_unit: f32,
        sites: Option<Sites<'_>>,
    ) -> Result<Cloth> {
        self.settings.check_given()?;
        let pattern = self.pattern(gravity)?;
        let pins = self.pin_indices(&pattern, gravity)?;
        let basis = ClothBasis { length_unit, area: pattern.area };
        let settings = ClothSettings { basis, ..self.settings };
        settings.check_derived()?;
        let (fabric, particles, members) = pattern.weave(settings.mass(), Stiffness::of(&settings));
        let members =
            members.into_iter().zip(&pattern.cut.rest).map(|((slot, m), &x)| (slot, x, m));
        let skin = (fabric.faces(), pattern.spacing);
        let body =
            ParticleBody::new(particles, pattern.origin, members, skin, properties(&settings));
        let mut cloth = Cloth::new(self.label.clone(), settings, fabric, body, pattern.layout);
        self.fasten(&mut cloth, pins, sites)?;
        cloth.refit_loading();
        Ok(cloth)
    }

    fn pattern(&self, gravity: Vector) -> Result<Pattern> {
        let (origin, uvs) = (check::vector("origin", self.origin)?, self.uvs.as_deref());
        if let Some(mesh) = &self.mesh {
            for (field, set) in [("u", self.u.is_some()), ("v", self.v.is_some())] {
                check::require(!set, field, format_args!("set"), "left out for a mesh")?;
            }
            let mut pattern =
                Pattern::mesh(mesh, uvs, (&self.grain, gravity.normalize_or(-Vector::Y)))?;
            pattern.origin += origin;
            return Ok(pattern);
        }
        let has_no_grain = matches!(self.grain, GrainSource::Unset);
        check::require(
            has_no_grain,
            "grain",
            format_args!("set"),
            "left out for a grid, whose warp runs along `v`",
        )?;
        check::require(DIM == 3 || !self.is_tube, "tube", format_args!("set"), "left out in 2D")?;
        let nu = check::within("nu", self.nu, 2 + usize::from(self.is_tube)..=Self::MAX_SIDE)?;
        let nv = check::within("nv", self.nv, 2..=Self::MAX_SIDE)?;
        check::within("nu × nv", nu * nv, 4..=check::MAX_PARTICLES)?;
        let (spacing, (u, v)) = (check::size("spacing", self.spacing)?, self.axes(gravity)?);
        if self.is_tube {
            return Pattern::tube([nu, nv], spacing, [origin, u, v], uvs);
        }
        Pattern::grid(Grid::new(nu, nv), spacing, [origin, u, v], uvs)
    }

    fn fasten(&self, cloth: &mut Cloth, pins: Vec<usize>, sites: Option<Sites<'_>>) -> Result<()> {
        let alone = |field, anchor: Anchor| {
            let allowed = "left out for a cloth that steps alone, with no bodies";
            StretchError::invalid(field, anchor, allowed)
        };
        if let Some(body) = self.attach {
            let sites = sites.ok_or_else(|| alone("attach", body.into()))?;
            sites.check("attach", body.into())?;
            let pose = sites.world.bodies[body].position();
            for index in pins {
                let local = pose.inverse_transform_point(cloth.positions()[index]);
                cloth.body.pin_to(index, Anchor::on(body, local), sites)?;
            }
        } else {
            pins.into_iter().try_for_each(|index| cloth.pin(index))?;
        }
        self.anchors.iter().try_for_each(|&(vertex, anchor)| match (sites, anchor) {
            (Some(sites), _) => cloth.body.pin_to(cloth.particle_of(vertex)?, anchor, sites),
            (None, Anchor::World(point)) => cloth.move_pin(cloth.particle_of(vertex)?, point),
            (None, _) => Err(alone("anchor", anchor)),
        })
    }

    fn axes(&self, gravity: Vector) -> Result<(Vector, Vector)> {
        let unit = |field, direction: Vector| {
            let unit = check::vector(field, direction)?.try_normalize();
            check::require(unit.is_some(), field, direction.to_array(), "a direction, not zero")?;
            Ok(unit.unwrap_or_default())
        };
        let across = |wanted: Vector, axis: Vector| {
            let rest = wanted.reject_from_normalized(axis);
            if rest.length() > 1e-3 { rest.normalize() } else { space::any_normal(axis) }
        };
        let down = gravity.normalize_or(-Vector::Y);
        let u = self.u.map(|u| unit("u", u)).transpose()?;
        let v = self.v.map(|v| unit("v", v)).transpose()?;
        let v = v.unwrap_or_else(|| u.map_or(down, |u| across(down, u)));
        let u = u.unwrap_or_else(|| across(Vector::X, v));
        // Allow for directions that were typed with two or three digits.
        check::require(u.dot(v).abs() < 0.02, "v", v.to_array(), "at right angles to `u`")?;
        Ok((u, across(v, u)))
    }

    fn pin_indices(&self, pattern: &Pattern, gravity: Vector) -> Result<Vec<usize>> {
        match (&self.pinned, &self.mesh) {
            (Pins::None, _) => Ok(Vec::new()),
            (Pins::Top, None) => Ok((0..self.nu).collect()),
            (Pins::Top, Some(_)) => {
                let depths =
                    pattern.cut.rest.iter().map(|x| x.dot(gravity.normalize_or(-Vector::Y)));
                let top = depths.clone().fold(f32::INFINITY, f32::min) + 0.01 * pattern.spacing;
                Ok(depths.enumerate().filter(|&(_, depth)| depth <= top).map(|(i, _)| i).collect())
            }
            (Pins::Corners, None) => Ok(vec![0, self.nu - 1]),
            (Pins::Corners, Some(_)) => {
                Err(StretchError::invalid("pinned", Pins::Corners, "the top or indices for a mesh"))
            }
            (Pins::Indices(all), mesh) => {
                let count =
                    mesh.as_ref().map_or(pattern.cut.rest.len(), |mesh| mesh.vertices.len());
                let vertices = all.iter().map(|&i| check::within("pinned", i, 0..=count - 1));
                vertices.map(|vertex| pattern.layout.particle_of(vertex?)).collect()
            }
        }
    }
}
