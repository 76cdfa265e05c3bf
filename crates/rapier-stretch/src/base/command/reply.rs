//! The answers to commands.

use crate::base::{ClothHandle, Info, LinkHandle, RopeHandle};

/// What a command answers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// The command was carried out and has nothing to say.
    Done,
    /// The answer to [`Command::Info`](super::Command::Info).
    Info(Info),
    /// The answer to [`Command::RopeCut`](super::Command::RopeCut): the piece at `to`.
    Piece(RopeHandle),
    /// The answer to [`Command::ClothCut`](super::Command::ClothCut): the number of edges that it has opened.
    Torn(usize),
    /// The answer to [`Command::Cut`](super::Command::Cut).
    Cuts(Cuts),
}

/// What a blade has cut.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cuts {
    /// The links, which are gone.
    pub links: Vec<LinkHandle>,
    /// For each cut through a rope, the rope and the new piece that has come off it.
    pub ropes: Vec<(RopeHandle, RopeHandle)>,
    /// Each cloth, with the number of edges that have opened.
    pub cloths: Vec<(ClothHandle, usize)>,
}

impl Cuts {
    /// Whether the blade has met nothing.
    pub fn is_empty(&self) -> bool {
        self.links.is_empty() && self.ropes.is_empty() && self.cloths.is_empty()
    }
}
