// The marks of events on the timeline, and a plot of each expectation.
"use strict";

const [WIDTH, HEIGHT] = [300, 70];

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
    const mark = add(parent, "a", { class: "event", title: text.trim() });
    mark.style.left = `${100 * Math.min(1, time / duration)}%`;
    mark.addEventListener("click", () => seek(time));
  }
}

// Draws a value's course over its band, and returns a function that moves the cursor to a time.
function drawPlot(parent, { span: [start, end], columns, band }) {
  const known = [...columns.flat(), ...(band ?? [])].filter((value) => value !== null);
  if (!known.length) return () => {};
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const margin = 0.15 * (most - least) || 1;
  const x = (i) => (columns.length > 1 ? (WIDTH * i) / (columns.length - 1) : WIDTH / 2);
  const y = (value) => (HEIGHT * (most + margin - value)) / (most - least + 2 * margin);

  const svg = add(parent, "svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` });
  if (band) {
    const [bottom, top] = [band[0] === null ? HEIGHT : y(band[0]), band[1] === null ? 0 : y(band[1])];
    add(svg, "rect", { y: top, width: WIDTH, height: Math.max(1, bottom - top) });
  }
  const stroke = ([low, high], i) => low === null || high === null ? ""
    : `${columns[i - 1]?.every(Number.isFinite) ? "L" : "M"}${x(i)},${y(low)}V${y(high)}`;
  add(svg, "path", { d: columns.map(stroke).join(""), "stroke-width": columns.length > 1 ? 1.2 : 7 });
  add(svg, "text", { x: 3, y: 9 }, most.toPrecision(4));
  add(svg, "text", { x: 3, y: HEIGHT - 3 }, least.toPrecision(4));

  const cursor = add(svg, "line", { y2: HEIGHT });
  return (time) => {
    const at = end > start ? (WIDTH * (time - start)) / (end - start) : -1;
    cursor.setAttribute("transform", `translate(${at})`);
  };
}

// Shows every expectation, the failed ones first, and returns the plots' cursors.
function showChecks(parent, checks) {
  return checks.toSorted((a, b) => a.passed - b.passed).flatMap(({ passed, text, plot }) => {
    const figure = add(parent, "figure", { class: passed ? "passed" : "failed" });
    add(figure, "figcaption", {}, text);
    return plot ? [drawPlot(figure, plot)] : [];
  });
}
