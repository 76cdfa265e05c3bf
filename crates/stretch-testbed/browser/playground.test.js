// The playground, as a player meets it. `.ci/playground --test` runs this, and sets STRETCH to a native
// `stretch` command with `enhanced-determinism`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";

import { DESKTOP, PHONE, ROOT, Tab, figure, fragment, launch, serve } from "./site.js";

/** A ball that hangs at rest from 2 m of rope, over a floor. */
const pendulum = (dim) => {
  const z = dim === 3 ? ", 0" : "";
  return `dim = ${dim}
duration = 1

[[body]]
name = "floor"
kind = "fixed"
position = [0, -3.1${z}]
shape = { cuboid = [1.5, 0.1${dim === 3 ? ", 1" : ""}] }

[[body]]
name = "bob"
position = [0, -2${z}]
shape = { ball = 0.4 }
mass = 5

[[rope]]
name = "line"
from = [0, 0${z}]
to = [0, -2${z}]
fix_from = true
b = "bob"
`;
};
const example = (name) => readFileSync(`${ROOT}examples/scenes/${name}.toml`, "utf8");
const beside = ([x, y], right, down = 0) => [x + right, y + down];
/** A place on the ball that is clear of its rope. */
const underTheKnot = async (tab) => beside(await tab.placeOf("bob"), 0, 28);
const hasFallen = (state) => figure(state, "line#2") && figure(state, "bob").center[1] < -2.5;
const isPulledRight = (state) => state.selected === "bob" && figure(state, "bob").center[0] > 0.3;

let site, browser;
before(async () => ([site, browser] = [await serve(), await launch()]));
after(async () => {
  await browser.close();
  site.stop();
});

/** A test in a tab of its own, in which nothing may throw. */
function play(name, screen, body) {
  test(name, async (t) => {
    const tab = await Tab.open(browser, screen);
    t.after(() => tab.page.close());
    await body(tab, tab.page);
    assert.deepEqual(tab.errors, []);
  });
}

/** Checks that the pendulum is still there, and that its time goes on from that of `before`. */
async function assertRunsOn(tab, before) {
  const now = await tab.state();
  assert.ok(figure(now, "bob") && now.time >= before.time);
  await tab.until((state) => state.time > now.time);
}

function nativeHash(text) {
  const folder = mkdtempSync(`${tmpdir()}/playground-`);
  cpSync(`${ROOT}examples/meshes`, `${folder}/meshes`, { recursive: true });
  mkdirSync(`${folder}/scenes`);
  writeFileSync(`${folder}/scenes/it.toml`, text);
  const run = spawnSync(process.env.STRETCH, ["run", "--json", `${folder}/scenes/it.toml`]);
  rmSync(folder, { recursive: true });
  assert.equal(run.status, 0, String(run.stderr));
  return JSON.parse(run.stdout).hash;
}

play("it shows its progress, asks only for its own files, and starts with the tour", DESKTOP, async (tab, page) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const program = new Promise((resolve) => page.route("**/*.wasm", resolve));
  const visit = tab.visit(site.address);
  await page.locator("progress[value]").waitFor();
  assert.ok((await page.locator("progress").evaluate((bar) => bar.value)) < 0.5);
  await (await program).continue();
  await visit;
  await tab.until((state) => state.events.some((line) => /stretch:break +wire/.test(line)));
  assert.deepEqual(requests.filter((url) => !url.startsWith(site.address)), []);
});

play("every example opens from the gallery", PHONE, async (tab, page) => {
  await tab.visit(site.address);
  const count = await page.locator(".card").count();
  assert.equal(count, readdirSync(`${ROOT}examples/scenes`).length);
  for (let index = 0; index < count; index++) {
    const card = page.locator(".card").nth(index);
    await page.click("#show-gallery");
    await card.click();
    const { dim } = await tab.until((state) => state.time > 0);
    assert.equal(await page.textContent("#title"), await card.locator(".name").textContent());
    assert.equal(`${dim}D`, await card.locator(".dim").textContent());
  }
});

for (const dim of [2, 3]) {
  play(`in ${dim}D, the mouse cuts a rope in both ways and pulls a body`, DESKTOP, async (tab) => {
    await tab.visit(site.address + fragment(pendulum(dim)));
    const rope = await tab.placeOf("line");
    await tab.drag(beside(rope, -60), beside(rope, 60), { button: "right" });
    await tab.until(hasFallen);

    await tab.press("Restart");
    await tab.until((state) => !figure(state, "line#2"));
    await tab.press("Cut");
    await tab.drag(beside(rope, -60), beside(rope, 60));
    await tab.until(hasFallen);

    await tab.press("Restart");
    await tab.press("Drag");
    const bob = await underTheKnot(tab);
    await tab.drag(bob, beside(bob, 120), { meanwhile: () => tab.until(isPulledRight) });
  });

  play(`in ${dim}D on a phone, fingers pinch, move the view, cut and pull`, PHONE, async (tab, page) => {
    const { view } = await tab.visit(site.address + fragment(pendulum(dim)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    assert.ok(view.width === PHONE.viewport.width && view.height > 0.6 * PHONE.viewport.height);
    const span = async () => (await tab.placeOf("bob"))[1] - (await tab.placeOf("line"))[1];

    // The fingers are on both sides of the rope, and yet must not cut it.
    await tab.press("Cut");
    let [rope, before] = [await tab.placeOf("line"), await span()];
    await tab.swipe([-1, 1].map((side) => [beside(rope, 100 * side), beside(rope, 50 * side)]));
    assert.ok(Math.abs((await span()) / before - 0.5) < 0.1);
    assert.ok(!figure(await tab.state(), "line#2"));

    // This one ends over the page's header, outside the canvas.
    await tab.press("Drag");
    const [sky, floor] = [await tab.placeInView(0.1, 0.1), await tab.placeOf("floor")];
    await tab.swipe([[sky, [sky[0], 10]]]);
    const moved = (await tab.placeOf("floor"))[1] - floor[1];
    assert.ok(Math.abs(moved) > 1, `the floor has moved by ${moved} px`);

    await tab.press("Fit view");
    await tab.press("Cut");
    rope = await tab.placeOf("line");
    await tab.swipe([[beside(rope, -60), beside(rope, 60)]]);
    await tab.until(hasFallen);

    await tab.press("Restart");
    await tab.press("Drag");
    const bob = await underTheKnot(tab);
    await tab.swipe([[bob, beside(bob, 100)]], () => tab.until(isPulledRight));

    await tab.press("Panel");
    await tab.until((state) => state.view.height < view.height && state.view.width === view.width);
  });
}

play("an edited scene runs, and its link opens it in another tab", DESKTOP, async (tab, page) => {
  await tab.visit(site.address + fragment(pendulum(2)));
  const edited = pendulum(2).replaceAll("bob", "böb ✂");
  await tab.run(edited);
  await tab.until((state) => figure(state, "böb ✂"));
  await page.click("#show-link");
  const link = await page.inputValue("#link");
  assert.equal(page.url(), link);
  await page.close();

  const other = await Tab.open(browser);
  assert.ok(figure(await other.visit(link), "böb ✂"));
  assert.equal(await other.page.inputValue("textarea"), edited);
  await other.page.close();
});

play("scenes end on the same state hash as they do natively", PHONE, async (tab, page) => {
  // The start of an example, without its commands and expectations.
  const start = (name, duration) =>
    example(name).split(/\[\[(?:command|expect)\]\]/)[0].replace(/^duration = .*/m, `duration = ${duration}`);
  const jelly = "\n[[soft_body]]\ncenter = [3.2, 0.4, 0]\nradius = 0.35\n";
  const scenes = [example("grappling-hook"), start("tour", 0.5) + jelly, start("jellies", 0.5), start("dressed", 0.2)];
  await tab.visit(site.address + fragment(pendulum(2)));
  for (const text of scenes) {
    await tab.run(text);
    assert.equal(await page.textContent("#notice-text"), "");
    const { hash } = await tab.until((state) => state.hash);
    assert.equal(hash, nativeHash(text));
  }
});

play("a mistake shows its line and its message, and the old scene runs on", DESKTOP, async (tab, page) => {
  const before = await tab.visit(site.address + fragment(pendulum(2)));
  await tab.run(pendulum(2).replace("mass = 5", "mass = -5"));
  assert.match(await tab.notice(), /^Line 14: .*mass.*-5/);
  assert.equal((await page.textContent("#numbers mark")).trim(), "14");
  await assertRunsOn(tab, before);
  await tab.run(pendulum(2));
  assert.ok(await page.locator("#notice").isHidden());
});

play("text from a link stays text", DESKTOP, async (tab, page) => {
  const markup = "</textarea><img class=planted src=x>";
  await tab.visit(site.address + fragment(`# ${markup}\nduration = 1\n"${markup}" = 1`));
  assert.ok((await tab.notice()).includes(markup));
  assert.ok((await page.inputValue("textarea")).includes(markup));
  assert.equal(await page.locator(".planted").count(), 0);
});

play("a link that is too large, too costly, damaged or short of a mesh says so", DESKTOP, async (tab, page) => {
  const before = await tab.visit(site.address + fragment(pendulum(2)));
  const scene = (tables) => fragment(`duration = 100\n${tables}`);
  const sheet = "[[cloth]]\nat = 90\nnu = 2000\nnv = 2000\nspacing = 0.01";
  const rope = "[[rope]]\nat = 90\nfrom = [0, 0, 0]\nto = [8000, 0, 0]\nfix_from = true\nsegments = 9000\neffort = 4";
  const pile = "[[body]]\nshape = { cylinder = [1, 1] }\ncan_sleep = false\n".repeat(500);
  for (const [link, cause] of [
    [`#scene=${"A".repeat(200_000)}`, /too large: it has 200000 characters/],
    [fragment("#".repeat(50_000_000)), /too large: its scene is over the 65536 bytes/],
    [fragment(pendulum(3)).slice(0, -12), /damaged/],
    ["#scene=not*base64", /damaged/],
    [fragment(Buffer.from([0xff, 0xfe])), /damaged/],
    ["#scen", /damaged/],
    [scene('[[soft_body]]\nmesh = "teapot.obj"'), /^Line 2: .*teapot\.obj.*does not have this file/],
    [scene(sheet), /^Line 2: .*4000000 particles/],
    [scene('[[command]]\nat = 50\ndo = "stretch.set_work_limit"'), /^Line 2: .*cannot lift the work limit/],
    [scene(`effort = 4\n${rope}`), /a step is \d+ operations|too costly/],
    [scene(`solver_iterations = 64\n${pile}`), /too costly: one step/],
  ]) {
    await page.goto(site.address + link);
    assert.match(await tab.notice(), cause);
    await assertRunsOn(tab, before);
    await page.click("#dismiss");
  }
});

play("a damaged link on the first visit leaves the tour to play with", PHONE, async (tab) => {
  assert.ok(figure(await tab.visit(`${site.address}#scene=AAAA`), "flag"));
  assert.match(await tab.notice(), /damaged/);
});

play("a download that fails says so", DESKTOP, async (_, page) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(site.address);
  await page.getByText("could not start: the server answered 404 for testbed_bg.wasm").waitFor();
});

test("a browser with no WebGL is told so", async (t) => {
  const plain = await launch(["--disable-3d-apis"]);
  t.after(() => plain.close());
  const { page, errors } = await Tab.open(plain);
  await page.goto(site.address);
  assert.match(await page.textContent("#cover-text"), /needs WebGL 2/);
  assert.ok(await page.locator("progress").isHidden());
  assert.deepEqual(errors, []);
});
