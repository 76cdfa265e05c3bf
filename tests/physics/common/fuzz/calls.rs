//! Calls on the library.

use super::dice::Dice;
use super::lab::*;
use super::{Move, Outcome, Play};

pub const ENDS: [RopeEnd; 2] = [RopeEnd::From, RopeEnd::To];

pub const ADD: &[Move] = &[
    ("add a link", |play| {
        let link = play.link();
        Some(play.lab.stretch().add_link(link).map(|it| play.links.push(it)))
    }),
    ("add a rope", |play| {
        let rope = play.rope();
        Some(play.lab.stretch().add_rope(rope).map(|it| play.ropes.push(it)))
    }),
    ("add a grip", |play| {
        let (rope, grip) = (play.dice.pick(&play.ropes)?, play.grip());
        Some(play.lab.stretch().add_grip(rope, grip).map(|it| play.grips.push(it)))
    }),
    ("add a cloth", |play| {
        let cloth = play.cloth();
        Some(play.lab.stretch().add_cloth(cloth).map(|it| play.cloths.push(it)))
    }),
    ("add a soft body", |play| {
        let shell = play.shell();
        Some(play.lab.stretch().add_soft_shell(shell).map(|it| play.shells.push(it)))
    }),
    ("add a solid", |play| {
        let solid = play.solid();
        Some(play.lab.stretch().add_soft_solid(solid).map(|it| play.solids.push(it)))
    }),
    ("add a body", super::game::add_body),
];

pub const CHANGE: &[Move] = &[
    ("remove an object", |play| {
        let object = play.object()?;
        Some(play.lab.stretch().remove(object))
    }),
    ("find an anchor", |play| {
        let object = play.object()?;
        Some(play.lab.read().anchor_near(object, play.dice.point()).map(drop))
    }),
    ("change a link", change_link),
    ("change a rope", change_rope),
    ("cut a rope", cut_rope),
    ("tie a rope", |play| {
        let (rope, anchor) = (play.dice.pick(&play.ropes)?, play.anchor());
        play.note((rope, anchor));
        Some(play.lab.stretch().attach_rope(rope, play.dice.of(&ENDS), anchor))
    }),
    ("change a grip", change_grip),
    ("change a cloth", change_cloth),
    ("cut a cloth", cut_cloth),
    ("tie a cloth", |play| {
        let (cloth, anchor) = (play.dice.pick(&play.cloths)?, play.anchor());
        play.note((cloth, anchor));
        Some(play.lab.stretch().pin_to(cloth, play.dice.count(0, 8), anchor))
    }),
    ("change a soft body", change_shell),
    ("change a solid", change_solid),
    ("pin a particle", |play| {
        let (object, anchor) = (play.object()?, play.anchor());
        play.note((object, anchor));
        Some(play.lab.stretch().pin_particle(object, play.dice.count(0, 7), anchor))
    }),
    ("change a setting", change_setting),
    ("change a material", change_material),
    ("slash", slash),
    ("draw", draw),
    ("toggle", |play| {
        let name = play.dice.of(&["stretch", "stretch", "gravity", "strength"]);
        Some(play.lab.host.set_enabled(name, play.dice.chance(0.7)))
    }),
];

impl Play {
    fn object(&mut self) -> Option<ObjectHandle> {
        match self.dice.below(6) {
            0 => self.dice.pick(&self.links).map(Into::into),
            1 => self.dice.pick(&self.ropes).map(Into::into),
            2 => self.dice.pick(&self.grips).map(Into::into),
            3 => self.dice.pick(&self.cloths).map(Into::into),
            4 => self.dice.pick(&self.solids).map(Into::into),
            _ => self.dice.pick(&self.shells).map(Into::into),
        }
    }
}

fn change_link(Play { lab, dice, links, .. }: &mut Play) -> Outcome {
    Some(lab.stretch().link_mut(dice.pick(links)?).and_then(|link| match dice.below(7) {
        0 => link.set_built_length(dice.number(0.1, 3.0)),
        1 => link.set_stiffness(dice.number(1.0, 1e6)),
        2 => link.set_damping(dice.number(0.1, 100.0)),
        3 => link.set_yield_strain(dice.number(0.01, 0.5)),
        4 => link.set_hardening(dice.number(0.01, 0.9)),
        5 => link.set_break_strain(dice.number(0.05, 2.0)),
        _ => link.set_break_force(dice.number(1.0, 1e4)),
    }))
}

fn change_rope(play: &mut Play) -> Outcome {
    let winch = play.winch();
    let Play { lab, dice, ropes, reeled, .. } = play;
    let end = dice.of(&ENDS);
    Some(lab.stretch().rope_mut(dice.pick(ropes)?).and_then(|rope| match dice.below(5) {
        0 => rope.move_end(end, dice.point()),
        2 => rope.apply_impulse(dice.number(0.01, 2.0), dice.vector(0.5)),
        1 => rope.detach(end),
        _ => rope.set_winch(end, winch).inspect(|()| *reeled = true),
    }))
}

fn cut_rope(Play { lab, dice, ropes, .. }: &mut Play) -> Outcome {
    let (rope, mass) = (dice.pick(ropes)?, super::checks::mass_of_ropes(lab));
    let piece = lab.stretch().cut_rope(rope, dice.number(0.01, 2.0));
    super::checks::mass_is_kept(mass, super::checks::mass_of_ropes(lab));
    Some(piece.map(|piece| ropes.push(piece)))
}

fn change_grip(play: &mut Play) -> Outcome {
    let mode = play.grip_mode();
    let Play { lab, dice, grips, .. } = play;
    Some(lab.stretch().grip_mut(dice.pick(grips)?).and_then(|mut grip| match dice.below(5) {
        0 => grip.set_force(dice.vector(500.0)),
        1 => grip.set_velocity(dice.vector(5.0)),
        2 => grip.stop_at(dice.point()),
        _ => grip.set_mode(mode),
    }))
}

fn change_cloth(Play { lab, dice, cloths, .. }: &mut Play) -> Outcome {
    let index = dice.count(0, 12);
    Some(lab.stretch().cloth_mut(dice.pick(cloths)?).and_then(|cloth| match dice.below(7) {
        0 => cloth.pin(index),
        1 => cloth.release(index),
        2 => cloth.move_pin(index, dice.point()),
        3 => cloth.apply_impulse(index, dice.vector(0.1)),
        4 => cloth.teleport(Pose::new(dice.vector(1.0), spin(dice.signed(0.1, 3.0)))),
        5 => cloth.set_effort(dice.number(0.1, 2.0)),
        _ => {
            let pose = cloth.positions().to_vec();
            cloth.set_pose_limits(&pose, &vec![dice.number(0.01, 1.0); pose.len()])
        }
    }))
}

fn cut_cloth(Play { lab, dice, cloths, .. }: &mut Play) -> Outcome {
    let (cloth, mass) = (dice.pick(cloths)?, super::checks::mass_of_particle_bodies(lab));
    let cut = lab.stretch().cloth_mut(cloth).and_then(|cloth| {
        let mut blade = [(); DIM].map(|()| dice.vector(3.0));
        blade[0] = -blade[1..].iter().sum::<Vector>();
        let through = dice.of(cloth.positions()) + dice.tame_vector(0.02);
        cloth.cut(blade.map(|corner| through + corner))
    });
    super::checks::mass_is_kept(mass, super::checks::mass_of_particle_bodies(lab));
    Some(cut.map(drop))
}

fn change_shell(Play { lab, dice, shells, .. }: &mut Play) -> Outcome {
    Some(lab.stretch().soft_shell_mut(dice.pick(shells)?).and_then(|shell| match dice.below(5) {
        0 => shell.set_pressure(dice.number(0.3, 3.0)),
        1 => shell.apply_impulse(dice.count(0, 7), dice.vector(0.5)),
        2 => shell.set_force(dice.vector(20.0)),
        3 => shell.set_torque(spin(dice.signed(0.1, 5.0))),
        _ => shell.set_effort(dice.number(0.1, 2.0)),
    }))
}

fn change_solid(Play { lab, dice, solids, .. }: &mut Play) -> Outcome {
    let index = dice.count(0, 7);
    Some(lab.stretch().soft_solid_mut(dice.pick(solids)?).and_then(|solid| match dice.below(6) {
        0 => solid.move_pin(index, dice.point()),
        1 => solid.release(index),
        2 => solid.apply_impulse(index, dice.vector(0.5)),
        3 => solid.teleport(Pose::new(dice.vector(1.0), spin(dice.signed(0.1, 3.0)))),
        4 => solid.set_force(dice.vector(20.0)),
        _ => solid.set_torque(spin(dice.signed(0.1, 5.0))),
    }))
}

fn change_setting(Play { lab, dice, .. }: &mut Play) -> Outcome {
    let (mut stretch, wind) = (lab.stretch(), dice.vector(15.0));
    let mut execute = |command| stretch.execute(&command).map(drop);
    Some(match dice.below(8) {
        0 => execute(StretchCommand::WindSet { velocity: wind }),
        1 => execute(StretchCommand::SetEffort { effort: dice.number(0.1, 2.0) }),
        2 => execute(StretchCommand::SetParticleBudget { particles: dice.count(0, 60) }),
        3 => {
            execute(StretchCommand::SetQuality { quality: dice.of(&[Quality::Low, Quality::High]) })
        }
        4 => stretch.set_wind(Wind::steady(wind).gusts(
            dice.number(0.1, 1.0),
            dice.number(0.1, 2.0),
            1,
        )),
        5 => stretch.set_wind(Wind::from_fn(move |point, _| wind * point.y)),
        6 => stretch.set_air_density(dice.number(0.1, 1e3)),
        _ => stretch.set_max_rapier_substeps(dice.count(0, 32)),
    })
}

fn change_material(play: &mut Play) -> Outcome {
    let object = play.object()?;
    let (mut stretch, dice) = (play.lab.stretch(), &mut play.dice);
    macro_rules! change {
        ($object:expr, $setting:ident) => {{
            let setting = dice.of($setting::ALL);
            $object.and_then(|it| it.set_setting(setting, any_value(it.setting(setting), dice)))
        }};
    }
    Some(match object {
        ObjectHandle::Link(it) => change!(stretch.link_mut(it), LinkSetting),
        ObjectHandle::Rope(it) => change!(stretch.rope_mut(it), RopeSetting),
        ObjectHandle::Cloth(it) => change!(stretch.cloth_mut(it), ClothSetting),
        ObjectHandle::SoftShell(it) => change!(stretch.soft_shell_mut(it), SoftShellSetting),
        ObjectHandle::SoftSolid(it) => change!(stretch.soft_solid_mut(it), SoftSolidSetting),
        _ => return None,
    })
}

/// Mostly of the type of the `present` value.
fn any_value(present: SettingValue, dice: &mut Dice) -> SettingValue {
    match present {
        _ if dice.chance(0.2) => dice.of(&[
            SettingValue::Default,
            SettingValue::None,
            LinkPreset::Bungee.into(),
            ClothPreset::Rubber.into(),
        ]),
        SettingValue::Flag(flag) => (!flag).into(),
        SettingValue::Integer(_) => dice.count(0, 4).into(),
        SettingValue::Number(number) if number > 0.0 => {
            dice.number(0.3 * number, 3.0 * number).into()
        }
        _ => dice.number(0.01, 10.0).into(),
    }
}

fn slash(Play { lab, dice, ropes, .. }: &mut Play) -> Outcome {
    let cuts = lab.stretch().cut([(); DIM].map(|()| dice.point()));
    Some(cuts.map(|cuts| ropes.extend(cuts.ropes.iter().map(|&(_, piece)| piece))))
}

/// Drawing may be refused, but what it gives must be whole.
fn draw(Play { lab, dice, .. }: &mut Play) -> Outcome {
    let (alpha, ray) = (dice.number(0.01, 1.0), Ray::new(dice.point(), dice.vector(1.0)));
    let hit = lab.read().cast_ray(&ray, 10.0, dice.number(0.01, 0.1));
    assert!(hit.is_none_or(|hit| hit.time_of_impact >= 0.0), "{hit:?}");
    lab.read().debug_lines(|line| assert!(line.object.is_some()));
    for (_, rope) in lab.read().ropes() {
        let (mut curve, mut mesh) = (RopeCurve::default(), RopeMesh::default());
        if curve.update(rope, alpha).is_ok() {
            mesh.update(&curve);
            super::checks::faces_are_valid(mesh.triangles(), mesh.positions().len());
        }
    }
    for (_, cloth) in lab.read().cloths() {
        let mut mesh = ClothMesh::default();
        if mesh.update(cloth, alpha).is_ok() {
            super::checks::faces_are_valid(mesh.triangles(), mesh.positions().len());
        }
        let hit = cloth.cast_ray(&ray, 10.0);
        assert!(hit.is_none_or(|hit| hit.particle < cloth.positions().len()));
        assert!(cloth.pin_forces().iter().all(|&(pin, _)| cloth.anchor(pin).is_some()));
    }
    Some(lab.stretch().execute(&StretchCommand::Info {}).map(drop))
}
