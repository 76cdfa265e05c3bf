// Prints the scene's hashes from a WebAssembly build, as src/main.rs does: node run.mjs FILE.wasm
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
for (const dimensions of [2, 3]) {
  const hash = BigInt.asUintN(64, instance.exports.hash_of_scene(dimensions));
  console.log(`${dimensions}D ${hash.toString(16).padStart(16, "0")}`);
}
