//! What a run found. It prints as text, and serialises as the command's JSON.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use rapier_stretch::Info;
use serde::Serialize;

use crate::error::Place;

/// The outcome of running a scene.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The number of steps taken.
    pub steps: usize,
    /// The time simulated, in s.
    pub duration: f64,
    /// Every event, in order.
    pub events: Vec<TimedEvent>,
    /// One verdict for each `[[expect]]`, in the file's order.
    pub expectations: Vec<Verdict>,
    /// The answers to the scene's `stretch.info` commands.
    pub replies: Vec<TimedInfo>,
    /// What the scene says to no effect, up to 50 of them. A warning fails no test.
    pub warnings: Vec<Warning>,
    /// The state at the end.
    pub info: Info,
    /// A hash of the bits of every final position and velocity, as 16 hex digits.
    pub hash: String,
}

/// An event, placed in the scene's time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimedEvent {
    /// The end of the step in which it happened, in s.
    pub time: f64,
    /// That step of the scene, counting from 1.
    pub step: usize,
    /// Its kind, such as `stretch:break`.
    pub event: &'static str,
    /// The name of the object.
    pub name: Option<String>,
    /// Where, in m.
    pub position: Vec<f32>,
    /// The strain there, where that applies.
    pub strain: Option<f32>,
    /// The tension there, or the force on a joint, in N, where that applies.
    pub force: Option<f32>,
    /// For a joint that broke, the torque on it, and for a rod the moment that it gave way to, in N·m.
    pub torque: Option<f32>,
    /// For a tear, the number of edges that tore.
    pub torn: usize,
}

/// The answer to one `stretch.info` command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimedInfo {
    /// When it ran, in s.
    pub time: f64,
    /// What it said.
    pub info: Info,
}

/// How one expectation came out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The scene's file, if it came from one.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The line of its `[[expect]]`.
    pub line: usize,
    /// Whether it held.
    pub passed: bool,
    /// What was measured, in words.
    pub what: String,
    /// What was expected, in words.
    pub expected: String,
    /// The least that passes, if there is a least.
    pub min: Option<f64>,
    /// The most that passes, if there is a most.
    pub max: Option<f64>,
    /// The measurement. Over a span with no `stat`, it is the first that failed, or else the one that
    /// came nearest to failing. It is NaN if the object was not there, or if a `period` had
    /// no whole cycle.
    pub measured: f32,
    /// When that measurement was taken, in s, if at one moment. For events it is the time of the first
    /// that was one too many.
    pub time: Option<f64>,
}

/// Something in a scene that has no effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The scene's file, if it came from one.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The line, counting from 1, if one line is the cause.
    pub line: Option<usize>,
    /// What has no effect, and why.
    pub message: String,
}

impl Report {
    /// Whether every expectation held.
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// The expectations that did not hold.
    pub fn failures(&self) -> impl Iterator<Item = &Verdict> {
        self.expectations.iter().filter(|verdict| !verdict.passed)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for event in &self.events {
            writeln!(f, "{event}")?;
        }
        for TimedInfo { time, info } in &self.replies {
            writeln!(f, "{time:8.3} s  stretch.info")?;
            write_info(f, info)?;
        }
        for warning in &self.warnings {
            writeln!(f, "{warning}")?;
        }
        for verdict in &self.expectations {
            writeln!(f, "{verdict}")?;
        }
        let Self { steps, duration, hash, .. } = self;
        writeln!(
            f,
            "{duration:.3} s in {steps} steps on {} SIMD lanes, hash {hash}",
            self.info.lanes
        )?;
        let failed = self.failures().count();
        write!(f, "{} passed, {failed} failed", self.expectations.len() - failed)
    }
}

impl Display for TimedEvent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:8.3} s  {:<14} {} at {:.3?}",
            self.time,
            self.event,
            shown(&self.name),
            self.position
        )?;
        if let Some(strain) = self.strain {
            write!(f, ", strain {:.2} %", 100.0 * strain)?;
        }
        if let Some(force) = self.force {
            write!(f, ", {force:.1} N")?;
        }
        if let Some(torque) = self.torque {
            write!(f, ", {torque:.1} N·m")?;
        }
        if self.torn > 0 {
            write!(f, ", {} torn", self.torn)?;
        }
        Ok(())
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { line, what, expected, measured, .. } = self;
        let mark = if self.passed { "ok  " } else { "FAIL" };
        let place = Place(self.path.as_deref(), Some(*line));
        write!(f, "{mark} {place}{what}: expected {expected}, measured {measured}")?;
        self.time.map_or(Ok(()), |time| write!(f, " at {time:.3} s"))
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "warning: {}{}", Place(self.path.as_deref(), self.line), self.message)
    }
}

fn write_info(f: &mut Formatter<'_>, info: &Info) -> fmt::Result {
    let links = info.links.iter().map(|link| ("link", link));
    for (kind, it) in links.chain(info.ropes.iter().map(|rope| ("rope", rope))) {
        let (name, strain, set, force) =
            (shown(&it.name), 100.0 * it.strain, it.plastic_set, it.force);
        writeln!(
            f,
            "            {kind} {name}: strain {strain:.2} %, plastic set {set:.4} m, {force:.1} N"
        )?;
    }
    for it in &info.cloths {
        let (name, strain, torn, pieces) = (shown(&it.name), 100.0 * it.strain, it.torn, it.pieces);
        writeln!(f, "            cloth {name}: strain {strain:.2} %, {torn} torn, in {pieces}")?;
    }
    for it in &info.soft_shells {
        writeln!(
            f,
            "            soft body {}: volume {:.1} %",
            shown(&it.name),
            100.0 * it.volume_ratio
        )?;
    }
    for it in &info.soft_solids {
        let (name, strain, volume) = (shown(&it.name), 100.0 * it.strain, 100.0 * it.volume_ratio);
        writeln!(f, "            solid {name}: strain {strain:.2} %, volume {volume:.1} %")?;
    }
    let count = info.particles;
    writeln!(
        f,
        "            particles: {} asked, {} stepped, budget {}",
        count.asked, count.stepped, count.budget
    )
}

fn shown(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or("(unnamed)")
}
