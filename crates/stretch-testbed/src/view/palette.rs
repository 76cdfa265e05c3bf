//! The colours.

use eframe::egui::Color32;
use stretch_script::play::{Figure, Kind};

pub const SKY: Color32 = rgb(0x20_26_30);
pub const MARK: Color32 = rgb(0xf0_f0_f0);
pub const HINT: Color32 = rgb(0xc4_cb_d6);
pub const KNIFE: Color32 = rgb(0xff_55_4d);

const CLOTHS: [Color32; 3] = [rgb(0xe0_52_4a), rgb(0x3f_a9_c9), rgb(0xe9_b9_49)];
const SOFT_BODIES: [Color32; 3] = [rgb(0x6c_c2_6a), rgb(0xd9_7f_b8), rgb(0x9a_86_e0)];
/// From no strain to full strain.
const HEAT: [Color32; 4] = [rgb(0x3b_6f_d4), rgb(0x4c_c9_b0), rgb(0xf2_d4_4e), rgb(0xe8_3f_33)];

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

/// Cloths and soft bodies differ by name, so that each keeps its colour when the file changes.
pub fn of(figure: &Figure, is_selected: bool) -> Color32 {
    let lot = figure.name.bytes().map(usize::from).sum::<usize>();
    let colour = match figure.kind {
        Kind::Ground | Kind::Fixed => rgb(0x66_6f_7d),
        Kind::Body => rgb(0xd9_8f_4e),
        Kind::Cloth => CLOTHS[lot % CLOTHS.len()],
        Kind::SoftBody => SOFT_BODIES[lot % SOFT_BODIES.len()],
        Kind::Link => rgb(0x7f_d6_e8),
        Kind::Rope | Kind::Grip => rgb(0xe3_cf_a3),
    };
    if is_selected { colour.lerp_to_gamma(Color32::WHITE, 0.25) } else { colour }
}

/// Blue at 0, and red from 1 on.
pub fn heat(share: f32) -> Color32 {
    let along = share.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
    let below = (along as usize).min(HEAT.len() - 2);
    HEAT[below].lerp_to_gamma(HEAT[below + 1], along - below as f32)
}
