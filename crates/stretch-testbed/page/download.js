// Fetching the program, the example scenes and their meshes.

/**
 * Downloads what `files.txt` lists, and calls `onProgress` with the share that has arrived.
 *
 * Returns the compiled `module`, the text of each of the `scenes` by its name, and the bytes of each of the
 * `meshes` by the path that scenes give.
 */
export async function download(onProgress) {
  // The list has the sizes, since a server that compresses does not tell them.
  const list = await (await get("files.txt")).text();
  const entries = [...list.matchAll(/^ *(\d+) (.+)$/gm)].map(([, size, path]) => ({ size: Number(size), path }));
  const total = entries.reduce((sum, { size }) => sum + size, 0);
  let arrived = 0;
  const files = await Promise.all(
    entries.map(async ({ path }) => [path, await read(path, (bytes) => onProgress((arrived += bytes) / total))]),
  );

  const under = (folder) => files.filter(([path]) => path.startsWith(folder));
  const name = (path) => path.slice("scenes/".length, -".toml".length);
  return {
    module: await WebAssembly.compile(files.find(([path]) => path.endsWith(".wasm"))[1]),
    scenes: new Map(under("scenes/").map(([path, bytes]) => [name(path), new TextDecoder().decode(bytes)])),
    meshes: new Map(under("meshes/").map(([path, bytes]) => [`../${path}`, bytes])),
  };
}

async function get(path) {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${path}`);
  return response;
}

async function read(path, onChunk) {
  const counter = new TransformStream({
    transform(chunk, output) {
      onChunk(chunk.length);
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response((await get(path)).body.pipeThrough(counter)).arrayBuffer());
}
