//! Warnings: what a scene says rightly, but to no effect.

use rapier_stretch::{Command, Info};
use toml::Spanned;

use super::{
    Action, BodyKind, BodyTable, Cue, File, JointKind, JointTable, LinkTable, RopeTable, Scene,
    Timeline, WorldCommand,
};
use crate::error::{Clue, Fault, SceneError};
use crate::report::Warning;

/// The most warnings that are given.
const MAX_WARNINGS: usize = 50;
const COMPRESSIVE: [&str; 3] =
    ["compressive_yield_strain", "compressive_break_strain", "compressive_break_force"];

impl Scene {
    /// The warnings about a run that ended in the state `info`.
    pub(crate) fn warnings(&self, timeline: &Timeline, info: &Info) -> Vec<Warning> {
        let (file, cues) = (&self.file, self.file.cues(timeline).unwrap_or_default());
        let is_flat = file.dim.as_ref().is_some_and(|dim| *dim.get_ref() == 2);
        let faults = (in_world(file, &cues).into_iter())
            .chain(in_each(&file.body, in_body))
            .chain(in_each(&file.joint, in_joint))
            .chain(in_each(&file.link, in_link))
            .chain(in_each(&file.rope, in_rope))
            .chain(in_each(&file.rope, if is_flat { in_flat_rope } else { |_| Vec::new() }))
            .chain(lone_collider(file))
            .chain(in_commands(file, &cues, timeline))
            .chain(over_budget(info))
            .chain(too_stiff(info));
        let warning = |SceneError { path, line, message }| Warning { path, line, message };
        faults.take(MAX_WARNINGS).map(|fault| warning(self.locate(fault))).collect()
    }
}

fn idle(key: &'static str, when: &str) -> Fault {
    Fault { clue: Some(Clue::Key(key)), ..Fault::new(format!("`{key}` has no effect {when}")) }
}

/// A fault for each of `keys` that is set, if `applies`.
fn idle_keys(applies: bool, when: &str, keys: &[(&'static str, bool)]) -> Vec<Fault> {
    keys.iter().filter(|&&(_, set)| applies && set).map(|(key, _)| idle(key, when)).collect()
}

fn in_each<T>(tables: &[Spanned<T>], check: fn(&T) -> Vec<Fault>) -> impl Iterator<Item = Fault> {
    tables.iter().flat_map(move |table| {
        check(table.get_ref()).into_iter().map(|fault| fault.at(table.span().start))
    })
}

fn in_world(file: &File, cues: &[Cue]) -> Vec<Fault> {
    fn start<T>(value: &Option<Spanned<T>>) -> Option<usize> {
        value.as_ref().map(|value| value.span().start)
    }
    let no_cloth = file.cloth.is_empty();
    let no_budget = no_cloth && file.garment.is_empty();
    let no_sail = no_budget && file.rope.is_empty() && file.bone_chain.is_empty();
    let no_particles = no_sail && file.soft_body.is_empty() && file.solid.is_empty();
    let overruled = file.effort.is_some() && file.particle_budget.is_some();
    // A cloth takes its default direction from `gravity`, whatever the field.
    let replaced = file.gravity_field.is_some() && no_cloth && !switches_gravity(cues, false);
    let keys = [
        ("gravity", start(&file.gravity), replaced, "beside `gravity_field`; use its `uniform`"),
        ("wind", start(&file.wind), no_sail, "without a rope or a cloth"),
        ("air_density", start(&file.air_density), no_sail, "without a rope or a cloth"),
        ("particle_budget", start(&file.particle_budget), no_budget, "without a cloth"),
        ("effort", start(&file.effort), no_particles, "without a rope, a cloth or a soft body"),
        ("quality", start(&file.quality), overruled, "beside `effort` and `particle_budget`"),
    ];
    let idle_keys = keys.into_iter().filter(|&(_, _, applies, _)| applies);
    idle_keys.filter_map(|(key, start, _, when)| Some(idle(key, when).at(start?))).collect()
}

fn in_body(body: &BodyTable) -> Vec<Fault> {
    let motion = [
        ("mass", body.mass.is_some()),
        ("damping", body.damping.is_some()),
        ("gravity_scale", body.gravity_scale.is_some()),
    ];
    let surface =
        [("friction", body.friction.is_some()), ("restitution", body.restitution.is_some())];
    let unmoved = !matches!(body.kind, BodyKind::Dynamic);
    let mut faults = idle_keys(unmoved, "on a body that is not dynamic", &motion);
    faults.extend(idle_keys(body.sensor == Some(true), "on a sensor", &surface));
    faults
}

fn in_joint(joint: &JointTable) -> Vec<Fault> {
    let keys = [("break_torque", joint.break_torque.is_some())];
    idle_keys(matches!(joint.kind, JointKind::Ball), "on a ball joint, which turns freely", &keys)
}

fn in_link(link: &LinkTable) -> Vec<Fault> {
    let settings = &link.settings;
    let elastic =
        !["yield_strain", "compressive_yield_strain", "preset"].iter().any(|key| settings.has(key));
    let mut faults =
        idle_keys(elastic, "without `yield_strain`", &[("hardening", settings.has("hardening"))]);
    let slack =
        settings.is_true("tension_only") || settings.has("preset") && !settings.has("tension_only");
    faults.extend(idle_keys(
        slack,
        "on a link that only pulls",
        &COMPRESSIVE.map(|key| (key, settings.has(key))),
    ));
    faults
}

fn in_rope(rope: &RopeTable) -> Vec<Fault> {
    let keys = COMPRESSIVE.map(|key| (key, rope.settings.has(key)));
    let mut faults = idle_keys(!rope.settings.is_true("rod"), "on a rope that is no `rod`", &keys);
    let is_limp = !["bending_stiffness", "shear_modulus", "twist_stiffness", "preset"]
        .iter()
        .any(|key| rope.settings.has(key));
    let clamps = [("clamp_from", rope.clamp_from), ("clamp_to", rope.clamp_to)];
    faults.extend(idle_keys(is_limp, "without `bending_stiffness` or `shear_modulus`", &clamps));
    faults
}

fn in_flat_rope(rope: &RopeTable) -> Vec<Fault> {
    let keys = [
        ("twist", rope.twist.is_some()),
        ("twist_stiffness", rope.settings.has("twist_stiffness")),
    ];
    idle_keys(true, "in 2D", &keys)
}

/// It takes two objects with `collide_objects` to collide, or a rope and a piece of it.
fn lone_collider(file: &File) -> Option<Fault> {
    let cloths = file.cloth.iter().map(|it| (it.span(), &it.get_ref().settings));
    let shells =
        file.soft_body.iter().chain(&file.solid).map(|it| (it.span(), &it.get_ref().settings));
    let mut colliders =
        cloths.chain(shells).filter(|(_, settings)| settings.is_true("collide_objects"));
    let (first, _) = colliders.next()?;
    let any_rope = file.rope.iter().any(|rope| rope.get_ref().settings.is_true("collide_objects"));
    (colliders.next().is_none() && !any_rope)
        .then(|| idle("collide_objects", "unless a second object has it").at(first.start))
}

fn switches_gravity(cues: &[Cue], on: bool) -> bool {
    cues.iter().any(|cue| match &cue.action {
        Action::World(WorldCommand::Enable { name }) => on && name == "gravity",
        Action::World(WorldCommand::Disable { name }) => !on && name == "gravity",
        _ => false,
    })
}

fn in_commands(file: &File, cues: &[Cue], timeline: &Timeline) -> Vec<Fault> {
    let has_field = file.gravity_field.is_some() || switches_gravity(cues, true);
    let fault = |cue: &Cue| match cue.action {
        Action::Stretch(Command::Info {}) => None,
        Action::World(WorldCommand::SetGravity(_)) if !has_field => {
            Some(Fault::new("`gravity.set` has no effect unless `gravity` is enabled"))
        }
        Action::Stretch(Command::RopeReel { ratchet: true, max_force: None, .. }) => {
            Some(idle("ratchet", "without `max_force`"))
        }
        _ if cue.tick == timeline.steps => {
            let message = "`at` is the scene's end, so no step or expectation follows";
            Some(Fault { clue: Some(Clue::Key("at")), ..Fault::new(message) })
        }
        _ => None,
    };
    cues.iter().filter_map(|cue| Some(fault(cue)?.at(cue.offset))).collect()
}

fn over_budget(info: &Info) -> Option<Fault> {
    // A garment may be left out on purpose, and then still follows its skin.
    let cloths = info.cloths.iter().filter(|cloth| !cloth.stepped).map(|cloth| cloth.particles);
    let (left_out, budget) = (cloths.sum::<usize>(), info.particles.budget);
    (left_out > 0).then(|| {
        let fault = Fault::new(format!("{left_out} cloth particles were not stepped"));
        fault.hint(format!("raise `particle_budget` from {budget}"))
    })
}

/// The settings that are well beyond what their objects can be stepped with.
fn too_stiff(info: &Info) -> impl Iterator<Item = Fault> {
    let (cells, mass) = ("give it a larger `cell_size`, or use a body", "give it more `mass`");
    let solids = info.soft_solids.iter().flat_map(move |it| {
        [("youngs_modulus", it.stiffness_share), ("viscosity", it.viscosity_share)]
            .map(|(key, share)| (&it.name, key, share, cells))
    });
    let shells =
        info.soft_shells.iter().map(move |it| (&it.name, "gas_pressure", it.pressure_share, mass));
    solids.chain(shells).filter(|&(_, _, share, _)| share < 0.9).map(|(name, key, share, hint)| {
        let (name, percent) = (name.as_deref().unwrap_or_default(), 100.0 * share);
        let part = if percent < 0.1 { "under 0.1".into() } else { format!("only {percent:.1}") };
        Fault::new(format!("{name:?} gets {part} % of its `{key}`")).hint(hint)
    })
}
