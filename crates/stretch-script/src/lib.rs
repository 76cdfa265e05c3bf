//! Scene files and scripted physics tests for `rapier-stretch`, and the library behind the `stretch`
//! command. The format is described in `docs/scenes.md`.
//!
//! ```
//! use stretch_script::Scene;
//!
//! let scene = Scene::parse(
//!     r#"
//!     duration = 1
//!
//!     [[body]]
//!     name = "stone"
//!     mass = 1
//!
//!     [[expect]]
//!     value = "stone.speed"
//!     near = 9.81
//!     tolerance = 0.01
//!     "#,
//! )?;
//! scene.assert_passes();
//! # Ok::<(), stretch_script::SceneError>(())
//! ```

mod error;
mod expect;
mod format;
#[doc(hidden)]
pub mod play;
mod replay;
mod report;
mod run;
mod scene;
mod sim;
mod suggest;
mod testing;

pub use error::SceneError;
pub use format::json_schema;
pub use replay::Replay;
pub use report::{Report, TimedEvent, TimedInfo, Verdict, Warning};
pub use run::Run;
pub use scene::Scene;
pub use testing::{assert_passes, find_scenes};
