//! The keys and the commands of skeletons, garments and bone chains.

use rapier_stretch::Paint;

use super::Form::*;
use super::Keys;
use super::commands::{Commands, of, timed};
use super::keys::{angular, keys, list, mesh, object};
use super::settings::{of_bone_chains, of_garments};

pub(super) fn skeleton() -> Keys {
    let joint = keys().must("name", Text, "").may("parent", Text, "A joint's name.").must(
        "position",
        Vector,
        "In the model's space.",
    );
    let collider = keys()
        .must("from", Text, "A joint's name.")
        .may("to", Text, "Default: the same joint.")
        .must("radius", Number, "In m.")
        .may("to_radius", Number, "Default: the same.")
        .may("offset", Vector, "From the joint, along the model's axes, in m.")
        .may("to_offset", Vector, "Default: the same.");
    motion(place(object()))
        .may("model", Text, "A glTF file.")
        .may("joints", list(Table(joint)), "In place of a `model`.")
        .may("scale", Number, "A factor on the model. Default: 1.")
        .may("clip", Text, "The clip that it plays from the start.")
        .may("looped", Flag, "Default: true.")
        .may("hide", list(Text), "Meshes that are not drawn.")
        .may("colliders", list(Table(collider)), "Spheres and capsules on its joints.")
}

pub(super) fn garment() -> Keys {
    let spread = keys()
        .may("from to", Vector, "The ends of a gradient, in the model's space.")
        .may("attribute", Text, "Of a mesh of the model, such as COLOR_0.r or _PIN.")
        .may("values", list(Number), "At `from` and `to`, or where the attribute is 0 and 1.");
    let paint = Either(vec![Number, list(Number), Table(spread)]);
    let paints = Paint::ALL.iter().fold(keys(), |keys, it| keys.may(it.name(), paint.clone(), ""));
    worn()
        .must("mesh", mesh(), "A mesh of the model, an OBJ file, or { vertices, faces }.")
        .may("render_mesh", mesh(), "A finer mesh that is drawn in its place.")
        .may("scale", Number, "A factor on both meshes. Default: 1.")
        .may("translation", Vector, "Moves both, after the `scale`, in m.")
        .may("on_joint", Text, "The joint that all of it is skinned to.")
        .may("weights_from", Text, "The mesh of the model that it takes its weights from.")
        .may("root", Text, "The joint whose motion it feels as its wearer's.")
        .may("pins", list(Count), "Vertices that stay on the skin.")
        .may("pin_above", Number, "Pins every vertex at or above this y, in the model's space.")
        .may("paint", Table(paints), "Values for each vertex.")
        .settings(&of_garments())
}

pub(super) fn bone_chain() -> Keys {
    worn().must("root", Text, "Its first joint.").settings(&of_bone_chains())
}

pub(super) fn commands() -> Commands {
    let wind = |kind| of(kind).must("velocity", Vector, "In m/s.");
    let play = of("skeleton")
        .must("clip", Text, "")
        .may("fade", Number, "From the pose that it has, in s. Default: 0.2.")
        .may("speed", Number, "A factor on time. Default: 1.")
        .may("looped", Flag, "Default: true.");
    let paints = Keyword(Paint::ALL.iter().map(|it| it.name()).collect());
    vec![
        ("stretch.set_viewpoint", timed().may("position", Vector, "Default: none.")),
        ("skeleton.play", play),
        (
            "skeleton.set_velocity",
            motion(of("skeleton")).may(
                "ramp",
                Number,
                "The time that the change takes, in s. Default: 0.",
            ),
        ),
        ("skeleton.teleport", place(of("skeleton"))),
        ("skeleton.reset_to_pose", of("skeleton")),
        ("skeleton.remove", of("skeleton")),
        ("garment.set", of("garment").setting_and_value(&of_garments())),
        ("garment.set_wind", wind("garment")),
        (
            "garment.paint",
            of("garment").must("paint", paints, "").must(
                "values",
                list(Number),
                "One for each vertex.",
            ),
        ),
        ("garment.reset_to_pose", of("garment")),
        ("garment.remove", of("garment")),
        ("bone_chain.set", of("bone_chain").setting_and_value(&of_bone_chains())),
        ("bone_chain.set_wind", wind("bone_chain")),
        ("bone_chain.reset_to_pose", of("bone_chain")),
        ("bone_chain.remove", of("bone_chain")),
    ]
}

fn worn() -> Keys {
    object()
        .must("skeleton", Text, "The name of its wearer.")
        .may("colliders", list(Count), "Those of the skeleton that it meets, from 0. Default: all.")
        .may("wind", Vector, "Its own, on top of the world's, in m/s.")
}

fn place(keys: Keys) -> Keys {
    keys.may("position", Vector, "In m.").may(
        "rotation",
        angular(),
        "In radians; axis × angle in 3D.",
    )
}

fn motion(keys: Keys) -> Keys {
    keys.may("velocity", Vector, "In m/s.").may("angular_velocity", angular(), "In rad/s.")
}
