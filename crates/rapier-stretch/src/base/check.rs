//! Checks on input. Each returns the value that it was given, or an error that names it.

use std::ops::RangeInclusive;

use super::error::{Result, StretchError};

/// The largest magnitude of any input. The product of two such numbers is still finite in `f32`.
pub(crate) const LARGEST: f32 = 1e15;
/// The smallest positive input: the same margin at the other end.
pub(crate) const SMALLEST: f32 = 1e-15;

pub(crate) fn finite(field: &'static str, value: f32) -> Result<f32> {
    let allowed = "a finite number, within ±1e15";
    require(value.abs() <= LARGEST, field, value, allowed)
}

pub(crate) fn positive(field: &'static str, value: f32) -> Result<f32> {
    let allowed = "a positive number, from 1e-15 to 1e15";
    require((SMALLEST..=LARGEST).contains(&value), field, value, allowed)
}

pub(crate) fn non_negative(field: &'static str, value: f32) -> Result<f32> {
    let allowed = "zero or a positive number, up to 1e15";
    require((0.0..=LARGEST).contains(&value), field, value, allowed)
}

/// A speed along a rope.
pub(crate) fn speed(field: &'static str, value: f32) -> Result<f32> {
    require(value.abs() <= 1e6, field, value, "a finite number, within ±1e6")
}

/// A setting that may be left out, and is positive otherwise.
pub(crate) fn positive_if_set(field: &'static str, value: Option<f32>) -> Result<Option<f32>> {
    value.map(|value| positive(field, value)).transpose()
}

pub(crate) fn within<T>(field: &'static str, value: T, range: RangeInclusive<T>) -> Result<T>
where
    T: PartialOrd + std::fmt::Debug,
{
    if range.contains(&value) {
        return Ok(value);
    }
    let allowed = format!("from {:?} to {:?}", range.start(), range.end());
    Err(StretchError::invalid(field, value, allowed))
}

pub(crate) fn vector<V, const D: usize>(field: &'static str, value: V) -> Result<V>
where
    V: Copy + Into<[f32; D]>,
{
    let parts = value.into();
    let ok = parts.iter().all(|x| x.abs() <= LARGEST);
    require(ok, field, parts, "finite numbers, within ±1e15").map(|_| value)
}

/// A time step. Zero is allowed, and does nothing.
pub(crate) fn time_step(dt: f32) -> Result<f32> {
    let ok = dt == 0.0 || (1e-9..=10.0).contains(&dt);
    require(ok, "dt", dt, "zero, or from 1e-9 to 10 seconds")
}

pub(crate) fn require<T: std::fmt::Debug>(
    ok: bool,
    field: &'static str,
    value: T,
    allowed: &str,
) -> Result<T> {
    if ok { Ok(value) } else { Err(StretchError::invalid(field, value, allowed)) }
}

/// That a list which is `length` long has an entry for each of so many things.
pub(crate) fn one_for_each(
    field: &'static str,
    length: usize,
    (count, things): (usize, &str),
) -> Result<()> {
    if length == count {
        return Ok(());
    }
    Err(StretchError::invalid(
        field,
        format_args!("{length} long"),
        format!("one for each of the {count} {things}"),
    ))
}

pub(crate) fn length_unit(value: f32) -> Result<f32> {
    within("length_unit", value, 1e-4..=1e6)
}

/// The size of a feature of an object. Kernels take its fourth power, which must stay in `f32`.
pub(crate) fn size(field: &'static str, value: f32) -> Result<f32> {
    let allowed = "a positive length, from 1e-6 to 1e6";
    require((1e-6..=1e6).contains(&value), field, value, allowed)
}

/// A second moment of area, which is the fourth power of a [`size`].
pub(crate) fn second_moment(field: &'static str, value: f32) -> Result<f32> {
    within(field, value, 1e-24..=1e24)
}

/// The most particles that one cloth or soft body is built with.
pub(crate) const MAX_PARTICLES: usize = 1 << 20;

/// The most substeps that an object takes in one step.
pub(crate) const MAX_SUBSTEPS: usize = 1024;
/// The most times its first volume that a soft body can be inflated to.
pub(crate) const MAX_PRESSURE: f32 = 100.0;

pub(crate) fn substeps(value: Option<usize>) -> Result<Option<usize>> {
    value.map(|n| within("substeps", n, 1..=MAX_SUBSTEPS)).transpose()
}

pub(crate) fn rapier_substeps(value: usize) -> Result<usize> {
    within("max_rapier_substeps", value, 0..=MAX_SUBSTEPS)
}

/// The most segments that one rope is built with.
pub(crate) const MAX_SEGMENTS: usize = 16_384;

/// A factor on substeps.
pub(crate) fn effort(field: &'static str, value: f32) -> Result<f32> {
    within(field, value, 0.1..=16.0)
}

/// A soft body's volume, as a share of that at the start.
pub(crate) fn pressure(field: &'static str, value: f32) -> Result<f32> {
    within(field, value, 0.01..=MAX_PRESSURE)
}

pub(crate) fn hardening(field: &'static str, value: f32) -> Result<f32> {
    require((0.0..1.0).contains(&value), field, value, "at least 0 and less than 1")
}
