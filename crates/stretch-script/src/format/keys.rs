//! Every table and key of a scene file.

use std::sync::LazyLock;

use rapier_stretch::EventKind;
use rapier_stretch::dim3::JointBreak;

use super::Form::{self, *};
use super::{Keys, characters, commands, settings};

/// The top level.
pub(super) static SCENE: LazyLock<Keys> = LazyLock::new(world);

/// The events that a scene can expect.
fn event_names() -> Vec<&'static str> {
    EventKind::ALL.iter().map(|kind| kind.name()).chain([JointBreak::NAME]).collect()
}

fn world() -> Keys {
    let tables = |keys| list(Table(keys));
    keys()
        .may("format", Count, "The format's version: 1.")
        .may("dim", Count, "2 or 3. Default: 3.")
        .must("duration", Number, "In s.")
        .may("dt", Number, "The step, in s. Default: 1/60.")
        .may("gravity", Vector, "In m/s². Default: 9.81 down y.")
        .may("gravity_field", Table(gravity(keys())), "Enables the `gravity` capability.")
        .may("wind", Vector, "In m/s.")
        .may("gusts", Table(gusts(keys())), "Gusts on the `wind`.")
        .may("viewpoint", Vector, "What skeletons wear blends out far from here.")
        .may("air_density", Number, "In kg/m³. Default: 1.2.")
        .may("length_unit", Number, "Units in a metre. Default: 1.")
        .may("quality", quality(), "Default: medium.")
        .may("effort", Number, "A factor on substeps.")
        .may("particle_budget", Count, "The most cloth particles to step.")
        .may(
            "work_limit",
            Count,
            "The most operations that contacts and loads add to a step. Default: 8,000,000.",
        )
        .may("solver_iterations", Count, "Rapier's substeps. Default: 4.")
        .may("max_rapier_substeps", Count, "The most that stiff links may ask for. Default: 32.")
        .may("lane_width", Count, "SIMD lanes: 1, 4, 8 or 16. Default: the processor's.")
        .may("body", tables(body()), "Rigid bodies.")
        .may("chain", tables(chain()), "Chains of hinged bodies.")
        .may("joint", tables(joint()), "Rapier joints.")
        .may("link", tables(link()), "Springs that can yield and break.")
        .may("rope", tables(rope()), "Ropes and rods.")
        .may("grip", tables(grip()), "Holds on a rope.")
        .may("guide", tables(grip()), "Grips that always slide.")
        .may("cloth", tables(cloth()), "Cloths.")
        .may("soft_body", tables(soft().settings(&settings::of_soft_bodies())), "Soft bodies.")
        .may("solid", tables(solid()), "Elastic solids.")
        .may("skeleton", tables(characters::skeleton()), "Animated characters.")
        .may("garment", tables(characters::garment()), "Cloths that skeletons wear.")
        .may("bone_chain", tables(characters::bone_chain()), "Joints of a skeleton that swing.")
        .may("command", list(Command(commands::all())), "Timed commands.")
        .may("expect", tables(expect()), "Expectations.")
}

fn body() -> Keys {
    named()
        .may("kind", words("dynamic fixed kinematic"), "Default: dynamic.")
        .may("position", Vector, "In m.")
        .may("rotation", angular(), "In radians; axis × angle in 3D.")
        .may("velocity", Vector, "In m/s.")
        .may("angular_velocity", angular(), "In rad/s.")
        .may("mass", Number, "In kg. Default: 1.")
        .may("shape", Choice(shapes()), "With none, the body has no collider.")
        .may("damping gravity_scale friction restitution", Number, "")
        .may("can_sleep sensor", Flag, "")
        .may("collision_groups solver_groups", groups(), "")
}

fn shapes() -> Keys {
    let round = keys().must("half_extents", Vector, "In m.").must("radius", Number, "In m.");
    let trimesh = vertices().must("triangles", list(list(Count)), "Three indices each.");
    let heights = list(Either(vec![Number, list(Number)]));
    let field = keys().must("heights", heights, "Along x; rows in 3D.").must("scale", Vector, "");
    keys()
        .may("ball", Number, "The radius, in m.")
        .may("cuboid", Vector, "Half extents, in m.")
        .may("capsule cylinder cone", list(Number), "[half height, radius], in m.")
        .may("halfspace", Vector, "The normal.")
        .may("round_cuboid", Table(round), "A cuboid, grown by `radius`.")
        .may("convex_hull polyline", list(Vector), "Points.")
        .may("trimesh", Table(trimesh), "")
        .may("heightfield", Table(field), "")
}

fn joint() -> Keys {
    breakable(named())
        .must("kind", words("ball hinge fixed"), "")
        .must("a b", Text, "A body's name.")
        .may("at", Vector, "A world point. Default: where `b` is.")
        .may("axis", Vector, "Of a hinge in 3D. Default: z.")
}

fn chain() -> Keys {
    breakable(ends(named()))
        .may("from to", Vector, "A world point.")
        .may("through", list(Vector), "Points, in place of `from`, `to` and `segments`.")
        .may("segments substeps", Count, "")
        .may("mass", Number, "In kg.")
        .may("radius", Number, "In m.")
        .may("axis", Vector, "Of the hinges, in 3D.")
        .may("limits", list(Number), "[least, most], in radians.")
        .may("motor", Table(motor(keys())), "")
        .may("collide_neighbours", Flag, "")
        .may("collision_groups", groups(), "")
        .may("damping friction gravity_scale", Number, "")
}

fn link() -> Keys {
    object()
        .may("a b", Text, TIED_TO)
        .may("anchor_a anchor_b", Vector, ANCHOR)
        .settings(&settings::of_links())
}

fn rope() -> Keys {
    ends(object())
        .must("from to", Vector, "A world point.")
        .may("via", list(Vector), "Points between the ends.")
        .may("clamp_from clamp_to", Flag, "Clamps that end to its body, or else to the world.")
        .may("keep_shape", Flag, "Whether the path that it is laid along is its shape at rest.")
        .may("rest_shape", list(Vector), "Points of its shape at rest.")
        .may("twist", Number, "From end to end at the start, in radians.")
        .settings(&settings::of_ropes())
}

fn grip() -> Keys {
    tie(object())
        .must("rope", Text, "The rope's name.")
        .may("mass", Number, "In kg, for a grip with no body.")
        .may("velocity", Vector, "In m/s, for a grip with no body.")
        .may("stands_for", Text, "The body that a grip with no body stands for.")
        .may("distance reach", Number, "In m.")
        .may("friction brake", Number, "Makes it slide.")
}

fn cloth() -> Keys {
    sheet()
        .may("nu nv", Count, "Particles along a side.")
        .may("spacing", Number, "In m.")
        .may("tube", Flag, "Whether its rows are closed into rings.")
        .may("origin u v", Vector, "")
        .may("grain", Vector, "The direction of a mesh's warp.")
        .may("uvs", list(list(Number)), "Two texture coordinates for each vertex.")
        .may("pinned", Either(vec![words("top corners"), list(Count)]), "The particles held.")
        .may("attach", Text, "A body that carries the `pinned` particles.")
        .settings(&settings::of_cloths())
}

/// Of soft bodies and solids.
fn soft() -> Keys {
    let region = keys()
        .must("shape", Choice(shapes()), "")
        .may("position", Vector, "In world space, in m.")
        .may("rotation", angular(), "In radians; axis × angle in 3D.")
        .may("on", Text, "The body that carries them. Default: the world.");
    sheet()
        .may("center half_extents", Vector, "In m.")
        .may("radius", Number, "In m.")
        .may("velocity", Vector, "In m/s.")
        .may("angular_velocity", angular(), "In rad/s.")
        .may("pin_inside", list(Table(region)), "Pins the particles inside each shape.")
}

fn solid() -> Keys {
    let cells = vertices().must("corners", list(list(Count)), "Four indices each, or three in 2D.");
    soft()
        .may("cells", Table(cells), "Its own tetrahedra, or triangles in 2D.")
        .settings(&settings::of_solids())
}

fn expect() -> Keys {
    keys()
        .may("value", Text, "\"<name>.<quantity>\", such as \"bob.position.y\".")
        .may("at", Number, "In s. Default: the end.")
        .may("during", list(Number), "[from, to], in s.")
        .may("stat", words("mean min max period rise"), "Reduces the span to one number.")
        .may("near tolerance min max", Number, "In the quantity's unit.")
        .may("event", Keyword(event_names()), "")
        .may("name", Text, "Whose events count. Default: everyone's.")
        .may("count", Count, "Default: at least 1.")
}

// What several tables share.

const TIED_TO: &str = "The name of a body, a rope, a cloth or a soft body.";
const ANCHOR: &str = "A local point on a body, and otherwise a world point.";

pub(super) fn keys() -> Keys {
    Keys::default()
}

fn named() -> Keys {
    keys().may("name", Text, "Unique in the scene.")
}

/// Of all that the `stretch` capability holds.
pub(super) fn object() -> Keys {
    named().may("at", Number, "When it is added, in s. Default: at the start.")
}

pub(super) fn groups() -> Form {
    Table(keys().may("memberships filter", list(Count), "Groups, from 1 to 32. Default: all."))
}

/// Of cloths, soft bodies and solids.
fn sheet() -> Keys {
    let pin = tie(keys().must("index", Count, "The particle."));
    object().may("mesh", mesh(), "An OBJ file, or { vertices, faces }.").may(
        "pin_to",
        list(Table(pin)),
        "Pins with their own anchors.",
    )
}

pub(super) fn mesh() -> Form {
    Either(vec![Text, Table(vertices().must("faces", list(list(Count)), "Indices."))])
}

fn vertices() -> Keys {
    keys().must("vertices", list(Vector), "Points.")
}

fn ends(keys: Keys) -> Keys {
    keys.may("a b", Text, "What holds that end.").may("fix_from fix_to", Flag, "Fixes that end.")
}

pub(super) fn tie(keys: Keys) -> Keys {
    keys.may("on", Text, TIED_TO).may("anchor", Vector, ANCHOR)
}

pub(super) fn breakable(keys: Keys) -> Keys {
    keys.may("break_force", Number, "In N.").may("break_torque", Number, "In N·m.")
}

pub(super) fn motor(keys: Keys) -> Keys {
    keys.must("hinge", Count, "").must("speed", Number, "In rad/s.").must("max_torque", Number, "")
}

pub(super) fn gusts(keys: Keys) -> Keys {
    keys.must("strength period", Number, "").may("seed", Count, "")
}

pub(super) fn gravity(table: Keys) -> Keys {
    let attractor = keys().must("center", Vector, "").must("radius surface_gravity", Number, "");
    table.may("uniform", Vector, "In m/s².").may("attractors", list(Table(attractor)), "")
}

pub(super) fn quality() -> Form {
    words("low medium high ultra")
}

pub(super) fn angular() -> Form {
    Either(vec![Number, Vector])
}

pub(super) fn words(words: &'static str) -> Form {
    Keyword(words.split(' ').collect())
}

pub(super) fn list(item: Form) -> Form {
    List(Box::new(item))
}
