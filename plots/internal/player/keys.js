// The keyboard, and the presenter's switches.

const isFutureHidden = () => address.get("future") === "hidden";

function toggleFuture() {
  setAddress({ future: isFutureHidden() ? null : "hidden" }, false);
  drawFuture();
}

function drawFuture() {
  document.body.classList.toggle("no-future", isFutureHidden());
  byId("future").setAttribute("aria-pressed", String(isFutureHidden()));
  // The next lesson of a site must not open with its ending in sight.
  for (const link of document.querySelectorAll("a")) {
    if (link.getAttribute("href")?.startsWith("./")) link.setAttribute("href", String(link.getAttribute("href")).split("#")[0] + (isFutureHidden() ? "#future=hidden" : ""));
  }
}

function togglePair() {
  if (!canPair()) return;
  setAddress({ view: isPaired() ? "one" : "two" }, false);
  redraw();
}

/** @type {Map<string, () => void>} */
const keys = new Map([
  ["ArrowRight", forward],
  ["PageDown", forward],
  ["ArrowLeft", back],
  ["PageUp", back],
  [" ", toggle],
  ["Home", () => jumpTo(0)],
  ["End", () => jumpTo(lastInstant)],
  ["h", toggleFuture],
  ["H", toggleFuture],
  ["s", togglePair],
]);
for (let i = 0; i < 9; i++) keys.set(String(i + 1), () => selectLane((pageData.lanes[i] ?? selectedLane()).name));

/**
 * Reports whether a key is left to scroll the page, because the reader is in the text below the player.
 * @param {string} key
 */
function scrolls(key) {
  const { top, bottom } = byId("stage").getBoundingClientRect();
  if (key === "PageUp" || key === "Home") return top < -1;
  if (key === "PageDown" || key === "End" || key === " ") return top < -1 && bottom < innerHeight - 1;
  return bottom < innerHeight / 2;
}

/**
 * Reports whether the control that has the focus needs a key for itself. A clicker's PageUp and PageDown step anyway.
 * @param {KeyboardEvent} e
 */
function isTaken(e) {
  if (!(e.target instanceof Element)) return false;
  if (e.target.closest("dialog")) return true;
  if (e.key === " ") return e.target.closest("button, select") !== null;
  return e.target.matches("input:not(#scrubber)") && !e.key.startsWith("Page");
}

document.addEventListener("keydown", (e) => {
  const action = keys.get(e.key);
  if (!action || e.defaultPrevented || e.altKey || e.ctrlKey || e.metaKey || isTaken(e) || scrolls(e.key)) return;
  e.preventDefault();
  action();
});

for (const [id, action] of Object.entries({ back, play: toggle, forward, future: toggleFuture, pair: togglePair })) {
  byId(id).addEventListener("click", (e) => {
    // If a button kept the focus after a mouse click, Space would press it and not start playback.
    if (e.detail > 0) byId(id).blur();
    action();
  });
}

// Following these links would replace the fragment, which holds the page's state.
for (const id of ["lesson", "results"]) {
  byId("to-" + id).addEventListener("click", (e) => {
    e.preventDefault();
    byId(id).scrollIntoView();
    byId(id).focus({ preventScroll: true });
  });
}
