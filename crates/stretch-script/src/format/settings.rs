//! The keys and commands that come from the library's tables of settings.

use rapier_stretch::{
    BoneChainSetting, ClothPreset, ClothSetting, GarmentSetting, LinkPreset, LinkSetting,
    RopeSetting, SettingInfo, SettingKind, SoftShellSetting, SoftSolidSetting,
};

use super::keys::groups;
use super::{Form, Key, Keys};

type Table = Vec<&'static SettingInfo>;

pub(super) fn of_links() -> Table {
    LinkSetting::ALL.iter().map(|setting| setting.info()).collect()
}

pub(super) fn of_ropes() -> Table {
    RopeSetting::ALL.iter().map(|setting| setting.info()).collect()
}

pub(super) fn of_cloths() -> Table {
    ClothSetting::ALL.iter().map(|setting| setting.info()).collect()
}

pub(super) fn of_soft_bodies() -> Table {
    SoftShellSetting::ALL.iter().map(|setting| setting.info()).collect()
}

pub(super) fn of_solids() -> Table {
    SoftSolidSetting::ALL.iter().map(|setting| setting.info()).collect()
}

pub(super) fn of_garments() -> Table {
    GarmentSetting::ALL.iter().map(|setting| setting.info()).collect()
}

pub(super) fn of_bone_chains() -> Table {
    BoneChainSetting::ALL.iter().map(|setting| setting.info()).collect()
}

impl Keys {
    /// Adds a key for each setting of an object's table.
    pub(super) fn settings(mut self, table: &Table) -> Self {
        self.0.extend(table.iter().map(|it| Key {
            name: it.name,
            form: form_of(it.kind),
            required: false,
            about: it.doc,
        }));
        self
    }

    /// Adds the arguments of a command that sets one of them.
    pub(super) fn setting_and_value(self, table: &Table) -> Self {
        let mut words = vec!["default", "none"];
        words.extend(table.iter().flat_map(|it| presets(it.kind)));
        let value = Form::Either(vec![Form::Number, Form::Flag, Form::Keyword(words), groups()]);
        self.must("setting", names(table, |it| !it.is_fixed), "").must(
            "value",
            value,
            "In the setting's unit.",
        )
    }

    /// Adds the argument of a command that clears one of them.
    pub(super) fn optional_setting(self, table: &Table) -> Self {
        self.must("setting", names(table, |it| it.is_optional), "")
    }
}

fn names(table: &Table, wanted: fn(&SettingInfo) -> bool) -> Form {
    Form::Keyword(table.iter().filter(|it| wanted(it)).map(|it| it.name).collect())
}

fn form_of(kind: SettingKind) -> Form {
    match kind {
        SettingKind::Flag => Form::Flag,
        SettingKind::Count => Form::Count,
        SettingKind::Integer => Form::Integer,
        SettingKind::Groups => groups(),
        SettingKind::LinkPreset | SettingKind::ClothPreset => Form::Keyword(presets(kind)),
        _ => Form::Number,
    }
}

fn presets(kind: SettingKind) -> Vec<&'static str> {
    match kind {
        SettingKind::LinkPreset => LinkPreset::ALL.iter().map(|it| it.name()).collect(),
        SettingKind::ClothPreset => ClothPreset::ALL.iter().map(|it| it.name()).collect(),
        _ => Vec::new(),
    }
}
