//! Every command of a scene file, with its arguments.

use super::Form::*;
use super::Keys;
use super::keys::{angular, breakable, gravity, gusts, keys, list, motor, quality, tie, words};
use super::settings::{of_cloths, of_links, of_ropes, of_soft_bodies, of_solids};

pub(super) type Commands = Vec<(&'static str, Keys)>;

pub(super) fn all() -> Commands {
    [
        settings(),
        links(),
        ropes(),
        grips(),
        cloths(),
        soft_bodies(),
        solids(),
        pins_and_drives(),
        super::characters::commands(),
        host(),
        rapier(),
    ]
    .concat()
}

pub(super) fn timed() -> Keys {
    keys().must("at", Number, "In s.").must("do", Text, "")
}

/// Of a command that is given to one object.
pub(super) fn of(kind: &'static str) -> Keys {
    timed().must(kind, Text, "Its name.")
}

fn particle_of(kind: &'static str) -> Keys {
    of(kind).must("index", Count, "The particle.")
}

fn blade(keys: Keys) -> Keys {
    keys.must("blade", list(Vector), "Three points, or two in 2D.")
}

fn shift() -> Keys {
    timed().must("new_origin", Vector, "The point that becomes the origin, in m.")
}

fn settings() -> Commands {
    vec![
        ("stretch.info", timed()),
        ("stretch.cut", blade(timed())),
        ("stretch.clear", timed()),
        ("stretch.shift_origin", shift()),
        ("stretch.set_quality", timed().must("quality", quality(), "")),
        ("stretch.set_effort", timed().must("effort", Number, "")),
        ("stretch.set_particle_budget", timed().must("particles", Count, "")),
        ("stretch.set_work_limit", timed().may("operations", Count, "Default: no limit.")),
        ("stretch.set_air_density", timed().must("air_density", Number, "In kg/m³.")),
        ("stretch.set_max_rapier_substeps", timed().must("substeps", Count, "")),
        ("wind.set", timed().must("velocity", Vector, "In m/s.")),
        ("wind.set_gusts", gusts(timed())),
    ]
}

/// Of a command that moves an object at once.
fn teleport(kind: &'static str) -> Keys {
    let about = "About the world's origin, in radians; axis × angle in 3D.";
    of(kind).may("translation", Vector, "In m, after the rotation.").may(
        "rotation",
        angular(),
        about,
    )
}

fn links() -> Commands {
    vec![
        ("link.set", of("link").setting_and_value(&of_links())),
        ("link.clear", of("link").optional_setting(&of_links())),
        ("link.set_tension_only", of("link").must("tension_only", Flag, "")),
        ("link.remove", of("link")),
    ]
}

fn ropes() -> Commands {
    let end = || of("rope").may("end", words("from to"), "Default: from.");

    let point = || of("rope").must("distance", Number, "In m from the `from` end.");
    let winch = end()
        .must("speed", Number, "In m/s. A positive speed pays out.")
        .may("max_force", Number, "In N.")
        .may("min_length max_length", Number, "In m.")
        .may("ratchet", Flag, "");
    vec![
        ("rope.cut", point()),
        ("rope.apply_impulse", point().must("impulse", Vector, "In N·s.")),
        ("rope.reel", winch),
        ("rope.move_end", end().must("position", Vector, "In m.")),
        ("rope.attach", tie(end())),
        ("rope.detach", end()),
        ("rope.clamp", end()),
        ("rope.unclamp", end()),
        ("rope.turn_clamp", end().must("turn", angular(), "In radians; axis × angle in 3D.")),
        ("rope.set", of("rope").setting_and_value(&of_ropes())),
        ("rope.clear", of("rope").optional_setting(&of_ropes())),
        ("rope.set_effort", of("rope").must("effort", Number, "")),
        ("rope.remove", of("rope")),
    ]
}

fn grips() -> Commands {
    vec![
        ("grip.hold", of("grip")),
        ("grip.release", of("grip")),
        ("grip.climb", of("grip").must("speed", Number, "In m/s towards the `to` end.")),
        ("grip.slide", of("grip").may("friction brake", Number, "")),
        ("grip.set_force", of("grip").must("force", Vector, "In N.")),
        ("grip.set_velocity", of("grip").must("velocity", Vector, "In m/s.")),
        ("grip.stop_at", of("grip").must("position", Vector, "In m.")),
    ]
}

fn cloths() -> Commands {
    let limits = of("cloth").must("pose", list(Vector), "A world point for each particle.").must(
        "distances",
        list(Number),
        "How far each may stray, in m. `inf` leaves it free.",
    );
    vec![
        ("cloth.set", of("cloth").setting_and_value(&of_cloths())),
        ("cloth.clear", of("cloth").optional_setting(&of_cloths())),
        ("cloth.set_effort", of("cloth").must("effort", Number, "")),
        ("cloth.pin", particle_of("cloth").must("pinned", Flag, "")),
        ("cloth.pin_to", tie(particle_of("cloth"))),
        ("cloth.move", particle_of("cloth").must("position", Vector, "In m.")),
        ("cloth.apply_impulse", particle_of("cloth").must("impulse", Vector, "In N·s.")),
        ("cloth.cut", blade(of("cloth"))),
        ("cloth.set_pose_limits", limits),
        ("cloth.clear_pose_limits", of("cloth")),
        ("cloth.teleport", teleport("cloth")),
        ("cloth.remove", of("cloth")),
    ]
}

fn soft_bodies() -> Commands {
    vec![
        ("soft_body.set", of("soft_body").setting_and_value(&of_soft_bodies())),
        ("soft_body.set_pressure", of("soft_body").must("pressure", Number, "")),
        ("soft_body.set_effort", of("soft_body").must("effort", Number, "")),
        ("soft_body.apply_impulse", particle_of("soft_body").must("impulse", Vector, "In N·s.")),
        ("soft_body.teleport", teleport("soft_body")),
        ("soft_body.remove", of("soft_body")),
    ]
}

fn solids() -> Commands {
    vec![
        ("solid.set", of("solid").setting_and_value(&of_solids())),
        ("solid.apply_impulse", particle_of("solid").must("impulse", Vector, "In N·s.")),
        ("solid.teleport", teleport("solid")),
        ("solid.remove", of("solid")),
    ]
}

fn pins_and_drives() -> Commands {
    let drive = of("object").may("force", Vector, "In N.").may("torque", angular(), "In N·m.");
    vec![
        ("stretch.pin", tie(particle_of("object"))),
        ("stretch.release", of("object").may("index", Count, "The particle. Default: all.")),
        ("stretch.drive", drive),
    ]
}

fn host() -> Commands {
    let capability = || timed().must("name", words("stretch strength gravity"), "");
    vec![
        ("capability.enable", capability()),
        ("capability.disable", capability()),
        ("host.snapshot", timed()),
        ("host.restore", timed()),
        ("host.clear", timed()),
        ("host.shift_origin", shift()),
        ("gravity.set", gravity(timed())),
        ("strength.add", breakable(of("joint"))),
    ]
}

fn rapier() -> Commands {
    vec![
        ("joint.remove", of("joint")),
        ("chain.set_motor", motor(of("chain"))),
        ("chain.remove", of("chain")),
        ("body.set_velocity", of("body").must("velocity", Vector, "In m/s.")),
        ("body.set_force", of("body").must("force", Vector, "In N. It persists.")),
        ("body.teleport", of("body").must("position", Vector, "In m.")),
        ("body.remove", of("body")),
    ]
}
