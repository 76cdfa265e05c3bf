//! One chaotic scene, in 2D and 3D. A wrong last bit anywhere in it soon moves everything, so two builds
//! that end with the same hash have done the same arithmetic. `.ci/determinism` compares several.

pub mod dim2;
pub mod dim3;

/// The hash of the scene in `dimensions`, 2 or 3. WebAssembly exports it to `run.mjs`.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn hash_of_scene(dimensions: u32) -> u64 {
    let hash = match dimensions {
        2 => dim2::scene().map(|mut host| dim2::play(&mut host)),
        _ => dim3::scene().map(|mut host| dim3::play(&mut host)),
    };
    hash.expect("the scene is valid")
}
