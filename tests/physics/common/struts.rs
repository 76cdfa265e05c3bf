//! Links and rods that yield and break in compression.

use super::lab::*;

const STIFFNESS: f32 = 1e5;
/// In N. A strut of 1 m is then shortened by 1 %.
const LIMIT: f32 = 1e3;

/// Loads an upright strut of 1 m gently with `share` of [`LIMIT`].
fn load(share: f32, dress: impl Fn(LinkBuilder) -> LinkBuilder) -> (Lab, LinkHandle) {
    let mut lab = Lab::new();
    let load = lab.ball(at(0.0, 1.0), share * LIMIT / G);
    let strut = LinkBuilder::new(Vector::ZERO, load).stiffness(STIFFNESS).damping(2e3);
    let strut = lab.add_link(dress(strut));
    for step in 1..=1200 {
        lab.body_mut(load).set_gravity_scale(step as f32 / 1200.0, true);
        lab.step();
    }
    lab.run(1.0);
    (lab, strut)
}

#[test]
fn a_strut_breaks_at_its_limit() {
    let limits: [fn(LinkBuilder) -> LinkBuilder; 2] =
        [|it| it.compressive_break_force(LIMIT), |it| it.compressive_break_strain(0.01)];
    for limit in limits {
        let (held, strut) = load(0.9, limit);
        assert!(held.events.is_empty());
        assert_near(held.link(strut).force(), -0.9 * LIMIT, 0.01);

        let (crushed, _) = load(1.1, limit);
        assert_eq!((crushed.events.len(), crushed.count(EventKind::Break)), (1, 1));
    }
}

/// With the hardening `H`, the surplus load sets it by `surplus·(1 − H)/(H·k)`.
#[test]
fn a_strut_yields_at_its_limit() {
    let limit = |it: LinkBuilder| it.compressive_yield_strain(0.01).hardening(0.1);
    let (held, strut) = load(0.9, limit);
    assert!(held.events.is_empty() && held.link(strut).plastic_set() == 0.0);

    let (crushed, strut) = load(1.1, limit);
    assert_eq!((crushed.events.len(), crushed.count(EventKind::Yield)), (1, 1));
    assert_near(crushed.link(strut).plastic_set(), -0.1 * LIMIT * 0.9 / (0.1 * STIFFNESS), 0.15);
}

#[test]
fn a_limit_in_tension_is_none_in_compression() {
    assert!(load(3.0, |it| it.break_force(LIMIT).yield_strain(0.005)).0.events.is_empty());
}

#[test]
fn a_negative_limit_is_refused() {
    let mut lab = Lab::new();
    let strut = LinkBuilder::new(Vector::ZERO, Vector::X).compressive_break_force(-5.0);
    let error = lab.stretch().add_link(strut).unwrap_err().to_string();
    assert!(error.contains("compressive_break_force") && error.contains("-5"), "{error}");
    assert_eq!(lab.read().links().len(), 0);
}

/// The body keeps what the strut does not store before it breaks, which is `F²/2k`.
#[test]
fn an_impact_snaps_a_strut_however_stiff() {
    for stiffness in [1e4, 1e5, 1e6, 1e7, 1e8] {
        let mut lab = Lab::weightless();
        let ram = lab.ball(at(1.0, 0.0), 10.0);
        lab.body_mut(ram).set_linvel(at(-5.0, 0.0), true);
        let strut = LinkBuilder::new(Vector::ZERO, ram).stiffness(stiffness).damping(0.0);
        lab.add_link(strut.compressive_break_force(500.0));
        lab.run(0.1);
        assert_eq!(lab.count(EventKind::Break), 1, "{stiffness}");
        assert_near(
            -lab.body(ram).linvel().x,
            (25.0 - 500.0 * 500.0 / (10.0 * stiffness)).sqrt(),
            0.07,
        );
    }
}
