//! What a scripting layer needs: one call to start, handles as numbers, and commands for everything.

use rapier_stretch::{Holder, Turn};

use super::lab::*;

#[test]
fn a_host_with_stretch_is_ready_to_step() {
    let mut host = PhysicsHost::with_stretch(PhysicsWorld::new());
    let rope =
        host.stretch().unwrap().add_rope(RopeBuilder::new(Vector::ZERO, at(1.0, 0.0))).unwrap();
    host.step();
    assert_near(host.stretch_ref().unwrap().rope(rope).unwrap().speed(), G * DT, 0.01);
}

#[test]
fn a_handle_comes_back_from_its_raw_parts_and_a_stale_one_stays_stale() {
    let mut lab = Lab::new();
    let line = || RopeBuilder::new(Vector::ZERO, at(1.0, 0.0));
    let gone = lab.add_rope(line());
    lab.stretch().remove(gone).unwrap();
    let rope = lab.add_rope(line());
    let (kind, index, generation) = ObjectHandle::from(rope).into_raw_parts();
    assert_eq!((kind, (index, generation)), (ObjectKind::Rope, rope.into_raw_parts()));
    assert_eq!(ObjectHandle::from_raw_parts(kind, index, generation), rope.into());
    assert_eq!(RopeHandle::from_raw_parts(index, generation), rope);
    for (index, generation) in [gone.into_raw_parts(), (u32::MAX, 0)] {
        assert!(lab.read().rope(RopeHandle::from_raw_parts(index, generation)).is_err());
    }
}

#[test]
fn a_winch_tells_its_settings() {
    let winch = Winch::new(-1.0).max_force(50.0).min_length(0.5).ratchet(true);
    assert_eq!((winch.get_speed(), winch.get_ratchet()), (-1.0, true));
    assert_eq!(
        [winch.get_max_force(), winch.get_min_length(), winch.get_max_length()],
        [Some(50.0), Some(0.5), None]
    );
}

#[test]
fn commands_tie_ropes_and_pins_to_bodies_objects_and_points() {
    let mut lab = Lab::new();
    let hook = lab.mover(at(0.0, 1.0), Vector::ZERO);
    let rope = lab.add_rope(RopeBuilder::new(at(0.0, 1.0), Vector::ZERO).name("line"));
    let cloth = lab.add_cloth(ClothBuilder::grid(3, 3, 0.1).name("flag"));
    let attach = |on, anchor| StretchCommand::RopeAttach {
        rope: "line".into(),
        end: RopeEnd::From,
        on,
        anchor,
    };
    let pin =
        |index, on, anchor| StretchCommand::ClothPinTo { cloth: "flag".into(), index, on, anchor };

    let commands = [
        attach(Some(hook.into()), None),
        pin(0, Some(Holder::Object("line".into())), Some(at(0.0, -0.1))),
        pin(1, Some(hook.into()), Some(at(0.1, -1.0))),
        pin(2, None, Some(at(0.2, 0.0))),
    ];
    for command in &commands {
        lab.stretch().execute(command).unwrap();
    }
    assert_eq!(lab.rope(rope).anchors()[0], Some(hook.into()));
    let expected =
        [Anchor::on_rope(rope, 1.0), Anchor::on(hook, at(0.1, -1.0)), at(0.2, 0.0).into()];
    assert_eq!([0, 1, 2].map(|index| lab.cloth(cloth).anchor(index)), expected.map(Some));

    let refused = [
        ("anchor", attach(None, None)),
        ("anchor", attach(Some(Holder::Body(9, 9)), None)),
        ("on", pin(0, Some(Holder::Object("mast".into())), Some(Vector::ZERO))),
    ];
    for (field, command) in refused {
        let error = lab.stretch().execute(&command).unwrap_err().to_string();
        assert!(error.starts_with(&format!("`{field}`")), "{error}");
    }
}

#[test]
fn commands_teleport_bodies_cloths_and_soft_bodies() {
    let mut lab = Lab::weightless();
    let body = lab.ball(Vector::ZERO, 1.0);
    let cloth = lab.add_cloth(ClothBuilder::grid(2, 2, 1.0).origin(at(1.0, 0.0)).name("flag"));
    let ball = lab.add_shell(SoftShellBuilder::ball(at(5.0, 0.0), 0.3).name("ball"));
    let quarter = std::f32::consts::FRAC_PI_2;
    let [right, wrong] = [Turn::AxisAngle([0.0, 0.0, quarter]), Turn::Angle(quarter)];
    let [right, wrong] = if DIM == 3 { [right, wrong] } else { [wrong, right] };
    let turn = |turn| StretchCommand::ClothTeleport {
        cloth: "flag".into(),
        translation: Some(at(0.0, 2.0)),
        rotation: Some(turn),
    };

    let commands = [
        StretchCommand::BodyTeleport { body: body.into_raw_parts(), position: at(-3.0, 0.0) },
        turn(right),
        StretchCommand::SoftShellTeleport {
            soft_shell: "ball".into(),
            translation: Some(at(1.0, 0.0)),
            rotation: None,
        },
    ];
    for command in &commands {
        lab.stretch().execute(command).unwrap();
    }
    assert!(lab.stretch().execute(&turn(wrong)).is_err());
    lab.step();
    let found =
        [lab.body(body).translation(), lab.cloth(cloth).positions()[0], lab.shell(ball).center()];
    for (found, expected) in found.into_iter().zip([at(-3.0, 0.0), at(0.0, 3.0), at(6.0, 0.0)]) {
        assert!(found.distance(expected) < 1e-4, "{found}");
    }
}

#[test]
fn a_command_reads_its_value_as_a_scene_file_writes_it() {
    let values: [(&str, SettingValue); 7] = [
        ("0.5", 0.5.into()),
        ("3", SettingValue::Integer(3)),
        ("true", true.into()),
        ("'silk'", ClothPreset::Silk.into()),
        ("'none'", SettingValue::None),
        ("'default'", SettingValue::Default),
        ("{ memberships = 0, filter = 0 }", InteractionGroups::none().into()),
    ];
    for (text, value) in values {
        let text = format!("do = 'cloth.set'\ncloth = 'flag'\nsetting = 'mass'\nvalue = {text}");
        let command: rapier_stretch::Command<[f32; DIM]> = toml::from_str(&text).unwrap();
        assert_eq!(
            command,
            rapier_stretch::Command::ClothSet {
                cloth: "flag".into(),
                setting: ClothSetting::Mass,
                value
            }
        );
    }
}
