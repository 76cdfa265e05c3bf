//! A refused call names what was wrong, and changes nothing.

use super::lab::*;

type Call = Box<dyn Fn(&mut StretchMut<'_>) -> Result<(), StretchError>>;

fn link(link: LinkBuilder) -> Call {
    Box::new(move |stretch| stretch.add_link(link.clone()).map(drop))
}

fn rope(rope: RopeBuilder) -> Call {
    Box::new(move |stretch| stretch.add_rope(rope.clone()).map(drop))
}

fn cloth(cloth: ClothBuilder) -> Call {
    Box::new(move |stretch| stretch.add_cloth(cloth.clone()).map(drop))
}

fn shell(shell: SoftShellBuilder) -> Call {
    Box::new(move |stretch| stretch.add_soft_shell(shell.clone()).map(drop))
}

fn command(command: StretchCommand) -> Call {
    Box::new(move |stretch| stretch.execute(&command).map(drop))
}

fn scene() -> (Lab, RigidBodyHandle, RigidBodyHandle) {
    let mut lab = Lab::new();
    let (body, gone) = (lab.ball(at(0.0, -1.0), 1.0), lab.ball(at(5.0, 0.0), 1.0));
    lab.world().remove_body(gone);
    lab.add_link(LinkBuilder::new(Vector::ZERO, body).name("spring"));
    lab.add_rope(RopeBuilder::between(at(1.0, -1.0), body).name("line"));
    lab.add_cloth(curtain().name("sheet"));
    lab.add_shell(SoftShellBuilder::ball(at(3.0, 0.0), 0.3).name("jelly"));
    lab.run(0.1);
    (lab, body, gone)
}

#[test]
fn bad_values_are_named_and_change_nothing() {
    use rapier_stretch::Command::*;
    let (mut lab, body, gone) = scene();
    let nan = f32::NAN;
    let (wire, line) =
        (|| LinkBuilder::new(Vector::ZERO, body), || RopeBuilder::new(Vector::ZERO, Vector::X));
    let jelly = || SoftShellBuilder::ball(Vector::ZERO, 0.3);
    let calls = [
        ("`stiffness` is NaN", link(wire().stiffness(nan))),
        ("`stiffness` is 0.0", link(wire().stiffness(0.0))),
        ("`length` is -1.0", link(wire().length(-1.0))),
        ("`damping` is inf", link(wire().damping(f32::INFINITY))),
        ("`hardening` is 1.0", link(wire().hardening(1.0))),
        ("`break_strain` is -0.5", link(wire().break_strain(-0.5))),
        ("`b` is [NaN", link(wire().anchor_b(Vector::NAN))),
        ("`a` is on the rigid body", link(LinkBuilder::new(gone, body))),
        ("another body than `a`", link(LinkBuilder::new(body, body))),
        ("\"sheet\" is taken by a cloth", link(wire().name("sheet"))),
        ("`mass` is 0.0", rope(line().mass(0.0))),
        ("`length` is 0.0", rope(RopeBuilder::new(Vector::X, Vector::X))),
        ("`segments` is 0", rope(line().segments(0))),
        ("`youngs_modulus` is NaN", rope(line().youngs_modulus(nan))),
        ("`via` is [NaN", rope(line().via([Vector::NAN]))),
        ("`b` is on the rigid body", rope(line().b(gone))),
        ("`nu` is 100000", cloth(ClothBuilder::grid(100_000, 100_000, 0.1))),
        ("`spacing` is -0.1", cloth(ClothBuilder::grid(5, 5, -0.1))),
        ("`mass` is -1.0", cloth(curtain().mass(-1.0))),
        ("`pinned` is 400, but must be from 0 to 399", cloth(curtain().pinned([3, 400]))),
        ("`stretch_limit` is 0.05", cloth(curtain().stretch_limit(0.05))),
        ("`tear_force` is -5.0", cloth(curtain().tear_force(-5.0))),
        ("`substeps` is 0", cloth(curtain().substeps(0))),
        ("at right angles to `u`", cloth(curtain().u(Vector::X).v(Vector::X))),
        ("`radius` is 0.0", shell(SoftShellBuilder::ball(Vector::ZERO, 0.0))),
        ("`stiffness` is 2.0", shell(jelly().stiffness(2.0))),
        ("`friction` is NaN", shell(jelly().friction(nan))),
        (
            "no cloth is named \"line\"",
            command(ClothPin { cloth: "line".into(), index: 0, pinned: true }),
        ),
        ("`index` is 400", command(ClothPin { cloth: "sheet".into(), index: 400, pinned: true })),
        (
            "`index` is 500",
            command(ClothMove { cloth: "sheet".into(), index: 500, position: Vector::X }),
        ),
        (
            "`position` is [NaN",
            command(ClothMove { cloth: "sheet".into(), index: 50, position: Vector::NAN }),
        ),
        ("`distance` is 1.5", command(RopeCut { rope: "line".into(), distance: 1.5 })),
        ("`distance` is NaN", command(RopeCut { rope: "line".into(), distance: nan })),
        (
            "`length` is 0.0",
            command(LinkSet { link: "spring".into(), setting: LinkSetting::Length, value: 0.0 }),
        ),
        (
            "`pressure` is 0.0",
            command(SoftShellSetPressure { soft_shell: "jelly".into(), pressure: 0.0 }),
        ),
        ("`wind` is [NaN", command(WindSet { velocity: Vector::NAN })),
    ];
    for (expected, call) in calls {
        let message = call(&mut lab.stretch()).expect_err(expected).to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }

    let (mut control, ..) = scene();
    lab.run(0.5);
    control.run(0.5);
    assert!(lab.bits() == control.bits() && lab.read().info() == control.read().info());
}

#[test]
fn a_bad_time_step_is_refused() {
    let (mut lab, ..) = scene();
    let before = lab.bits();
    assert!(lab.host.advance(f32::NAN).is_err() && lab.host.advance(-1.0).is_err());
    for dt in [f32::NAN, -1.0, f32::INFINITY] {
        lab.world().integration_parameters.dt = dt;
        assert!(lab.host.try_step().unwrap_err().to_string().starts_with("`dt`"));
        assert_eq!(crate::spy::listen(|| lab.step()).warnings, 1);
        assert!(curtain().standalone(Vector::ZERO).unwrap().step(dt).is_err());
    }
    assert!(lab.bits() == before);
}

#[test]
fn a_stale_handle_never_reaches_another_object() {
    let mut lab = Lab::new();
    let old = lab.add_cloth(curtain().name("sheet"));
    lab.stretch().remove(old).unwrap();
    let new = lab.add_cloth(curtain().name("sheet"));
    assert!(matches!(lab.read().cloth(old), Err(StretchError::StaleHandle { .. })));
    assert!(lab.stretch().remove(old).is_err() && lab.read().cloth(new).is_ok());
}
