//! Ropes in a save.

use super::Rope;
use super::chain::{Chain, Detail, Material, Node, NodeContact, Role, Segment};
use super::common::rapier::*;
use super::common::save::{
    self, Loaded, Saved, has_length, load, non_negative, positive, require, saved_as, schema,
};
use super::common::world::{Anchor, Point};
use super::hold::{GripTag, Hold, Passage, Support};
use super::ties::Shift;
use crate::base::check;

saved_as! {
    struct Rope => Rope {
        label, settings, chain, points, yielded, recoiling, faulted, sleep as slumber, contacts,
        account as work, unsettled, friction_anchors as footholds
    }
    without {
        collision: Default::default(),
        strength: Default::default(),
        parting: None,
        warned: Default::default(),

        terms: Default::default(),
    }
    then Rope::checked
}

saved_as! {
    struct Chain => Chain { material, detail, nodes, segments, plastic, previous_substep, shift, surplus, rod } without { drift: Point::zeros() } then Chain::weighed
}

saved_as! {
    struct Material => Material {
        rigidity, bending, lag, keeps_damping, density, drag, windage, pushes as rod
    }
}

saved_as! {
    struct Node => Node { position, previous, motion, flow, role, knotted, contact as touch }
    without { expected: Point::zeros(), mass: 0.0, gravity: Point::zeros(), air: Default::default() }
}

saved_as! {
    struct Segment => Segment { built, tension, mean_tension, strain, strain_rate }
    without { broken: false }
}

saved_as! {
    struct Hold => Hold { support, passage, grip, gap, pull, clamp }
    without { gravity: Point::zeros() }
}

saved_as!(struct Shift => Shift { scale, offset, clipped });
saved_as!(struct Detail => Detail { spacing, segments, closest });
saved_as!(struct NodeContact => NodeContact { collider, normal, gap, load, friction, velocity });
saved_as!(struct GripTag => Grip { handle, label, ignored });

saved_as!(enum Role => Role { Loose, Sliding as Seat, Held(hold) });
saved_as!(enum Passage => Passage { Knot, Winch(winch), Grip(mode) });

impl Saved for Support {
    type Form = schema::Support;

    fn save(&self) -> Self::Form {
        match *self {
            Self::Point { from, to } => schema::Support::Point { from: from.save(), to: to.save() },
            Self::Mass { mass, force } => schema::Support::Mass { mass, force: force.save() },
            Self::Body { body, local, .. } => {
                schema::Support::Anchor(Anchor::on(body, local).save())
            }
            Self::Object(anchor) => schema::Support::Anchor(anchor.save()),
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Ok(match form {
            schema::Support::Point { from, to } => {
                Self::Point { from: load("from", from)?, to: load("to", to)? }
            }
            schema::Support::Mass { mass, force } => {
                positive("mass", mass)?;
                Self::Mass { mass: load("mass", mass)?, force: load("force", force)? }
            }
            schema::Support::Anchor(anchor) => Anchor::load(anchor)?.into(),
        })
    }
}

impl Rope {
    fn checked(mut self) -> Loaded<Self> {
        self.follow_settings();
        let nodes = self.chain.nodes.len();
        if self.faulted {
            require(!self.points.is_empty(), "points", format_args!("empty"), "one or more")?;
            return Ok(self);
        }
        has_length("points", &self.points, nodes)?;
        self.chain.check()?;
        let sound = |point: &Vector| point.length_squared().is_finite();
        require(self.points.iter().all(sound), "points", format_args!("too far out"), "finite")?;
        let on_body = |hold: &Hold| matches!(hold.support, Support::Body { .. });
        let minded = !self.sleep.is_alone() || !self.chain.holds().any(|(_, hold)| on_body(hold));
        require(minded, "slumber", format_args!("alone"), "with the bodies that hold the rope")?;
        Ok(self)
    }
}

impl Chain {
    fn weighed(mut self) -> Loaded<Self> {
        require(!self.segments.is_empty(), "segments", format_args!("empty"), "one or more")?;
        has_length("nodes", &self.nodes, self.segments.len() + 1)?;
        self.check_rod_size()?;
        self.weigh();
        Ok(self)
    }

    /// What the solver relies on.
    fn check(&self) -> Loaded<()> {
        let Material { rigidity, bending, lag, density, drag, windage, .. } = self.material;
        let Detail { spacing, segments, closest } = self.detail;
        check::within("segments", segments, 1..=check::MAX_SEGMENTS)?;
        let built = self.segments.iter().map(|segment| ("built", segment.built));
        let substep = self.previous_substep.map(|h| ("previous_substep", h));
        let sizes = [
            ("scale", self.shift.scale),
            ("rigidity", rigidity),
            ("density", density),
            ("spacing", spacing),
        ];
        for (field, value) in substep.into_iter().chain(sizes).chain([("closest", closest)]) {
            positive(field, value)?;
        }
        let rates = [("bending", bending), ("lag", lag), ("drag", drag), ("windage", windage)];
        for (field, value) in built.chain(rates).chain([("1 + plastic", 1.0 + self.plastic)]) {
            non_negative(field, value)?;
        }
        self.check_rod()?;
        (0..self.nodes.len()).try_for_each(|node| self.check_role(node))
    }

    fn check_role(&self, node: usize) -> Loaded<()> {
        let fits = match &self.nodes[node].role {
            Role::Loose => true,
            Role::Sliding => !self.is_end(node),
            Role::Held(hold) => match (hold.passage, &hold.grip) {
                (Passage::Knot | Passage::Winch(_), None) => self.is_end(node),
                (Passage::Grip(_), Some(_)) => !self.is_end(node),
                _ => false,
            },
        };
        let allowed = "a knot or a winch at an end, and a grip or a seat between the ends";
        require(fits, "role", format_args!("out of place at node {node}"), allowed)
    }
}
