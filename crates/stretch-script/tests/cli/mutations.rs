//! Damaged scene files are refused or played, and never panic.

use std::path::Path;

use stretch_script::{Scene, SceneError};

/// Of each sample.
const MUTANTS: usize = 200;
/// How far each mutant is played.
const STEPS: usize = 3;
const VALUES: &[&str] = &[
    "0",
    "-1",
    "1",
    "2",
    "1e-30",
    "1e30",
    "1e300",
    "nan",
    "inf",
    "-inf",
    "4294967296",
    "9223372036854775807",
    "''",
    "'é'",
    "true",
    "[]",
    "[[]]",
    "{}",
    "[0, 0]",
    "[0, 0, 0]",
    "1979-05-27",
];

/// A linear congruential generator, with Knuth's constants.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// Moves a command to the start, so that a few steps reach it.
fn hasten(line: &str) -> &str {
    if line.starts_with("at = ") && !line.contains('[') { "at = 0" } else { line }
}

/// Damages one line that is not a comment.
fn mutate(scene: &str, dice: &mut Dice) -> String {
    let in_use = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let mut lines: Vec<_> = scene.lines().filter(in_use).map(hasten).collect();
    let (at, other) = (dice.below(lines.len()), lines[dice.below(lines.len())]);
    let (line, value) = (lines[at], VALUES[dice.below(VALUES.len())]);
    let numbers: Vec<_> =
        line.split([' ', ',', '[', ']']).filter(|it| it.parse::<f64>().is_ok()).collect();
    let damaged = match dice.below(8) {
        0 => String::new(),
        1 => format!("{line}\n{other}"),
        2 => line.chars().take(dice.below(line.len())).collect(),
        3.. if !numbers.is_empty() && dice.below(4) > 0 => {
            line.replacen(numbers[dice.below(numbers.len())], value, 1)
        }
        _ => format!("{} = {value}", line.split('=').next().unwrap()),
    };
    lines[at] = &damaged;
    lines.join("\n")
}

fn play(text: &str) -> Result<(), SceneError> {
    let scene = Scene::parse(text)?;
    let mut run = scene.start()?;
    run.record();
    (0..STEPS).try_for_each(|_| run.step().map(drop))
}

#[test]
fn mutated_samples_never_panic() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["tests/scenes", "examples/scenes"].map(|it| root.join(it).read_dir().unwrap());
    let samples = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let (mut played, mut refused) = (0, 0);
    for path in samples.filter(|path| path.extension().is_some_and(|it| it == "toml")) {
        let (sample, mut dice) = (std::fs::read_to_string(&path).unwrap(), Dice(1));
        for _ in 0..MUTANTS {
            let mutant = mutate(&sample, &mut dice);
            match std::panic::catch_unwind(|| play(&mutant)) {
                Ok(Ok(())) => played += 1,
                Ok(Err(_)) => refused += 1,
                Err(_) => panic!("this mutant of {} panics:\n{mutant}", path.display()),
            }
        }
    }
    assert!(played > 100 && refused > 100, "{played} played, {refused} refused");
}
