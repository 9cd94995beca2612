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
 * @param {HTMLElement} list
 * @param {StatusRow} standing
 */
function newStatusRow(list, standing) {
  const words = element("dd");
  list.append(element("dt", "", standing.topic), words);
  return follow(standing.phrase, ({ text, tone = "" }) => {
    words.textContent = words.title = text;
    words.className = tone;
  });
}

/** @param {Meter} meter */
function newMeter({ text, bar }) {
  if (!bar) return element("span", "", text);
  const e = element("span", bar.filled === 100 ? "bar bad" : "bar", text, bar.name);
  e.style.setProperty("--filled", String(bar.filled));
  e.style.setProperty("--part", String(bar.part ?? 0));
  return e;
}

/**
 * @param {HTMLElement} list
 * @param {Track<EntityRow | null>} track
 */
function newEntityRow(list, track) {
  const item = element("li");
  list.append(item);
  return follow(track, (row) => {
    item.replaceChildren();
    if (!row) return;
    item.className = row.phase ?? "";
    item.classList.toggle("leads", Boolean(row.leads));
    const meters = element("span", "meters");
    const numbers = element("span", "numbers");
    for (const meter of row.meters ?? []) (meter.bar ? meters : numbers).append(newMeter(meter));
    const details = element("span", "details");
    details.append(element("span", "doing " + (row.tone ?? ""), row.state, row.state), numbers);
    item.append(
      element("span", "inbound " + (row.inbound?.tone ?? ""), row.inbound ? "→" : "", row.inbound?.text),
      element("b", "", row.name),
      element("span", "role", row.role),
      meters,
      details,
    );
  });
}

/** @param {ChipGroup} group */
function newChipGroup({ count, text, phase, tone }) {
  const item = element("li", [phase, tone].join(" "));
  for (let i = 0; i < Math.min(count, maxChips); i++) item.append(element("i", "chip"));
  item.append(element("span", "", count > maxChips ? "… " + text : text));
  return item;
}

/** @param {Flag} flag */
const newFlag = (flag) => element("li", flag.tone, flag.text, flag.detail);

/**
 * Adds a list whose items change over time, and reserves room for its longest content.
 * @template {{text: string, count?: number}} T
 * @param {HTMLElement} box
 * @param {Track<T[] | null>} track
 * @param {(item: T) => HTMLElement} newItem
 */
function newReservedList(box, track, newItem) {
  /** @param {T[]} items */
  const width = (items) => items.reduce((sum, item) => sum + item.text.length + 4 + 2 * Math.min(item.count ?? 0, maxChips), 0);
  const widest = track.map((change) => change.value ?? []).reduce((a, b) => (width(b) > width(a) ? b : a));
  const [room, now] = [element("ul", "room"), element("ul", "now")];
  room.append(...widest.map(newItem));
  if (widest.length > 0) box.append(room, now);
  return follow(track, (items) => now.replaceChildren(...(items ?? []).map(newItem)));
}

/**
 * @param {HTMLElement} list
 * @param {Lane} lane
 * @param {(index: number) => void} goTo
 * @returns {View}
 */
function newEventList(list, lane, goTo) {
  const events = lane.events ?? [];
  list.setAttribute("aria-label", `Events of ${lane.name}. The up and down arrows jump between them.`);
  const items = events.map((event) => {
    const item = element("li", event.tone);
    const text = element("span", "", event.text);
    if (event.actor) text.prepend(element("em", "", event.actor), " ");
    item.append(element("time", "", event.time), text);
    item.addEventListener("click", () => goTo(event.from));
    return item;
  });
  list.append(...items);
  list.style.setProperty("--stamp", longest(events.map((event) => event.time)));

  // past counts the events up to the cursor, and old those up to the previous step. The events between are highlighted.
  let past = 0;
  let old = 0;
  list.addEventListener("keydown", (e) => {
    const latest = events[past - 1];
    const earlier = latest && events.findLast((event) => event.from < latest.from);
    const next = e.key === "ArrowDown" ? events[past] : e.key === "ArrowUp" ? earlier : undefined;
    if (!next) return;
    e.preventDefault();
    goTo(next.from);
  });
  const scrollToLatest = () => {
    const latest = items[past - 1];
    list.scrollTop = latest ? latest.offsetTop + latest.offsetHeight - list.clientHeight * 0.85 : 0;
  };
  new ResizeObserver(scrollToLatest).observe(list);
  return (cursor, since) => {
    const [wasOld, wasPast] = [old, past];
    [old, past] = [since, cursor].map((index) => countUpTo(events, index, (event) => event.from));
    if (old === wasOld && past === wasPast) return;
    for (let i = Math.min(old, wasOld); i < Math.max(past, wasPast); i++) {
      items[i].classList.toggle("past", i < past);
      items[i].classList.toggle("news", i >= old && i < past);
    }
    scrollToLatest();
  };
}

/**
 * Shows the caption of the latest step or, once the lane has ended, its summary.
 * @param {HTMLElement} card
 * @param {Lane} lane
 * @returns {View[]}
 */
function newCaption(card, lane) {
  const [caption, summary] = [find(card, ".caption"), find(card, ".summary")];
  summary.classList.add(lane.summary.verdict);
  summary.classList.toggle("long", pageData.lanes.some((other) => other.summary.text.length * Math.min(pageData.lanes.length, 5) > 500));
  summary.append(element("b", "", lane.summary.mark), " " + lane.summary.text);
  return [
    follow(lane.caption, ({ time, text }) => {
      caption.replaceChildren(...(text ? [element("time", "", time + ":"), " " + text] : []));
    }),
    (cursor) => {
      summary.hidden = cursor < lane.summary.from;
      caption.hidden = !summary.hidden;
    },
  ];
}

/**
 * Adds a lane's card to the page.
 * @param {Lane} lane
 * @param {(index: number) => void} goTo
 * @returns {View[]}
 */
function newCard(lane, goTo) {
  const card = fromTemplate("card");
  card.setAttribute("aria-label", lane.name);
  card.style.setProperty("--lane", lane.color);
  find(card, ".marker path").setAttribute("d", markers[lane.marker]);
  find(card, ".name").textContent = lane.name;
  find(card, ".type").textContent = lane.type === lane.name ? "" : lane.type;
  find(card, ".omitted").textContent = lane.omitted ?? "";
  byId("lanes").append(card);

  const decision = find(card, ".decision");
  if (!lane.decision) decision.remove();
  return [
    ...lane.gauges.map((gauge) => newGauge(find(card, ".gauges"), gauge)),
    ...(lane.decision ? [follow(lane.decision, (text) => (decision.textContent = decision.title = text))] : []),
    ...(lane.standings ?? []).map((standing) => newStatusRow(find(card, ".standings"), standing)),
    ...(lane.rows ?? []).map((row) => newEntityRow(find(card, ".entities"), row)),
    ...(lane.chips ? [newReservedList(find(card, ".chips"), lane.chips, newChipGroup)] : []),
    newReservedList(find(card, ".flags"), lane.flags, newFlag),
    newCharts(find(card, ".charts"), lane),
    ...newCaption(card, lane),
    newEventList(find(card, ".events"), lane, goTo),
  ];
}
