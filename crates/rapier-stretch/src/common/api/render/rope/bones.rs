//! Frames for a skinned sprite or mesh.

use super::RopeCurve;
use super::common::rapier::*;
use super::frames::{aimed, distance_at, sample};

impl RopeCurve {
    /// Fills `bones` with poses in world space, from one end of the rope to the other, with the same
    /// length of unstretched rope between each and the next. A lone bone is at the middle.
    ///
    /// Each has its x axis along its own stretch of the rope. Before the first update, they are left as
    /// they are.
    pub fn bones(&self, bones: &mut [Pose]) {
        if self.stations.is_empty() {
            return;
        }
        let gaps = bones.len().saturating_sub(1) as f32;
        let at = |share: f32| sample(&self.stations, distance_at(&self.stations, share));
        for (index, bone) in bones.iter_mut().enumerate() {
            let (share, half) =
                if gaps > 0.0 { (index as f32 / gaps, 0.5 / gaps) } else { (0.5, 0.5) };
            let (here, chord) =
                (at(share), at(share + half).translation - at(share - half).translation);
            *bone = Pose::from_parts(here.translation, aimed(here.rotation, chord));
        }
    }
}
