//! Compiles the shim over Jolt, if the `jolt` feature asks for it.

fn main() {
    println!("cargo::rerun-if-changed=jolt/shim.cpp");
    #[cfg(feature = "jolt")]
    jolt::compile_shim();
}

#[cfg(feature = "jolt")]
mod jolt {
    use std::env;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    /// Those that `joltc-sys` builds Jolt with. The layout of Jolt's types depends on them.
    const DEFINES: [&str; 3] = ["NDEBUG", "JPH_PROFILE_ENABLED", "JPH_DEBUG_RENDERER"];
    const INSTRUCTIONS: [&str; 6] = ["avx2", "bmi", "popcnt", "lzcnt", "f16c", "fma"];

    pub fn compile_shim() {
        let mut build = cc::Build::new();
        build.cpp(true).std("c++17").opt_level(2).warnings(false).include(headers());
        for define in DEFINES {
            build.flag(format!("-D{define}"));
        }
        for set in INSTRUCTIONS {
            build.flag(format!("-m{set}"));
        }
        build.file("jolt/shim.cpp").compile("jolt_shim");
    }

    /// `joltc-sys` does not export the path of Jolt's headers, so Cargo is asked where the crate is.
    fn headers() -> PathBuf {
        let variable = |name| env::var(name).expect("Cargo sets this for build scripts");
        let output = Command::new(variable("CARGO"))
            .args(["metadata", "--format-version=1", "--features=jolt", "--filter-platform"])
            .arg(variable("TARGET"))
            .output()
            .expect("`cargo metadata` runs");
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let manifest = packages
            .find(|package| package["name"] == "joltc-sys")
            .and_then(|package| package["manifest_path"].as_str())
            .expect("`joltc-sys` is a dependency");
        Path::new(manifest).with_file_name("JoltC").join("JoltPhysics")
    }
}
