// Starts the page, and offers `player` to the script of a live page.

/** @type {PickCallback[]} */
const pickCallbacks = [];
/** @type {(() => void)[]} */
const navigateCallbacks = [];

/** @type {Player} */
const player = {
  load(data) {
    pageData = data;
    buildPage();
    restoreMoment();
  },
  time: () => pageData.seconds[cursor],
  lane: () => (pageData.lanes.find((lane) => lane.name === address.get("lane")) ?? pageData.lanes[0]).name,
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

function restoreMoment() {
  pause();
  moveTo(instantAt(Number(address.get("t")) || 0));
}

onAddressChange(() => {
  restoreMoment();
  for (const callback of navigateCallbacks) callback();
});

player.load(pageData);
