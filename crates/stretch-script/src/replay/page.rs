//! A replay as one web page.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Check, Figure, Mesh, Replay, Style};

/// Strains are written as whole numbers of this.
const STRAIN_GRAIN: f32 = 1e-4;

impl Replay {
    /// One page that plays the run, with nothing to fetch.
    pub fn to_html(&self) -> String {
        // In a script element, only `<` can end the data early.
        let data = serde_json::to_string(&self.page()).unwrap_or_default().replace('<', "\\u003c");
        include_str!("page.html")
            .replace("/*VIEWER*/", include_str!("viewer.js"))
            .replace("/*PLOTS*/", include_str!("plots.js"))
            .replace("/*DATA*/", &data)
    }

    fn page(&self) -> Page<'_> {
        // Most meshes, and the numbers of whatever is still, repeat from frame to frame.
        let (mut meshes, mut lists) = (Pool::default(), Pool::default());
        let mut entry = |figure: &Figure| Entry {
            style: figure.style,
            points: lists.id(in_grains(figure.points.as_flattened(), self.grain)),
            strains: lists.id(in_grains(&figure.strains, STRAIN_GRAIN)),
            mesh: meshes.id(figure.mesh.clone()),
        };
        let frames = (self.frames.iter())
            .map(|(time, figures)| (*time, figures.iter().map(&mut entry).collect()))
            .collect();
        Page {
            title: &self.title,
            flat: self.flat,
            y_down: self.y_down,
            log: &self.log,
            duration: self.duration,
            events: &self.events,
            checks: &self.checks,
            frames,
            lists: lists.into_list(),
            meshes: meshes.into_list(),
        }
    }
}

fn in_grains(values: &[f32], grain: f32) -> Vec<i32> {
    values.iter().map(|value| (value / grain).round() as i32).collect()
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
    lists: Vec<Vec<i32>>,
    meshes: Vec<Mesh>,
}

/// A figure, with the places of its points and its strains in `lists`, and of its mesh in `meshes`.
#[derive(Serialize)]
struct Entry {
    style: Style,
    points: usize,
    strains: usize,
    mesh: usize,
}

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
