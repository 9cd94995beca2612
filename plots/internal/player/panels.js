// The panels at the centre of the page. Each has one lane's cluster view, status, caption and events.

/** A screen with room for two legible cluster views beside the cards, and one with room for two at all. */
const roomyScreen = matchMedia("(min-width: 1600px) and (min-height: 850px)");
const wideScreen = matchMedia("(min-width: 1000px)");
/** More cards than this take two columns, and the room of the second panel. */
const cardsInColumn = 8;

/** @param {string | null} name */
const laneNamed = (name) => pageData.lanes.find((lane) => lane.name === name);
const selectedLane = () => laneNamed(address.get("lane")) ?? pageData.lanes[0];
const canPair = () => wideScreen.matches && pageData.lanes.length > 1;

function isPaired() {
  const view = address.get("view");
  return canPair() && (view ? view === "two" : roomyScreen.matches && pageData.lanes.length <= cardsInColumn);
}

/** Returns the lanes that have a panel. By default the second is the last that went well, as a lesson ends with its fix. */
function shownLanes() {
  const first = selectedLane();
  if (!isPaired()) return [first];
  const others = pageData.lanes.filter((lane) => lane !== first);
  const chosen = others.find((lane) => lane.name === address.get("beside"));
  return [first, chosen ?? others.findLast((lane) => lane.summary.verdict === "ok") ?? others[others.length - 1]];
}

/**
 * Shows a lane in a panel. If it is in the other panel, the two change places.
 * @param {string} name
 */
function selectLane(name, panel = 0) {
  const names = shownLanes().map((lane) => lane.name);
  if (names[panel] === name) return;
  if (names.includes(name)) names.reverse();
  else names[panel] = name;
  setAddress({ lane: names[0], beside: names[1] ?? address.get("beside") }, true);
  redraw();
}

/**
 * @param {HTMLElement} list
 * @param {StatusRow} standing
 */
function newStatusRow(list, standing) {
  const words = element("dd");
  const row = element("div");
  row.append(element("dt", "", standing.topic), words);
  list.append(row);
  return follow(standing.phrase, ({ text, tone = "" }) => {
    row.hidden = !text;
    words.textContent = text;
    words.className = tone;
  });
}

/**
 * @param {HTMLElement} list
 * @param {Lane} lane
 * @returns {View}
 */
function newEventList(list, lane) {
  const events = lane.events ?? [];
  list.setAttribute("aria-label", `Events of ${lane.name}. The up and down arrows jump between them.`);
  const items = events.map((event) => {
    const item = element("li", event.tone);
    const text = element("span", "", event.text);
    if (event.actor) text.prepend(element("em", "", event.actor), " ");
    item.append(element("time", "", event.time), text);
    item.addEventListener("click", () => jumpTo(event.from));
    return item;
  });
  list.append(...items, element("li", "omitted", lane.omitted));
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
    list.scrollTop = latest ? Math.min(latest.offsetTop, latest.offsetTop + latest.offsetHeight - list.clientHeight * 0.85) : 0;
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
 * Shows the caption of the latest step or, once the lane has ended, its summary. If the step is only about lanes that
 * have no panel, the first panel has the caption of one of them.
 * @param {HTMLElement} panel
 * @param {Lane} lane
 * @param {Lane[]} shown
 * @returns {View}
 */
function newCaption(panel, lane, shown) {
  const [caption, summary] = [find(panel, ".caption"), find(panel, ".summary")];
  summary.classList.add(lane.summary.verdict);
  summary.append(element("b", "verdict " + lane.summary.verdict, lane.summary.mark), " " + lane.summary.text);
  /** @type {Caption | undefined} */
  let drawn;
  return (cursor) => {
    summary.hidden = cursor < lane.summary.from;
    caption.hidden = !summary.hidden;
    /** @param {Lane} other */
    const hasCaption = (other) => valueAt(other.caption, cursor).text;
    const about = (lane === shown[0] && !shown.some(hasCaption) && pageData.lanes.find(hasCaption)) || lane;
    const now = valueAt(about.caption, cursor);
    if (now === drawn) return;
    drawn = now;
    caption.style.setProperty("--lane", about.color);
    const where = about === lane ? [] : [", in ", element("b", "", about.name)];
    const lead = element("span", "lead", now.time);
    lead.append(...where, ": ");
    caption.replaceChildren(...(now.text ? [lead, now.text] : []));
  };
}

/**
 * Adds a lane's panel to the page.
 * @param {Lane} lane
 * @param {number} place
 * @param {Lane[]} shown
 * @returns {View[]}
 */
function newPanel(lane, place, shown) {
  const panel = fromTemplate("panel");
  panel.setAttribute("aria-label", lane.name + " in detail");
  setLook(panel, lane);
  const choice = /** @type {HTMLSelectElement} */ (find(panel, "select"));
  choice.append(...pageData.lanes.map(({ name }) => new Option(name, name, false, name === lane.name)));
  choice.addEventListener("change", () => selectLane(choice.value, place));
  find(panel, ".type").textContent = lane.type === lane.name ? "" : lane.type;
  byId("panels").append(panel);
  const [decision, flags] = [find(panel, ".decision"), find(panel, ".flags")];
  return [
    newClusterView(find(panel, ".view"), lane),
    ...(lane.decision ? [follow(lane.decision, (text) => decision.replaceChildren(...(text ? [text] : [])))] : []),
    ...(lane.standings ?? []).map((standing) => newStatusRow(find(panel, ".standings"), standing)),
    follow(lane.flags, (all) => flags.replaceChildren(...(all ?? []).map((flag) => element("li", flag.tone, flag.text, flag.detail)))),
    newCaption(panel, lane, shown),
    newEventList(find(panel, ".events"), lane),
  ];
}

/** Replaces the panels with those that the address asks for, and returns their views. */
function newPanels() {
  const shown = shownLanes();
  byId("panels").replaceChildren();
  byId("stage").classList.toggle("paired", shown.length > 1);
  byId("pair").setAttribute("aria-pressed", String(shown.length > 1));
  byId("pair").hidden = !canPair();
  pageData.lanes.forEach((lane, i) => {
    const card = byId("lanes").children[i];
    card.classList.toggle("shown", shown.includes(lane));
    find(card, ".name").setAttribute("aria-pressed", String(lane === shown[0]));
  });
  return shown.flatMap(newPanel);
}
