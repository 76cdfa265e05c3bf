//! Picking, dragging and cutting.

use stretch_script::play::{Input, Kind, Sandbox, Stroke, Vec3, pick};

use super::*;

fn picked(sandbox: &Sandbox, point: Vec3) -> Option<String> {
    pick(&sandbox.figures(), &ray(sandbox, point), 0.03).map(|(figure, _)| figure.name.clone())
}

fn drag(sandbox: &mut Sandbox, name: &str, [from, to]: [Vec3; 2], seconds: f64) -> Vec3 {
    sandbox.input(Input::Grab(name.into(), from));
    sandbox.input(Input::Drag(to));
    run(sandbox, seconds);
    sandbox.status().held.unwrap()
}

fn cut(sandbox: &mut Sandbox, ends: [Vec3; 2]) {
    let [from, to] = ends.map(|end| ray(sandbox, end));
    sandbox.input(Input::Cut(Stroke { from, to }));
}

#[test]
fn a_ray_picks_what_is_in_front_and_a_rope_from_beside_it() {
    let more = "[[body]]\nkind = 'fixed'\nposition = [0, -1 Z]\nshape = { ball = 0.3 }\n\
                [[soft_body]]\ncenter = [2, -2 Z]\nradius = 0.3";
    // In 2D the rope is drawn over the fixed ball, and in 3D it runs inside it.
    for (sandbox, front) in both(&format!("{PENDULUM}{more}")).into_iter().zip(["line", "body[2]"])
    {
        assert_eq!(picked(&sandbox, at(0.0, -1.0)).unwrap(), front);
        assert_eq!(picked(&sandbox, at(0.03, -2.0)).unwrap(), "line");
        assert_eq!(picked(&sandbox, at(0.06, -2.0)), None);
        assert_eq!(picked(&sandbox, at(0.1, -3.05)).unwrap(), "bob");
        assert_eq!(picked(&sandbox, at(2.05, -2.02)).unwrap(), "soft_body[1]");
    }
}

/// It hangs g/ω² = 4.4 cm below the mouse, whatever its mass.
#[test]
fn a_dragged_body_follows_the_mouse_and_falls_freely_when_dropped() {
    for mass in [0.01, 1000.0] {
        for mut sandbox in
            both(&format!("[[body]]\nname = 'it'\nshape = {{ ball = 1 }}\nmass = {mass}"))
        {
            let held = drag(&mut sandbox, "it", [Vec3::ZERO, at(2.0, 1.0)], 2.0);
            assert!(held.distance(at(2.0, 1.0 - 0.044)) < 0.005, "{held}");
            sandbox.input(Input::Drop);
            run(&mut sandbox, 1.0);
            assert_near(&sandbox, "it.velocity.y", -9.81, 0.05);
            assert_eq!(sandbox.status().held, None);
        }
    }
}

#[test]
fn a_kinematic_body_gets_its_velocity_back_and_a_fixed_one_is_not_held() {
    let tables = "[[body]]\nname = 'cart'\nkind = 'kinematic'\nvelocity = [1, 0 Z]\n\
                  [[body]]\nkind = 'fixed'";
    for mut sandbox in both(tables) {
        let held = drag(&mut sandbox, "cart", [Vec3::ZERO, at(0.0, 2.0)], 1.0);
        assert!(held.distance(at(0.0, 2.0)) < 0.01, "{held}");
        sandbox.input(Input::Grab("body[2]".into(), Vec3::ZERO));
        assert_eq!(sandbox.status().held, None);
        assert_near(&sandbox, "cart.velocity.x", 1.0, 0.0);
    }
}

#[test]
fn ropes_cloths_and_soft_bodies_are_dragged_and_dropped_with_no_event() {
    let jelly = "[[soft_body]]\nname = 'jelly'\nradius = 0.3";
    let cases = [
        (PENDULUM, "line", [at(0.0, -2.0), at(1.0, -1.7)]),
        (SHEET, "sheet", [at(1.0, -1.0), at(1.2, -0.6)]),
        (jelly, "jelly", [at(0.0, 0.3), at(1.0, 2.0)]),
    ];
    for (tables, name, path) in cases {
        for mut sandbox in both(tables) {
            let held = drag(&mut sandbox, name, path, 3.0);
            assert!(held.distance(path[1]) < 0.25, "{name} is held at {held}");
            sandbox.input(Input::Drop);
            run(&mut sandbox, 0.2);
            assert_eq!((sandbox.status().held, log(&sandbox)), (None, String::new()));
        }
    }
}

/// The hand pulls with at most ten times the weight, and the rope has the weight itself on top.
#[test]
fn a_far_mouse_pulls_no_harder_than_a_near_one() {
    for mut sandbox in both(PENDULUM) {
        drag(&mut sandbox, "bob", [at(0.0, -3.0), at(0.0, -1000.0)], 3.0);
        assert_near(&sandbox, "line.force", 11.3 * 80.0 * 9.81, 400.0);
    }
}

#[test]
fn the_hand_opens_when_what_it_holds_is_removed() {
    let removals = "[[command]]\nat = 0.5\ndo = 'rope.remove'\nrope = 'line'\n\
                    [[command]]\nat = 0.5\ndo = 'body.remove'\nbody = 'bob'";
    for name in ["line", "bob"] {
        for mut sandbox in both(&format!("{PENDULUM}{removals}")) {
            drag(&mut sandbox, name, [at(0.0, -2.9); 2], 0.4);
            run(&mut sandbox, 0.2);
            assert_eq!(sandbox.status().held, None);
        }
    }
}

#[test]
fn a_stroke_cuts_a_rope_where_it_crosses_and_only_there() {
    for mut sandbox in both(PENDULUM) {
        cut(&mut sandbox, [at(0.1, -1.0), at(1.0, -1.0)]);
        cut(&mut sandbox, [at(-1.0, -1.0), at(-0.1, -1.0)]);
        cut(&mut sandbox, [at(0.0, -1.0); 2]);
        assert_eq!(names(&sandbox, Kind::Rope), ["line"]);
        cut(&mut sandbox, [at(0.5, -1.1), at(-0.5, -1.3)]);
        assert_eq!(names(&sandbox, Kind::Rope), ["line", "line#2"]);
        assert_near(&sandbox, "line.rest_length", 1.2, 1e-3);
    }
}

#[test]
fn one_stroke_cuts_a_loop_twice_and_a_link_too() {
    let tables = "[[rope]]\nname = 'u'\nfrom = [0, 0 Z]\nvia = [[0, -2 Z], [1, -2 Z]]\nto = [1, 0 Z]\n\
                  [[body]]\nname = 'b'\nposition = [2, -2 Z]\n[[link]]\nanchor_a = [2, 0 Z]\nb = 'b'";
    for mut sandbox in both(tables) {
        assert_eq!(names(&sandbox, Kind::Link), ["link[1]"]);
        cut(&mut sandbox, [at(-1.0, -0.7), at(3.0, -0.7)]);
        assert_eq!((names(&sandbox, Kind::Rope).len(), names(&sandbox, Kind::Link).len()), (3, 0));
        assert_near(&sandbox, "u.rest_length", 0.7, 0.02);
    }
}

#[test]
fn a_stroke_slits_a_cloth_or_parts_it() {
    for mut sandbox in both(SHEET) {
        cut(&mut sandbox, [at(-0.2, -0.33), at(0.5, -0.33)]);
        assert!(read(&sandbox, "sheet.torn") >= 4.0);
        assert_near(&sandbox, "sheet.pieces", 1.0, 0.0);
        cut(&mut sandbox, [at(-0.2, -0.73), at(1.2, -0.73)]);
        assert_near(&sandbox, "sheet.pieces", 2.0, 0.0);
        // The new particles are measured against those that they were split from.
        let strains = sandbox.strains(&sandbox.figures()[0]).unwrap();
        assert!(strains.len() > 121 && strains.iter().all(|strain| strain.abs() < 1e-4));
    }
}
