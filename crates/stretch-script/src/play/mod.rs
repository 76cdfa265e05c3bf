//! A scene that a person plays with: all of the testbed that needs no window.
//!
//! **This module is outside the stable interface.** Any release may change or remove it.
//!
//! Nothing here has a dimension. A 2D scene lies in the plane z = 0, and is pointed at along z.
//! Points, the wind and materials are in the scene's own unit of length, which the docs call m. A
//! climber's and a winch's speeds are in true metres, so that the keys feel alike in every scene.

mod aim;
mod figure;
mod input;
mod limits;
mod material;
mod trial;
mod watch;

use std::collections::VecDeque;
use std::fmt::Display;

pub use rapier_stretch::ClothPreset;
pub use rapier_stretch::dim3::rapier::prelude::{Aabb, Ray, Rotation, Vector as Vec3};

pub use aim::{Stroke, pick};
pub use figure::{Figure, Kind};
pub(crate) use input::Playground;
pub use input::{Breeze, Input, Status};
pub use limits::MAX_TEXT;
pub use material::Setting;
pub use trial::Trial;
pub use watch::Watched;

use crate::error::{Result, SceneError};
pub use crate::scene::Bundle;
use crate::scene::{Action, Cue, File, Timeline, WorldCommand};
use crate::{Scene, sim};

/// The most lines that the log keeps.
const LOG_LINES: usize = 200;

/// A scene that runs without end, and takes [`Input`] beside its own commands.
///
/// Everything in it has a name: the second rope of the file is `rope[2]` if it was given none. What
/// goes wrong while it runs is put in the [`log`](Self::log), since a player may well have cut the
/// rope that a command speaks of.
pub struct Sandbox {
    /// As it was read, but for names and changes of material.
    scene: Scene,
    timeline: Timeline,
    tick: usize,
    world: Box<dyn Playground>,
    cues: VecDeque<Cue>,
    /// Each figure as it was built, which a soft body's strain is measured against.
    unstrained: Vec<Figure>,
    /// The player's wind, which outlasts a restart.
    breeze: Option<Breeze>,
    /// The hash of the state at the end of the scene's duration, once that has passed.
    final_hash: Option<u64>,
    log: VecDeque<String>,
}

impl Sandbox {
    /// Builds the world. It refuses the same scenes as [`Scene::start`].
    pub fn new(mut scene: Scene) -> Result<Self, SceneError> {
        scene.start()?;
        name_the_unnamed(&mut scene.file);
        Self::build(&scene).map_err(|fault| scene.locate(fault))
    }

    fn build(scene: &Scene) -> Result<Self> {
        let timeline = Timeline::of(&scene.file)?;
        let mut world = sim::build(&scene.file, timeline.dt as f32)?.into_playground()?;
        world.adopt(&scene.file)?;
        Ok(Self {
            scene: scene.clone(),
            timeline,
            tick: 0,
            cues: scene.file.cues(&timeline)?.into(),
            unstrained: world.figures(),
            world,
            breeze: None,
            final_hash: None,
            log: VecDeque::new(),
        })
    }

    /// Goes back to the start, with the player's wind and materials. If those do not build, it logs
    /// why and runs on.
    pub fn restart(&mut self) {
        match Self::build(&self.scene) {
            Ok(fresh) => {
                if let Some(breeze) = std::mem::replace(self, fresh).breeze {
                    self.input(Input::Wind(breeze));
                }
            }
            Err(fault) => self.note(fault.message),
        }
    }

    /// Carries out the commands that are due, and takes a step. The first one logs the scene's warnings.
    pub fn step(&mut self) {
        while let Some(cue) = self.cues.pop_front_if(|cue| cue.tick == self.tick) {
            self.carry_out(&cue);
        }
        if self.tick == self.timeline.steps {
            self.final_hash = self.world.sim().hash().ok();
        }
        self.tick += 1;
        let (tick, time, mut events) = (self.tick, self.time(), Vec::new());
        let pushed = self.world.before_step();
        if let Err(fault) = pushed.and(self.world.sim_mut().step(tick, time, &mut events)) {
            self.note(fault.message);
        }
        events.iter().for_each(|event| self.record(event.to_string()));
        if tick == 1
            && let Ok(info) = self.world.sim().info()
        {
            self.scene.warnings(&self.timeline, &info).into_iter().for_each(|it| self.note(it));
        }
    }

    /// Does what the player asks, or logs why not.
    pub fn input(&mut self, input: Input) {
        if let Input::Wind(breeze) = input {
            self.breeze = Some(breeze);
        }
        if let Err(fault) = self.world.input(input) {
            self.note(fault.message);
        }
    }

    fn carry_out(&mut self, cue: &Cue) {
        // The hand is not part of the scene, so it must not be rolled back or brought back.
        if let Action::World(WorldCommand::Snapshot {} | WorldCommand::Restore {}) = cue.action {
            self.input(Input::Drop);
        }
        if let Err(fault) = self.world.sim_mut().apply(&cue.action) {
            self.note(self.scene.locate(fault.at(cue.offset)));
        }
        if let Action::Add(object) = &cue.action {
            let is_new = |figure: &Figure| Some(&figure.name) == object.name().as_ref();
            self.unstrained.extend(self.world.figures().into_iter().filter(is_new));
        }
    }

    fn note(&mut self, message: impl Display) {
        self.record(format!("{:8.3} s  {message}", self.time()));
    }

    fn record(&mut self, line: String) {
        if self.log.len() == LOG_LINES {
            self.log.pop_front();
        }
        self.log.push_back(line);
    }
}

/// Readings.
impl Sandbox {
    /// The time played since the start, in s.
    pub fn time(&self) -> f64 {
        self.timeline.time(self.tick)
    }

    /// The length of a step, in s.
    pub fn dt(&self) -> f64 {
        self.timeline.dt
    }

    /// The scene's own `duration`, in s.
    pub fn duration(&self) -> f64 {
        self.timeline.time(self.timeline.steps)
    }

    /// The hash of the state at the end of the [`duration`](Self::duration), once that has passed. If the
    /// player has changed nothing, it is the `hash` of the scene's [`Report`](crate::Report).
    pub fn final_hash(&self) -> Option<String> {
        self.final_hash.map(|hash| format!("{hash:016x}"))
    }

    /// The state of the controls and of the world.
    pub fn status(&self) -> Status {
        self.world.status()
    }

    /// The name of each rope, cloth and soft body that worked in the latest step, and its cost. The costliest comes first.
    pub fn costs(&self) -> Vec<(&str, rapier_stretch::Cost)> {
        let mut costs = self.world.costs();
        costs.retain(|(_, cost)| cost.work() > 0);
        costs.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.work()));
        costs
    }

    /// Everything that there is to see, in the order of [`Kind`].
    pub fn figures(&self) -> Vec<Figure> {
        self.world.figures()
    }

    /// The strain at each point of one of the [`figures`](Self::figures), unless it is rigid.
    pub fn strains(&self, figure: &Figure) -> Option<Vec<f32>> {
        match figure.kind {
            Kind::SoftBody => {
                let start = self.unstrained.iter().find(|start| start.name == figure.name)?;
                Some(figure.strains_since(start))
            }
            _ => self.world.strains(&figure.name),
        }
    }

    /// Each quantity that an expectation could read of an object, with its value.
    pub fn readings(&self, name: &str) -> Vec<(String, f32)> {
        let sim = self.world.sim();
        let read = |path: &String| {
            let quantity = path.strip_prefix(name)?.strip_prefix('.')?;
            Some((quantity.into(), sim.probe(path).ok()?))
        };
        sim.quantities().iter().filter_map(read).collect()
    }

    /// The latest events and errors, oldest first.
    pub fn log(&self) -> impl ExactSizeIterator<Item = &str> {
        self.log.iter().map(String::as_str)
    }
}

fn name_the_unnamed(file: &mut File) {
    macro_rules! name {
        ($($kind:ident),*) => {$(
            for (table, number) in file.$kind.iter_mut().zip(1..) {
                let name = &mut table.get_mut().name;
                name.get_or_insert_with(|| format!("{}[{number}]", stringify!($kind)));
            }
        )*};
    }
    name!(
        body, chain, joint, link, rope, grip, guide, cloth, soft_body, solid, skeleton, garment,
        bone_chain
    );
}
