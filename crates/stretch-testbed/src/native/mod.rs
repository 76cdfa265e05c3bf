//! The testbed as a desktop program.

mod app;
mod picker;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use eframe::egui::ViewportBuilder;

/// Opens a rapier-stretch scene in a window, and reloads it when it is saved.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A scene file, or a folder to pick one from [default: examples/scenes, or else this folder]
    path: Option<PathBuf>,
}

pub fn main() -> ExitCode {
    let path = Arguments::parse().path.unwrap_or_else(|| {
        let samples = PathBuf::from("examples/scenes");
        if samples.is_dir() { samples } else { ".".into() }
    });
    match show(path) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot open a window: {error}");
            ExitCode::FAILURE
        }
    }
}

fn show(path: PathBuf) -> eframe::Result {
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default().with_inner_size([1280.0, 760.0]),
        depth_buffer: 24,
        multisampling: 4,
        ..Default::default()
    };
    eframe::run_native(
        "rapier-stretch testbed",
        options,
        Box::new(|window| Ok(Box::new(app::Testbed::new(window, path)?))),
    )
}
