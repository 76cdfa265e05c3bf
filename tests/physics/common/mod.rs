mod bad_input;
mod cloth;
mod host;
mod hostless;
pub mod lab;
mod links;
mod ropes;
mod soft_bodies;
