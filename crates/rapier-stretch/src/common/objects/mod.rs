//! The kinds of object. Each has its builder, its settings, its part in a solve and its save, and
//! none imports another.

pub(crate) mod bone_chain;
pub(crate) mod cloth;
pub(crate) mod garment;
pub(crate) mod link;
pub(crate) mod rope;
pub(crate) mod soft_body;
pub(crate) mod solid;

use super::common;
