// The marks of events on the timeline, and a plot of each expectation.
"use strict";

const [WIDTH, HEIGHT] = [300, 70];
// The least width and height of a band, so that one moment or one exact value still shows.
const [NARROWEST, THINNEST] = [8, 3];

// Text goes in as text, never as markup.
function add(parent, tag, attributes = {}, text = "") {
  const element = tag === "svg" || parent instanceof SVGElement
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// A click on a mark calls `seek` with its time.
function markEvents(parent, events, duration, seek) {
  for (const [time, text] of events) {
    const mark = add(parent, "button", { class: "event", type: "button", title: text.trim() });
    mark.style.left = `${100 * Math.min(1, time / duration)}%`;
    mark.addEventListener("click", () => seek(time));
  }
}

// The start and the size of the stretch from `from` to `to`, grown about its middle to `least`.
function atLeast(least, from, to) {
  const size = Math.max(least, to - from);
  return [(from + to - size) / 2, size];
}

// Draws a value's course through the run, and its band where it is checked. Returns a function that
// moves the cursor to a time.
function drawPlot(parent, { columns, span, band }, duration) {
  const known = [...columns.flat(), ...(band ?? [])].filter((value) => value !== null);
  if (!known.length) return () => {};
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const margin = 0.2 * (most - least) || 1;
  const across = (share) => NARROWEST / 2 + (WIDTH - NARROWEST) * (share || 0);
  const up = (value) => (HEIGHT * (most + margin - value)) / (most - least + 2 * margin);

  const svg = add(parent, "svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` });
  const [x, width] = atLeast(NARROWEST, ...span.map((time) => across(time / duration)));
  add(svg, "rect", { class: "span", x, width, height: HEIGHT });
  if (band) {
    const [low, high] = band;
    const [y, height] = atLeast(THINNEST, high === null ? 0 : up(high), low === null ? HEIGHT : up(low));
    add(svg, "rect", { class: "band", x, y, width, height });
  }
  const isWhole = (column) => column?.every(Number.isFinite);
  const stroke = (column, i) => !isWhole(column) ? ""
    : `${isWhole(columns[i - 1]) ? "L" : "M"}${across(i / (columns.length - 1))},${up(column[0])}V${up(column[1])}`;
  add(svg, "path", { d: columns.map(stroke).join("") });
  add(svg, "text", { x: 3, y: 8 }, most.toPrecision(4));
  add(svg, "text", { x: 3, y: HEIGHT - 2 }, least.toPrecision(4));

  const cursor = add(svg, "line", { y2: HEIGHT });
  return (time) => cursor.setAttribute("transform", `translate(${across(time / duration)})`);
}

// Shows every expectation, the failed ones first, and returns the plots' cursors.
function showChecks(parent, checks, duration) {
  return checks.toSorted((a, b) => a.passed - b.passed).map(({ passed, text, plot }) => {
    const figure = add(parent, "figure", { class: passed ? "passed" : "failed" });
    add(figure, "figcaption", {}, text);
    return drawPlot(figure, plot, duration);
  });
}
