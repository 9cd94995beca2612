// Builds the page from its data, and offers `player` to the script of a live page.

/** @type {PickCallback[]} */
const pickCallbacks = [];
/** @type {(() => void)[]} */
const navigateCallbacks = [];
/** @type {View[]} The views that stay when the panels change. */
let cardViews = [];

/** @param {LegendEntry} entry */
function newLegendEntry({ key, label, place = 0 }) {
  const entry = placed("", place, label);
  entry.prepend(element("i", "key " + key));
  return entry;
}

/** Reserves room for the longest cue, or the lanes would jump when it appears. */
function reserveCue() {
  const room = pageData.cue.map((change) => change.value).reduce((a, b) => (JSON.stringify(b).length > JSON.stringify(a).length ? b : a));
  byId("cue-room").replaceChildren(element("p", "what", room.what), element("p", "", room.note));
}

/** Draws the parts that the data of a single moment leaves as they are. */
function drawFrame() {
  document.title = find(document, "h1").textContent = pageData.title;
  find(document, "h1").classList.toggle("long", pageData.title.length > 70);
  byId("controls").style.setProperty("--clock", longest(pageData.times));
  // Go has rendered the lesson, with any markup in its source as text. A site's page has its own, which leads to the next page.
  if (pageData.lesson !== undefined && !find(document, "footer").hasChildNodes()) byId("lesson").innerHTML = pageData.lesson;
  byId("to-lesson").hidden = !byId("lesson").hasChildNodes();
  reserveCue();
}

/** Gives the cards the roomiest layout that suits their number, and a tighter one if they push the player out of the window. */
function fitCards() {
  const count = pageData.lanes.length;
  const rows = count > cardsInColumn ? Math.ceil(count / 2) : count;
  const { classList } = byId("lanes");
  classList.toggle("compact", rows > (pageData.axes.length > 2 ? 2 : 4));
  classList.toggle("dense", rows > 6);
  for (const layout of ["compact", "dense"]) {
    if (wideScreen.matches && rows > 2 && byId("stage").offsetHeight > innerHeight + 1) classList.add(layout);
  }
}

function buildPage() {
  ({ steps, seconds } = pageData);
  lastInstant = seconds.length - 1;
  if (!pageData.partial) drawFrame();
  byId("stage").classList.toggle("two-columns", pageData.lanes.length > cardsInColumn);
  byId("lanes").replaceChildren();
  cardViews = [...pageData.lanes.flatMap(newCard), follow(pageData.cue, drawCue)];
  drawResults();
  byId("about").textContent = pageData.about;
  byId("entries").replaceChildren(...pageData.legend.map(newLegendEntry));
  byId("ticks").replaceChildren(...pageData.ticks.map((t) => placed("", t.place, t.label)));
  byId("marks").replaceChildren(...(pageData.marks ?? []).map(newMark));
}

/**
 * Rebuilds a part of the page, and gives the focus to the successor of the element that had it.
 * @param {() => void} rebuild
 */
function keepingFocus(rebuild) {
  const had = /** @type {HTMLElement | null} */ (document.activeElement);
  const sections = () => [...document.querySelectorAll(".card, .panel")];
  const place = sections().findIndex((section) => section.contains(had));
  rebuild();
  if (!had || had.isConnected || place < 0) return;
  const alike = /** @type {HTMLElement[]} */ ([...(sections()[place]?.querySelectorAll(had.matches("g") ? ".pickable" : had.localName) ?? [])]);
  (alike.find((e) => e.dataset.target === had.dataset.target) ?? alike[0])?.focus({ preventScroll: true });
}

function showPanels() {
  views = [...cardViews, ...newPanels()];
  moveTo(cursor);
  fitCards();
}

function redraw() {
  keepingFocus(showPanels);
}

/** Shows the moment, lanes and switches that the address names. */
function showAddress() {
  cursor = instantAt(Number(address.get("t")) || 0);
  drawFuture();
  showPanels();
}

/** @type {Player} */
const player = {
  load(data) {
    pause();
    pageData = data;
    keepingFocus(() => {
      buildPage();
      showAddress();
    });
  },
  time: () => seconds[cursor],
  lane: () => selectedLane().name,
  shown: () => shownLanes().map((lane) => lane.name),
  seek,
  pause,
  onPick(callback) {
    pickCallbacks.push(callback);
  },
  param(name, value, options) {
    if (value !== undefined) setAddress({ [name]: value }, !options?.replace);
    return address.get(name);
  },
  onNavigate(callback) {
    navigateCallbacks.push(callback);
  },
};

onAddressChange(() => {
  // Pausing would write the old moment over the new address.
  if (playback !== null) cancelAnimationFrame(playback);
  setPlayback(null);
  keepingFocus(showAddress);
  for (const callback of navigateCallbacks) callback();
});
for (const screen of [roomyScreen, wideScreen]) screen.addEventListener("change", redraw);
addEventListener("resize", fitCards);
// A live page's controls take room from the cards, and grow with the list of changes.
for (const controls of document.querySelectorAll("#live")) new ResizeObserver(() => requestAnimationFrame(fitCards)).observe(controls);

player.load(pageData);
