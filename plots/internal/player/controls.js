// The cursor, and what moves it: buttons, the scrubber and playback.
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

/**
 * @param {number} index
 * @param {boolean} stepping whether things travel to their new places, and do not jump
 */
function moveTo(index, stepping = false) {
  cursor = index;
  const step = stepsReached(cursor);
  for (const view of views) view(cursor, steps[step - 2] ?? -1, stepping);
  scrubber.valueAsNumber = placeOf(cursor) * Number(scrubber.max);
  scrubber.setAttribute("aria-valuetext", pageData.times[cursor]);
  byId("clock").textContent = pageData.times[cursor];
  if (!pageData.partial) byId("step").textContent = `step ${step} of ${steps.length}`;
  for (const id of ["marks", "lines"]) byId(id).style.setProperty("--cursor", String(placeOf(cursor)));
  document.body.classList.toggle("ended", seconds[cursor] === pageData.to);
  byId("back").setAttribute("aria-disabled", String(seconds[cursor] === pageData.from));
  byId("forward").setAttribute("aria-disabled", String(seconds[cursor] === pageData.to));
}

/** @param {boolean} push whether Back returns to the moment before */
function rememberMoment(push) {
  setAddress({ t: seconds[cursor] === pageData.from ? null : String(seconds[cursor]) }, push);
}

/** @param {number} index */
function goTo(index, stepping = false) {
  pause();
  moveTo(index, stepping);
  rememberMoment(false);
}

/**
 * Goes to an instant in a way that Back undoes.
 * @param {number} index
 */
function jumpTo(index) {
  pause();
  moveTo(index);
  rememberMoment(true);
}

/** @param {number} time in seconds */
const seek = (time) => jumpTo(instantAt(time));

/** @param {number | null} frame */
function setPlayback(frame) {
  playback = frame;
  byId("play").setAttribute("aria-label", frame === null ? "Play" : "Pause");
  byId("play").classList.toggle("playing", frame !== null);
}

function pause() {
  if (playback === null) return;
  cancelAnimationFrame(playback);
  setPlayback(null);
  rememberMoment(false);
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
  const rest = hasNote ? 2000 : from === 0 ? 0 : 900;
  const glide = Math.min(1200, Math.max(50, (placeOf(to) - placeOf(from)) * 12000));
  return { from, to, start: began + rest, end: began + rest + glide };
}

function play() {
  if (cursor === lastInstant) moveTo(0);
  let leg = planLeg(cursor, performance.now());
  /** @param {number} now */
  const tick = (now) => {
    if (now >= leg.end) {
      moveTo(leg.to, true);
      rememberMoment(false);
      if (cursor === lastInstant) return pause();
      leg = planLeg(cursor, now);
    } else if (now > leg.start && !reducedMotion.matches) {
      const share = (now - leg.start) / (leg.end - leg.start);
      moveTo(instantAt(seconds[leg.from] + share * (seconds[leg.to] - seconds[leg.from])), true);
    }
    playback = requestAnimationFrame(tick);
  };
  setPlayback(requestAnimationFrame(tick));
}

const toggle = () => (playback === null ? play() : pause());
const forward = () => goTo(stepAfter(cursor), true);
const back = () => goTo(stepBefore(cursor));

scrubber.addEventListener("input", () => {
  const place = scrubber.valueAsNumber / Number(scrubber.max);
  goTo(place === 1 ? lastInstant : instantAt(pageData.from + place * (pageData.to - pageData.from)));
});
