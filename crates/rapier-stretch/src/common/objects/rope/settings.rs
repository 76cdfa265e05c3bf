//! The settings of a rope that can change while it runs.

use super::Rope;
use crate::base::{Result, RopeSetting, Strength, check_effort, not_a_limit, strength_changers};

/// Settings. Each takes effect in the next step.
impl Rope {
    strength_changers!();

    /// The factor on its number of substeps.
    pub fn effort(&self) -> f32 {
        self.sheath.surface.effort
    }

    /// Sets the factor on its number of substeps, from 0.1 to 16, as for a level of detail.
    pub fn set_effort(&mut self, effort: f32) -> Result<()> {
        self.sheath.surface.effort = check_effort(effort)?;
        Ok(())
    }

    /// With no `value`, it clears a limit.
    pub(crate) fn set(&mut self, setting: RopeSetting, value: Option<f32>) -> Result<()> {
        match setting {
            RopeSetting::YieldStrain => self.set_yield_strain(value),
            RopeSetting::Hardening => {
                self.set_hardening(value.ok_or_else(|| not_a_limit(setting))?)
            }
            RopeSetting::BreakStrain => self.set_break_strain(value),
            RopeSetting::BreakForce => self.set_break_force(value),
        }
    }

    fn change_strength(&mut self, edit: impl FnOnce(&mut Strength)) -> Result<()> {
        let mut strength = self.strength;
        edit(&mut strength);
        self.strength = strength.checked()?;
        Ok(())
    }
}
