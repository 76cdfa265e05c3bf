//! Fingers on the scene: one uses the tool, and two move the camera.

use eframe::egui::{Pos2, TouchId, TouchPhase};
use stretch_script::play::Sandbox;

use crate::desk::Desk;

/// How far beside a rope a finger still takes it, in points.
const SLACK: f32 = 16.0;

/// The fingers that came down on the scene, in that order, and where each is now.
#[derive(Default)]
pub struct Fingers(Vec<(TouchId, Pos2)>);

impl Fingers {
    pub fn are_down(&self) -> bool {
        !self.0.is_empty()
    }

    /// The point between the first two, and how far apart they are, in points.
    fn pinch(&self) -> Option<(Pos2, f32)> {
        let &[(_, a), (_, b)] = self.0.first_chunk()?;
        Some((a.lerp(b, 0.5), a.distance(b).max(1.0)))
    }
}

impl Desk {
    pub fn touch(&mut self, id: TouchId, phase: TouchPhase, at: Pos2, sandbox: &mut Sandbox) {
        match (phase, self.fingers.0.iter().position(|&(finger, _)| finger == id)) {
            (TouchPhase::Start, None) if self.camera.window().contains(at) => {
                self.put_down(id, at, sandbox);
            }
            (TouchPhase::Move, Some(finger)) => self.slide(finger, at, sandbox),
            (TouchPhase::End, Some(finger)) => {
                self.slide(finger, at, sandbox);
                self.fingers.0.remove(finger);
                self.finish(sandbox);
            }
            (TouchPhase::Cancel, Some(finger)) => {
                self.fingers.0.remove(finger);
                self.abandon(sandbox);
            }
            _ => {}
        }
    }

    fn put_down(&mut self, id: TouchId, at: Pos2, sandbox: &mut Sandbox) {
        self.abandon(sandbox);
        self.camera.stop_following();
        if !self.fingers.are_down() {
            self.mouse.at = at;
            self.mouse.gesture = Some(self.use_tool(SLACK, sandbox));
        }
        self.fingers.0.push((id, at));
    }

    fn slide(&mut self, finger: usize, to: Pos2, sandbox: &mut Sandbox) {
        let before = self.fingers.pinch();
        self.fingers.0[finger].1 = to;
        match before.zip(self.fingers.pinch()) {
            Some(((old_middle, old_span), (middle, span))) => {
                self.camera.pan(middle - old_middle);
                self.camera.zoom(span / old_span, middle);
            }
            None => self.move_to(to, sandbox),
        }
    }
}
