// The controls of a live page, in #live. They use the page only through `player`, which data.d.ts declares.
// The engine makes every decision: this script forwards what the user does, and draws the answer.

/** @param {LiveSettings} settings */
function startLive(settings) {
  /** The URL's parameter for the experiment. */
  const param = "x";
  /** In milliseconds: how long a run may take before it shows Cancel, and before a newer edit replaces it. */
  const [noticeAfter, replaceAfter] = [300, 1500];
  /** While a slider moves, only the cursor's moment is drawn. The rest follows when it has been still for this long. */
  const completeAfter = 150;

  /** What the page shows. Questions are about this, and edits are made to it. */
  let shown = { source: settings.source, experiment: "", sliders: settings.sliders, changes: 0, partial: false };
  /** @type {{experiment?: string, edits: LiveEdit[]} | null} The run to start next. */
  let wanted = null;
  /** @type {{abort: AbortController, began: number} | null} The request that the engine is working on. */
  let current = null;
  /** The slider whose moves make one entry in the history. */
  let lastSlid = "";
  /** @type {Promise<void> | null} The runs in progress, one after another. */
  let runs = null;
  /** @type {number | undefined} */
  let completeTimer;

  const status = element("p");
  const runProblems = element("div");
  const fileProblems = element("div");
  const changes = element("ol");
  const sliders = element("div");
  const cancelButton = liveButton("Cancel", cancel, "live-cancel");
  const undoButton = liveButton("Undo", undo, "live-undo", "Undo the last change (u)");
  const resetButton = liveButton("Reset", () => edit({ reset: true }), "live-reset", "Remove all changes");
  const drawSliders = slidersView(sliders, edit);

  const compiled = settings.wasm ? compileEngine(settings.wasm) : null;
  const transport = compiled ? workerTransport(String(settings.worker), compiled) : serverTransport(String(settings.server));
  let loading = compiled !== null;

  /**
   * Sends one request. It returns null if the request was cancelled.
   * @param {Record<string, unknown>} request
   * @returns {Promise<LiveResponse | null>}
   */
  async function send(request) {
    const abort = new AbortController();
    current = { abort, began: performance.now() };
    byId("live").setAttribute("aria-busy", "true");
    const notice = setTimeout(() => {
      status.textContent = loading ? "Loading the simulator…" : "Running…";
      cancelButton.hidden = false;
    }, noticeAfter);
    try {
      const body = { ...shown.source, experiment: shown.experiment, time: player.time(), lane: player.lane(), ...request };
      return JSON.parse(await transport(JSON.stringify(body), abort.signal));
    } catch (error) {
      if (abort.signal.aborted) return null;
      const hint = settings.server ? "Check that `loopsim serve` is still running." : "";
      return { problems: [{ what: `The simulator did not answer: ${error instanceof Error ? error.message : error}`, hint }] };
    } finally {
      clearTimeout(notice);
      current = null;
      if (!abort.signal.aborted) status.textContent = "";
      if (document.activeElement === cancelButton) undoButton.focus();
      cancelButton.hidden = true;
      byId("live").setAttribute("aria-busy", "false");
    }
  }

  /**
   * Asks for a run. While the engine is busy, edits gather, and the next run has them all.
   * @param {{experiment?: string, edits: LiveEdit[]}} run
   */
  function want(run) {
    wanted = run;
    startRuns();
    if (current) setTimeout(replaceStale, Math.max(0, current.began + replaceAfter - performance.now()), current.abort);
  }

  /** @param {AbortController} abort */
  function replaceStale(abort) {
    if (wanted && current?.abort === abort && !loading) abort.abort("replaced");
  }

  /** @param {LiveEdit} change */
  function edit(change) {
    want({ experiment: wanted?.experiment, edits: [...(wanted?.edits ?? []), change] });
  }

  function startRuns() {
    if (runs || current) return;
    clearTimeout(completeTimer);
    runs = runWanted().finally(() => {
      runs = null;
      if (wanted) startRuns();
      else if (shown.partial) completeTimer = setTimeout(complete, completeAfter);
    });
  }

  /** Replaces one moment's data with that of the whole run. */
  function complete() {
    if (runs || current || !shown.partial) return;
    runs = send({ op: "run" }).then((response) => {
      runs = null;
      if (response?.data) {
        shown.partial = false;
        player.load(response.data);
      }
      if (response?.problems) showProblems(runProblems, response.problems);
      if (wanted) startRuns();
    });
  }

  async function runWanted() {
    while (wanted) {
      const { experiment = shown.experiment, edits } = wanted;
      const source = settings.source;
      wanted = null;
      const pending = send({ ...source, op: "run", experiment, edits, momentOf: sliderOf(edits) ? player.shown() : undefined });
      const signal = current?.abort.signal;
      const response = await pending;
      if (response) drawRun(response, source, edits);
      else if (signal?.reason === "replaced") keepEdits(experiment, edits);
    }
    drawSliders(shown.sliders);
  }

  /**
   * Returns the path of the slider that the last of some edits moved, or "".
   * @param {LiveEdit[]} edits
   */
  function sliderOf(edits) {
    const last = edits.at(-1);
    return last && "slide" in last ? last.slide : "";
  }

  /**
   * Puts the edits of a run that was replaced before the newer ones.
   * @param {string} experiment
   * @param {LiveEdit[]} edits
   */
  function keepEdits(experiment, edits) {
    if (wanted && wanted.experiment === undefined) wanted = { experiment, edits: [...edits, ...wanted.edits] };
  }

  /**
   * @param {LiveResponse} response
   * @param {LiveSettings["source"]} source
   * @param {LiveEdit[]} edits
   */
  function drawRun({ run, data, problems }, source, edits) {
    showProblems(runProblems, problems, "The last good run is still shown.");
    if (!run || !data) {
      resetButton.hidden &&= !player.param(param); // it is the way out of a link that cannot run
      return;
    }
    shown = { source, experiment: run.experiment, sliders: run.sliders, changes: run.changes.length, partial: Boolean(data.partial) };
    player.load(data);
    const slid = sliderOf(edits);
    if (wanted?.experiment === undefined) player.param(param, run.experiment, { replace: edits.length === 0 || (slid !== "" && slid === lastSlid) });
    lastSlid = slid;
    const hadFocus = changes.contains(document.activeElement) || document.activeElement === resetButton;
    changes.replaceChildren(...changeItems(run.changes, edit));
    undoButton.setAttribute("aria-disabled", String(shown.changes === 0));
    resetButton.hidden = shown.changes === 0;
    if (hadFocus) undoButton.focus();
  }

  /**
   * @param {HTMLElement} parent
   * @param {LiveProblem[] | undefined} problems
   */
  function showProblems(parent, problems, note = "") {
    const items = (problems ?? []).map(problemItem);
    if (items.length > 0 && note) items.push(element("p", "", note));
    // An alert is read out again whenever it is redrawn.
    if (items.map((item) => item.textContent).join("") !== parent.textContent) parent.replaceChildren(...items);
  }

  function cancel() {
    if (!current) return;
    wanted = null;
    current.abort.abort();
    status.textContent = "Cancelled.";
    player.param(param, shown.experiment, { replace: true });
  }

  function undo() {
    if (!cancelButton.hidden) cancel();
    else if (shown.changes > 0 || current) edit({ undo: true });
  }

  /**
   * Asks about the run on show, once the runs in progress are done. A target is dropped if its run has been replaced.
   * @param {Record<string, unknown>} request
   * @returns {Promise<LiveResponse | null>}
   */
  async function ask(request) {
    const { source, experiment } = shown;
    player.pause();
    while (runs) await runs;
    if (current || (request.target && (source !== shown.source || experiment !== shown.experiment))) return null;
    const response = await send(request);
    startRuns();
    return response;
  }

  /**
   * @param {Record<string, unknown>} request
   * @param {Element} [beside] where a menu opens
   */
  async function askAndShow(request, beside) {
    const response = await ask(request);
    if (!response) return;
    showProblems(runProblems, response.problems);
    if (response.choices) openChoices(response.choices, check, edit, beside);
    if (response.why) openWhy(response.why, player.seek);
    if (response.file) saveFile(response.file);
  }

  /**
   * Returns what is wrong with an edit. A download checks it without running it.
   * @param {LiveEdit} change
   */
  async function check(change) {
    return (await ask({ op: "download", edits: [change] }))?.problems ?? [];
  }

  function followAddress() {
    const experiment = player.param(param) ?? "";
    lastSlid = "";
    if (experiment !== shown.experiment || current) want({ experiment, edits: [] });
    else showProblems(runProblems, []);
  }

  /** @param {string} url */
  async function watchFiles(url) {
    try {
      if (document.hidden) return;
      /** @type {{settings?: LiveSettings, problems?: LiveProblem[]}} */
      const update = await (await fetchOK(`${url}?revision=${settings.revision}`)).json();
      showProblems(fileProblems, update.problems, "The last good run is still shown.");
      if (update.settings) {
        settings = update.settings;
        want(wanted ?? { experiment: current ? undefined : (player.param(param) ?? ""), edits: [] });
      }
    } catch {
      showProblems(fileProblems, [{ what: "The server has stopped, so this page only replays.", hint: "Start `loopsim serve` again on the same port." }]);
    } finally {
      setTimeout(watchFiles, 500, url);
    }
  }

  const inject = () => void askAndShow({ op: "choices" });
  const why = () => void askAndShow({ op: "why" });
  const tools = liveGroup(
    "div",
    "",
    status,
    cancelButton,
    resetButton,
    undoButton,
    liveButton("Inject…", inject, "live-inject", "Inject an action at the cursor (i), or click a thing to break it"),
    liveButton("Why?", why, "live-why", "Explain the selected lane at the cursor (w)"),
    liveButton("Download", () => void askAndShow({ op: "download" }), "live-download", "Download the experiment as a scenario for `loopsim run`"),
  );
  for (const [id, part] of Object.entries({ sliders, tools, status, changes, problems: runProblems, "file-problems": fileProblems })) part.id = "live-" + id;
  status.setAttribute("role", "status");
  runProblems.setAttribute("role", "alert");
  fileProblems.setAttribute("role", "alert");
  changes.setAttribute("aria-label", "Your changes");
  undoButton.setAttribute("aria-disabled", "true");
  cancelButton.hidden = resetButton.hidden = true;
  byId("live").append(sliders, tools, changes, fileProblems, runProblems);
  drawSliders(shown.sliders);

  let usable = true;
  const shortcuts = new Map(Object.entries({ i: inject, w: why, u: undo, Escape: cancel }));
  document.addEventListener("keydown", (e) => {
    if (usable && !e.altKey && !e.ctrlKey && !e.metaKey) shortcuts.get(e.key)?.();
  });
  player.onPick((lane, target, picked) => usable && void askAndShow({ op: "choices", lane, target }, picked));
  player.onNavigate(() => usable && followAddress());
  followAddress();
  if (settings.watch) void watchFiles(settings.watch);
  compiled?.then(
    () => {
      loading = false;
      if (!cancelButton.hidden) status.textContent = "Running…";
    },
    (error) => {
      usable = false;
      const lost = player.param(param) ? ", without the changes in this link" : "";
      byId("live").replaceChildren(element("p", "unavailable", `This page only replays the scenario${lost}. The simulator could not be loaded: ${error.message}.`));
    },
  );
}

startLive(JSON.parse(byId("live-settings").textContent));
