//! A cloth's material, as the solver takes it.

use crate::base::ClothSettings;
use crate::numerics::particles::Hooke;

/// A cloth with a `tear_strain` and no stiffness has the stiffness of the weight of this length of itself, in m.
const TEARABLE_LENGTH: f32 = 500.0;
/// One with only a `tear_force` reaches that at this strain.
const TEARING_STRAIN: f32 = 0.02;
/// The same as [`TEARABLE_LENGTH`], for threads with no stiffness that cross threads with one.
const RIGID_LENGTH: f32 = 1e5;
/// The bias may take at least this share of a particle's capacity.
const LEAST_BIAS_SHARE: f32 = 0.1;

/// No weave is stiffer than to bend over the first of these lengths, in m. From the second on, a sheet is a plate.
const BENDING_LENGTHS: [f32; 2] = [0.05, 0.08];
/// Below this share of the bending stiffness, twist is not worth a pass.
const LEAST_TWIST: f32 = 0.2;

/// The ways that fibres run, as indices.
pub(super) const WEFT: usize = 0;
pub(super) const WARP: usize = 1;
pub(super) const BIAS: usize = 2;

/// In the units of the builder's methods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stiffness {
    /// Of the weft and the warp. With none, the threads are *rigid*, and else *elastic*.
    pub stretch: Option<[f32; 2]>,
    /// The threads are elastic only so that they can tear.
    pub is_nominal: bool,
    pub shear: f32,
    pub bend: f32,
    /// The moment per width per twist, in N·m.
    pub twist: f32,
    /// The units of length in a metre.
    pub length_unit: f32,
}

impl Stiffness {
    pub fn of(settings: &ClothSettings) -> Self {
        let given = [settings.weft_stiffness(), settings.warp_stiffness()];
        let for_tearing = match settings.tear_strain() {
            Some(_) => Some(settings.weight_of(TEARABLE_LENGTH)),
            None => settings.tear_force().map(|force| force / TEARING_STRAIN),
        };
        let stiffest = given.into_iter().flatten().reduce(f32::max);
        let unset = for_tearing.or(stiffest.map(|it| it.max(settings.weight_of(RIGID_LENGTH))));
        let untwisted = Self {
            stretch: unset.map(|unset| given.map(|it| it.unwrap_or(unset))),
            is_nominal: for_tearing.is_some() && stiffest.is_none(),
            shear: settings.shear_stiffness().abs(),
            bend: settings.bend_stiffness().abs(),
            twist: 0.0,
            length_unit: settings.basis.length_unit,
        };
        Self { twist: untwisted.bend * untwisted.solidity(settings.bending_length()), ..untwisted }
    }

    /// Its stiffness in twisting as a share of that in bending. A plate has the same share of its stiffness in stretch
    /// as twice that in shear. A weave has next to none, since its threads slide.
    fn solidity(self, bending_length: f32) -> f32 {
        let ([weft, warp, shear], [woven, solid]) = (self.moduli(), BENDING_LENGTHS);
        let share = (2.0 * shear / (weft.max(warp) + shear))
            .max((bending_length - woven) / (solid - woven));
        if share > LEAST_TWIST { share.min(1.0) } else { 0.0 }
    }

    /// The modulus of the fibres that run each way, in N/m.
    ///
    /// The bias fibres resist stretch too. The threads leave that part to them, so that a strip with free sides has the
    /// stiffness `E` that was set. With `G` for the shear stiffness:
    ///
    /// ```text
    /// k = E·(1 + √(1 + 4·G² / (E_weft·E_warp))) / 2 − G
    /// ```
    pub fn moduli(self) -> [f32; 3] {
        let Some([weft, warp]) = self.stretch else {
            return [f32::INFINITY, f32::INFINITY, self.shear];
        };
        // Any stiffer, the bias alone would make the softer way too stiff.
        let shear = self.shear.min(weft.min(warp));
        let gain = 0.5 + (0.25 + (shear / weft) * (shear / warp)).sqrt();
        [weft * gain - shear, warp * gain - shear, shear]
    }

    /// Whether its threads are rigid, or may idle.
    pub fn has_stays(self) -> bool {
        self.stretch.is_none() || self.is_nominal
    }

    /// The capacity at which every fibre has its modulus, in N/m.
    pub fn top(self) -> f32 {
        self.moduli().into_iter().fold(0.0, f32::max)
    }

    /// The share of a particle's capacity that the fibres of each way may take. With rigid threads, the bias is solved
    /// by XPBD and needs none.
    pub fn shares(self) -> [f32; 3] {
        let bias = self.stretch.map(|_| (self.moduli()[BIAS] / self.top()).max(LEAST_BIAS_SHARE));
        [1.0, 1.0, bias.unwrap_or(0.0)]
    }

    /// Rigid threads are only measured: they have no force of this kind.
    pub fn laws(self) -> [Hooke; 3] {
        let (moduli, shares) = (self.moduli(), self.shares());
        [WEFT, WARP, BIAS].map(|way| {
            let (modulus, share) = (moduli[way], shares[way]);
            if self.stretch.is_some() && modulus > 0.0 {
                let urgency = (modulus / (share * self.top())).min(1.0);
                Hooke { modulus, per_capacity: share / modulus, urgency }
            } else {
                Hooke { modulus: 0.0, per_capacity: 0.0, urgency: f32::from(way != BIAS) }
            }
        })
    }
}
