//! This package only owns the workspace's `tests/` and `examples/`, and compiles the manual's Rust.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/objects.md")]
struct Manual;
