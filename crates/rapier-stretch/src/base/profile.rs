//! What a step cost.

use std::time::{Duration, Instant};

/// What the `stretch` capability's latest step did, phase by phase. Rapier's own step is no part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Profile {
    /// Tuning and reading the joints of links. Rapier solves them.
    pub links: Phase,
    /// Cloths that meet no other object.
    pub cloths: Phase,
    /// Soft bodies that meet no other object.
    pub soft_shells: Phase,
    /// Cloths and soft bodies that have `collide_objects`.
    pub colliding: Phase,
    /// Ropes, with the cloths and soft bodies that are tied to something or that ropes may touch.
    pub ropes: Phase,
    /// Garments. Those that only follow their skin count as asleep.
    pub garments: Phase,
    /// Bone chains, likewise.
    pub bone_chains: Phase,
    /// The sum of the [`Cost`]s of all objects that were stepped.
    pub cost: Cost,
}

/// The work that went into an object in a step, in operations. One operation takes about a nanosecond on a desktop
/// processor, and the count is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Cost {
    /// For its own constraints, in the substeps that it takes with no contact and no load.
    pub base: u64,
    /// What contacts, ties and loads added. The work limit bounds this.
    pub added: u64,
    /// The substeps that it took. In a sum, it is the most that any object took.
    pub substeps: usize,
    /// Whether the work limit was reached, so that it was stepped less accurately.
    pub limited: bool,
}

impl Cost {
    /// All of its work, in operations.
    pub fn work(&self) -> u64 {
        self.base + self.added
    }

    pub(crate) fn add(&mut self, other: Self) {
        (self.base, self.added) = (self.base + other.base, self.added + other.added);
        (self.substeps, self.limited) =
            (self.substeps.max(other.substeps), self.limited || other.limited);
    }
}

/// One phase of a [`Profile`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Phase {
    /// By the wall clock. It is zero unless the capability is timed.
    pub time: Duration,
    /// The objects that were stepped.
    pub awake: usize,
    /// The objects that slept.
    pub asleep: usize,
    /// The particles and nodes of those that were stepped.
    pub particles: usize,
    /// The most substeps that any of them took.
    pub substeps: usize,
}

impl Profile {
    /// The time of all phases.
    pub fn time(&self) -> Duration {
        [
            self.links,
            self.cloths,
            self.soft_shells,
            self.colliding,
            self.ropes,
            self.garments,
            self.bone_chains,
        ]
        .iter()
        .map(|it| it.time)
        .sum()
    }
}

impl Phase {
    /// Counts an object that was stepped.
    pub(crate) fn count(&mut self, particles: usize, substeps: usize) {
        self.awake += 1;
        self.particles += particles;
        self.substeps = self.substeps.max(substeps);
    }
}

/// Fills in a [`Profile`]. It reads the clock only if it is `timed`, since some platforms have none.
#[derive(Debug, Default)]
pub(crate) struct Profiler {
    pub profile: Profile,
    pub timed: bool,
    lap_start: Option<Instant>,
}

impl Profiler {
    /// Clears the profile, and starts a lap.
    pub fn begin_step(&mut self) {
        self.profile = Profile::default();
        self.resume();
    }

    /// Starts a lap. The time since the previous one is not counted.
    pub fn resume(&mut self) {
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        self.lap_start = (self.timed && has_clock).then(Instant::now);
    }

    /// Adds the time of this lap to a phase, and starts the next.
    pub fn lap(&mut self, phase: impl FnOnce(&mut Profile) -> &mut Phase) {
        if let Some(start) = &mut self.lap_start {
            let now = Instant::now();
            phase(&mut self.profile).time += now - std::mem::replace(start, now);
        }
    }
}
