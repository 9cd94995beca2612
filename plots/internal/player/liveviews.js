// The elements of a live page. Each function draws what the engine sent, and reports what the user does.

/**
 * @param {string} text
 * @param {() => void} action
 */
function liveButton(text, action, id = "", title = "") {
  const button = element("button", "", text, title);
  if (id) button.id = id;
  button.setAttribute("type", "button");
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function liveGroup(tag, className, ...children) {
  const group = element(tag, className);
  group.append(...children);
  return group;
}

/**
 * Returns a function that draws sliders. It keeps their elements while it can, or a drag would end at each rerun.
 * @param {HTMLElement} parent
 * @param {(edit: LiveEdit) => void} onMove
 * @returns {(sliders: LiveSlider[]) => void}
 */
function slidersView(parent, onMove) {
  let drawn = "";
  /** @type {((slider: LiveSlider) => void)[]} */
  let updates = [];

  /** @param {LiveSlider} slider */
  function add(slider) {
    const input = document.createElement("input");
    const value = element("b");
    const showValue = () => {
      value.textContent = slider.values[input.valueAsNumber];
      input.setAttribute("aria-valuetext", value.textContent);
    };
    input.type = "range";
    input.autocomplete = "off";
    input.setAttribute("aria-label", slider.label);
    input.addEventListener("input", () => {
      showValue();
      onMove({ slide: slider.path, value: slider.values[input.valueAsNumber] });
    });
    parent.append(liveGroup("label", "", element("span", "", slider.label, slider.path), value, input));
    return (/** @type {LiveSlider} */ latest) => {
      slider = latest;
      input.max = String(slider.values.length - 1);
      input.valueAsNumber = slider.current;
      showValue();
    };
  }

  return (sliders) => {
    const names = JSON.stringify(sliders.map((s) => [s.path, s.label]));
    if (names !== drawn) {
      parent.replaceChildren();
      updates = sliders.map(add);
      drawn = names;
    }
    for (const [i, slider] of sliders.entries()) updates[i](slider);
  };
}

/**
 * @param {LiveRun["changes"]} changes
 * @param {(edit: LiveEdit) => void} onEdit
 */
function changeItems(changes, onEdit) {
  return changes.map(({ text, missed }, i) => {
    const remove = liveButton("×", () => onEdit({ remove: i + 1 }));
    remove.setAttribute("aria-label", "Remove: " + text);
    return liveGroup("li", missed ? "missed" : "", element("span", "", missed ? text + " It hit nothing." : text), remove);
  });
}

/** @param {LiveProblem} problem */
function problemItem({ where, source, what, hint }) {
  const item = liveGroup("div", "problem", element("b", "", where ? `${where}: ${what}` : what));
  if (source) item.append(element("pre", "", source));
  if (hint) item.append(element("p", "", hint));
  return item;
}

/**
 * Opens a dialog, beside an element if one is given.
 * @param {string} title
 * @param {Node[]} content
 * @param {Element} [beside]
 */
function openLiveDialog(title, content, beside) {
  const dialog = document.createElement("dialog");
  const heading = element("h2", "", title);
  const close = liveButton("×", () => dialog.close());
  heading.id = "live-dialog-title";
  close.setAttribute("aria-label", "Close");
  close.className = "close";
  dialog.id = "live-dialog";
  dialog.setAttribute("aria-labelledby", heading.id);
  dialog.append(liveGroup("div", "", heading, ...content, close));
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (e) => {
    if (e.target === dialog) dialog.close(); // the click was on the backdrop
  });
  dialog.addEventListener("keydown", (e) => e.stopPropagation()); // what is typed here is no shortcut
  document.getElementById(dialog.id)?.remove();
  document.body.append(dialog);
  dialog.showModal();
  if (beside?.isConnected) {
    const { left, right, top } = beside.getBoundingClientRect();
    const fitsRight = right + dialog.offsetWidth + 16 < innerWidth;
    dialog.classList.add("beside");
    dialog.style.setProperty("--left", Math.max(8, fitsRight ? right + 8 : left - dialog.offsetWidth - 8) + "px");
    dialog.style.setProperty("--top", Math.max(8, Math.min(top, innerHeight - dialog.offsetHeight - 8)) + "px");
  }
  return dialog;
}

/** Whether the user last asked for an offer in every lane. */
let offerEverywhere = false;

/**
 * @param {LiveOffer[]} offers
 * @param {(edit: LiveEdit) => void} onChoose
 */
function offerList(offers, onChoose) {
  const buttons = offers.map(({ text, here, everywhere }) => liveButton(text, () => onChoose({ add: (offerEverywhere && everywhere) || here })));
  const list = liveGroup("div", "offers", ...buttons);
  if (offers.some((offer) => offer.everywhere)) {
    const checkbox = document.createElement("input");
    checkbox.type = "checkbox";
    checkbox.checked = offerEverywhere;
    checkbox.addEventListener("change", () => {
      offerEverywhere = checkbox.checked;
    });
    list.append(liveGroup("label", "", checkbox, "Do the same in the other lanes"));
  }
  return list;
}

/**
 * Returns a form for any action, with options that the user can edit.
 * @param {LiveChoices} choices
 * @param {(edit: LiveEdit) => void} onChoose
 */
function actionForm({ actions, at }, onChoose) {
  const select = document.createElement("select");
  const options = document.createElement("input");
  const doc = element("p");
  const showAction = () => {
    const action = actions[select.selectedIndex];
    options.value = action.example;
    doc.textContent = `${action.doc} It takes ${action.keys.join(", ")}.`;
  };
  select.append(...actions.map((action) => element("option", "", action.name)));
  select.addEventListener("change", showAction);
  options.spellcheck = false;
  options.autocapitalize = "off";
  showAction();
  const form = liveGroup("form", "", liveGroup("label", "", "Action", select), liveGroup("label", "", "Options", options), doc, element("button", "", "Inject in every lane"));
  form.addEventListener("submit", (e) => {
    e.preventDefault();
    onChoose({ inject: actions[select.selectedIndex], options: options.value, at });
  });
  return form;
}

/**
 * Opens the menu of what can be injected. It stays open if the choice is refused, so that nothing typed is lost.
 * @param {LiveChoices} choices
 * @param {(edit: LiveEdit) => Promise<LiveProblem[]>} check
 * @param {(edit: LiveEdit) => void} onChoose
 * @param {Element} [beside]
 */
function openChoices(choices, check, onChoose, beside) {
  const refusal = element("div");
  refusal.setAttribute("role", "alert");
  /** @param {LiveEdit} edit */
  const choose = (edit) => {
    dialog.close();
    onChoose(edit);
  };
  const form = actionForm(choices, async (edit) => {
    const problems = await check(edit);
    refusal.replaceChildren(...problems.map(problemItem));
    if (problems.length === 0 && dialog.open) choose(edit);
  });
  form.append(refusal);
  const content = choices.offers.length === 0 ? [form] : [offerList(choices.offers, choose), liveGroup("details", "", element("summary", "", "Other actions"), form)];
  const dialog = openLiveDialog(choices.title, content, beside);
}

/**
 * @param {LiveWhy} why
 * @param {(time: number) => void} onSeek
 */
function openWhy({ title, sections }, onSeek) {
  /** @param {LiveLine} line */
  function lineItem({ label, at, text }) {
    if (at === undefined) return liveGroup("li", "", element("b", "", label), element("span", "", text));
    const seekThere = () => {
      dialog.close();
      onSeek(at);
    };
    return liveGroup("li", "", liveButton(label, seekThere, "", "Go to this time"), element("span", "", text));
  }
  const content = sections.flatMap(({ heading, lines }) => [element("h3", "", heading), liveGroup("ol", "", ...lines.map(lineItem))]);
  const dialog = openLiveDialog(title, content.length > 0 ? content : [element("p", "", "Nothing has happened yet.")]);
  dialog.classList.add("why");
}

/** @param {{name: string, text: string}} file */
function saveFile({ name, text }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
