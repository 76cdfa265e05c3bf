//! The levels, in pixels from the middle of the window.

use bevy::math::{Vec2, vec2};

use Tether::{Elastic, Rope};

/// What holds the sweet, from a peg.
#[derive(Clone, Copy)]
pub enum Tether {
    Rope(Vec2),
    Elastic(Vec2),
}

#[derive(Clone, Copy)]
pub struct Level {
    pub sweet: Vec2,
    pub tethers: &'static [Tether],
    pub stars: &'static [Vec2],
    /// Midway between its posts.
    pub net: Vec2,
    pub jelly: Option<Vec2>,
}

pub const LEVELS: [Level; 3] = [
    Level {
        sweet: vec2(-60.0, 130.0),
        tethers: &[Rope(vec2(-220.0, 300.0)), Rope(vec2(100.0, 300.0))],
        stars: &[vec2(100.0, 66.0), vec2(200.0, 90.0), vec2(100.0, -100.0)],
        net: vec2(100.0, -200.0),
        jelly: None,
    },
    Level {
        sweet: vec2(-200.0, 160.0),
        tethers: &[Rope(vec2(-340.0, 280.0)), Rope(vec2(-120.0, 300.0)), Rope(vec2(40.0, 260.0))],
        stars: &[vec2(-120.0, 138.0), vec2(40.0, 0.0), vec2(210.0, 60.0)],
        net: vec2(280.0, -180.0),
        jelly: Some(vec2(0.0, -230.0)),
    },
    Level {
        sweet: vec2(-250.0, -60.0),
        tethers: &[Rope(vec2(-360.0, -200.0)), Elastic(vec2(-60.0, 240.0))],
        stars: &[vec2(-170.0, 10.0), vec2(-20.0, 130.0), vec2(140.0, 60.0)],
        net: vec2(240.0, -160.0),
        jelly: Some(vec2(-60.0, -250.0)),
    },
];
