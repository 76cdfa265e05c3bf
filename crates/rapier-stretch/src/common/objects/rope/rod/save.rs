//! Rods in a save.

use super::common::objects::rope::chain::Chain;
use super::common::save::{
    self, Loaded, Saved, has_length, non_negative, positive, require, saved_as,
};
use super::{Axial, Clamp, Hinge, RestShape, Rod, RodMaterial, Section};

saved_as!(struct Rod => Rod { material, shape, origin, extent, fullness, sections, hinges, respite });
saved_as!(struct Clamp => Clamp { local, frame, turning });
saved_as!(struct Section => RodSection { frame, spin } without { area: 1.0, inertia: 0.0 });

saved_as! {
    struct RodMaterial => RodMaterial {
        twisting, lag, gyration, radius, taper, yield_moment, hardening, break_moment
    }
}

saved_as! {
    struct Hinge => RodHinge { set, strain_rate, softening, mean_moment, previous }
    without { rest: Axial::zeros(), length: 0.0, girth: 1.0 }
}

impl Saved for RestShape {
    type Form = Vec<(f64, [f64; 3])>;

    fn save(&self) -> Self::Form {
        self.0.iter().map(Saved::save).collect()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Vec::load(form).map(|places| Self(places.into()))
    }
}

impl Chain {
    /// What weighing a rod relies on.
    pub(crate) fn check_rod_size(&self) -> Loaded<()> {
        let Some(rod) = &self.rod else { return Ok(()) };
        has_length("sections", &rod.sections, self.segments.len())?;
        has_length("hinges", &rod.hinges, self.nodes.len())
    }

    /// What the solver relies on.
    pub(crate) fn check_rod(&self) -> Loaded<()> {
        for (node, hold) in self.holds().filter(|(_, hold)| hold.clamp.is_some()) {
            let fits = self.rod.is_some() && self.is_end(node) && hold.leads();
            let allowed = "at an end of a rod, on the world or a body";
            require(fits, "clamp", format_args!("at node {node}"), allowed)?;
        }
        let Some(rod) = &self.rod else { return Ok(()) };
        let RodMaterial { twisting, lag, gyration, radius, taper, hardening, .. } = rod.material;
        let limits = [
            ("yield_moment", rod.material.yield_moment),
            ("break_moment", rod.material.break_moment),
        ];
        let given = limits.into_iter().filter_map(|(field, value)| Some((field, value?)));
        let sizes = [
            ("extent", rod.extent),
            ("radius", radius),
            ("taper", taper),
            ("1 − hardening", 1.0 - hardening),
        ];
        for (field, value) in
            given.chain(sizes).chain(rod.hinges.iter().map(|it| ("softening", it.softening)))
        {
            positive(field, value)?;
        }
        for (field, value) in
            [("twisting", twisting), ("lag", lag), ("gyration", gyration), ("respite", rod.respite)]
        {
            non_negative(field, value)?;
        }
        let clamps =
            self.holds().filter_map(|(_, hold)| hold.clamp).flat_map(|it| [it.local, it.frame]);
        let frames =
            rod.sections.iter().map(|it| it.frame).chain(rod.hinges.iter().map(|it| it.previous));
        frames.chain(clamps).try_for_each(|frame| {
            let length = frame.coords.norm();
            require(
                (length - 1.0).abs() < 1e-6,
                "frame",
                format_args!("{length} long"),
                "a unit quaternion",
            )
        })
    }
}
