//! The two solvers. [`implicit`] is exact however stiff the material, and serves ropes. [`xpbd`] is fast
//! on many particles, and serves cloth and soft bodies.

pub(crate) mod implicit;
pub(crate) mod xpbd;

use super::common;
