// The cursor, and all that moves it: keys, buttons, the scrubber and playback.

const steps = show.steps;
// Unless this is null, the lanes have frames only at these times.
const rests = show.samples ?? (show.coarse ? steps : null);
const cues = show.cues ?? [];
const scrubber = byId("scrubber");
const cards = show.lanes.map((lane) => newCard(lane, jump));

let cursor = show.from;
let playback = null; // the pending animation frame, while playing

const stepsReached = (t) => reached(steps, t, (step) => step);
const stepAfter = (t) => steps[stepsReached(t)] ?? show.to;
const stepBefore = (t) => steps.findLast((step) => step < t) ?? show.from;

// A screen reader would say a live region again each time that it is set.
function setText(e, text) {
  if (e.textContent !== text) e.textContent = text;
}

function setCue(t) {
  const past = cues.slice(0, reached(cues, t));
  const latest = (has) => {
    const at = past.findLast(has)?.at;
    return past.filter((cue) => has(cue) && cue.at === at);
  };
  const actions = latest((cue) => cue.what);
  const notes = latest((cue) => cue.note);
  const what = actions.map((cue) => (cue.only ? `${cue.what} (${cue.only})` : cue.what)).join("; ");
  const note = notes.map((cue) => cue.note).join(" ");
  setText(byId("what"), what && `${stamp(actions[0].at)}: ${what}`);
  setText(byId("note"), note && notes[0].at !== actions[0]?.at ? `${stamp(notes[0].at)}: ${note}` : note);
  byId("cue").classList.toggle("idle", past.length === 0);
}

function moveTo(t) {
  // Between rests, the cards would be out of date.
  cursor = rests ? rests[reached(rests, t, (rest) => rest) - 1] : t;
  const step = stepsReached(cursor);
  // Set any higher up, it would have the browser restyle thousands of events at each step.
  for (const charts of document.querySelectorAll(".charts")) charts.style.setProperty("--cursor", placeOf(cursor));
  for (const setCard of cards) setCard(cursor, steps[step - 2] ?? -1);
  setCue(cursor);
  scrubber.value = placeOf(cursor) * scrubber.max;
  scrubber.setAttribute("aria-valuetext", stamp(cursor));
  const moving = playback !== null && cursor !== steps[step - 1];
  setText(byId("clock"), stamp(moving ? Math.max(Math.floor(cursor * 10) / 10, steps[step - 1]) : cursor));
  setText(byId("step"), `step ${step} of ${steps.length}`);
  byId("back").setAttribute("aria-disabled", cursor <= show.from);
  byId("forward").setAttribute("aria-disabled", cursor >= show.to);
}

function seek(t) {
  pause();
  moveTo(t);
}

// jump goes to an event, or on to the first rest that has it, unless the reader
// is going backwards.
function jump(t, backwards) {
  seek(rests && !backwards ? rests.find((rest) => rest >= t) : t);
}

function setPlayback(frame) {
  playback = frame;
  byId("play").setAttribute("aria-label", frame === null ? "Play" : "Pause");
  byId("play").classList.toggle("playing", frame !== null);
}

function pause() {
  cancelAnimationFrame(playback);
  setPlayback(null);
}

// leg plans the way to the next step, in milliseconds: a rest, long enough to
// read a cue, and then a glide that is short however long the run was idle.
function leg(from, began) {
  const to = stepAfter(from);
  const haste = Math.min(1, 80 / steps.length);
  const rest = cues.some((cue) => cue.at === from && cue.note) ? 2000 : from === show.from ? 0 : 450;
  const glide = Math.min(1200, Math.max(50, (placeOf(to) - placeOf(from)) * 12000));
  return { from, to, start: began + rest * haste, end: began + (rest + glide) * haste };
}

function play() {
  if (cursor >= show.to) moveTo(show.from);
  let way = leg(cursor, performance.now());
  const tick = (now) => {
    if (now >= way.end) {
      moveTo(way.to);
      if (cursor >= show.to) return pause();
      way = leg(cursor, now);
    } else if (now > way.start) {
      moveTo(way.from + ((way.to - way.from) * (now - way.start)) / (way.end - way.start));
    }
    playback = requestAnimationFrame(tick);
  };
  setPlayback(requestAnimationFrame(tick));
}

const toggle = () => (playback === null ? play() : seek(cursor));
const forward = () => seek(stepAfter(cursor));
const back = () => seek(stepBefore(cursor));

const keys = new Map([
  ["ArrowRight", forward],
  ["PageDown", forward],
  ["ArrowLeft", back],
  ["PageUp", back],
  [" ", toggle],
  ["Home", () => seek(show.from)],
  ["End", () => seek(show.to)],
]);

document.addEventListener("keydown", (e) => {
  if (!keys.has(e.key) || e.altKey || e.ctrlKey || e.metaKey) return;
  if (e.key === " " && e.target.closest("button")) return;
  // Once the player is mostly scrolled away, the keys are for reading the lesson.
  if (byId("stage").getBoundingClientRect().bottom < innerHeight / 2) return;
  e.preventDefault();
  keys.get(e.key)();
});

for (const [id, action] of Object.entries({ back, play: toggle, forward })) {
  byId(id).addEventListener("click", (e) => {
    // Left with the focus after a mouse click, a step button would take Space from play.
    if (e.detail > 0) e.currentTarget.blur();
    action();
  });
}

scrubber.addEventListener("input", () => {
  const place = scrubber.value / scrubber.max;
  const t = Math.round((show.from + place * (show.to - show.from)) * 1000) / 1000;
  seek(place === 1 ? show.to : Math.min(Math.max(t, show.from), show.to));
});

const mostColumns = 5;
byId("lanes").style.setProperty("--columns", Math.ceil(cards.length / Math.ceil(cards.length / mostColumns)));
document.documentElement.classList.toggle("crowded", cards.length > mostColumns);
document.querySelector("h1").classList.toggle("long", document.title.length > 70);
byId("controls").style.setProperty("--clock", longestStamp(steps));
reserveRows();
// The legend has only what is on the page.
const charts = show.lanes.flatMap((lane) => lane.charts);
for (const [key, drawn] of Object.entries({
  belief: charts.some((chart) => chart.belief),
  setpoint: charts.some((chart) => chart.setpoint),
  ceiling: charts.some((chart) => chart.ceiling),
  observed: show.axes.some((axis) => axis.observed),
  outage: show.lanes.some((lane) => lane.outages),
  overload: show.lanes.some((lane) => lane.overloads),
  partition: show.lanes.some((lane) => lane.partitions),
  wal: show.lanes.some((lane) => lane.frames[0].database),
})) {
  document.querySelector(`#legend .key.${key}`).parentElement.hidden = !drawn;
}
byId("setpoint").textContent = show.axes.find((axis) => axis.setpoint)?.setpoint ?? "target";
byId("about").textContent = show.about;
byId("thinned").textContent = show.thinned ?? "";
byId("to-lesson").hidden = !byId("lesson").hasChildNodes();
byId("ticks").append(...show.ticks.map((t) => placed("", t.place, t.label)));
for (const cue of cues.filter((c) => c.what && c.at >= show.from)) {
  const mark = placed("mark disturbed", placeOf(cue.at), "▼");
  mark.title = `${stamp(cue.at)}: ${cue.what}`;
  byId("marks").append(mark);
}
byId("marks").append(...show.lanes.flatMap(violationMarks));
moveTo(show.from);
