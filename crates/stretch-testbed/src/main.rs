//! A window or a web page in which to play with any scene. `docs/testbed.md` and `docs/playground.md`
//! describe them.
//!
//! What an input does to the world is in `stretch_script::play`. This crate turns the mouse, the
//! fingers and the keys into such inputs, and draws the result.

mod clock;
mod desk;
mod keys;
mod mouse;
#[cfg(not(target_family = "wasm"))]
mod native;
mod panel;
mod touch;
mod view;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    native::main()
}

/// The page calls what `web` exports.
#[cfg(target_family = "wasm")]
fn main() {}
