//! What goes wrong with one object, or what the game does to its world, harms nothing else.

mod extremes;
mod faults;
mod meddling;

use super::lab::*;

fn assert_all_finite(lab: &Lab) {
    assert!(lab.bits().into_iter().map(f32::from_bits).all(f32::is_finite));
    assert!(lab.host.world().quarantine().is_empty());
}

/// The objects that events of this kind were about, in order.
fn objects_of(lab: &Lab, kind: EventKind) -> Vec<ObjectHandle> {
    lab.events.iter().filter(|event| event.kind == kind).filter_map(|event| event.object).collect()
}
