// Which scene is open, and how the gallery, the editor and links change that.

import { Editor } from "./editor.js";
import { FIRST, fillGallery, titleOf } from "./gallery.js";
import { Gate } from "./gate.js";
import { linkTo, linkedScene, share } from "./share.js";

const $ = (selector) => document.querySelector(selector);

export class Session {
  #playground;
  #meshes;
  #scenes;
  #gate;
  #editor = new Editor((text) => this.#run(text, { isEdit: true }));
  #isEmpty = true;

  /** `meshes` are those that `startEngine` has made of the `download`. */
  constructor(playground, meshes, download) {
    [this.#playground, this.#meshes, this.#scenes] = [playground, meshes, download.scenes];
    this.#gate = new Gate(download);
    fillGallery(this.#scenes, (text) => this.#pick(text));
    $("#dismiss").onclick = () => complain("");
    $("#show-link").onclick = () => this.#share();
    onhashchange = () => this.followLink();
  }

  /** Opens the scene in the address. If that fails and nothing is running, the first example runs. */
  async followLink() {
    const first = this.#scenes.get(FIRST);
    try {
      const text = linkedScene();
      await this.#load(text ?? first, { keepsAddress: true });
    } catch (error) {
      complain(`This link cannot be opened: ${error.message}.`);
      if (this.#isEmpty) this.#editor.text = first;
    }
    if (this.#isEmpty) this.#open(first, false);
  }

  /** Opens an example, and leaves the text in the editor for the browser's Back button. */
  #pick(example) {
    try {
      history.replaceState(null, "", linkTo(this.#editor.text));
      history.pushState(null, "");
    } catch {
      if (!confirm("The text in the editor is too long for a link, and will be lost.")) return;
    }
    this.#load(example);
  }

  #load(text, options = {}) {
    this.#editor.text = text;
    return this.#run(text, options);
  }

  async #run(text, { isEdit = false, keepsAddress = false }) {
    complain("");
    this.#editor.mark();
    this.#editor.status = "Checking the scene…";
    this.#gate.cancel();
    try {
      // The examples are known to pass.
      if (!this.#nameOf(text) && !(await this.#gate.admit(text))) return;
      this.#open(text, isEdit);
    } catch (refusal) {
      return this.#refuse(refusal);
    }
    this.#editor.status = "This text is running. Change it, and press Run.";
    if (!keepsAddress) history.replaceState(null, "", linkTo(text));
  }

  #open(text, isEdit) {
    this.#playground.open(text, this.#meshes, isEdit);
    this.#isEmpty = false;
    const name = this.#nameOf(text);
    $("#title").textContent = name ? titleOf(name) : "Your scene";
  }

  #refuse({ line, message }) {
    complain(line ? `Line ${line}: ${message}` : `This scene was refused: ${message}`);
    this.#editor.status = "The previous scene runs on. Fix this text, and press Run.";
    this.#editor.show(true);
    this.#editor.mark(line);
  }

  #share() {
    try {
      share(this.#editor.text);
    } catch (error) {
      complain(`There is no link to this scene: ${error.message}.`);
    }
  }

  /** The name of the example with this very text, if there is one. */
  #nameOf(text) {
    return [...this.#scenes].find(([, example]) => example === text)?.[0];
  }
}

/** Shows a message above the scene, or hides it if it is empty. */
function complain(message) {
  $("#notice-text").textContent = message;
  $("#notice").hidden = !message;
}
