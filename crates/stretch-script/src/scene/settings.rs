//! The keys of a table that are settings of the library's.

use std::collections::BTreeMap;

use rapier_stretch::SettingValue;
use serde::Deserialize;

use super::GroupsTable;
use crate::error::{Result, within};

/// By their keys.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Settings(BTreeMap<String, Written>);

/// A value as a scene file has it.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Written {
    Groups(GroupsTable),
    Value(SettingValue),
}

impl Settings {
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key) == Some(SettingValue::Flag(true))
    }

    pub fn get(&self, key: &str) -> Option<SettingValue> {
        self.0.get(key)?.value().ok()
    }

    /// The default takes the key out.
    pub fn set(&mut self, key: &str, value: SettingValue) {
        match value {
            SettingValue::Default => self.0.remove(key),
            _ => self.0.insert(key.into(), Written::Value(value)),
        };
    }

    /// Gives each to a builder, through `give`.
    pub fn configure<B>(
        &self,
        builder: B,
        give: impl Fn(B, &str, SettingValue) -> Result<B>,
    ) -> Result<B> {
        self.0
            .iter()
            .try_fold(builder, |builder, (key, written)| give(builder, key, written.value()?))
    }
}

impl Written {
    pub fn value(&self) -> Result<SettingValue> {
        match self {
            Self::Value(value) => Ok(*value),
            Self::Groups(table) => {
                let [memberships, filter] = table.masks()?;
                Ok(SettingValue::Groups { memberships, filter, either: false })
            }
        }
    }
}

impl GroupsTable {
    /// Its memberships and its filter, with one bit for each group.
    pub fn masks(&self) -> Result<[u32; 2]> {
        let mask = |field, numbers: &Option<Vec<u32>>| -> Result<u32> {
            let Some(numbers) = numbers else { return Ok(u32::MAX) };
            numbers
                .iter()
                .try_fold(0, |mask, &number| Ok(mask | 1 << (within(field, number, 1, 32)? - 1)))
        };
        Ok([mask("memberships", &self.memberships)?, mask("filter", &self.filter)?])
    }
}
