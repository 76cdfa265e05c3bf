//! An object meets the colliders that a rigid ball would.

use super::lab::*;
use super::{Faller, UNGROUPED};

/// Whether each kind of faller, with these groups, is `held` by a floor whose top is at y = 0.
#[track_caller]
fn assert_held(floor: &ColliderBuilder, groups: [InteractionGroups; 2], held: bool) {
    for faller in [Faller::Rigid].into_iter().chain(Faller::OBJECTS) {
        let mut lab = Lab::new();
        lab.world().insert_collider(floor.clone(), None);
        faller.add(&mut lab, at(0.0, 0.3), groups);
        lab.run(1.5);
        assert_eq!(faller.position(&lab).y > 0.0, held, "{faller:?}");
    }
}

fn slab() -> ColliderBuilder {
    cuboid(2.0, 0.1).translation(at(0.0, -0.1))
}

#[test]
fn solver_groups_are_tested_against_solver_groups() {
    let only = |group| InteractionGroups::new(group, group, InteractionTestMode::And);
    let (first, second) = (only(Group::GROUP_1), only(Group::GROUP_2));
    let floor = slab().solver_groups(second);
    assert_held(&floor, [first, InteractionGroups::all()], true);
    assert_held(&floor, [first, second], true);
    assert_held(&floor, [second, first], false);
}

#[test]
fn groups_in_or_mode_need_only_one_side() {
    for (mode, held) in [(InteractionTestMode::Or, true), (InteractionTestMode::And, false)] {
        let floor =
            slab().collision_groups(InteractionGroups::new(Group::GROUP_1, Group::NONE, mode));
        let own = InteractionGroups::new(Group::GROUP_2, Group::GROUP_1, mode);
        assert_held(&floor, [own, InteractionGroups::all()], held);
    }
}

#[test]
fn a_one_sided_floor_holds_from_its_front_only() {
    let floor = super::super::one_sided_floor();
    assert_held(&floor, UNGROUPED, true);
    assert_held(&floor.rotation(spin(std::f32::consts::PI)), UNGROUPED, false);
}

#[test]
fn a_dominant_body_is_not_pushed() {
    for faller in [Faller::Rigid].into_iter().chain(Faller::OBJECTS) {
        let mut lab = Lab::new();
        let raft = RigidBodyBuilder::dynamic().gravity_scale(0.0).dominance_group(1);
        let (raft, _) = lab.world().insert(raft, slab().mass(1.0));
        faller.add(&mut lab, at(0.3, 0.3), UNGROUPED);
        lab.run(1.5);
        assert!(faller.position(&lab).y > 0.0, "{faller:?}");
        assert_eq!(lab.body(raft).translation(), Vector::ZERO, "{faller:?}");
    }
}

#[test]
fn a_filter_lets_an_object_through_until_it_is_cleared() {
    for faller in Faller::OBJECTS {
        let mut lab = Lab::new();
        let upper = lab.world().insert_collider(slab(), None);
        lab.world().insert_collider(slab().translation(at(0.0, -1.1)), None);
        lab.stretch().set_contact_filter(move |contact| contact.collider != upper);
        faller.add(&mut lab, at(0.0, 0.3), UNGROUPED);
        lab.run(2.0);
        assert!((-1.0..-0.8).contains(&faller.position(&lab).y), "{faller:?}");

        lab.stretch().clear_contact_filter();
        faller.add(&mut lab, at(1.0, 0.3), UNGROUPED);
        lab.run(1.5);
        assert!(faller.position(&lab).y > 0.0, "{faller:?}");
    }
}
