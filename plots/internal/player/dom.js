"use strict";
// The run's data, and the helpers that the other scripts build the page with.

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function find(parent, selector) {
  const found = /** @type {HTMLElement | null} */ (parent.querySelector(selector));
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @param {string} id */
const byId = (id) => find(document, "#" + id);

/** @type {PageData} */
let pageData = JSON.parse(byId("data").textContent);

/** @param {string} id */
function fromTemplate(id) {
  const template = /** @type {HTMLTemplateElement} */ (byId(id));
  return /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
}

/**
 * Everything from the run enters the page as text, never as markup.
 * @param {string} tag
 */
function element(tag, className = "", text = "", title = "") {
  const e = document.createElement(tag);
  if (className) e.className = className;
  if (title) e.title = title;
  e.textContent = text;
  return e;
}

/**
 * @param {string} className
 * @param {number} place from 0 to 1
 */
function placed(className, place, text = "", title = "") {
  const e = element("span", className, text, title);
  e.style.setProperty("--place", String(place));
  return e;
}

/**
 * Counts the items whose key is at most a limit. The keys must be in ascending order.
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @param {(item: T) => number} keyOf
 */
function countUpTo(items, limit, keyOf) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @template T
 * @param {Track<T>} track
 * @param {number} index of an instant
 */
const valueAt = (track, index) => track[countUpTo(track, index, (change) => change.from) - 1].value;

/**
 * Returns a view that draws a track's value whenever the value changes.
 * @template T
 * @param {Track<T>} track
 * @param {(value: T) => void} draw
 * @returns {View}
 */
function follow(track, draw) {
  let drawn = -1;
  return (cursor) => {
    const index = countUpTo(track, cursor, (change) => change.from) - 1;
    if (index !== drawn) draw(track[index].value);
    drawn = index;
  };
}

/** @param {string[]} texts */
const longest = (texts) => String(Math.max(0, ...texts.map((text) => text.length)));
