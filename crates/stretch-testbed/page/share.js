// Links that hold a scene.

import { pack, unpack } from "./testbed.js";

const $ = (selector) => document.querySelector(selector);

const PREFIX = "#scene=";

/** The address of this page with a scene in it. Throws if the scene is too large. */
export function linkTo(text) {
  return new URL(PREFIX + pack(text), location.href).href;
}

/** The scene in this page's address, if it has one. Throws if the link is damaged or too large. */
export function linkedScene() {
  if (!location.hash) return undefined;
  if (!location.hash.startsWith(PREFIX)) throw new Error(`the link is damaged; a scene starts with ${PREFIX}`);
  return unpack(location.hash.slice(PREFIX.length));
}

/** Shows the link to a scene, for the player to copy. Throws if the scene is too large. */
export function share(text) {
  const link = linkTo(text);
  $("#link").value = link;
  $("#copied").textContent = "";
  $("#copy").onclick = async () => {
    $("#link").select();
    try {
      await navigator.clipboard.writeText(link);
      $("#copied").textContent = "Copied.";
    } catch {
      $("#copied").textContent = "The browser does not let this page copy. Copy the selected link yourself.";
    }
  };
  $("#share").showModal();
}
