// The lanes' cards: built once, and then set to a time.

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
const maxChips = 12;
const lineWidth = 3;

const byId = (id) => document.getElementById(id);
const stencil = (id) => byId(id).content.firstElementChild.cloneNode(true);
const placeOf = (t) => (t - show.from) / (show.to - show.from);

// Everything from the run enters the page as text, never as markup.
function element(tag, className, text = "") {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.textContent = text;
  return e;
}

function placed(className, place, text) {
  const e = element("span", className, text);
  e.style.setProperty("--place", place);
  return e;
}

// reached counts the items, in order of time, that are at or before t.
function reached(items, t, timeOf = (item) => item.at) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

const longestStamp = (times) => Math.max(0, ...times.map((t) => stamp(t).length));

function newChart(lane, axis, paths) {
  const figure = stencil("chart");
  figure.setAttribute("aria-label", `${axis.signal} over time in ${lane.name}`);
  figure.querySelector("figcaption").textContent = axis.signal;
  const ahead = figure.querySelector("svg");
  for (const [line, d] of Object.entries(paths)) ahead.querySelector("." + line).setAttribute("d", d);
  if (axis.observed) ahead.querySelector(".observed").setAttribute("d", axis.observed);
  if (lane.dash) ahead.querySelector(".truth").style.strokeDasharray = lane.dash.map((n) => n * lineWidth).join(" ");
  const past = ahead.cloneNode(true);
  past.setAttribute("class", "past");
  ahead.before(
    ...bands("outage", lane.outages),
    ...bands("overload", lane.overloads),
    ...bands("partition", lane.partitions),
    ...axis.ticks.map((t) => placed("level", t.place, t.label)),
  );
  ahead.after(
    past,
    ...(lane.disturbances ?? []).map((t) => placed("mark disturbed", placeOf(t), "▼")),
    ...violationMarks(lane),
  );
  return figure;
}

function bands(kind, stretches = []) {
  return stretches.map(([from, to]) => {
    const band = placed("band " + kind, from);
    band.style.setProperty("--until", to);
    return band;
  });
}

function violationMarks(lane) {
  return (lane.violations ?? []).filter((v) => v.at >= show.from).map((v) => {
    const mark = placed("mark violated", placeOf(v.at), "✕");
    mark.title = `${stamp(v.at)}: ${lane.name} violates ${v.invariant}`;
    return mark;
  });
}

function podGroup({ state, count }) {
  const item = element("li");
  item.dataset.state = state;
  for (let i = 0; i < Math.min(count, maxChips); i++) item.append(element("i", "chip"));
  item.append(element("span", "", `${count > maxChips ? "… " : ""}${count} ${state}`));
  return item;
}

// newEventList fills a list, and returns the function that sets it to a time.
// The rows after `since` are marked as news.
function newEventList(list, lane, jump) {
  const rows = lane.rows ?? [];
  list.setAttribute("aria-label", `Events of ${lane.name}. The up and down arrows jump between them.`);
  const items = rows.map((row) => {
    const item = element("li", row.tone);
    const text = element("span", "", row.text);
    if (row.actor) text.prepend(element("em", "", row.actor), " ");
    item.append(element("time", "", stamp(row.at)), text);
    item.addEventListener("click", () => jump(row.at));
    return item;
  });
  list.append(...items);
  list.style.setProperty("--stamp", longestStamp(rows.map((row) => row.at)));
  let past = 0;
  let old = 0;
  list.addEventListener("keydown", (e) => {
    const now = rows[past - 1];
    const next = { ArrowDown: rows[past], ArrowUp: now && rows.findLast((row) => row.at < now.at) }[e.key];
    if (!next) return;
    e.preventDefault();
    jump(next.at, e.key === "ArrowUp");
  });
  const follow = () => {
    const last = items[past - 1];
    list.scrollTop = last ? last.offsetTop + last.offsetHeight - list.clientHeight * 0.85 : 0;
  };
  new ResizeObserver(follow).observe(list);
  return (t, since) => {
    const [wasOld, wasPast] = [old, past];
    [old, past] = [reached(rows, since), reached(rows, t)];
    if (old === wasOld && past === wasPast) return;
    for (let i = Math.min(old, wasOld); i < Math.max(past, wasPast); i++) {
      items[i].classList.toggle("past", i < past);
      items[i].classList.toggle("news", i >= old && i < past);
    }
    follow();
  };
}

function setGauge(gauge, value, gap, wording) {
  const [number, aside] = gauge.querySelectorAll("dd");
  number.textContent = value;
  aside.textContent = gap ? `${Math.abs(gap)} ${wording[gap > 0 ? 1 : 0]}` : "";
  gauge.classList.toggle("off", gap !== 0);
}

function setFrame(find, frame, violations) {
  const alerts = violations.map((v) => Object.assign(element("span", "", "✕ " + v.invariant), { title: v.detail }));
  if (frame.spec) alerts.unshift(element("span", "", "thinks the spec is " + frame.spec));
  if (frame.down) alerts.unshift(element("span", "", frame.database ? "controller down" : "down"));
  if (frame.frozen) alerts.unshift(element("span", "", frame.database ? "controller frozen" : "frozen"));
  if (frame.standings) setStandings(find, frame.standings);
  find(".alerts").replaceChildren(...alerts);
  if (frame.fleet) return;
  if (frame.database) setDatabase(find, frame.database);
  else if (frame.dials) setDials(find, frame);
  else setCounts(find, frame);
  if (find(".pods")) setPods(find, frame);
}

function setStandings(find, standings) {
  const row = ({ topic, text, bad }) => [element("dt", "", topic), Object.assign(element("dd", bad ? "bad" : "", text), { title: text })];
  find(".standings").replaceChildren(...standings.flatMap(row));
}

function setCounts(find, { desired = 0, truth = 0, belief = 0 }) {
  setGauge(find(".gauges .desired"), desired, 0);
  setGauge(find(".gauges .truth"), truth, truth - desired, ["short", "over"]);
  setGauge(find(".gauges .belief"), belief, belief - truth, ["too few", "too many"]);
}

function setPods(find, frame) {
  // Ready Pods come first, so that they stay put while the others come and go.
  const pods = [...(frame.pods ?? [])].sort((a, b) => (b.state === "Ready") - (a.state === "Ready"));
  const none = element("li", "", frame.unrecorded ? "Pods and events were not recorded here" : "no Pods");
  find(".pods").replaceChildren(...(pods.length ? pods.map(podGroup) : [none]));
}

function omissions(lane) {
  if (!lane.rows) return "No events.";
  const listed = lane.omitted ? `Lists ${lane.rows.length} of ${lane.rows.length + lane.omitted} events. ` : "";
  const full = lane.frames.find((frame) => frame.unrecorded);
  return listed + (full ? `The recording was full by ${stamp(Math.ceil(full.at))}, and has no later events.` : "");
}

// partsOf selects the gauges and lists that a lane's card has a use for.
function partsOf(lane) {
  if (lane.frames[0].fleet) return ".standings";
  if (lane.frames[0].database) return ".vitals, .instances, .partitions";
  if (!show.dials) return ".counts, .pods";
  return show.dials.includes("replicas") ? ".dials, .decision, .pods" : ".dials, .decision";
}

// newCard adds a lane's card, and returns the function that sets it to a time.
function newCard(lane, jump) {
  const card = stencil("card");
  const find = (selector) => card.querySelector(selector);
  card.setAttribute("aria-label", lane.name);
  card.style.setProperty("--lane", lane.color);
  find(".marker path").setAttribute("d", markers[lane.marker]);
  find(".name").textContent = lane.name;
  find(".type").textContent = lane.type === lane.name ? "" : lane.type;
  if (!lane.frames[0].standings) find(".standings").remove();
  find(".gauges .truth dt").textContent = show.truth === "replicas" ? "truth" : show.truth;
  for (const unused of card.querySelectorAll(`:is(.gauges, .state > *):not(.alerts, .standings, ${partsOf(lane)})`)) unused.remove();
  if (show.dials) nameDials(find);
  find(".charts").style.setProperty("--level", Math.max(...show.axes.flatMap((axis) => axis.ticks).map((t) => t.label.length)));
  const times = element("div", "times");
  times.setAttribute("aria-hidden", "true");
  times.append(...show.chartTicks.map((t) => placed("", t.place, t.label)));
  find(".charts").append(...show.axes.map((axis, i) => newChart(lane, axis, lane.charts[i])), times);
  const summary = find(".summary");
  summary.textContent = lane.summary ? `${lane.failed ? "✗" : "✓"} ${lane.summary}.` : "";
  summary.classList.toggle("failed", Boolean(lane.failed));
  find(".omitted").textContent = omissions(lane);
  const setEvents = newEventList(find(".events"), lane, jump);
  byId("lanes").append(card);

  let shown;
  return (t, since) => {
    const frame = lane.frames[reached(lane.frames, t) - 1];
    const violations = (lane.violations ?? []).filter((v) => v.at <= t);
    if (frame !== shown?.frame || violations.length !== shown.violations.length) setFrame(find, frame, violations);
    shown = { frame, violations };
    if (frame.database) setRamps(find, frame.database, t);
    summary.hidden = t < lane.end;
    setEvents(t, since);
  };
}
