// The built playground, on a plain web server and in headless Chromium. `.ci/playground` sets CHROMIUM.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
export const DESKTOP = { viewport: { width: 1100, height: 640 } };
export const PHONE = { viewport: { width: 360, height: 680 }, hasTouch: true, isMobile: true };

/** How long to wait for anything, in ms. A software renderer on a busy machine is slow. */
const PATIENCE = 90_000;
/** The toolbar's buttons, from the left. */
const TOOLBAR = ["Drag", "Cut", "Pause", "Restart", "Fit view", "Panel"];

/** Serves `target`, so that the playground is under a path. Returns its `address`, and a way to `stop`. */
export async function serve() {
  const options = ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", `${ROOT}target`];
  const server = spawn("python3", options, { stdio: ["ignore", "pipe", "ignore"] });
  const [greeting] = await once(server.stdout, "data");
  return { address: `http://127.0.0.1:${/port (\d+)/.exec(greeting)[1]}/playground/`, stop: () => server.kill() };
}

export function launch(flags = []) {
  const args = ["--enable-unsafe-swiftshader", "--disable-quic", ...flags];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args, chromiumSandbox: process.getuid() !== 0 });
}

/** The fragment of a link, made with none of the playground's own code. */
export function fragment(text) {
  return `#scene=${deflateSync(text).toString("base64url")}`;
}

/** A tab, and what a player does in it. Places are `[x, y]`, in CSS pixels of the page. */
export class Tab {
  /** Every uncaught exception. */
  errors = [];

  static async open(browser, screen = DESKTOP) {
    const tab = new Tab();
    tab.page = await browser.newPage(screen);
    tab.page.setDefaultTimeout(PATIENCE);
    tab.page.on("pageerror", (error) => tab.errors.push(error));
    tab.devtools = await tab.page.context().newCDPSession(tab.page);
    tab.hasTouch = screen.hasTouch;
    return tab;
  }

  /** Goes to an address, and waits until a scene runs. */
  async visit(address) {
    await this.page.goto(address);
    await this.page.locator("#cover").waitFor({ state: "hidden" });
    return this.until((state) => state.time > 0);
  }

  state() {
    return this.page.evaluate(() => playgroundState());
  }

  /** Waits until the state meets a condition, and returns it. */
  async until(condition) {
    for (const deadline = Date.now() + PATIENCE; ; await this.frames()) {
      const state = await this.state();
      if (condition(state)) return state;
      if (Date.now() > deadline) throw new Error(`it never held that ${condition}: ${JSON.stringify(state)}`);
    }
  }

  /** Waits until the input so far has been taken and drawn. */
  async frames() {
    for (let frame = 0; frame < 3; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** Puts a text in the editor, and presses Run. */
  async run(text) {
    if (await this.page.locator("#editor").isHidden()) await this.page.click("#show-editor");
    await this.page.fill("textarea", text);
    await this.page.click("#run");
    await this.page.getByText("Checking the scene").waitFor({ state: "hidden" });
  }

  /** Waits for a message above the scene, and returns it. */
  async notice() {
    await this.page.locator("#notice").waitFor();
    return this.page.textContent("#notice-text");
  }

  /** Where the middle of a named thing is. */
  async placeOf(name) {
    await this.frames();
    return this.#onPage(figure(await this.state(), name).pixel);
  }

  /** The place at these shares of the width and the height of the scene's view. */
  async placeInView(across, down) {
    const { x, y, width, height } = (await this.state()).view;
    return this.#onPage([x + across * width, y + down * height]);
  }

  /** Presses a button of the toolbar, whose layout is in `src/panel/toolbar.rs`. */
  async press(label) {
    await this.frames();
    const { x, y, width } = (await this.state()).view;
    const pitch = Math.min(80, width / TOOLBAR.length);
    const place = await this.#onPage([x + (TOOLBAR.indexOf(label) + 0.5) * pitch, y - 20]);
    await (this.hasTouch ? this.page.touchscreen.tap(...place) : this.page.mouse.click(...place));
    await this.frames();
  }

  /** Drags the mouse, and runs `meanwhile` before it lets go. */
  async drag(from, to, { button = "left", meanwhile } = {}) {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down({ button });
    await mouse.move(...to, { steps: 3 });
    await meanwhile?.();
    await mouse.up({ button });
    await this.frames();
  }

  /** Puts down a finger for each `[from, to]`, one after the other, slides them, and lifts them. */
  async swipe(paths, meanwhile) {
    const send = (type, touchPoints) => this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    const at = (share) =>
      paths.map(([[x, y], [toX, toY]], id) => ({ id, x: x + share * (toX - x), y: y + share * (toY - y) }));
    for (let count = 1; count <= paths.length; count++) await send("touchStart", at(0).slice(0, count));
    for (const share of [0.5, 1]) await send("touchMove", at(share));
    await meanwhile?.();
    await send("touchEnd", []);
    await this.frames();
  }

  async #onPage([x, y]) {
    const canvas = await this.page.locator("canvas").boundingBox();
    return [canvas.x + x, canvas.y + y];
  }
}

export function figure(state, name) {
  return state.figures.find((it) => it.name === name);
}
