//! The validation page: each kind of object against a closed-form answer. To add a row, write a function that returns its
//! [`Study`] and list it in [`ALL`].

mod cloth;
mod lines;
mod page;
mod rods;
mod soft_bodies;

use std::error::Error;
use std::path::Path;

use crate::engines::{Result, Simulation};

const G: f32 = 9.81;

const ALL: &[fn() -> Result<Study>] = &[
    lines::link_period,
    lines::rope_stretch,
    lines::catenary,
    rods::cantilever,
    rods::torsion,
    cloth::stretch,
    cloth::band,
    cloth::cantilever,
    cloth::strength,
    soft_bodies::volume,
    soft_bodies::column,
];

/// One quantity, as one input changes.
struct Study {
    /// Of its plot's file.
    name: &'static str,
    title: &'static str,
    /// The scene and its right answer, in Markdown.
    about: &'static str,
    /// The input and the quantity, with their units.
    axes: [&'static str; 2],
    inputs: &'static [f32],
    exact: fn(f32) -> f32,
    /// Each engine's answer for each input.
    answers: Vec<(&'static str, Vec<f32>)>,
}

impl Study {
    fn with(mut self, engine: &'static str, answer: impl Fn(f32) -> Result<f32>) -> Result<Self> {
        self.answers
            .push((engine, self.inputs.iter().map(|&input| answer(input)).collect::<Result<_>>()?));
        Ok(self)
    }
}

/// Writes `validation.md` into a `folder`, and its plots into `validation/` there.
pub fn write(folder: &Path) -> std::result::Result<(), Box<dyn Error>> {
    let studies: Vec<_> = ALL.iter().map(|study| study()).collect::<Result<_>>()?;
    let plots = folder.join("validation");
    std::fs::create_dir_all(&plots).map_err(|why| format!("{}: {why}", plots.display()))?;
    for study in &studies {
        page::plot(study, &plots.join(study.name).with_extension("svg"))?;
    }
    Ok(std::fs::write(folder.join("validation.md"), page::text(&studies))?)
}

/// The points of a simulation after so many `seconds`.
fn after(seconds: f32, mut simulation: impl Simulation) -> Vec<rapier3d::prelude::Vector> {
    (0..(60.0 * seconds) as usize).for_each(|_| simulation.step());
    simulation.points()
}

/// Where an increasing function is zero, between two `bounds`.
fn root(bounds: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
    let halve = |[low, high]: [f64; 2], _| {
        let middle = low.midpoint(high);
        if function(middle) > 0.0 { [low, middle] } else { [middle, high] }
    };
    (0..60).fold(bounds, halve)[0]
}
