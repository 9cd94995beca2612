// A lane's charts. They are built once, and the style sheet cuts them off at the cursor.

const lineWidth = 3;

/** @param {Mark} mark */
const newMark = (mark) => placed("mark " + mark.kind, mark.place, mark.kind === "violated" ? "✕" : "▼", mark.title);

/** @param {Band} band */
function newBand(band) {
  const e = placed("band " + band.kind, band.from);
  e.style.setProperty("--until", String(band.to));
  return e;
}

/**
 * @param {Lane} lane
 * @param {Axis} axis
 * @param {Chart} paths
 */
function newChart(lane, axis, paths) {
  const figure = fromTemplate("chart");
  figure.setAttribute("aria-label", `${axis.signal} over time in ${lane.name}`);
  find(figure, "figcaption").textContent = axis.signal;
  const ahead = find(figure, "svg");
  for (const [line, d] of Object.entries(paths)) find(ahead, "." + line).setAttribute("d", d);
  if (axis.observed) find(ahead, ".observed").setAttribute("d", axis.observed);
  if (lane.dash) find(ahead, ".truth").style.strokeDasharray = lane.dash.map((n) => n * lineWidth).join(" ");
  const past = /** @type {Element} */ (ahead.cloneNode(true));
  past.setAttribute("class", "past");
  ahead.before(...(lane.bands ?? []).map(newBand), ...axis.ticks.map((t) => placed("level", t.place, t.label)));
  ahead.after(past, ...(lane.marks ?? []).map(newMark));
  find(figure, ".times").append(...pageData.chartTicks.map((t) => placed("", t.place, t.label)));
  return figure;
}

/**
 * @param {HTMLElement} charts
 * @param {Lane} lane
 * @returns {View}
 */
function newCharts(charts, lane) {
  charts.style.setProperty("--level", longest(pageData.axes.flatMap((axis) => axis.ticks).map((t) => t.label)));
  charts.append(...pageData.axes.map((axis, i) => newChart(lane, axis, lane.charts[i])));
  // Setting this on an ancestor would make the browser restyle thousands of events at each step.
  return (cursor) => charts.style.setProperty("--cursor", String(placeOf(cursor)));
}

/**
 * Returns where an instant is on the time axis, from 0 to 1.
 * @param {number} index
 */
function placeOf(index) {
  return (pageData.seconds[index] - pageData.from) / (pageData.to - pageData.from);
}
