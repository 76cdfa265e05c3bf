//! Finding the contacts of a particle body with solids, once a step.

mod burden;
mod meshes;
mod planes;
mod tunnelling;

pub(super) use meshes::MeshFaces;
pub(super) use planes::ContactPlane;

use super::body::ParticleBody;
use super::common;
use super::contacts::Contacts;
use super::sweep::Sweep;
use crate::base::STANDARD_GRAVITY;
use crate::base::operations::LANE_CONTACT;
use common::collision::{ColliderSource, Firmness, Pushed, Solid, convex_parts};
use common::rapier::*;
use common::skin;
use common::world::{Environment, WILD, wide};

/// In a step, a particle is lifted out of a solid that yields by at most this share of an edge.
const GENTLE_LIFT: f32 = 0.15;

impl ParticleBody {
    /// Finds this step's contacts. `slack` is how far constraints may deflect a particle.
    pub fn find_contacts(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
        gravity: Vector,
        slack: f32,
    ) {
        let _span = tracing::debug_span!("stretch.contacts").entered();
        let mut sweep =
            Sweep { dt: environment.dt, radius: self.collision.radius, slack, lift: 0.0, gravity };
        self.contacts.begin_step();
        // A particle body that is about to overflow would reach every body, and spoil the step of all that is on them.
        let reach = sweep.reach(self.speed);
        if reach.is_nan() || reach > WILD * environment.length_unit {
            return;
        }

        let size = self.local_bounds.extents().length();
        self.find_solids(&mut sweep, size, environment, colliders);
        let gentle = Sweep { lift: (GENTLE_LIFT * self.spacing).max(0.5 * sweep.radius), ..sweep };
        let firm = Sweep { lift: sweep.radius + sweep.slack, ..sweep };
        let mut solids = std::mem::take(&mut self.contacts.candidates.solids);
        for solid in &mut solids {
            solid.rewind(sweep.dt, self.origin);
            let movable = solid.parent.filter(|_| solid.pushed != Pushed::Object);
            solid.body = movable.and_then(|body| self.meet(body, environment, colliders));
        }
        self.undo_tunnelling(&solids, sweep.dt);
        self.undo_piercings(&solids);
        for firmness in Firmness::ALL {
            for solid in solids.iter().filter(|it| it.firmness == firmness) {
                self.meet_solid((solid, &solids), if solid.yields() { &gentle } else { &firm });
            }
        }
        solids.clear();
        self.contacts.candidates.solids = solids;

        self.slip_off_sunken_solids(&gentle);
        let Contacts { block_sources, unstoppable, may_pinch, .. } = &mut self.contacts;
        *may_pinch = *unstoppable && block_sources.first() != block_sources.last();
        self.pair_faces();

        self.weigh_burden(gravity.length().max(STANDARD_GRAVITY * environment.length_unit), size);
    }

    /// A moving solid can drive particles into another one that they would not have reached. The `sweep` is widened for
    /// that, by at most the body's own `size`.
    fn find_solids(
        &mut self,
        sweep: &mut Sweep,
        size: f32,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) {
        let (bounds, Contacts { candidates, jostling, stirring, stride, .. }) =
            (self.bounds(), &mut self.contacts);
        let within =
            |sweep: &Sweep| bounds.add_half_extents(Vector::splat(sweep.reach(self.speed)));
        let source = (colliders, &environment.motions);
        candidates.find(source, &self.collision, within(sweep), sweep.dt);
        let shove = |solid: &Solid| {
            solid.top_speed().min(*stirring + solid.top_speed_against(stride.drift))
        };
        let fastest = candidates.solids.iter().map(shove).fold(jostling.unwrap_or(0.0), f32::max);
        if fastest > 0.0 {
            sweep.slack += (fastest * sweep.dt).min(size);
            candidates.find(source, &self.collision, within(sweep), sweep.dt);
        }
    }

    fn meet_solid(&mut self, (solid, all_solids): (&Solid, &[Solid]), sweep: &Sweep) {
        self.contacts.unstoppable |= solid.yields();
        if solid.body.is_none() && solid.pushed == Pushed::Body {
            return;
        }
        if solid.yields() {
            self.note_reach(solid, sweep);
        }
        let is_slim = solid.is_slim(self.spacing);
        if is_slim {
            self.contacts.faces.add(
                solid,
                &self.local_bounds,
                sweep.reach(self.closing_speed(solid)),
            );
            // The sheet may stop a small body early in the step, and planes for all of it would be wrong.
            if solid.body.is_some() && skin::FACES_COVER_SHEETS {
                return;
            }
        }
        let first =
            solid.body.map_or(self.contacts.blocks.len(), |_| self.contacts.on_bodies.all.len());
        self.find_planes(solid, sweep);
        self.contacts.on_bodies.end_group();
        if !is_slim && solid.has_edges() {
            self.find_ridge_contacts((solid, all_solids), first, sweep);
        }
    }

    /// Gives each particle that may reach a `solid` its planes on it.
    fn find_planes(&mut self, solid: &Solid, sweep: &Sweep) {
        let first = self.contacts.blocks.len();
        self.account.charge(LANE_CONTACT * self.slots.len() as u64 / 2);
        let [resting, inside] = match solid.as_rounded_box() {
            Some(simple) if solid.body.is_some() || self.contacts.filter.is_set() => {
                self.sight_planes((solid, &simple), sweep)
            }
            Some(simple) => {
                let Contacts { body_pins, blocks, .. } = &mut self.contacts;
                let body_pinned = body_pins.iter().map(|body_pin| body_pin.slot);
                self.particles.find_planes(&simple, &sweep.flight(), body_pinned, blocks)
            }
            None if convex_parts::is_made_of_faces(&*solid.shape) => {
                self.find_planes_on_faces(solid, sweep)
            }
            None => self.find_planes_one_by_one(solid, sweep),
        };

        let (contacts, turn) = (&mut self.contacts, solid.turn(sweep.dt));
        contacts.blocks[first..]
            .iter_mut()
            .for_each(|it| (it.turn, it.yields) = (turn, solid.yields()));
        contacts.block_sources.resize(contacts.blocks.len(), solid.source);
        if inside > 0 && solid.yields() && solid.shape.is_convex() {
            contacts.let_go.note_sunken(solid, first..contacts.blocks.len());
        }
        contacts.resting += resting;
        match solid.body.map(|body| self.met.all[body].mass) {
            _ if resting == 0 => {}
            Some(mass) => contacts.ground.add_mass(mass.into(), wide(solid.path.linear)),
            None => contacts.ground.add_ground(wide(solid.path.linear)),
        }
    }
}
