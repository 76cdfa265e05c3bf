//! Recording a run, and writing it as one web page.

mod plot;

use std::collections::BTreeMap;

use serde::Serialize;

pub(crate) use plot::Plot;

use crate::sim::Simulation;
use crate::{Report, Scene};

/// The most points kept over all frames. Past it, every other frame is dropped.
const MAX_POINTS: usize = 1_000_000;
/// What a frame or a figure takes up beside its points, counted as points.
const OVERHEAD: usize = 3;
/// The most events that are marked and listed. Past it, they are thinned out evenly.
const MAX_EVENTS: usize = 500;
/// The shortest time between frames, in s: just under that of 30 a second.
const FRAME: f64 = 0.033;
/// Positions are written as whole numbers of this, in m.
const GRAIN: f32 = 5e-4;

/// A recorded run.
#[derive(Clone, Debug)]
pub struct Replay {
    title: String,
    flat: bool,
    /// Whether gravity points up the y axis, as in a world of screen pixels.
    y_down: bool,
    grain: f32,
    interval: f64,
    frames: Vec<(f64, Vec<Figure>)>,
    points: usize,
    log: String,
    duration: f64,
    /// The time of each event, and the event in words.
    events: Vec<(f64, String)>,
    checks: Vec<Check>,
}

/// How an expectation came out.
#[derive(Clone, Debug, Serialize)]
struct Check {
    passed: bool,
    text: String,
    plot: Option<Plot>,
}

/// One object in one frame.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub style: Style,
    pub points: Vec<[f32; 3]>,
    pub mesh: Mesh,
    /// That of a link or a rope, or of a cloth's most stretched thread. It is 0 for the rest.
    pub strain: f32,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    Fixed,
    Body,
    Link,
    Rope,
    Cloth,
    SoftBody,
}

/// Lines or triangles, as indices into a figure's points.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Mesh {
    corners: usize,
    indices: Vec<u32>,
}

impl Mesh {
    pub fn of<const N: usize>(faces: impl IntoIterator<Item = [u32; N]>) -> Self {
        Self { corners: N, indices: faces.into_iter().flatten().collect() }
    }
}

impl Replay {
    pub(crate) fn new(scene: &Scene) -> Self {
        let file = &scene.file;
        let name = scene.path().and_then(|path| path.file_name());
        Self {
            title: name.map_or("scene".into(), |name| name.to_string_lossy().into()),
            flat: file.dim.as_ref().is_some_and(|dim| *dim.get_ref() == 2),
            y_down: file
                .gravity
                .as_ref()
                .is_some_and(|g| g.get_ref().get(1).is_some_and(|&y| y > 0.0)),
            grain: GRAIN * file.length_unit.as_ref().map_or(1.0, |unit| *unit.get_ref()),
            interval: FRAME,
            frames: Vec::new(),
            points: 0,
            log: String::new(),
            duration: 0.0,
            events: Vec::new(),
            checks: Vec::new(),
        }
    }

    pub(crate) fn capture(&mut self, time: f64, sim: &dyn Simulation) {
        if self.frames.last().is_some_and(|(last, _)| time - last < self.interval) {
            return;
        }
        self.frames.push((time, sim.draw()));
        self.points += self.size_of(self.frames.len() - 1);
        if self.points > MAX_POINTS && self.frames.len() > 2 {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.points = (0..self.frames.len()).map(|frame| self.size_of(frame)).sum();
            self.interval *= 2.0;
        }
    }

    /// What a frame adds to the page, counted as points. A mesh counts where it changes, as in a tear.
    fn size_of(&self, frame: usize) -> usize {
        let before = frame.checked_sub(1).map_or(&[][..], |frame| &self.frames[frame].1);
        let size = |(index, figure): (usize, &Figure)| {
            let same = before.get(index).is_some_and(|before| before.mesh == figure.mesh);
            OVERHEAD + figure.points.len() + if same { 0 } else { figure.mesh.indices.len() / 3 }
        };
        OVERHEAD + self.frames[frame].1.iter().enumerate().map(size).sum::<usize>()
    }

    pub(crate) fn finish(&mut self, report: &Report, plots: impl Iterator<Item = Option<Plot>>) {
        self.duration = report.duration;
        let stride = report.events.len().div_ceil(MAX_EVENTS).max(1);
        let events: Vec<_> = report.events.iter().step_by(stride).cloned().collect();
        self.events = events.iter().map(|event| (event.time, event.to_string())).collect();
        self.log = Report { events, ..report.clone() }.to_string();
        if stride > 1 {
            self.log.insert_str(0, &format!("One event in {stride} is shown.\n"));
        }
        self.checks = (report.expectations.iter().zip(plots))
            .map(|(verdict, plot)| Check {
                passed: verdict.passed,
                text: verdict.to_string(),
                plot,
            })
            .collect();
    }

    /// One page that plays the run, with nothing to fetch.
    pub fn to_html(&self) -> String {
        // Most meshes, and the points of whatever is still, repeat from frame to frame.
        let (mut meshes, mut clouds) = (Pool::default(), Pool::default());
        let mut entry = |figure: &Figure| {
            let grains = figure.points.iter().flatten().map(|x| (x / self.grain).round() as i32);
            let (cloud, mesh) =
                (clouds.id(grains.collect::<Vec<_>>()), meshes.id(figure.mesh.clone()));
            (figure.style, cloud, mesh, (figure.strain * 1e4).round() as i32)
        };
        let frames: Vec<(f64, Vec<_>)> = self
            .frames
            .iter()
            .map(|(time, figures)| (*time, figures.iter().map(&mut entry).collect()))
            .collect();
        let page = Page {
            title: &self.title,
            flat: self.flat,
            y_down: self.y_down,
            log: &self.log,
            duration: self.duration,
            events: &self.events,
            checks: &self.checks,
            frames,
            clouds: clouds.into_list(),
            meshes: meshes.into_list(),
        };
        // In a script element, only `<` can end the data early.
        let data = serde_json::to_string(&page).unwrap_or_default().replace('<', "\\u003c");
        include_str!("page.html")
            .replace("/*VIEWER*/", include_str!("viewer.js"))
            .replace("/*PLOTS*/", include_str!("plots.js"))
            .replace("/*DATA*/", &data)
    }
}

/// What the viewer reads.
#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    flat: bool,
    y_down: bool,
    log: &'a str,
    duration: f64,
    events: &'a [(f64, String)],
    checks: &'a [Check],
    frames: Vec<(f64, Vec<Entry>)>,
    clouds: Vec<Vec<i32>>,
    meshes: Vec<Mesh>,
}

/// A figure, with the places of its points in `clouds` and of its mesh in `meshes`, and its strain in
/// hundredths of a percent.
type Entry = (Style, usize, usize, i32);

/// Numbers distinct values in the order that they come.
struct Pool<T>(BTreeMap<T, usize>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord> Pool<T> {
    fn id(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_by_key(|&(_, id)| id);
        all.into_iter().map(|(value, _)| value).collect()
    }
}
