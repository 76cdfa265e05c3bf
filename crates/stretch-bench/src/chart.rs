//! Time against strain, as each engine's effort on the large curtain grows.

use std::ops::RangeInclusive;

use crate::engines::{JOLT, OURS, RAPIER, Result};
use crate::race::{Outcome, Race};
use crate::scenes::cloth::Scene;

const COLOURS: [(&str, &str); 3] = [(OURS, "#0072b2"), (JOLT, "#d55e00"), (RAPIER, "#009e73")];
/// The picture's size, and the edges of the plot within it, in pixels.
const SIZE: [f64; 2] = [720.0, 440.0];
const LEFT: f64 = 70.0;
const RIGHT: f64 = 670.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 385.0;

pub fn sweep() -> Result<Race> {
    let (scene, mut entrants) = (Scene::curtain(64), Vec::new());
    for substeps in [6, 12, 24, 48] {
        entrants.push(scene.ours(Some(substeps))?);
    }
    for iterations in [6, 12, 24, 48] {
        entrants.extend(scene.jolt(iterations)?);
    }
    for substeps in [8, 16, 32] {
        entrants.push(scene.rapier(Some(substeps))?);
    }
    Ok(Race { steps: scene.steps, entrants })
}

/// A logarithmic axis over whole decades.
struct Axis {
    decades: RangeInclusive<i32>,
    pixels: [f64; 2],
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone, pixels: [f64; 2]) -> Self {
        let least = values.clone().fold(f64::INFINITY, f64::min).log10().floor();
        let most = values.fold(0.0, f64::max).log10().floor() + 1.0;
        Self { decades: least as i32..=most as i32, pixels }
    }

    fn place(&self, value: f64) -> f64 {
        let [first, last] = [*self.decades.start(), *self.decades.end()].map(f64::from);
        self.pixels[0]
            + (self.pixels[1] - self.pixels[0]) * (value.log10() - first) / (last - first)
    }

    /// The value and the place of each power of ten.
    fn ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        self.decades.clone().map(|power| 10_f64.powi(power)).map(|value| (value, self.place(value)))
    }
}

/// An outcome's step time in ms, and its mean strain in %.
fn point(outcome: &Outcome) -> [f64; 2] {
    [1e3 * outcome.seconds, outcome.quality[0].value.into()]
}

pub fn svg(outcomes: &[Outcome]) -> String {
    let sound: Vec<_> = outcomes.iter().filter(|it| point(it)[1].is_normal()).collect();
    let time = Axis::around(sound.iter().map(|it| point(it)[0]), [LEFT, RIGHT]);
    let strain = Axis::around(sound.iter().map(|it| point(it)[1]), [BOTTOM, TOP]);
    let mut parts = frame(&time, &strain);
    for (engine, colour) in COLOURS {
        let own = sound.iter().filter(|outcome| outcome.engine == engine).map(|outcome| {
            let effort = outcome.setting.split(' ').next().unwrap_or_default();
            (time.place(point(outcome)[0]), strain.place(point(outcome)[1]), effort)
        });
        parts.extend(curve(engine, colour, &own.collect::<Vec<_>>()));
    }
    let ([width, height], body) = (SIZE, parts.join("\n"));
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' \
         font-family='sans-serif' font-size='13' text-anchor='middle'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{body}\n</svg>\n"
    )
}

fn text(x: f64, y: f64, colour: &str, words: &str) -> String {
    format!("<text x='{x:.0}' y='{y:.0}' fill='{colour}'>{words}</text>")
}

/// The grid and the captions.
fn frame(time: &Axis, strain: &Axis) -> Vec<String> {
    let middle = 0.5 * (LEFT + RIGHT);
    let title = "Mean strain of a 64 × 64 curtain. The numbers are substeps, or Jolt's iterations.";
    let mut parts =
        vec![text(middle, 25.0, "#222", title), text(middle, BOTTOM + 42.0, "#222", "Time a step")];
    for (value, x) in time.ticks() {
        parts.push(format!("<path d='M{x:.0} {TOP}V{BOTTOM}' stroke='#ddd'/>"));
        parts.push(text(x, BOTTOM + 20.0, "#555", &format!("{value} ms")));
    }
    for (value, y) in strain.ticks() {
        parts.push(format!("<path d='M{LEFT} {y:.0}H{RIGHT}' stroke='#ddd'/>"));
        parts.push(text(LEFT - 30.0, y + 4.0, "#555", &format!("{value} %")));
    }
    parts
}

/// One engine's line, through points that each have a label.
fn curve(engine: &str, colour: &str, points: &[(f64, f64, &str)]) -> Vec<String> {
    let Some(&(x, y, _)) = points.last() else { return Vec::new() };
    let path: String = points.iter().map(|(x, y, _)| format!("{x:.1},{y:.1} ")).collect();
    let mut parts = vec![
        format!("<polyline points='{path}' fill='none' stroke='{colour}' stroke-width='2'/>"),
        text(x, y + 22.0, colour, engine),
    ];
    for &(x, y, label) in points {
        parts.push(format!("<circle cx='{x:.1}' cy='{y:.1}' r='4' fill='{colour}'/>"));
        parts.push(text(x + 14.0, y - 6.0, colour, label));
    }
    parts
}
