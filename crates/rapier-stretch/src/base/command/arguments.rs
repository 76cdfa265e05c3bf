//! The arguments of commands that have more than one form.

/// What a command ties something to. With the `serde` feature it is a name, or a list of two numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(untagged)
)]
#[non_exhaustive]
pub enum Holder {
    /// A rigid body, by the two numbers of its handle's `into_raw_parts()`. Its handle converts into this.
    Body(u32, u32),
    /// A rope, a cloth or a soft body, by its name.
    Object(String),
}

/// A rotation, in radians. With the `serde` feature it is a number, or a list of three.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(untagged)
)]
#[non_exhaustive]
pub enum Turn {
    /// In 2D, anticlockwise.
    Angle(f32),
    /// In 3D, the axis times the angle.
    AxisAngle([f32; 3]),
}
