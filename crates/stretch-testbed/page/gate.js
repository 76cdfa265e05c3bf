// Trying a scene in a worker before the page builds it, so that no scene can hang the page.

/** How long a stage may go on before the worker is stopped, in s. */
const PATIENCE = 5;

export class Gate {
  #download;
  /** One that has passed its latest scene, and waits for the next. */
  #idle;
  #cancel = () => {};

  constructor({ module, meshes }) {
    this.#download = { module, meshes };
  }

  /**
   * Resolves to true if the scene may be opened, and to false if the trial was cancelled.
   * Rejects with a `message`, and perhaps a `line`, if it is refused.
   */
  admit(text) {
    this.cancel();
    const worker = this.#idle ?? this.#hire();
    this.#idle = undefined;
    return new Promise((resolve, reject) => {
      let watchdog;
      const end = (passed, refusal) => {
        clearTimeout(watchdog);
        worker.onmessage = worker.onerror = null;
        this.#cancel = () => {};
        if (passed) this.#idle = worker;
        else worker.terminate();
        if (refusal) reject(refusal);
        else resolve(passed);
      };
      this.#cancel = () => end(false);
      worker.onerror = () => end(false, { message: "the worker that checks scenes could not start" });
      worker.onmessage = ({ data: { stage, passed = false, refusal } }) => {
        if (!stage) return end(passed, refusal);
        const message = `it is too costly: ${stage} was stopped after ${PATIENCE} s`;
        clearTimeout(watchdog);
        watchdog = setTimeout(() => end(false, { message }), 1000 * PATIENCE);
      };
      worker.postMessage(text);
    });
  }

  /** Stops the trial that is under way, if there is one. */
  cancel() {
    this.#cancel();
  }

  #hire() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.postMessage(this.#download);
    return worker;
  }
}
