//! Cloth in a save. It is loaded by weaving it as it was built, and splitting it again.

use super::Cloth;
use super::builder::ClothBuilder;
use super::common::rapier::*;
use super::common::save::{
    self, Loaded, Saved, all_below, has_length, load, non_negative, positive, require, saved_as,
    schema,
};
use super::common::solver::xpbd::{Layout, ParticleBody};
use super::fabric::{Cut, Fabric, Plan};
use super::grain::GrainSource;
use super::load::LoadMemory;
use super::material::Stiffness;
use super::max_distances::MaxDistances;
use super::settings::properties;
use super::weave::Weave;
use crate::base::check;
use crate::numerics::particles::{Grid, Particles, Tethers};

saved_as!(struct LoadMemory => LoadMemory { expected, felt, blow } then LoadMemory::checked);

impl Saved for Cloth {
    type Form = schema::Cloth;

    fn save(&self) -> Self::Form {
        let fabric = &self.fabric;
        schema::Cloth {
            label: self.label.save(),
            settings: self.settings.save(),
            density: fabric.density.save(),
            grid: fabric.weave.as_ref().map(|weave| [weave.grid.nu, weave.grid.nv].save()),
            columns: fabric.columns.save(),
            warps: fabric.warps.save(),
            rest: fabric.rest[..self.built].iter().map(Saved::save).collect(),
            splits: fabric.sources[self.built..].to_vec(),
            torn: fabric.torn.save(),
            mesh: self.layout.save(),
            swarm: self.body.save(),
            pins: self.body.save_pins(),
            leash: self.max_distances.as_ref().map(MaxDistances::save),
            substep: self.latest.h,
            gravity: self.latest.gravity.save(),
            drift: self.latest.drift.save(),
            common: self.latest.common.save(),
            limpness: self.limpness,
            frozen: self.frozen,
            since_tear: self.since_tear,
            calm_for: self.calm_for,
            idles: fabric.is_idle,
            load: self.load_memory.save(),
            ceiling: self.loading.ceiling,
            toe: self.loading.toe,
            charges: self.charges(),
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let (built, count) = (form.rest.len(), form.rest.len() + form.splits.len());
        all_below("splits", form.splits.iter().copied(), built)?;
        positive("density", form.density)?;
        let layout = Layout::load(form.mesh, count)?;
        let triangles: Option<Vec<_>> = layout.particle_faces().collect();
        require(triangles.is_some(), "faces", format_args!("folded up"), "on three particles")?;
        let triangles = triangles.unwrap_or_default();

        let source =
            |corner: u32| (corner as usize).checked_sub(built).map_or(corner, |i| form.splits[i]);
        let whole: Vec<_> = triangles.iter().map(|triangle| triangle.map(source)).collect();
        let grid = form.grid.map(|sides| checked_grid(sides, built, &whole)).transpose()?;
        let (rest, warps): (Vec<_>, Vec<_>) =
            (load("rest", form.rest)?, load("warps", form.warps)?);
        let (columns, plan) = match grid {
            Some(grid) => (grid.nu, Plan::Grid(grid)),
            None if warps.is_empty() => (
                built,
                Plan::Mesh(GrainSource::Unset.warps(0.., (&rest, &whole), &layout, -Vector::Y)),
            ),
            None => {
                has_length("warps", &warps, whole.len())?;
                (check::within("columns", form.columns as usize, 1..=built)?, Plan::Mesh(warps))
            }
        };
        let (label, settings) = (load("label", form.label)?, load("settings", form.settings)?);
        let (mut fabric, mut particles, mut slots) = Fabric::new(
            Cut { rest, triangles: whole, plan, columns },
            check::positive("spacing", form.swarm.spacing)?,
            load("density", form.density)?,
            Stiffness::of(&settings),
        );
        if !form.splits.is_empty() {
            for &source in &form.splits {
                fabric.add_split(source as usize);
                slots.push(particles.append());
            }
            fabric.triangles = triangles;
            fabric.tie_loose(|index| slots[index as usize] as u32);
        }
        fabric.torn = load("torn", form.torn)?;

        let faces = fabric.faces();
        let body =
            ParticleBody::load(form.swarm, (particles, slots), faces, properties(&settings))?;
        let mut cloth =
            Self { built, frozen: form.frozen, ..Self::new(label, settings, fabric, body, layout) };
        cloth.body.load_pins(form.pins)?;
        let max_distances = form
            .leash
            .map(|max_distances| MaxDistances::load(max_distances, built, &cloth.body.particles));
        cloth.max_distances = max_distances.transpose()?;
        cloth.latest.h = load("substep", form.substep)?;
        cloth.latest.gravity = load("gravity", form.gravity)?;
        cloth.latest.drift = load("drift", form.drift)?;
        cloth.set_limpness(check::within("limpness", form.limpness, 0.0..=1.0)?);
        cloth.latest.common = load("common", form.common)?;
        cloth.since_tear = check::non_negative("since_tear", form.since_tear)?;
        cloth.calm_for = check::non_negative("calm_for", form.calm_for)?;
        cloth.fabric.is_idle = form.idles && cloth.fabric.stiffness.is_nominal;
        cloth.load_memory = load("load", form.load)?;
        cloth.load_ballast([form.ceiling, form.toe], &form.charges)?;
        Ok(cloth)
    }
}

impl Cloth {
    fn charges(&self) -> Vec<f32> {
        let slots = self.body.slots.iter().take_while(|_| self.loading.ceiling > 0.0);
        slots.map(|&slot| self.loading.ballast.charge[slot as usize]).collect()
    }

    fn load_ballast(&mut self, [ceiling, toe]: [f32; 2], charges: &[f32]) -> Loaded<()> {
        non_negative("ceiling", ceiling)?;
        (self.loading.ceiling, self.loading.toe) = (ceiling, check::within("toe", toe, 0.0..=1.0)?);
        if ceiling > 0.0 {
            has_length("charges", charges, self.body.slots.len())?;
            self.couplings();
            for (&slot, &charge) in self.body.slots.iter().zip(charges) {
                self.loading.ballast.charge[slot as usize] =
                    check::non_negative("charges", charge)?;
            }
        }
        self.refit_loading();
        Ok(())
    }
}

/// The grid that has `particles` particles and these `triangles` as built.
fn checked_grid(sides: [u32; 2], particles: usize, triangles: &[[u32; 3]]) -> Loaded<Grid> {
    let [nu, nv] =
        sides.map(|side| check::within("grid", side as usize, 2..=ClothBuilder::MAX_SIDE));
    let grid = Grid::new(nu?, nv?);
    let fits = grid.len() == particles && Weave::triangles(&grid) == triangles;
    require(fits, "grid", sides, "that of its particles and faces")?;
    Ok(grid)
}

impl LoadMemory {
    fn checked(self) -> Loaded<Self> {
        [self.expected, self.felt, self.blow]
            .into_iter()
            .try_for_each(|it| non_negative("load", it))?;
        Ok(self)
    }
}

impl MaxDistances {
    fn save(&self) -> schema::MaxDistances {
        let distances = self.distances.iter().map(|&it| it.is_finite().then_some(it)).collect();
        schema::MaxDistances { from: self.from.save(), to: self.to.save(), distances }
    }

    fn load(form: schema::MaxDistances, built: usize, particles: &Particles<DIM>) -> Loaded<Self> {
        let [from, to]: [Vec<Vector>; 2] = [load("from", form.from)?, load("to", form.to)?];
        // One of the two may be empty.
        has_length("from", if from.is_empty() { &to } else { &from }, built)?;
        has_length("to", if to.is_empty() { &from } else { &to }, built)?;
        has_length("distances", &form.distances, built)?;
        let distances: Vec<_> =
            form.distances.iter().map(|it| it.unwrap_or(f32::INFINITY)).collect();
        distances.iter().try_for_each(|&distance| non_negative("distances", distance))?;
        Ok(Self { from, to, distances, tethers: Tethers::new(particles, []) })
    }
}
