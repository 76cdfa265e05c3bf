//! What it takes to draw a link out.

/// A link as it is at one moment. Extensions count from `rest`.
pub(super) struct LoadCurve {
    pub rest: f32,
    /// The extension that it has.
    pub start: f32,
    pub stiffness: f32,
    /// The extension at which it yields.
    pub elastic: f32,
    /// The stiffness after that.
    pub hardening: f32,
    /// The inverse mass of its ends, in 1/kg.
    pub mobility: f32,
}

impl LoadCurve {
    pub fn force(&self, extension: f32) -> f32 {
        let flow = (extension - self.elastic).max(0.0);
        self.stiffness * (extension - flow) + self.hardening * flow
    }

    /// The extension at a force, which is infinite if it yields at less and never hardens.
    pub fn extension(&self, force: f32) -> f32 {
        let excess = force - self.stiffness * self.elastic;
        if excess > 0.0 { self.elastic + excess / self.hardening } else { force / self.stiffness }
    }

    /// How fast ends that part at `speed` still do so at `extension`, if they get there. For the work
    /// `W` over the distance `Δx`, the damping `c` and the mass `m`, that is close to
    ///
    /// ```text
    /// v' = √(v² − 2·W/m) − c·Δx/m
    /// ```
    pub fn speed_left(&self, speed: f32, extension: f32, damping: f32) -> Option<f32> {
        let start = self.start.min(extension);
        let taken = 2.0 * self.mobility * (self.work(extension) - self.work(start));
        let left = (speed * speed - taken).sqrt() - self.mobility * damping * (extension - start);
        (speed > 0.0 && left > 0.0).then_some(left)
    }

    fn work(&self, extension: f32) -> f32 {
        let elastic = extension.min(self.elastic);
        let (middle, end) = (self.force(elastic), self.force(extension));
        0.5 * (middle * elastic + (middle + end) * (extension - elastic))
    }
}
