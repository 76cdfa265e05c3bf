// Starting the page, and saying why if it cannot go on.

import { download } from "./download.js";
import { startEngine } from "./engine.js";
import { Session } from "./session.js";
import { Playground } from "./testbed.js";

const $ = (selector) => document.querySelector(selector);
const canvas = $("canvas");

async function start() {
  const files = await download((share) => ($("progress").value = share));
  cover("Starting the scene…");
  const meshes = await startEngine(files);
  const playground = await Playground.start(canvas);
  // On the window, so that it runs after eframe's listener on the document.
  addEventListener("touchend", reportLostFingers);
  await new Session(playground, meshes, files).followLink();

  $("#cover").hidden = true;
  document.querySelectorAll("nav button").forEach((button) => (button.disabled = false));
  canvas.addEventListener("webglcontextlost", () => giveUp("The browser has taken WebGL away. Reload the page."));
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) {
      giveUp("The playground has crashed. Press Share for a link to put in a bug report, and reload the page.");
    }
  });
  window.playgroundState = () => JSON.parse(playground.state());
}

/** eframe misses a finger that is lifted outside the canvas. Cancelling one that it has seen lifted does nothing. */
function reportLostFingers({ changedTouches }) {
  canvas.dispatchEvent(new TouchEvent("touchcancel", { changedTouches: [...changedTouches] }));
}

function cover(message) {
  $("#cover-text").textContent = message;
  $("#cover").hidden = false;
}

function giveUp(message) {
  $("progress").hidden = true;
  cover(message);
}

if (!canvas.getContext("webgl2")) {
  giveUp(
    "The playground needs WebGL 2, which this browser lacks or has switched off. " +
      "Switch on hardware acceleration in its settings, or try another browser.",
  );
} else {
  start().catch((error) => {
    const isOld = error instanceof WebAssembly.CompileError;
    const advice = isOld ? "It needs a browser that has WebAssembly SIMD." : "Try to reload the page.";
    giveUp(`The playground could not start: ${error.message ?? error}. ${advice}`);
  });
}
