// The cursor, and all that moves it: keys, buttons, the scrubber and playback.
// The cursor is an index into the page's instants, so the clock and the cards always agree.

let { steps, seconds } = pageData;
let lastInstant = 0;
const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
/** @type {View[]} */
let views = [];

let cursor = 0;
/** @type {number | null} The pending animation frame, while playing. */
let playback = null;

/** @param {number} index */
const stepsReached = (index) => countUpTo(steps, index, (step) => step);
/** @param {number} index */
const stepAfter = (index) => steps[stepsReached(index)] ?? lastInstant;
/** @param {number} index */
const stepBefore = (index) => steps.findLast((step) => step < index) ?? 0;
/** @param {number} time in seconds */
const instantAt = (time) => Math.max(countUpTo(seconds, time, (s) => s) - 1, 0);

/** @param {Cue} cue */
function drawCue({ what = "", note = "" }) {
  // Set the text only if it changed, or a screen reader would announce it again.
  for (const [id, text] of Object.entries({ what, note })) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
  byId("cue").classList.toggle("idle", !what && !note);
}

/** @param {number} index */
function moveTo(index) {
  cursor = index;
  const step = stepsReached(cursor);
  for (const view of views) view(cursor, steps[step - 2] ?? -1);
  scrubber.valueAsNumber = placeOf(cursor) * Number(scrubber.max);
  scrubber.setAttribute("aria-valuetext", pageData.times[cursor]);
  byId("clock").textContent = pageData.times[cursor];
  byId("step").textContent = `step ${step} of ${steps.length}`;
  byId("back").setAttribute("aria-disabled", String(cursor === 0));
  byId("forward").setAttribute("aria-disabled", String(cursor === lastInstant));
}

/** @param {number} index */
function goTo(index) {
  pause();
  moveTo(index);
  setAddress({ t: index ? String(seconds[index]) : null }, false);
}

/** @param {number} time in seconds */
const seek = (time) => goTo(instantAt(time));

/** @param {number | null} frame */
function setPlayback(frame) {
  playback = frame;
  byId("play").setAttribute("aria-label", frame === null ? "Play" : "Pause");
  byId("play").classList.toggle("playing", frame !== null);
}

function pause() {
  if (playback !== null) cancelAnimationFrame(playback);
  setPlayback(null);
}

/**
 * Plans the playback to the next step, in milliseconds: a pause that is long enough to read
 * a note, and then a movement that is short however long the run was idle.
 * @param {number} from
 * @param {number} began
 */
function planLeg(from, began) {
  const to = stepAfter(from);
  const hasNote = pageData.cue.some((change) => change.from === from && change.value.note);
  const rest = hasNote ? 2000 : from === 0 ? 0 : 700;
  const glide = Math.min(1200, Math.max(50, (placeOf(to) - placeOf(from)) * 12000));
  return { from, to, start: began + rest, end: began + rest + glide };
}

function play() {
  if (cursor === lastInstant) moveTo(0);
  let leg = planLeg(cursor, performance.now());
  /** @param {number} now */
  const tick = (now) => {
    if (now >= leg.end) {
      moveTo(leg.to);
      if (cursor === lastInstant) return pause();
      leg = planLeg(cursor, now);
    } else if (now > leg.start) {
      const share = (now - leg.start) / (leg.end - leg.start);
      moveTo(instantAt(seconds[leg.from] + share * (seconds[leg.to] - seconds[leg.from])));
    }
    playback = requestAnimationFrame(tick);
  };
  setPlayback(requestAnimationFrame(tick));
}

const toggle = () => (playback === null ? play() : pause());
const forward = () => goTo(stepAfter(cursor));
const back = () => goTo(stepBefore(cursor));

const keys = new Map([
  ["ArrowRight", forward],
  ["PageDown", forward],
  ["ArrowLeft", back],
  ["PageUp", back],
  [" ", toggle],
  ["Home", () => goTo(0)],
  ["End", () => goTo(lastInstant)],
]);

document.addEventListener("keydown", (e) => {
  const action = keys.get(e.key);
  if (!action || e.altKey || e.ctrlKey || e.metaKey) return;
  if (e.defaultPrevented || (e.target instanceof Element && e.target.closest("#live, dialog, [popover]"))) return;
  if (e.key === " " && e.target instanceof Element && e.target.closest("button")) return;
  // Once the player is mostly scrolled away, the keys are for reading the lesson.
  if (byId("stage").getBoundingClientRect().bottom < innerHeight / 2) return;
  e.preventDefault();
  action();
});

for (const [id, action] of Object.entries({ back, play: toggle, forward })) {
  byId(id).addEventListener("click", (e) => {
    // If a step button kept the focus after a mouse click, Space would press it and not start playback.
    if (e.detail > 0) byId(id).blur();
    action();
  });
}

scrubber.addEventListener("input", () => {
  const place = scrubber.valueAsNumber / Number(scrubber.max);
  if (place === 1) goTo(lastInstant);
  else seek(seconds[0] + place * (seconds[lastInstant] - seconds[0]));
});

/** @param {LegendEntry} entry */
function newLegendEntry({ key, label }) {
  const entry = element("span", "", label);
  entry.prepend(element("i", "key " + key));
  return entry;
}

function buildPage() {
  ({ steps, seconds } = pageData);
  lastInstant = seconds.length - 1;
  for (const old of document.querySelectorAll("#lanes > *, #lines > span:has(.key)")) old.remove();
  views = [...pageData.lanes.flatMap((lane) => newCard(lane, goTo)), follow(pageData.cue, drawCue)];
  const mostColumns = 5;
  const laneCount = pageData.lanes.length;
  byId("lanes").style.setProperty("--columns", String(Math.ceil(laneCount / Math.ceil(laneCount / mostColumns))));
  document.documentElement.classList.toggle("crowded", laneCount > mostColumns);
  document.title = find(document, "h1").textContent = pageData.title;
  find(document, "h1").classList.toggle("long", document.title.length > 70);
  byId("controls").style.setProperty("--clock", longest(pageData.times));
  byId("lines").prepend(...pageData.legend.map(newLegendEntry));
  byId("about").textContent = pageData.about;
  // Go has rendered the lesson, with any markup in its source as text.
  if (pageData.lesson !== undefined) byId("lesson").innerHTML = pageData.lesson;
  byId("to-lesson").hidden = !byId("lesson").hasChildNodes();
  byId("ticks").replaceChildren(...pageData.ticks.map((t) => placed("", t.place, t.label)));
  byId("marks").replaceChildren(...(pageData.marks ?? []).map(newMark));
}
