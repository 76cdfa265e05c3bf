//! Moving records of four numbers into lanes and back, with whole loads and stores.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};

use super::BLOCK;
use super::lanes::{Lanes, Scalar, Vector, Wide};

pub(super) type Record = [f32; 4];

impl<F: Copy, const D: usize> Vector<F, D> {
    /// The first `D` numbers.
    #[inline(always)]
    pub fn from_record(numbers: [F; 4]) -> Self {
        let mut vector = [numbers[0]; D];
        vector.copy_from_slice(&numbers[..D]);
        Self(vector)
    }
}

/// Lanes that can each take the record at an index of their own.
pub(super) trait Gather: Lanes {
    fn gather_records(self, from: &[Record], at: &[u32]) -> [Self::F; 4];
    fn scatter_records(self, columns: [Self::F; 4], to: &mut [Record], at: &[u32]);
}

impl Gather for Scalar {
    #[inline(always)]
    fn gather_records(self, from: &[Record], at: &[u32]) -> Record {
        from[at[0] as usize]
    }

    #[inline(always)]
    fn scatter_records(self, columns: Record, to: &mut [Record], at: &[u32]) {
        to[at[0] as usize] = columns;
    }
}

impl<S: Simd, V: Quads<S>> Gather for Wide<S, V> {
    #[inline(always)]
    fn gather_records(self, from: &[Record], at: &[u32]) -> [V; 4] {
        let simd = self.splat(0.0).token();
        transpose([
            V::read(simd, from, at),
            V::read(simd, from, &at[1..]),
            V::read(simd, from, &at[2..]),
            V::read(simd, from, &at[3..]),
        ])
    }

    #[inline(always)]
    fn scatter_records(self, columns: [V; 4], to: &mut [Record], at: &[u32]) {
        // Where loads may not pass stores, an index that was read after a store would wait for it.
        let mut indices = [0; BLOCK];
        indices[..V::LEN].copy_from_slice(&at[..V::LEN]);
        let (at, [a, b, c, d]) = (&indices, transpose(columns));
        a.write(to, at);
        b.write(to, &at[1..]);
        c.write(to, &at[2..]);
        d.write(to, &at[3..]);
    }
}

/// Transposes the 4 × 4 matrix in each four lanes.
#[inline(always)]
fn transpose<S: Simd, V: Quads<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (even, odd) = (a.zip_quads(c), b.zip_quads(d));
    let (low, high) = (even.0.zip_quads(odd.0), even.1.zip_quads(odd.1));
    [low.0, low.1, high.0, high.1]
}

/// A vector, seen as quads of four lanes.
pub(super) trait Quads<S: Simd>: SimdFloat<S, Element = f32> {
    /// Quad `i` is the record `at[4·i]`.
    fn read(simd: S, from: &[Record], at: &[u32]) -> Self;
    fn write(self, to: &mut [Record], at: &[u32]);
    /// In each quad, `[a₀, b₀, a₁, b₁]` and `[a₂, b₂, a₃, b₃]`.
    fn zip_quads(self, other: Self) -> (Self, Self);
}

impl<S: Simd> Quads<S> for f32x4<S> {
    #[inline(always)]
    fn read(simd: S, from: &[Record], at: &[u32]) -> Self {
        Self::load_array_ref(simd, &from[at[0] as usize])
    }

    #[inline(always)]
    fn write(self, to: &mut [Record], at: &[u32]) {
        self.store_array(&mut to[at[0] as usize]);
    }

    #[inline(always)]
    fn zip_quads(self, other: Self) -> (Self, Self) {
        self.interleave(other)
    }
}

macro_rules! quads_by_halves {
    ($whole:ident, $half:ident) => {
        impl<S: Simd> Quads<S> for $whole<S> {
            #[inline(always)]
            fn read(simd: S, from: &[Record], at: &[u32]) -> Self {
                $half::read(simd, from, at).combine($half::read(simd, from, &at[Self::LEN / 2..]))
            }

            #[inline(always)]
            fn write(self, to: &mut [Record], at: &[u32]) {
                let (low, high) = self.split();
                low.write(to, at);
                high.write(to, &at[Self::LEN / 2..]);
            }

            #[inline(always)]
            fn zip_quads(self, other: Self) -> (Self, Self) {
                let (a, b) = (self.split(), other.split());
                let (low, high) = (a.0.zip_quads(b.0), a.1.zip_quads(b.1));
                (low.0.combine(high.0), low.1.combine(high.1))
            }
        }
    };
}

quads_by_halves!(f32x8, f32x4);
quads_by_halves!(f32x16, f32x8);
