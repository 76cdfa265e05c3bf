// Plays a recorded run on a plain canvas with its own depth buffer, so it needs no GPU.
// The address may end in `#t=2.5&yaw=0.3&pitch=0.2&zoom=2&strain=1` to open paused at a moment.
"use strict";

const { title, flat, y_down, log, duration, events, checks, frames, lists, meshes } =
  JSON.parse(document.getElementById("data").textContent);
const find = (selector) => document.querySelector(selector);
const [canvas, button, slider, strainBox, clock, logView] =
  ["canvas", "#play", "[type=range]", "[type=checkbox]", "output", "pre"].map(find);

// The colour, and the width of lines in pixels.
const STYLES = {
  fixed: [[222, 216, 202], 1], body: [[98, 152, 220], 1], link: [[240, 130, 50], 2],
  rope: [[190, 140, 70], 3], cloth: [[245, 84, 92], 1], soft_body: [[90, 215, 130], 3],
};
// At no strain, at a quarter of the most in the run, and at the most, as in the page's legend.
const HEAT = [[70, 140, 200], [240, 200, 70], [235, 50, 40]];
const LIGHT = [-0.45, 0.7, 0.55];

const asked = new URLSearchParams(location.hash.slice(1));
const setting = (name, fallback) => [parseFloat(asked.get(name)), fallback].find(Number.isFinite);
const view = {
  yaw: flat ? 0 : setting("yaw", -0.3),
  pitch: flat ? 0 : setting("pitch", 0.25),
  zoom: setting("zoom", 1),
  pan: [setting("x", 0), setting("y", 0)],
};
let time = setting("t", 0);
let playing = !asked.has("t");

function boundsOf(figures) {
  const low = [Infinity, Infinity, Infinity];
  const high = low.map((x) => -x);
  for (const { points } of figures) {
    lists[points].forEach((x, i) => {
      low[i % 3] = Math.min(low[i % 3], x);
      high[i % 3] = Math.max(high[i % 3], x);
    });
  }
  return { low, high, size: Math.hypot(...high.map((x, i) => x - low[i])) };
}

// The box around what moves. Whatever flies off for good counts only where it starts.
const stage = (() => {
  const moves = ({ style }) => style !== "fixed";
  const start = boundsOf(frames[0][1].filter(moves));
  if (!Number.isFinite(start.size)) return { center: [0, 0, 0], span: [1, 1, 1], size: 1 };
  const reach = Math.max(3 * start.size, Math.min(boundsOf(frames[0][1]).size, 30 * start.size));
  const near = (figure) => {
    const { low, high } = boundsOf([figure]);
    return low.every((x, i) => x > start.low[i] - reach && high[i] < start.high[i] + reach);
  };
  const stays = frames.at(-1)[1].map(near);
  const { low, high } = boundsOf(frames.flatMap(([, figures], frame) =>
    figures.filter((figure, i) => moves(figure) && (frame === 0 || (stays[i] && near(figure))))));
  const span = high.map((x, i) => x - low[i] + 1);
  return { center: low.map((x, i) => (x + high[i]) / 2), span, size: Math.hypot(...span) };
})();

// A list of coordinates, as the points that the viewer sees: x to the right, y up, z towards the eye.
function project(cloud) {
  const [sy, cy, sp, cp] = [view.yaw, view.pitch].flatMap((a) => [Math.sin(a), Math.cos(a)]);
  const points = [];
  for (let i = 0; i < cloud.length; i += 3) {
    const [x, z] = [cloud[i] - stage.center[0], cloud[i + 2] - stage.center[2]];
    const y = (cloud[i + 1] - stage.center[1]) * (y_down ? -1 : 1);
    const depth = z * cy - x * sy;
    points.push([x * cy + z * sy, y * cp - depth * sp, depth * cp + y * sp]);
  }
  return points;
}

function normalOf([a, b, c]) {
  const [u, v] = [b, c].map((p) => p.map((x, i) => x - a[i]));
  const n = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  const length = Math.hypot(...n) || 1;
  return n.map((x) => x / length);
}

// Fills a triangle whose corners are in pixels, where it is nearer than what is there.
function fill({ pixels, depths, width, height }, [a, b, c], colour) {
  const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  if (!area) return;
  const range = (axis, size) => [
    Math.max(0, Math.ceil(Math.min(a[axis], b[axis], c[axis]))),
    Math.min(size - 1, Math.max(a[axis], b[axis], c[axis])),
  ];
  const [[left, right], [top, bottom]] = [range(0, width), range(1, height)];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const u = ((x - a[0]) * (c[1] - a[1]) - (y - a[1]) * (c[0] - a[0])) / area;
      const v = ((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) / area;
      const depth = a[2] + u * (b[2] - a[2]) + v * (c[2] - a[2]);
      if (u < -1e-9 || v < -1e-9 || u + v > 1 + 1e-9 || depth < depths[y * width + x]) continue;
      depths[y * width + x] = depth;
      pixels[y * width + x] = colour;
    }
  }
}

function stroke(target, [a, b], thickness, colour) {
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]) || 1;
  const [dx, dy] = [a[1] - b[1], b[0] - a[0]].map((d) => (d * thickness) / (2 * length));
  const beside = (p, side) => [p[0] + side * dx, p[1] + side * dy, p[2] + thickness];
  fill(target, [beside(a, 1), beside(a, -1), beside(b, 1)], colour);
  fill(target, [beside(b, 1), beside(a, -1), beside(b, -1)], colour);
}

const shade = (rgb, light) => rgb.reduce((word, x, i) => word | ((x * light) << (8 * i)), 255 << 24);

// In hundredths of a percent.
const mostStrain = [...new Set(frames.flatMap(([, figures]) => figures.map(({ strains }) => strains)))]
  .reduce((most, id) => lists[id].reduce((a, b) => Math.max(a, b), most), 1);

// The scale is a square root, so that a rope's 1 % still shows beside a spring's 50 %.
function heat(strain) {
  const level = 2 * Math.sqrt(Math.max(0, strain) / mostStrain);
  const stop = level > 1 ? 1 : 0;
  return HEAT[stop].map((x, i) => x + (level - stop) * (HEAT[stop + 1][i] - x));
}

// A link or a rope has a strain for each line, and a cloth for each point.
function strainOf({ style, strains }, faceNumber, corners) {
  if (style !== "cloth") return lists[strains][faceNumber];
  return corners.reduce((sum, corner) => sum + lists[strains][corner], 0) / corners.length;
}

function paint(target, figure, toPixels) {
  const [own, thickness] = STYLES[figure.style];
  const heated = strainBox.checked && lists[figure.strains].length > 0;
  const { corners, indices } = meshes[figure.mesh];
  const points = project(lists[figure.points]);
  for (let i = 0; i < indices.length; i += corners) {
    const picked = indices.slice(i, i + corners);
    const face = picked.map((index) => points[index]);
    const rgb = heated ? heat(strainOf(figure, i / corners, picked)) : own;
    if (corners === 2) {
      stroke(target, face.map(toPixels), thickness * devicePixelRatio, shade(rgb, 0.8));
    } else {
      const normal = normalOf(face);
      const lit = Math.sign(normal[2]) * normal.reduce((sum, x, axis) => sum + x * LIGHT[axis], 0);
      fill(target, face.map(toPixels), shade(rgb, 0.7 + 0.29 * lit));
    }
  }
}

function draw() {
  const index = Math.max(0, frames.findLastIndex(([start]) => start <= time + 1e-6));
  const [width, height] = [canvas.clientWidth, canvas.clientHeight]
    .map((size) => Math.max(1, Math.round(size * devicePixelRatio)));
  const image = new ImageData(width, height);
  const depths = new Float32Array(width * height).fill(-Infinity);
  const target = { pixels: new Uint32Array(image.data.buffer), depths, width, height };

  const [across, tall] = [Math.hypot(stage.span[0], stage.span[2]), stage.span[1] + 0.3 * stage.span[2]];
  const scale = 0.9 * view.zoom * Math.min(width / across, height / tall);
  const [cx, cy] = [width, height].map((size, axis) => size / 2 + view.pan[axis] * devicePixelRatio);
  const toPixels = ([x, y, z]) => [cx + x * scale, cy - y * scale, z * scale];
  for (const figure of frames[index][1]) paint(target, figure, toPixels);

  [canvas.width, canvas.height] = [width, height];
  canvas.getContext("2d").putImageData(image, 0, 0);
  slider.value = time;
  for (const moveCursor of cursors) moveCursor(time);
  find("#legend").hidden = !strainBox.checked;
  clock.textContent = `${frames[index][0].toFixed(2)} s`;
  button.textContent = playing ? "Pause" : "Play";
}

let previous = performance.now();
function animate(now) {
  if (playing) {
    time = (time + Math.max(0, now - previous) / 1000) % (duration + 0.5);
    draw();
  }
  previous = now;
  requestAnimationFrame(animate);
}

// Each handler changes the state, and the picture follows.
const on = (target, type, change) => target.addEventListener(type, (event) => { change(event); draw(); });
on(button, "click", () => { playing = !playing; });
on(slider, "input", () => { [playing, time] = [false, Number(slider.value)]; });
on(strainBox, "change", () => {});
on(window, "resize", () => {});
on(canvas, "wheel", (event) => { event.preventDefault(); view.zoom *= Math.exp(-event.deltaY / 800); });
canvas.addEventListener("pointerdown", ({ pointerId }) => canvas.setPointerCapture(pointerId));
canvas.addEventListener("pointermove", ({ buttons, shiftKey, movementX, movementY }) => {
  if (!buttons) return;
  if (flat || shiftKey) {
    view.pan = [view.pan[0] + movementX, view.pan[1] + movementY];
  } else {
    view.yaw += movementX / 200;
    view.pitch = Math.min(1.5, Math.max(-1.5, view.pitch + movementY / 200));
  }
  draw();
});

document.title = title;
logView.textContent = log;
slider.max = duration;
strainBox.checked = Boolean(setting("strain", 0));
find("#legend span").textContent = `${mostStrain / 100} %`;
markEvents(find("#events"), events, duration, (at) => { [playing, time] = [false, at]; draw(); });
const cursors = showChecks(find("aside"), checks, duration);
draw();
requestAnimationFrame(animate);
