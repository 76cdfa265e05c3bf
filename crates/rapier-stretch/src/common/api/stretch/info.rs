//! The report on every object.

use super::Stretch;
use crate::base::{
    BoneChainInfo, ClothInfo, GarmentInfo, Info, SoftShellInfo, SoftSolidInfo, TensionInfo,
};

/// Links and ropes have the same readings.
macro_rules! tension_info {
    ($objects:expr) => {
        $objects
            .map(|(_, object)| TensionInfo {
                name: object.name().map(String::from),
                length: object.length(),
                rest_length: object.rest_length(),
                strain: object.strain(),
                plastic_set: object.plastic_set(),
                force: object.force(),
            })
            .collect()
    };
}

impl Stretch {
    /// A report on every object and on the particle budget: the answer to `stretch.info`.
    pub fn info(&self) -> Info {
        let cloths = self.cloths().map(|(_, cloth)| ClothInfo {
            name: cloth.name().map(String::from),
            particles: cloth.positions().len(),
            stepped: cloth.is_stepped(),
            strain: cloth.strain(),
            torn: cloth.torn(),
            pieces: cloth.pieces(),
        });
        let soft_shells = self.soft_shells().map(|(_, shell)| SoftShellInfo {
            name: shell.name().map(String::from),
            particles: shell.positions().len(),
            volume_ratio: shell.volume_ratio(),
            pressure_share: shell.pressure_share(),
        });
        let soft_solids = self.soft_solids().map(|(_, solid)| SoftSolidInfo {
            name: solid.name().map(String::from),
            particles: solid.positions().len(),
            cells: solid.cells().len(),
            volume_ratio: solid.volume_ratio(),
            strain: solid.strain(),
            stiffness_share: solid.shares()[0],
            viscosity_share: solid.shares()[1],
        });
        let garments = self.garments().map(|(_, garment)| GarmentInfo {
            name: garment.name().map(String::from),
            particles: garment.particles(),
            blend_weight: garment.blend_weight(),
            strain: garment.strain(),
        });
        let bone_chains = self.bone_chains().map(|(_, chain)| BoneChainInfo {
            name: chain.name().map(String::from),
            joints: chain.joints().len(),
            blend_weight: chain.blend_weight(),
        });
        Info {
            links: tension_info!(self.links()),
            ropes: tension_info!(self.ropes()),
            cloths: cloths.collect(),
            soft_shells: soft_shells.collect(),
            soft_solids: soft_solids.collect(),
            garments: garments.collect(),
            bone_chains: bone_chains.collect(),
            particles: self.particles(),
            lanes: self.lane_width().count(),
        }
    }
}
