// Plays a recorded run on a 2D canvas, drawing from back to front.
// The address may end in `#t=2.5&yaw=0.3&pitch=0.2&zoom=2` to open paused at a moment.
"use strict";

const { title, flat, y_down, log, frames, clouds, meshes } =
  JSON.parse(document.getElementById("data").textContent);
const [canvas, button, slider, clock, logView] =
  ["canvas", "button", "input", "output", "pre"].map((tag) => document.querySelector(tag));
const pen = canvas.getContext("2d");

// Hue, saturation, and the width of lines.
const STYLES = {
  fixed: [40, 12, 1], body: [212, 45, 1], link: [22, 85, 2],
  rope: [35, 55, 3], cloth: [355, 62, 1], soft_body: [140, 48, 3],
};
const LIGHT = [-0.45, 0.7, 0.55];

const asked = new URLSearchParams(location.hash.slice(1));
const setting = (name, fallback) => (asked.has(name) ? Number(asked.get(name)) : fallback);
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
  for (const [, cloud] of figures) {
    clouds[cloud].forEach((x, i) => {
      low[i % 3] = Math.min(low[i % 3], x);
      high[i % 3] = Math.max(high[i % 3], x);
    });
  }
  return { low, high, size: Math.hypot(...high.map((x, i) => x - low[i])) };
}

// The box around what moves. Whatever falls for ever is followed only so far.
const stage = (() => {
  const moving = ([, figures]) => figures.filter(([style]) => style !== "fixed");
  const [start, all] = [moving(frames[0]), frames.flatMap(moving)].map(boundsOf);
  if (!Number.isFinite(start.size)) return { center: [0, 0, 0], span: [1, 1, 1], size: 1 };
  const low = all.low.map((x, i) => Math.max(x, start.low[i] - start.size));
  const high = all.high.map((x, i) => Math.min(x, start.high[i] + start.size));
  const span = high.map((x, i) => x - low[i] + 1);
  return { center: low.map((x, i) => (x + high[i]) / 2), span, size: Math.hypot(...span) };
})();

// A cloud's points as the viewer sees them: x to the right, y up, z towards the eye.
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

function facesOf([style, cloud, mesh]) {
  const [hue, saturation, width] = STYLES[style];
  const { corners, indices } = meshes[mesh];
  const points = project(clouds[cloud]);
  // A floor's few large faces cannot be sorted among small ones, so it goes behind them all.
  const backdrop = style === "fixed" && boundsOf([[style, cloud]]).size > 0.7 * stage.size;
  const faces = [];
  for (let i = 0; i < indices.length; i += corners) {
    const face = indices.slice(i, i + corners).map((index) => points[index]);
    let lightness = 42;
    if (corners === 3) {
      const normal = normalOf(face);
      if (!flat && style !== "cloth" && normal[2] * (y_down ? -1 : 1) < 0) continue;
      const lit = Math.sign(normal[2]) * normal.reduce((sum, x, axis) => sum + x * LIGHT[axis], 0);
      lightness = (style === "fixed" ? 62 : 42) + 24 * lit;
    }
    const depth = face.reduce((sum, p) => sum + p[2], 0) / corners - (backdrop ? 1e12 : 0);
    const colour = `hsl(${hue} ${saturation}% ${lightness}%)`;
    faces.push({ face, depth, colour, width: corners === 3 ? 0.7 : width });
  }
  return faces;
}

function draw() {
  const index = Math.max(0, frames.findLastIndex(([start]) => start <= time + 1e-6));
  const ratio = devicePixelRatio;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * ratio, height * ratio];
  pen.scale(ratio, ratio);
  pen.translate(width / 2 + view.pan[0], height / 2 + view.pan[1]);
  pen.lineJoin = pen.lineCap = "round";

  const across = Math.hypot(stage.span[0], stage.span[2]);
  const scale = 0.9 * view.zoom * Math.min(width / across, height / (stage.span[1] + 0.3 * stage.span[2]));
  const faces = frames[index][1].flatMap(facesOf).sort((a, b) => a.depth - b.depth);
  for (const { face, colour, width } of faces) {
    pen.beginPath();
    for (const [x, y] of face) pen.lineTo(x * scale, -y * scale);
    pen.closePath();
    pen.fillStyle = pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.fill();
    pen.stroke();
  }
  slider.value = index;
  clock.textContent = `${frames[index][0].toFixed(2)} s`;
  button.textContent = playing ? "Pause" : "Play";
}

let previous = performance.now();
function animate(now) {
  if (playing) {
    time = (time + Math.max(0, now - previous) / 1000) % (frames.at(-1)[0] + 0.5);
    draw();
  }
  previous = now;
  requestAnimationFrame(animate);
}

// Each handler changes the state, and the picture follows.
const on = (target, type, change) => target.addEventListener(type, (event) => { change(event); draw(); });
on(button, "click", () => { playing = !playing; });
on(slider, "input", () => { [playing, time] = [false, frames[slider.value][0]]; });
on(window, "resize", () => {});
on(canvas, "wheel", (event) => { event.preventDefault(); view.zoom *= Math.exp(-event.deltaY / 800); });
on(canvas, "pointermove", ({ buttons, shiftKey, movementX, movementY }) => {
  if (buttons && (flat || shiftKey)) {
    view.pan = [view.pan[0] + movementX, view.pan[1] + movementY];
  } else if (buttons) {
    view.yaw += movementX / 200;
    view.pitch = Math.min(1.5, Math.max(-1.5, view.pitch + movementY / 200));
  }
});

document.title = title;
logView.textContent = log;
slider.max = frames.length - 1;
draw();
requestAnimationFrame(animate);
