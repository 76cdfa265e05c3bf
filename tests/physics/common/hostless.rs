//! The capability around a game's own pipeline.

use super::lab::*;

/// Rapier's parts as a game would keep them, with no `PhysicsWorld` and no host.
#[derive(Default)]
struct Game {
    pipeline: PhysicsPipeline,
    parameters: IntegrationParameters,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    impulse_joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    ccd: CCDSolver,
}

impl Game {
    fn sets(&mut self) -> RapierSets<'_> {
        RapierSets {
            gravity: at(0.0, -G),
            integration_parameters: &self.parameters,
            islands: &mut self.islands,
            broad_phase: &self.broad_phase,
            narrow_phase: &self.narrow_phase,
            bodies: &mut self.bodies,
            colliders: &mut self.colliders,
            impulse_joints: &mut self.impulse_joints,
            multibody_joints: &mut self.multibody_joints,
            soft_bodies: &mut self.soft_bodies,
        }
    }

    fn step(&mut self, stretch: &mut Stretch, dt: f32) {
        self.parameters.dt = dt;
        stretch.before_step(self.sets()).unwrap();
        if dt > 0.0 {
            self.pipeline.step(
                at(0.0, -G),
                &self.parameters,
                &mut self.islands,
                &mut self.broad_phase,
                &mut self.narrow_phase,
                &mut self.bodies,
                &mut self.colliders,
                &mut self.impulse_joints,
                &mut self.multibody_joints,
                &mut self.soft_bodies,
                &mut self.ccd,
                &(),
                &(),
            );
        }
        stretch.after_step(self.sets()).unwrap();
    }
}

#[test]
fn a_host_and_a_hand_run_pipeline_are_bit_equal() {
    let mut lab = Lab::new();
    busy_scene(&mut lab.stretch());
    let (mut game, mut stretch) = (Game::default(), Stretch::default());
    busy_scene(&mut stretch.in_world(game.sets()));
    lab.record(3.0, |lab| {
        game.step(&mut stretch, DT);
        assert!(bits(&game.bodies, &stretch) == lab.bits());
        assert_eq!(stretch.events(), lab.read().events());
    });
    stretch.withdraw(game.sets());
    assert_eq!((game.impulse_joints.len(), game.bodies.len()), (0, 3));
}

/// A load rests at m·g/k on a link, and at (m + half the rope)·g·L/EA on a rope, however dt varies.
#[test]
fn a_changing_time_step_gives_the_same_stretch() {
    for (mass, stiffness, damping, rope_mass) in [
        (0.1, 200.0, 4.0, 0.0),
        (1.0, 200.0, 10.0, 0.0),
        (10.0, 200.0, 40.0, 0.0),
        (80.0, 5e4, 1e3, 0.5),
        (1e3, 5e5, 2e4, 0.5),
    ] {
        let (mut game, mut stretch) = (Game::default(), Stretch::default());
        let load = game
            .bodies
            .insert(RigidBodyBuilder::dynamic().translation(at(0.0, -2.0)).can_sleep(false));
        game.colliders.insert_with_parent(
            ColliderBuilder::ball(0.1).mass(mass),
            load,
            &mut game.bodies,
        );
        let extension = (mass + 0.5 * rope_mass) * G / stiffness;
        // The first overshoot reaches at most twice the extension at rest.
        let strength = 2.1 * extension / 2.0;
        let mut view = stretch.in_world(game.sets());
        if rope_mass > 0.0 {
            let rope = cable(RopeBuilder::between(Vector::ZERO, load), rope_mass, 2.0 * stiffness);
            view.add_rope(rope.damping(damping).break_strain(strength)).unwrap();
        } else {
            let link = LinkBuilder::new(Vector::ZERO, load).stiffness(stiffness);
            view.add_link(link.damping(damping).break_strain(strength)).unwrap();
        }

        let mut random = noise(7);
        for step in 0..600 {
            let dt = if random() < 0.1 { 0.0 } else { 1.0 / 240.0 + random() * 7.0 / 240.0 };
            let before = bits(&game.bodies, &stretch);
            game.step(&mut stretch, dt);
            assert!(
                stretch.events().is_empty() && (dt > 0.0 || bits(&game.bodies, &stretch) == before)
            );
            if step >= 300 {
                assert_near(-2.0 - game.bodies[load].translation().y, extension, 0.01);
                assert!(game.bodies[load].linvel().length() < 1e-3);
            }
        }
    }
}
