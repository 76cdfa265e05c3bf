// The worker that tries scenes. Its first message is the download, and each later one is a scene's text.
// It reports each stage as it begins, and then that the scene has passed or why it is refused.

import { startEngine } from "./engine.js";
import { Refusal, Trial } from "./testbed.js";

/** The longest that the page may stand still for each stage, in ms. */
const LONGEST = { "building it": 2000, "one step": 500 };

onmessage = ({ data }) => {
  const meshes = startEngine(data);
  onmessage = ({ data: text }) => meshes.then((meshes) => judge(text, meshes)).catch(refuse);
};

class TooSlow extends Error {}

/** A slow scene gets a second try, since the browser compiles each function when it first runs it. */
function judge(text, meshes) {
  try {
    attempt(text, meshes);
  } catch (error) {
    if (!(error instanceof TooSlow)) throw error;
    attempt(text, meshes);
  }
  postMessage({ passed: true });
}

function attempt(text, meshes) {
  const trial = timed("building it", () => new Trial(text, meshes));
  while (timed("one step", () => trial.step()));
  trial.free();
}

function timed(stage, work) {
  postMessage({ stage });
  const start = performance.now();
  const result = work();
  const took = Math.round(performance.now() - start);
  if (took > LONGEST[stage]) {
    throw new TooSlow(`it is too costly: ${stage} took ${took} ms, and the playground allows ${LONGEST[stage]}`);
  }
  return result;
}

function refuse(error) {
  const crashed = error instanceof WebAssembly.RuntimeError;
  const message = crashed ? `it crashed the physics, or ran out of memory (${error.message})` : error.message;
  postMessage({ refusal: { line: error instanceof Refusal ? error.line : undefined, message } });
}
