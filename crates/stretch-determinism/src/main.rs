//! Prints the scene's hashes, as `run.mjs` does.

fn main() {
    for dimensions in [2, 3] {
        println!("{dimensions}D {:016x}", stretch_determinism::hash_of_scene(dimensions));
    }
}
