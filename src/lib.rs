//! This package owns the workspace's `tests/` and `examples/`, and compiles the manual's Rust.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/links.md")]
#[doc = include_str!("../docs/ropes.md")]
#[doc = include_str!("../docs/cloth.md")]
#[doc = include_str!("../docs/soft-bodies.md")]
#[doc = include_str!("../docs/events.md")]
#[doc = include_str!("../docs/gravity.md")]
#[doc = include_str!("../docs/strength.md")]
#[doc = include_str!("../docs/hinge-chains.md")]
#[doc = include_str!("../docs/drawing.md")]
#[doc = include_str!("../docs/ties.md")]
#[doc = include_str!("../docs/budget.md")]
#[doc = include_str!("../docs/promises.md")]
#[doc = include_str!("../docs/testing.md")]
struct Manual;
