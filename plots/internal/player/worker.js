// The worker that runs the engine of a live site. Go's wasm_exec.js comes before this in the same file.
// Its first message is the compiled module, and each later one is a request to answer.

const workerScope = /** @type {EngineScope} */ (/** @type {unknown} */ (self));

/** @param {WebAssembly.Module} module */
async function startEngine(module) {
  const go = new workerScope.Go();
  void go.run(await WebAssembly.instantiate(module, go.importObject));
}

/** @type {Promise<void> | undefined} */
let engineStarted;

/** @param {MessageEvent<string | WebAssembly.Module>} event */
workerScope.onmessage = async ({ data }) => {
  if (typeof data !== "string") {
    engineStarted = startEngine(data);
    return;
  }
  try {
    await engineStarted;
    workerScope.postMessage(workerScope.loopsimEngine(data) ?? { error: "it crashed, or ran out of memory" });
  } catch (error) {
    workerScope.postMessage({ error: String(error) });
  }
};
