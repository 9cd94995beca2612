"use strict";
// Shows a deck one slide at a time. Go has already drawn every slide and frame.
{
  /** @typedef {{elements: string[], frames: number[][], holds: number[]}} Motion */

  /**
   * @param {ParentNode} parent
   * @param {string} selector
   */
  const part = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

  const slides = [...document.querySelectorAll(".slide")].map((element) => {
    const picture = part(element, "svg");
    return { element, picture, still: picture.innerHTML, notes: part(element, ".notes"), motion: element.querySelector("script") };
  });
  const classes = document.body.classList;
  let current = 0;
  let frameTimer = 0;
  let pointerTimer = 0;
  /** @type {Window | null} */
  let speaker = null;
  let speakerSince = 0;

  const stopMotion = () => {
    if (frameTimer) slides[current].picture.innerHTML = slides[current].still;
    clearTimeout(frameTimer);
    frameTimer = 0;
  };

  const playMotion = () => {
    const { picture, motion } = slides[current];
    stopMotion();
    if (!motion) return;
    /** @type {Motion} */
    const { elements, frames, holds } = JSON.parse(motion.textContent);
    /** @param {number} n */
    const showFrame = (n) => {
      if (n === frames.length) {
        stopMotion();
        return;
      }
      picture.innerHTML = frames[n].map((i) => elements[i]).join("");
      frameTimer = setTimeout(() => showFrame(n + 1), holds[n]);
    };
    showFrame(0);
  };

  const updateClock = () => {
    if (!speaker || speaker.closed) return;
    const minutes = Math.floor((Date.now() - speakerSince) / 60000);
    part(speaker.document, "p").textContent = `Slide ${current + 1} of ${slides.length}, after ${minutes} min`;
  };

  const updateSpeaker = () => {
    if (!speaker || speaker.closed) return;
    const [now, next] = [current, current + 1].map((n) => {
      const copy = /** @type {Element} */ (slides[current].picture.cloneNode());
      copy.innerHTML = slides[n]?.still ?? "";
      return copy;
    });
    const definitions = part(document, "#definitions").cloneNode(true);
    speaker.document.body.replaceChildren(document.createElement("p"), now, next, slides[current].notes.cloneNode(true), definitions);
    updateClock();
  };

  /**
   * @param {number} n
   * @param {boolean} play whether a slide that moves plays, or shows its last picture at once
   */
  const show = (n, play) => {
    stopMotion();
    slides[current].element.classList.remove("current");
    current = Math.min(Math.max(n, 0), slides.length - 1);
    slides[current].element.classList.add("current");
    classes.remove("blank");
    part(document, "#count").textContent = `${current + 1} / ${slides.length}`;
    part(document, "#replay").toggleAttribute("disabled", !slides[current].motion);
    history.replaceState(null, "", `#${current + 1}`);
    updateSpeaker();
    if (play && !matchMedia("(prefers-reduced-motion: reduce)").matches) playMotion();
  };

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const onButton = event.target instanceof HTMLButtonElement && (event.key === " " || event.key === "Enter");
    const action = actions[keys[event.key]];
    if (!action || onButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };

  const openSpeaker = () => {
    if (speaker && !speaker.closed) {
      speaker.focus();
      return;
    }
    speaker = window.open("", "", "popup,width=1100,height=750");
    if (!speaker) { // the browser blocks new windows
      classes.add("with-notes");
      return;
    }
    speakerSince = Date.now();
    speaker.document.title = document.title;
    speaker.document.head.append(part(document, "style").cloneNode(true));
    speaker.document.body.className = "speaker";
    speaker.addEventListener("keydown", onKey);
    updateSpeaker();
  };

  /** @type {Record<string, () => unknown>} */
  const actions = {
    next: () => show(current + 1, current + 1 < slides.length),
    previous: () => show(current - 1, false),
    first: () => show(0, false),
    last: () => show(slides.length - 1, false),
    replay: playMotion,
    skip: stopMotion,
    notes: () => classes.toggle("with-notes"),
    blank: () => classes.toggle("blank"),
    speaker: openSpeaker,
    full: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  };

  // Clickers send PageDown and PageUp or the arrows, and "." or "b" to blank the screen.
  /** @type {Record<string, string>} */
  const keys = {
    ArrowRight: "next", ArrowDown: "next", PageDown: "next", " ": "next", Enter: "next",
    ArrowLeft: "previous", ArrowUp: "previous", PageUp: "previous", Backspace: "previous",
    Home: "first", End: "last", r: "replay", Escape: "skip", n: "notes", b: "blank", ".": "blank", s: "speaker", f: "full",
  };

  const showAddressed = () => show((parseInt(location.hash.slice(1), 10) || 1) - 1, true);

  addEventListener("keydown", onKey);
  addEventListener("hashchange", showAddressed);
  addEventListener("pagehide", () => speaker?.close());
  addEventListener("pointermove", () => {
    classes.add("pointing");
    clearTimeout(pointerTimer);
    pointerTimer = setTimeout(() => classes.remove("pointing"), 2000);
  });
  for (const button of document.querySelectorAll("nav button")) button.addEventListener("click", actions[button.id]);
  for (const { picture } of slides) {
    // The picture's own elements are replaced while it plays, so a click on one might never complete.
    picture.addEventListener("pointerup", (event) => {
      if (event.button === 0 && getSelection()?.isCollapsed) actions[event.clientX < innerWidth / 4 ? "previous" : "next"]();
    });
  }
  setInterval(updateClock, 5000);
  classes.add("running");
  showAddressed();
}
