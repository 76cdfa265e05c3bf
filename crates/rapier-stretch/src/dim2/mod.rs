//! The library in 2D, on `rapier2d`.
//!
//! ```
//! use rapier_stretch::dim2::prelude::*;
//! use rapier2d::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! let (bob, _) = world.insert(
//!     RigidBodyBuilder::dynamic().translation(Vector::new(0.0, -1.0)),
//!     ColliderBuilder::ball(0.1).mass(20.0),
//! );
//!
//! let mut host = PhysicsHost::with_stretch(world);
//! let events = host.stretch()?.subscribe();
//! let wire = LinkBuilder::new(Vector::ZERO, bob).stiffness(200.0).break_strain(0.5);
//! host.stretch()?.add_link(wire.name("wire"))?;
//!
//! for _ in 0..60 {
//!     host.step();
//! }
//! let event = events.try_recv()?;
//! assert_eq!((event.kind, event.name.as_deref()), (EventKind::Break, Some("wire")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axes;
#[path = "../common/mod.rs"]
mod common;
mod rims;
mod section;
mod skin;
mod space;

pub use common::*;
pub use rapier2d as rapier;
