// Starting the Rust program, on the page or in a worker.

import init, { Meshes } from "./testbed.js";

/** Starts the `module` of a download, and returns its `meshes` in the form that the program takes. */
export async function startEngine({ module, meshes }) {
  await init({ module_or_path: module });
  const bundle = new Meshes();
  meshes.forEach((bytes, path) => bundle.add(path, bytes));
  return bundle;
}
