//! What the playground refuses on sight: the sizes and the settings that would make a scene too costly.

use rapier_stretch::SettingValue;
use toml::{Spanned, Table, Value};

use crate::error::{Fault, Result};
use crate::scene::{File, MeshTable, Object, Settings, SoftBodyTable, if_set, placed};

/// The longest text of a scene, in bytes.
pub const MAX_TEXT: usize = 64 << 10;

/// Rigid bodies, with the segments of chains.
const MAX_BODIES: usize = 500;
/// All that the `stretch` capability holds.
const MAX_OBJECTS: usize = 200;
const MAX_COMMANDS: usize = 200;
/// Those of ropes, cloths, soft bodies and solids, as far as their tables tell.
const MAX_PARTICLES: usize = 10_000;

/// The greatest value of each key that multiplies the work of a step, wherever it is set.
const CEILINGS: [(&str, f64); 6] = [
    ("effort", 4.0),
    ("substeps", 128.0),
    ("max_rapier_substeps", 128.0),
    ("solver_iterations", 64.0),
    ("work_limit", 32e6),
    ("operations", 32e6),
];

/// Checks the length of a scene's text, in bytes.
pub(super) fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT {
        let message = format!("the scene is {bytes} bytes long; the playground takes {MAX_TEXT}");
        return Err(Fault::new(message));
    }
    Ok(())
}

/// Checks all of a file, with the objects and the commands that come after the start.
pub(super) fn check(file: &File) -> Result<()> {
    check_world(file)?;
    let mut bodies = Tally::new("bodies and chain segments", MAX_BODIES);
    each(&file.body, |_| bodies.add(1))?;
    each(&file.chain, |chain| {
        chain.substeps.map_or(Ok(()), |it| ceiling("substeps", it as f64))?;
        let through = chain.through.as_ref().map(|points| points.len().saturating_sub(1));
        bodies.add(chain.segments.or(through).unwrap_or(0))
    })?;

    let is_flat = file.dim.as_ref().is_some_and(|dim| *dim.get_ref() == 2);
    let mut objects = Tally::new("objects", MAX_OBJECTS);
    let mut particles = Tally::new("particles", MAX_PARTICLES);
    each(&Vec::from_iter(file.objects()), |object| {
        objects.add(1)?;
        particles.add(particles_of(object, is_flat))?;
        settings_of(object).map_or(Ok(()), check_settings)
    })?;

    let mut commands = Tally::new("commands", MAX_COMMANDS);
    each(&file.command, |command| commands.add(1).and(check_command(command)))
}

fn each<T>(tables: &[Spanned<T>], mut check: impl FnMut(&T) -> Result<()>) -> Result<()> {
    tables.iter().try_for_each(|table| placed(table, &mut check))
}

fn check_world(file: &File) -> Result<()> {
    if_set(&file.effort, |&it| ceiling("effort", it.into()))?;
    if_set(&file.work_limit, |&it| ceiling("work_limit", it as f64))?;
    if_set(&file.solver_iterations, |&it| ceiling("solver_iterations", it as f64))?;
    if_set(&file.max_rapier_substeps, |&it| ceiling("max_rapier_substeps", it as f64))?;
    Ok(())
}

fn check_settings(settings: &Settings) -> Result<()> {
    CEILINGS.iter().try_for_each(|(key, _)| {
        settings.get(key).and_then(number).map_or(Ok(()), |value| ceiling(key, value.into()))
    })
}

fn check_command(command: &Table) -> Result<()> {
    let word = |key| command.get(key).and_then(Value::as_str);
    if word("do") == Some("stretch.set_work_limit") && !command.contains_key("operations") {
        return Err(Fault::new("the playground cannot lift the work limit; give `operations`"));
    }
    command.iter().try_for_each(|(key, value)| {
        let key = word("setting").filter(|_| key == "value").unwrap_or(key);
        let value = value.as_float().or(value.as_integer().map(|it| it as f64));
        value.map_or(Ok(()), |value| ceiling(key, value))
    })
}

/// Refuses a value over its key's ceiling, if the key has one.
fn ceiling(key: &str, value: f64) -> Result<()> {
    match CEILINGS.iter().find(|&&(name, most)| name == key && value > most) {
        Some((key, most)) => Err(Fault::invalid(
            key,
            format_args!("{value}"),
            format!("at most {most} in the playground"),
        )),
        None => Ok(()),
    }
}

/// The value of a setting, if it is a number.
pub(super) fn number(value: SettingValue) -> Option<f32> {
    match value {
        SettingValue::Number(number) => Some(number),
        SettingValue::Integer(number) => Some(number as f32),
        _ => None,
    }
}

fn settings_of(object: &Object) -> Option<&Settings> {
    match object {
        Object::Rope(table) => Some(&table.settings),
        Object::Cloth(table) => Some(&table.settings),
        Object::SoftBody(table) | Object::Solid(table) => Some(&table.settings),
        Object::Garment(table) => Some(&table.settings),
        Object::BoneChain(table) => Some(&table.settings),
        Object::Link(_) | Object::Guide(_) | Object::Grip(_) | Object::Skeleton(_) => None,
    }
}

/// The particles that a table asks for. Defaults and bundled meshes are small, and count for nothing.
fn particles_of(object: &Object, is_flat: bool) -> usize {
    let count = |key| settings_of(object)?.get(key).and_then(number).map(|it| it as usize);
    let listed = |mesh: Option<&MeshTable>| match mesh {
        Some(MeshTable::Inline { vertices, .. }) => vertices.len(),
        _ => 0,
    };
    match object {
        Object::Rope(_) => count("segments").map_or(0, |segments| segments.saturating_add(1)),
        Object::Cloth(table) => match table.nu.zip(table.nv) {
            Some((nu, nv)) => nu.saturating_mul(nv),
            None => listed(table.mesh.as_ref()),
        },
        // The library refuses more than 5 subdivisions.
        Object::SoftBody(table) => match count("subdivisions") {
            Some(times @ ..=5) if is_flat => 8 << times,
            Some(times @ ..=5) if table.radius.is_some() => (10 << (2 * times)) + 2,
            Some(times @ ..=5) => (6 << (2 * times)) + 2,
            _ => listed(table.mesh.as_ref()),
        },
        Object::Solid(table) => match &table.cells {
            Some(cells) => cells.vertices.len(),
            None => lattice_points(table, is_flat).unwrap_or(0),
        },
        Object::Garment(table) => listed(Some(&table.mesh)),
        _ => 0,
    }
}

/// The corners of the cubes that fill the bounds of a solid ball or box with a `cell_size`.
fn lattice_points(table: &SoftBodyTable, is_flat: bool) -> Option<usize> {
    let size = table.settings.get("cell_size").and_then(number).filter(|&size| size > 0.0)?;
    let of_ball = table.radius.map(|radius| vec![radius; if is_flat { 2 } else { 3 }]);
    let half_extents = of_ball.or_else(|| table.half_extents.clone())?;
    Some(half_extents.iter().map(|half| (2.0 * half / size).round() + 1.0).product::<f32>() as usize)
}

/// A running count of things, which may not pass a limit.
struct Tally {
    things: &'static str,
    most: usize,
    count: usize,
}

impl Tally {
    fn new(things: &'static str, most: usize) -> Self {
        Self { things, most, count: 0 }
    }

    fn add(&mut self, more: usize) -> Result<()> {
        self.count = self.count.saturating_add(more);
        let Self { things, most, count } = *self;
        if count > most {
            return Err(Fault::new(format!(
                "this table brings the scene to {count} {things}; the playground takes {most}"
            )));
        }
        Ok(())
    }
}
