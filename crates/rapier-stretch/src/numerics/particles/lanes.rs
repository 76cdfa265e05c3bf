//! The arithmetic that kernels are written in, at one, four, eight or sixteen lanes.
//!
//! Only operations that IEEE 754 rounds exactly are offered, and `min` and `max` are a comparison
//! and a selection, so a kernel gives the same bits at every width and on every processor.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Range, Sub};

use fearless_simd::prelude::*;

use super::Column;

/// One number in each lane.
pub(super) trait Float:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}

impl<F> Float for F where
    F: Copy + Add<Output = F> + Sub<Output = F> + Mul<Output = F> + Div<Output = F>
{
}

/// A lane width, and the operations that need to know it.
pub(super) trait Lanes: Copy {
    type F: Float;
    const N: usize;

    fn splat(self, value: f32) -> Self::F;
    fn load(self, from: &[f32], at: usize) -> Self::F;
    fn store(self, value: Self::F, to: &mut [f32], at: usize);
    fn sqrt(self, value: Self::F) -> Self::F;
    /// `if a < b { then } else { otherwise }`, lane by lane.
    fn if_less(self, a: Self::F, b: Self::F, then: Self::F, otherwise: Self::F) -> Self::F;
    /// Work may be skipped by this only where it would have changed no bit.
    fn any_positive(self, value: Self::F) -> bool;

    #[inline(always)]
    fn min(self, a: Self::F, b: Self::F) -> Self::F {
        self.if_less(a, b, a, b)
    }

    #[inline(always)]
    fn max(self, a: Self::F, b: Self::F) -> Self::F {
        self.if_less(a, b, b, a)
    }

    /// `if test > 0 { then } else { otherwise }`, for a vector in each lane.
    #[inline(always)]
    fn if_positive<const D: usize>(
        self,
        test: Self::F,
        mut then: Vector<Self::F, D>,
        otherwise: Vector<Self::F, D>,
    ) -> Vector<Self::F, D> {
        for axis in 0..D {
            then.0[axis] = self.if_less(self.splat(0.0), test, then.0[axis], otherwise.0[axis]);
        }
        then
    }

    /// One matrix, given by its columns, times the vector in each lane.
    #[inline(always)]
    fn transform<const D: usize>(
        self,
        columns: &[[f32; D]; D],
        vector: Vector<Self::F, D>,
    ) -> Vector<Self::F, D> {
        let mut product = self.splat_vector(columns[0]) * vector.0[0];
        for axis in 1..D {
            product = product + self.splat_vector(columns[axis]) * vector.0[axis];
        }
        product
    }

    /// Joins the lanes into one number. The order must not matter to `join`.
    #[inline(always)]
    fn reduce(self, value: Self::F, join: impl Fn(f32, f32) -> f32) -> f32 {
        let mut lanes = [0.0; super::BLOCK];
        self.store(value, &mut lanes, 0);
        lanes[1..Self::N].iter().fold(lanes[0], |a, &b| join(a, b))
    }

    /// The largest lane, or zero if none is positive.
    #[inline(always)]
    fn largest(self, value: Self::F) -> f32 {
        self.reduce(value, f32::max).max(0.0)
    }

    #[inline(always)]
    fn gather(self, from: &[f32], slots: &[u32]) -> Self::F {
        let mut lanes = [0.0; super::BLOCK];
        for i in 0..Self::N {
            lanes[i] = from[slots[i] as usize];
        }
        self.load(&lanes, 0)
    }

    #[inline(always)]
    fn splat_vector<const D: usize>(self, value: [f32; D]) -> Vector<Self::F, D> {
        let mut vector = [self.splat(0.0); D];
        for axis in 0..D {
            vector[axis] = self.splat(value[axis]);
        }
        Vector(vector)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scalar;

impl Lanes for Scalar {
    type F = f32;
    const N: usize = 1;

    #[inline(always)]
    fn splat(self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn load(self, from: &[f32], at: usize) -> f32 {
        from[at]
    }

    #[inline(always)]
    fn store(self, value: f32, to: &mut [f32], at: usize) {
        to[at] = value;
    }

    #[inline(always)]
    fn sqrt(self, value: f32) -> f32 {
        value.sqrt()
    }

    #[inline(always)]
    fn if_less(self, a: f32, b: f32, then: f32, otherwise: f32) -> f32 {
        if a < b { then } else { otherwise }
    }

    #[inline(always)]
    fn any_positive(self, value: f32) -> bool {
        value > 0.0
    }
}

/// The vector type `V` on the instruction set `S`.
#[derive(Clone, Copy)]
pub(super) struct Wide<S, V>(S, PhantomData<V>);

impl<S: Simd, V: SimdFloat<S>> Wide<S, V> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(simd, PhantomData)
    }
}

impl<S: Simd> Wide<S, S::f32s> {
    /// As wide as the processor's registers.
    #[inline(always)]
    pub fn native(simd: S) -> Self {
        Self::new(simd)
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Lanes for Wide<S, V> {
    type F = V;
    const N: usize = V::LEN;

    #[inline(always)]
    fn splat(self, value: f32) -> V {
        V::splat(self.0, value)
    }

    #[inline(always)]
    fn load(self, from: &[f32], at: usize) -> V {
        V::from_slice(self.0, &from[at..at + V::LEN])
    }

    #[inline(always)]
    fn store(self, value: V, to: &mut [f32], at: usize) {
        value.store_slice(&mut to[at..at + V::LEN]);
    }

    #[inline(always)]
    fn sqrt(self, value: V) -> V {
        value.sqrt()
    }

    #[inline(always)]
    fn if_less(self, a: V, b: V, then: V, otherwise: V) -> V {
        a.simd_lt(b).select(then, otherwise)
    }

    #[inline(always)]
    fn any_positive(self, value: V) -> bool {
        self.splat(0.0).simd_lt(value).any_true()
    }
}

/// One `D`-dimensional vector in each lane.
#[derive(Clone, Copy)]
pub(super) struct Vector<F, const D: usize>(pub [F; D]);

impl<F: Float, const D: usize> Vector<F, D> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        let mut sum = self.0[0] * other.0[0];
        for axis in 1..D {
            sum = sum + self.0[axis] * other.0[axis];
        }
        sum
    }

    /// The product of each part with the other's.
    #[inline(always)]
    pub fn times(mut self, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] = self.0[axis] * other.0[axis];
        }
        self
    }

    /// The cross product. It has a meaning only where `D` is 3.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let mut product = self;
        for axis in 0..D {
            let (j, k) = ((axis + 1) % D, (axis + 2) % D);
            product.0[axis] = self.0[j] * other.0[k] - self.0[k] * other.0[j];
        }
        product
    }
}

impl<F: Float, const D: usize> Add for Vector<F, D> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] = self.0[axis] + other.0[axis];
        }
        self
    }
}

impl<F: Float, const D: usize> Sub for Vector<F, D> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] = self.0[axis] - other.0[axis];
        }
        self
    }
}

impl<F: Float, const D: usize> Mul<F> for Vector<F, D> {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, scale: F) -> Self {
        for axis in 0..D {
            self.0[axis] = self.0[axis] * scale;
        }
        self
    }
}

/// The columns of a vector quantity, borrowed for one kernel. They are cut to one length, which
/// lets the compiler check an index once for all of them.
pub(super) struct Field<S, const D: usize>([S; D]);

impl<'a, const D: usize> Field<&'a [f32], D> {
    #[inline(always)]
    pub fn read<C: AsRef<[f32]>>(columns: &'a [C; D], slots: usize) -> Self {
        let mut axes = [&[][..]; D];
        for axis in 0..D {
            axes[axis] = &columns[axis].as_ref()[..slots];
        }
        Self(axes)
    }

    /// Those of `slots` alone.
    #[inline(always)]
    pub fn read_part(columns: &'a [Column; D], slots: &Range<usize>) -> Self {
        let mut axes = [&[][..]; D];
        for axis in 0..D {
            axes[axis] = &columns[axis][slots.start..][..slots.len()];
        }
        Self(axes)
    }
}

impl<'a, const D: usize> Field<&'a mut [f32], D> {
    #[inline(always)]
    pub fn write<C: AsMut<[f32]>>(columns: &'a mut [C; D], slots: usize) -> Self {
        let mut axes: [&mut [f32]; D] = std::array::from_fn(|_| Default::default());
        for (axis, column) in columns.iter_mut().enumerate() {
            axes[axis] = &mut column.as_mut()[..slots];
        }
        Self(axes)
    }

    /// Takes its first `slots` away, and returns them.
    pub fn split_off(&mut self, slots: usize) -> Self {
        Self(self.0.each_mut().map(|axis| axis.split_off_mut(..slots).unwrap_or_default()))
    }

    #[inline(always)]
    pub fn empty() -> Self {
        Self(std::array::from_fn(|_| Default::default()))
    }

    /// So many `slots` from `first` on, which the compiler then knows to be the length of each.
    #[inline(always)]
    pub fn part(&mut self, first: usize, slots: usize) -> Field<&mut [f32], D> {
        let mut axes: [&mut [f32]; D] = std::array::from_fn(|_| Default::default());
        for (axis, column) in self.0.iter_mut().enumerate() {
            axes[axis] = &mut column[first..][..slots];
        }
        Field(axes)
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, l: L, at: usize, value: Vector<L::F, D>) {
        self.store_first(l, at, value);
    }

    /// Into its first `N` columns.
    #[inline(always)]
    pub fn store_first<L: Lanes, const N: usize>(
        &mut self,
        l: L,
        at: usize,
        value: Vector<L::F, N>,
    ) {
        for axis in 0..N {
            l.store(value.0[axis], self.0[axis], at);
        }
    }
}

impl<S: AsRef<[f32]>, const D: usize> Field<S, D> {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, l: L, at: usize) -> Vector<L::F, D> {
        let mut vector = [l.splat(0.0); D];
        for axis in 0..D {
            vector[axis] = l.load(self.0[axis].as_ref(), at);
        }
        Vector(vector)
    }

    #[inline(always)]
    pub fn gather<L: Lanes>(&self, l: L, slots: &[u32]) -> Vector<L::F, D> {
        let mut vector = [l.splat(0.0); D];
        for axis in 0..D {
            vector[axis] = l.gather(self.0[axis].as_ref(), slots);
        }
        Vector(vector)
    }
}
