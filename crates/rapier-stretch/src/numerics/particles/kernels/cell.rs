//! The cells of a solid, which are tetrahedra or in 2D triangles, as corotated linear finite elements (Müller and Gross 2004).
//!
//! With `gₖ` for the gradient of the shape function of corner `k`, and `R` for the rotation that is nearest to `F`:
//!
//! ```text
//! F = Σ (xₖ − x₀)·gₖᵀ        ε = sym(Rᵀ·F) − I        σ = 2μ·(ε − εₚ) + λ·tr(ε)·I        fₖ = −V·R·(σ + W)·gₖ
//! ```
//!
//! `R` is never a reflection, so a cell that is flat or inside out is pushed back. In 3D it is one Newton step from the
//! substep before (Müller et al. 2016). The plastic strain `εₚ` follows by radial return to the von Mises surface. A dent or a
//! viscosity turns the axes of `σ` away from those of `ε`, and the skew `W` then keeps the forces from having a moment.
//!
//! These are forces, and not XPBD constraints. So the stiffness is exact, and the cells need no colouring.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use std::ops::Range;

use super::TINY;
use super::records::{IN_ORDER, pack_all};
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Float, Lanes, Vector};
use crate::numerics::particles::quads::{Gather, Record};
use crate::numerics::particles::{BLOCK, Particles};

/// The size of `εₚ` stays under this, or a cell could come to rest inside out.
const DEEPEST_DENT: f32 = 0.9;

/// A symmetric tensor: xx, xy, yy, and in 3D xz, yz and zz.
type Tensor<F> = [F; 6];
/// By columns.
type Matrix<F, const D: usize> = [Vector<F, D>; D];
/// The slots of a cell's `D + 1` corners, the gradients of all but the first, and the volume that it stands for.
type Described<'a, const D: usize> = (&'a [u32], [[f32; D]; D], f32);

#[inline(always)]
const fn entry(i: usize, j: usize) -> usize {
    if i < j { j * (j + 1) / 2 + i } else { i * (i + 1) / 2 + j }
}

/// The material, for substeps of one length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Elasticity {
    /// Lamé's parameters.
    pub mu: f32,
    pub lambda: f32,
    /// The same for the change of strain in a substep, which is a viscosity over the substep's length.
    pub viscous_mu: f32,
    pub viscous_lambda: f32,
    /// The size of the deviatoric strain at which it yields.
    pub yield_strain: Option<f32>,
}

/// What a cell keeps from one substep to the next. Its tensors are in its own frame, which `rotation` turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellMemory {
    pub rotation: [f32; 4],
    pub strain: Tensor<f32>,
    pub plastic_strain: Tensor<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cells<const D: usize> {
    batches: Vec<Batch<D>>,
    count: usize,
    /// Scratch space, by slot.
    forces: Vec<Record>,
}

/// The last cell fills the lanes that are left over, with no volume.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Batch<const D: usize> {
    corners: [[u32; BLOCK]; 4],
    gradients: [[[f32; BLOCK]; D]; D],
    volume: [f32; BLOCK],
    rotation: [[f32; BLOCK]; 4],
    strain: Tensor<[f32; BLOCK]>,
    plastic_strain: Tensor<[f32; BLOCK]>,
}

impl<const D: usize> Cells<D> {
    pub fn new(cells: &[Described<'_, D>]) -> Self {
        use std::array::from_fn;
        let batch = |some: &[Described<'_, D>]| {
            let cell = |lane: usize| &some[lane.min(some.len() - 1)];
            Batch {
                corners: from_fn(|k| from_fn(|lane| cell(lane).0[k.min(D)])),
                gradients: from_fn(|k| from_fn(|axis| from_fn(|lane| cell(lane).1[k][axis]))),
                volume: from_fn(|lane| some.get(lane).map_or(0.0, |it| it.2)),
                rotation: [0.0, 0.0, 0.0, 1.0].map(|part| [part; BLOCK]),
                strain: [[0.0; BLOCK]; 6],
                plastic_strain: [[0.0; BLOCK]; 6],
            }
        };
        Self {
            batches: cells.chunks(BLOCK).map(batch).collect(),
            count: cells.len(),
            forces: Vec::new(),
        }
    }

    pub fn memory(&self, cell: usize) -> CellMemory {
        let (batch, lane) = (&self.batches[cell / BLOCK], cell % BLOCK);
        CellMemory {
            rotation: batch.rotation.each_ref().map(|it| it[lane]),
            strain: batch.strain.each_ref().map(|it| it[lane]),
            plastic_strain: batch.plastic_strain.each_ref().map(|it| it[lane]),
        }
    }

    pub fn set_memory(&mut self, cell: usize, memory: CellMemory) {
        let batch = &mut self.batches[cell / BLOCK];
        let lanes = cell % BLOCK..if cell + 1 == self.count { BLOCK } else { cell % BLOCK + 1 };
        let columns =
            batch.rotation.iter_mut().chain(&mut batch.strain).chain(&mut batch.plastic_strain);
        let values = memory.rotation.into_iter().chain(memory.strain).chain(memory.plastic_strain);
        columns.zip(values).for_each(|(column, value)| column[lanes.clone()].fill(value));
    }

    /// The elastic energy of all of them, in the latest substep.
    pub fn energy(&self, law: &Elasticity) -> f64 {
        let energy = |cell: usize| {
            let CellMemory { strain, plastic_strain, .. } = self.memory(cell);
            let elastic = std::array::from_fn(|i| strain[i] - plastic_strain[i]);
            let swelling: f32 = (0..D).map(|i| strain[entry(i, i)]).sum();
            let density =
                law.mu * squared::<f32, D>(&elastic) + 0.5 * law.lambda * swelling * swelling;
            f64::from(density * self.batches[cell / BLOCK].volume[cell % BLOCK])
        };
        (0..self.count).map(energy).sum()
    }
}

impl CellMemory {
    /// The sizes of its strain and of its plastic strain: the root of the sum of the squares of the principal values.
    pub fn sizes(&self) -> [f32; 2] {
        [&self.strain, &self.plastic_strain].map(|it| squared::<f32, 3>(it).sqrt())
    }
}

impl<const D: usize> Particles<D> {
    /// Lets the forces of the `cells` act for `h` seconds. Returns the most plastic strain that any has gained.
    pub fn push_by_cells(&mut self, cells: &mut Cells<D>, law: &Elasticity, h: f32) -> f32 {
        with_lanes!(self.lanes, l => push_by_cells(l, self, cells, law, h))
    }
}

#[inline(always)]
fn push_by_cells<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    Cells { batches, forces, .. }: &mut Cells<D>,
    law: &Elasticity,
    h: f32,
) -> f32 {
    let Particles { position, velocity, inv_mass, records, .. } = particles;
    pack_all(l, (position, inv_mass), records);
    forces.clear();
    forces.resize(records.len(), [0.0; 4]);

    let (mut most_flow, mut on_corners) = (l.splat(0.0), [[[0.0; 4]; BLOCK]; 4]);
    for batch in batches {
        for i in (0..BLOCK).step_by(L::N) {
            let flow = find_forces(l, (batch, i), records, law, &mut on_corners);
            most_flow = l.max(most_flow, flow);
        }
        // One after another, since cells share corners, and in the same order at every width.
        for k in 0..=D {
            for lane in 0..BLOCK {
                let sum = &mut forces[batch.corners[k][lane] as usize];
                for axis in 0..4 {
                    sum[axis] += on_corners[k][lane][axis];
                }
            }
        }
    }

    let mut velocity = Field::write(velocity, forces.len());
    for i in (0..forces.len()).step_by(L::N) {
        let force = Vector::from_record(l.gather_records(&forces[i..i + L::N], &IN_ORDER));
        let kick = force * (l.load(inv_mass, i) * l.splat(h));
        velocity.store(l, i, velocity.load(l, i) + kick);
    }
    l.largest(most_flow)
}

/// Of the cells of a batch from `i` on. Returns the plastic strain that each has gained.
#[inline(always)]
fn find_forces<L: Gather, const D: usize>(
    l: L,
    (batch, i): (&mut Batch<D>, usize),
    positions: &[Record],
    law: &Elasticity,
    on_corners: &mut [[Record; BLOCK]; 4],
) -> L::F {
    let zero = Vector([l.splat(0.0); D]);
    let first = Vector::from_record(l.gather_records(positions, &batch.corners[0][i..i + L::N]));
    let (mut gradients, mut deformation) = ([zero; D], [zero; D]);
    for k in 0..D {
        gradients[k] = Field::read(&batch.gradients[k], BLOCK).load(l, i);
        let edge =
            Vector::from_record(l.gather_records(positions, &batch.corners[k + 1][i..i + L::N]))
                - first;
        for axis in 0..D {
            deformation[axis] = deformation[axis] + edge * gradients[k].0[axis];
        }
    }
    let rotation = match D {
        2 => nearest_rotation_in_plane(l, &deformation),
        _ => nearest_rotation(l, &deformation, (&mut batch.rotation, i)),
    };
    let strain = strain(l, &rotation, &deformation);
    let (stress, flow) = stress::<L, D>(l, &strain, (batch, i), law);
    let skew = balancing_stress::<L, D>(l, &stress, &strain);

    let (volume, mut pushes) = (l.load(&batch.volume, i), [zero; D]);
    for column in 0..D {
        for row in 0..D {
            pushes[column] = pushes[column] + rotation[row] * (stress[entry(row, column)] * volume);
        }
    }
    for axis in axes_of_turn(D) {
        let (j, k, size) = ((axis + 1) % 3, (axis + 2) % 3, skew[axis] * volume);
        pushes[j] = pushes[j] + rotation[k] * size;
        pushes[k] = pushes[k] - rotation[j] * size;
    }
    let mut total = zero;
    for k in 0..D {
        let mut push = zero;
        for axis in 0..D {
            push = push + pushes[axis] * gradients[k].0[axis];
        }
        total = total + push;
        put(l, zero - push, &mut on_corners[k + 1][i..i + L::N]);
    }
    put(l, total, &mut on_corners[0][i..i + L::N]);
    flow
}

#[inline(always)]
fn put<L: Gather, const D: usize>(l: L, force: Vector<L::F, D>, to: &mut [Record]) {
    let mut numbers = [l.splat(0.0); 4];
    numbers[..D].copy_from_slice(&force.0);
    l.scatter_records(numbers, to, &IN_ORDER);
}

#[inline(always)]
fn strain<L: Lanes, const D: usize>(
    l: L,
    rotation: &Matrix<L::F, D>,
    deformation: &Matrix<L::F, D>,
) -> Tensor<L::F> {
    let mut strain = [l.splat(0.0); 6];
    for i in 0..D {
        strain[entry(i, i)] = rotation[i].dot(deformation[i]) - l.splat(1.0);
        for j in 0..i {
            strain[entry(i, j)] =
                (rotation[i].dot(deformation[j]) + rotation[j].dot(deformation[i])) * l.splat(0.5);
        }
    }
    strain
}

/// Also returns the plastic strain that has been gained.
#[inline(always)]
fn stress<L: Lanes, const D: usize>(
    l: L,
    strain: &Tensor<L::F>,
    (batch, i): (&mut Batch<D>, usize),
    law: &Elasticity,
) -> (Tensor<L::F>, L::F) {
    let (mut elastic, mut change, mut stress) = (*strain, *strain, *strain);
    for e in 0..=entry(D - 1, D - 1) {
        change[e] = strain[e] - l.load(&batch.strain[e], i);
        elastic[e] = strain[e] - l.load(&batch.plastic_strain[e], i);
        l.store(strain[e], &mut batch.strain[e], i);
    }
    let mut flow = l.splat(0.0);
    if let Some(limit) = law.yield_strain {
        flow = return_to_surface::<L, D>(l, &mut elastic, (&mut batch.plastic_strain, i), limit);
    }
    for e in 0..=entry(D - 1, D - 1) {
        stress[e] = elastic[e] * l.splat(2.0 * law.mu) + change[e] * l.splat(2.0 * law.viscous_mu);
    }
    let swelling = trace::<L::F, D>(strain) * l.splat(law.lambda)
        + trace::<L::F, D>(&change) * l.splat(law.viscous_lambda);
    for axis in 0..D {
        stress[entry(axis, axis)] = stress[entry(axis, axis)] + swelling;
    }
    (stress, flow)
}

/// In 2D there is only z.
#[inline(always)]
const fn axes_of_turn(dimensions: usize) -> Range<usize> {
    if dimensions == 2 { 2..3 } else { 0..3 }
}

/// The axial vector `w` of the `W` that makes `(σ + W)·S` symmetric, where `S = I + ε`:
///
/// ```text
/// (tr(S)·I − S)·w = axial(ε·σ − σ·ε)
/// ```
///
/// That matrix is singular for a cell that is inside out, so in 3D it is solved by two of Richardson's iterations.
#[inline(always)]
fn balancing_stress<L: Lanes, const D: usize>(
    l: L,
    stress: &Tensor<L::F>,
    strain: &Tensor<L::F>,
) -> [L::F; 3] {
    let stretch = trace::<L::F, D>(strain) + l.splat(D as f32);
    let mean = stretch * l.splat(if D == 2 { 1.0 } else { 2.0 / 3.0 });
    let (per_mean, mut first) = (l.splat(1.0) / l.max(mean, l.splat(1.0)), [l.splat(0.0); 3]);
    for axis in axes_of_turn(D) {
        let (j, k) = ((axis + 1) % 3, (axis + 2) % 3);
        for m in 0..D {
            first[axis] = first[axis] + strain[entry(k, m)] * stress[entry(m, j)]
                - stress[entry(k, m)] * strain[entry(m, j)];
        }
        first[axis] = first[axis] * per_mean;
    }
    let mut second = first;
    for axis in 0..if D == 2 { 0 } else { 3 } {
        let mut product = first[axis] * (stretch - l.splat(1.0));
        for m in 0..3 {
            product = product - strain[entry(axis, m)] * first[m];
        }
        second[axis] = first[axis] + first[axis] - product * per_mean;
    }
    second
}

/// Makes plastic what the deviator of the `elastic` strain has over its `limit`. Returns the size of that.
#[inline(always)]
fn return_to_surface<L: Lanes, const D: usize>(
    l: L,
    elastic: &mut Tensor<L::F>,
    (kept, i): (&mut Tensor<[f32; BLOCK]>, usize),
    limit: f32,
) -> L::F {
    let (mean, mut deviator, mut plastic) =
        (trace::<L::F, D>(elastic) * l.splat(1.0 / D as f32), *elastic, *elastic);
    for axis in 0..D {
        deviator[entry(axis, axis)] = elastic[entry(axis, axis)] - mean;
    }
    let size = l.sqrt(squared::<L::F, D>(&deviator));
    let excess = l.max(size - l.splat(limit), l.splat(0.0));
    let share = excess / (size + l.splat(TINY));
    for e in 0..=entry(D - 1, D - 1) {
        plastic[e] = l.load(&kept[e], i) + deviator[e] * share;
    }
    let depth = l.max(l.sqrt(squared::<L::F, D>(&plastic)), l.splat(DEEPEST_DENT));
    let allowed = l.splat(DEEPEST_DENT) / depth;
    for e in 0..=entry(D - 1, D - 1) {
        elastic[e] = elastic[e] - (plastic[e] * allowed - l.load(&kept[e], i));
        l.store(plastic[e] * allowed, &mut kept[e], i);
    }
    excess
}

#[inline(always)]
fn trace<F: Float, const D: usize>(tensor: &Tensor<F>) -> F {
    let mut sum = tensor[0];
    for axis in 1..D {
        sum = sum + tensor[entry(axis, axis)];
    }
    sum
}

#[inline(always)]
fn squared<F: Float, const D: usize>(tensor: &Tensor<F>) -> F {
    let mut sum = tensor[0] * tensor[0];
    for ij in 1..D * D {
        sum = sum + tensor[entry(ij / D, ij % D)] * tensor[entry(ij / D, ij % D)];
    }
    sum
}

#[inline(always)]
fn nearest_rotation_in_plane<L: Lanes, const D: usize>(
    l: L,
    f: &Matrix<L::F, D>,
) -> Matrix<L::F, D> {
    // A cell that has shrunk to a point gets some rotation.
    let (cos, sin) = (f[0].0[0] + f[1].0[1] + l.splat(1e-12), f[0].0[1] - f[1].0[0]);
    let per_length = l.splat(1.0) / l.sqrt(cos * cos + sin * sin + l.splat(TINY));
    let (cos, sin, mut rotation) = (cos * per_length, sin * per_length, *f);
    [rotation[0].0[0], rotation[0].0[1], rotation[1].0[0], rotation[1].0[1]] =
        [cos, sin, l.splat(0.0) - sin, cos];
    rotation
}

/// Turns the `kept` quaternions about their own axes, by the skew part of `Rᵀ·F` over a bound on the curvature of
/// `tr(Rᵀ·F)`. That step is exact at small strains, and converges at any.
#[inline(always)]
fn nearest_rotation<L: Lanes, const D: usize>(
    l: L,
    f: &Matrix<L::F, D>,
    (kept, i): (&mut [[f32; BLOCK]; 4], usize),
) -> Matrix<L::F, D> {
    let q = Field::read(kept, BLOCK).load(l, i);
    let (r, mut skew, mut size) = (matrix_of::<L, D>(l, q), f[0], l.splat(TINY));
    for axis in 0..D {
        let (j, k) = ((axis + 1) % D, (axis + 2) % D);
        skew.0[axis] = r[k].dot(f[j]) - r[j].dot(f[k]);
        size = size + f[axis].dot(f[axis]);
    }
    let half_turn = skew * (l.splat(0.25 * 3.0_f32.sqrt()) / l.sqrt(size));
    let (v, w) = (Vector::<L::F, D>::from_record(q.0), q.0[3]);
    let mut turned = Vector([w - v.dot(half_turn); 4]);
    turned.0[..D].copy_from_slice(&(v + half_turn * w + v.cross(half_turn)).0);
    let turned = turned * (l.splat(1.0) / l.sqrt(turned.dot(turned)));
    Field::write(kept, BLOCK).store(l, i, turned);
    matrix_of(l, turned)
}

/// The matrix of a unit quaternion. It has a meaning only where `D` is 3.
#[inline(always)]
fn matrix_of<L: Lanes, const D: usize>(l: L, Vector(q): Vector<L::F, 4>) -> Matrix<L::F, D> {
    let (two, mut matrix) = (l.splat(2.0), [Vector([q[3]; D]); D]);
    for i in 0..D {
        let (j, k) = ((i + 1) % D, (i + 2) % D);
        matrix[i].0[i] = l.splat(1.0) - two * (q[j] * q[j] + q[k] * q[k]);
        matrix[i].0[j] = two * (q[i] * q[j] + q[3] * q[k]);
        matrix[i].0[k] = two * (q[i] * q[k] - q[3] * q[j]);
    }
    matrix
}
