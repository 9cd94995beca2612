// Every lane's card, and the table of results: built once, and then set to a time.

// In the order of theme.Marker.
const markers = [
  "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0",
  "M-7-7H7V7H-7Z",
  "M0-8 9 8H-9Z",
  "M0-9 9 0 0 9-9 0Z",
  "M0 8 9-8H-9Z",
  "M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3Z",
  "M0-9 2.6-2.7 9.5-2.1 4.3 2.3 5.9 9 0 5.5-5.9 9-4.3 2.3-9.5-2.1-2.6-2.7Z",
  "M9 0 4.5 7.8H-4.5L-9 0-4.5-7.8H4.5Z",
];

/**
 * Sets an element's text, and its length so that the style sheet can shrink it to fit.
 * @param {HTMLElement} e
 * @param {string} text
 */
function setFitted(e, text) {
  e.textContent = text;
  e.style.setProperty("--letters", String(Math.max(text.length, 1)));
}

/**
 * @param {HTMLElement} list
 * @param {Gauge} gauge
 */
function newGauge(list, gauge) {
  const [box, name, value, aside] = [element("div"), element("dt"), element("dd"), element("dd", "aside")];
  setFitted(name, gauge.name);
  box.append(name, value, aside);
  list.append(box);
  return follow(gauge.reading, (reading) => {
    box.className = reading.tone ?? "";
    setFitted(value, reading.value);
    setFitted(aside, reading.aside ?? "");
  });
}

/**
 * Gives a card or a panel its lane's colour and marker.
 * @param {HTMLElement} e
 * @param {Lane} lane
 */
function setLook(e, lane) {
  e.style.setProperty("--lane", lane.color);
  find(e, ".marker path").setAttribute("d", markers[lane.marker]);
}

/**
 * Adds a lane's card to the page.
 * @param {Lane} lane
 * @returns {View[]}
 */
function newCard(lane) {
  const card = fromTemplate("card");
  card.setAttribute("aria-label", lane.name);
  card.addEventListener("click", () => selectLane(lane.name));
  setLook(card, lane);
  find(card, ".name").textContent = lane.name;
  find(card, ".name").title = lane.type === lane.name ? "" : "Type: " + lane.type;
  const verdict = find(card, ".verdict");
  verdict.classList.add(lane.summary.verdict);
  verdict.textContent = lane.summary.mark;
  verdict.title = lane.summary.text;
  (pageData.metrics ?? []).forEach((metric, i) => {
    const item = element("span", "", metric.name + " ", "Over the whole run. " + metric.doc);
    item.append(element("b", "", lane.values?.[i]));
    if (metric.onCard) find(card, ".metrics").append(item, " ");
  });
  byId("lanes").append(card);
  return [
    ...lane.gauges.map((gauge) => newGauge(find(card, ".gauges"), gauge)),
    newCharts(find(card, ".charts"), lane),
    follow(lane.caption, ({ text }) => card.classList.toggle("news", Boolean(text))),
    (cursor) => card.classList.toggle("ended", cursor >= lane.summary.from),
  ];
}

/** Fills the table that sets the lanes' verdicts and metrics side by side. */
function drawResults() {
  const metrics = pageData.metrics ?? [];
  const heads = [element("th", "", "Lane"), ...metrics.map((m) => element("th", "number", m.name, m.doc)), element("th", "", "Outcome")];
  find(byId("results"), "thead tr").replaceChildren(...heads);
  const rows = pageData.lanes.map(({ name, color, values = [], summary }) => {
    const [row, head, outcome] = [element("tr"), element("th", "", name), element("td", "outcome", " " + summary.text)];
    head.style.color = color;
    outcome.prepend(element("b", "verdict " + summary.verdict, summary.mark));
    row.append(head, ...values.map((value) => element("td", "number", value)), outcome);
    return row;
  });
  find(byId("results"), "tbody").replaceChildren(...rows);
}
