// A lane's cluster view as SVG. Go has decided every place, size and colour; this draws them, and moves the tokens.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** How long a token takes over its whole path, in milliseconds. */
const flightTime = 550;
/** How many tokens are shown of those that came and went within one step. */
const maxPassing = 8;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svgElement(tag, attributes = {}) {
  const e = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) e.setAttribute(name, String(value));
  return e;
}

/** @param {Shape} shape */
const colorOf = (shape) => `var(--${shape.tone ?? "ink"})`;
/** @param {Shape} shape */
const isToken = (shape) => shape.kind === "token" || shape.kind === "dropped";
/** @param {Pose} pose */
const shapesOf = (pose) => pageData.atlas.groups[pose.group ?? 0].map((index) => pageData.atlas.shapes[index]);
/** @param {Shape} shape */
const pathOf = (shape) => pageData.atlas.paths[shape.path ?? 0];
/** @param {PoseAt} keyframe */
const poseChange = ([from, group, description, target, percent]) => ({ from, value: { group, description, target, progress: percent / 100 } });
/** @param {Point[]} path */
const pointsOf = (path) => path.map((p) => `${p.x},${p.y}`).join(" ");

/**
 * Returns the transform that puts a token at a share of a path's length.
 * @param {Point[]} path
 * @param {number} share
 */
function along(path, share) {
  const lengths = path.slice(1).map((p, i) => Math.hypot(p.x - path[i].x, p.y - path[i].y));
  let left = share * lengths.reduce((sum, length) => sum + length, 0);
  let i = 0;
  while (i < lengths.length && left >= lengths[i]) left -= lengths[i++];
  const [from, to = from] = path.slice(i);
  const part = left / (lengths[i] ?? Infinity);
  return `translate(${from.x + (to.x - from.x) * part}px, ${from.y + (to.y - from.y) * part}px)`;
}

/**
 * @param {SVGElement} e
 * @param {Shape} shape
 */
function stroked(e, shape) {
  const width = shape.border ?? 0;
  Object.assign(e.style, { stroke: colorOf(shape), strokeWidth: width, strokeDasharray: shape.dashed ? `${2.5 * width} ${2 * width}` : "" });
  return e;
}

const pictureFont = 'Arial, "Liberation Sans", Helvetica, sans-serif';
const textMeasurer = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * Returns the width of a text in this browser's font, without making it lay the page out.
 * @param {Shape} shape
 */
function widthOf({ text = "", size = 0, bold }) {
  textMeasurer.font = `${bold ? 700 : 400} 100px ${pictureFont}`;
  return (textMeasurer.measureText(text).width * size) / 100;
}

/** @param {Shape} shape */
function drawArrow(shape) {
  const path = pathOf(shape);
  const [before, tip] = path.slice(-2);
  const size = 5 + 2.6 * (shape.border ?? 0);
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const neck = { x: tip.x - 0.8 * size * Math.cos(angle), y: tip.y - 0.8 * size * Math.sin(angle) };
  const head = svgElement("path", { d: `M0 0L${-size} ${size / 2}V${-size / 2}Z`, transform: `translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})` });
  head.style.fill = colorOf(shape);
  const line = stroked(svgElement("polyline", { points: pointsOf([...path.slice(0, -1), neck]) }), shape);
  return [svgElement("polyline", { class: "reach", points: pointsOf(path) }), line, head];
}

/** @param {Shape} shape */
function drawToken(shape) {
  const [token, r] = [svgElement("g", { class: "token" }), shape.radius ?? 0];
  token.classList.toggle("dropped", shape.kind === "dropped");
  token.style.color = colorOf(shape);
  const cross = `M${-r} ${-r}L${r} ${r}M${-r} ${r}L${r} ${-r}`;
  token.append(svgElement("circle", { class: "reach", r: 1.2 * r }), svgElement("circle", { class: "disc", r }));
  if (shape.kind === "dropped") token.append(svgElement("path", { class: "cross halo", d: cross }), svgElement("path", { class: "cross", d: cross }));
  return token;
}

/**
 * @param {Shape} shape
 * @returns {SVGElement[]}
 */
function drawShape(shape) {
  const { x = 0, y = 0, w = 0, h = 0, fill = 0 } = shape;
  switch (shape.kind) {
    case "box": {
      const box = stroked(svgElement("rect", { class: "box", x, y, width: w, height: h, rx: shape.radius ?? 0 }), shape);
      box.style.fill = fill ? `color-mix(in srgb, ${colorOf(shape)} ${100 * fill}%, var(--paper))` : "transparent";
      return [box];
    }
    case "bar": {
      const level = svgElement("rect", { x, y, width: w * fill, height: h });
      level.style.fill = colorOf(shape);
      return [svgElement("rect", { class: "trough", x, y, width: w, height: h }), level];
    }
    case "text": {
      const text = svgElement("text", { x, y, dy: "0.35em", "font-size": shape.size ?? 0, "font-weight": shape.bold ? 700 : 400 });
      text.style.fill = colorOf(shape);
      text.textContent = shape.text ?? "";
      // Go has made room for a font like Arial. A wider substitute would run out of its box.
      if (widthOf(shape) > w) {
        text.setAttribute("textLength", String(w));
        text.setAttribute("lengthAdjust", "spacingAndGlyphs");
      }
      return [text];
    }
    case "arrow":
      return drawArrow(shape);
    case "cut":
      return [stroked(svgElement("polyline", { points: pointsOf(pathOf(shape)) }), shape)];
    default:
      return [drawToken(shape)];
  }
}

/**
 * Moves a token along its path. One that will be dropped is a disc until it gets there.
 * @param {Element} token
 * @param {Point[]} path
 * @param {number} from a share of the path
 * @param {number} to
 */
async function fly(token, path, from, to, delay = 0) {
  const frames = Array.from({ length: 25 }, (_, i) => ({ transform: along(path, from + ((to - from) * i) / 24) }));
  token.classList.add("flying");
  const flight = token.animate(frames, { duration: 120 + Math.abs(to - from) * flightTime, delay, fill: "backwards" });
  await new Promise((resolve) => {
    flight.onfinish = resolve;
    flight.oncancel = resolve;
  });
  token.classList.remove("flying");
}

/**
 * Shows the rest of the journey of a token that is no longer in the picture.
 * @param {SVGElement} layer
 * @param {Pose} last its last pose
 * @param {number} from
 * @param {number} delay
 */
async function pass(layer, last, from, delay) {
  const [shape] = shapesOf(last);
  const token = drawToken(shape);
  token.style.transform = along(pathOf(shape), 1);
  layer.append(token);
  await fly(token, pathOf(shape), from, 1, delay);
  token.animate({ opacity: [1, 0] }, { duration: shape.kind === "dropped" ? 600 : 100 }).onfinish = () => token.remove();
}

/**
 * Draws a pose in a thing's element.
 * @param {SVGElement} g
 * @param {Pose} pose
 * @param {Pose} was
 * @param {boolean} moving whether a token travels to its new place
 */
function drawPose(g, pose, was, moving) {
  const shapes = shapesOf(pose);
  const description = pageData.atlas.descriptions[pose.description ?? 0];
  // A token that is in flight must keep its element, though its label changes.
  const keptToken = isToken(shapes[0]) && shapesOf(was)[0] === shapes[0] && g.querySelector(".token");
  for (const old of [...g.children]) if (old !== keptToken) old.remove();
  g.append(...shapes.slice(keptToken ? 1 : 0).flatMap(drawShape));
  if (description) {
    const tooltip = svgElement("title");
    tooltip.textContent = description;
    g.append(tooltip);
  }
  g.setAttribute("role", pose.target ? "button" : description ? "img" : "presentation");
  g.classList.toggle("pickable", Boolean(pose.target));
  if (pose.target) g.dataset.target = JSON.stringify(pageData.atlas.targets[pose.target]);
  else delete g.dataset.target;
  if (!isToken(shapes[0])) return;
  const [token, path, from, to] = [find(g, ".token"), pathOf(shapes[0]), was.progress ?? 0, pose.progress ?? 0];
  token.style.transform = along(path, to);
  if (!moving) {
    for (const flight of token.getAnimations()) flight.cancel();
  } else if (from !== to && token.getAnimations().length === 0) {
    void fly(token, path, from, to);
  }
}

/**
 * Lets the user pick the things of a picture. Tab stops at one of them, and the up and down arrows move between them.
 * @param {SVGElement} svg
 * @param {HTMLElement} detail shows the description of the thing that has the focus
 * @param {Lane} lane
 * @returns {() => void} updates the Tab stop and the description, after the picture has changed
 */
function makePickable(svg, detail, lane) {
  const things = () => /** @type {SVGElement[]} */ ([...svg.querySelectorAll(".pickable")]);
  /** @param {Event} e */
  const thingOf = (e) => /** @type {SVGElement | null} */ (/** @type {Element} */ (e.target).closest(".pickable"));
  /** @type {SVGElement | null} */
  let stop = null;
  const update = () => {
    const all = things();
    if (!stop || !all.includes(stop)) stop = all[0] ?? null;
    for (const thing of all) thing.setAttribute("tabindex", thing === stop ? "0" : "-1");
    detail.textContent = (document.activeElement === stop && stop?.querySelector("title")?.textContent) || "";
  };
  /** @param {SVGElement} thing */
  const pick = (thing) => {
    thing.focus({ preventScroll: true });
    for (const callback of pickCallbacks) callback(lane.name, JSON.parse(String(thing.dataset.target)), thing);
  };
  // These are on the parent, because an SVG element with a focus listener becomes a Tab stop.
  const view = /** @type {HTMLElement} */ (svg.parentElement);
  view.addEventListener("focusin", (e) => {
    stop = thingOf(e) ?? stop;
    update();
  });
  view.addEventListener("focusout", () => detail.replaceChildren());
  view.addEventListener("click", (e) => {
    const thing = thingOf(e);
    if (thing) pick(thing);
  });
  view.addEventListener("keydown", (e) => {
    const [thing, all] = [thingOf(e), things()];
    if (!thing || !["Enter", "ArrowDown", "ArrowUp"].includes(e.key)) return;
    e.preventDefault();
    if (e.key === "Enter") pick(thing);
    else all.at((all.indexOf(thing) + (e.key === "ArrowDown" ? 1 : -1)) % all.length)?.focus();
  });
  return update;
}

/**
 * @param {HTMLElement} view
 * @param {Lane} lane
 * @returns {View}
 */
function newClusterView(view, lane) {
  if (!lane.picture) return () => {};
  const { width, height, things: tracks } = lane.picture;
  const label = `The cluster in ${lane.name}. The up and down arrows move between its parts, and Enter picks one.`;
  const svg = svgElement("svg", { class: "picture", viewBox: `0 0 ${width} ${height}`, "font-family": pictureFont, role: "group", "aria-label": label });
  const [layer, passing] = [svgElement("g"), svgElement("g", { class: "passing", "aria-hidden": "true" })];
  svg.append(layer, passing);
  view.prepend(svg);
  view.style.setProperty("--aspect", String(width / height));
  const updateFocus = makePickable(svg, find(view, ".detail"), lane);
  /** @type {{track: Track<Pose>, index: number, g?: SVGElement}[]} */
  const things = tracks.map((track) => ({ track: track.map(poseChange), index: -1 }));
  let drawnAt = -1;

  return (cursor, _, stepping) => {
    if (cursor === drawnAt) return;
    const moving = stepping && cursor > drawnAt && !reducedMotion.matches;
    if (!moving) passing.replaceChildren();
    drawnAt = cursor;
    const hadFocus = svg.contains(document.activeElement);
    /** @type {{last: Pose, from: number}[]} */
    const passed = [];
    /** @type {SVGElement | undefined} */
    let below;
    for (const thing of things) {
      const index = countUpTo(thing.track, cursor, (change) => change.from) - 1;
      if (index !== thing.index) {
        const [was = {}, pose = {}] = [thing.track[thing.index]?.value, thing.track[index]?.value];
        thing.index = index;
        if (pose.group) {
          thing.g ??= svgElement("g");
          drawPose(thing.g, pose, was, moving);
          if (!thing.g.isConnected) layer.insertBefore(thing.g, below ? below.nextSibling : layer.firstChild);
        } else {
          thing.g?.remove();
          thing.g = undefined;
          const [last, from] = [thing.track[index - 1]?.value, was.progress ?? 0];
          if (moving && last && isToken(shapesOf(last)[0]) && from < 1) passed.push({ last, from });
        }
      }
      below = thing.g ?? below;
    }
    const room = Math.max(maxPassing - passing.childElementCount, 0);
    for (const [i, { last, from }] of passed.slice(0, room).entries()) void pass(passing, last, from, 60 * i);
    updateFocus();
    if (hadFocus && !svg.contains(document.activeElement)) /** @type {SVGElement | null} */ (svg.querySelector('[tabindex="0"]'))?.focus({ preventScroll: true });
  };
}
