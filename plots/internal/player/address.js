// The page's state in the URL's fragment, as in #t=10.5&lane=edge. A fragment works from a disk, and no server sees it.

/** Browsers refuse more than about ten changes to the history in a second. */
const addressInterval = 120;

let address = new URLSearchParams(location.hash.slice(1));
let addressWrittenAt = -Infinity;
/** @type {number | undefined} The timer of a change that is not yet written. */
let addressTimer;

/** @param {"pushState" | "replaceState"} method */
function writeAddress(method) {
  clearTimeout(addressTimer);
  addressTimer = undefined;
  addressWrittenAt = performance.now();
  const fragment = String(address);
  if (fragment !== location.hash.slice(1)) history[method](null, "", location.pathname + location.search + (fragment && "#" + fragment));
}

function flushAddress() {
  if (addressTimer !== undefined) writeAddress("replaceState");
}

/**
 * Sets parameters of the URL. An empty value removes one.
 * @param {Record<string, string | null>} values
 * @param {boolean} push whether Back returns to the state before this change
 */
function setAddress(values, push) {
  if (push) flushAddress();
  for (const [name, value] of Object.entries(values)) {
    if (value) address.set(name, value);
    else address.delete(name);
  }
  if (push) writeAddress("pushState");
  else if (performance.now() - addressWrittenAt >= addressInterval) writeAddress("replaceState");
  else addressTimer ??= setTimeout(flushAddress, addressInterval);
}

/** @param {() => void} callback runs after Back, Forward, or an edit of the fragment */
function onAddressChange(callback) {
  addEventListener("popstate", () => {
    clearTimeout(addressTimer);
    addressTimer = undefined;
    address = new URLSearchParams(location.hash.slice(1));
    callback();
  });
}

// A link that is followed at once must leave the latest moment in the history.
addEventListener("click", flushAddress, { capture: true });
