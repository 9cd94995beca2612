// The two ways for a live page to reach its engine: `loopsim serve`, or WebAssembly in a worker.

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
async function fetchOK(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  return response;
}

/**
 * @param {string} url
 * @returns {Transport}
 */
function serverTransport(url) {
  return async (body, signal) => (await fetchOK(url, { method: "POST", body, signal })).text();
}

/**
 * Compiles the engine. It does not use compileStreaming, which needs a host that knows the file's media type.
 * @param {string} url
 */
async function compileEngine(url) {
  if (location.protocol === "file:") throw new Error("a browser does not load it from a disk, so the site must be on a web server");
  return WebAssembly.compile(await (await fetchOK(url)).arrayBuffer());
}

/**
 * A worker cannot hear a message while it runs, so to cancel a request is to end the worker.
 * @param {string} url
 * @param {Promise<WebAssembly.Module>} compiled
 * @returns {Transport}
 */
function workerTransport(url, compiled) {
  /** @type {Worker | null} */
  let worker = null;
  /** @param {WebAssembly.Module} module */
  function start(module) {
    if (!worker) {
      worker = new Worker(url);
      worker.postMessage(module);
    }
    return worker;
  }
  return (request, signal) =>
    new Promise((resolve, reject) => {
      /** @param {unknown} reason */
      function fail(reason) {
        worker?.terminate();
        worker = null;
        reject(reason);
      }
      const abort = () => fail(signal.reason);
      signal.addEventListener("abort", abort);
      compiled.then((module) => {
        if (signal.aborted) return;
        const running = start(module);
        running.onerror = () => fail(new Error(`${url} could not be started`));
        running.onmessage = ({ data }) => {
          signal.removeEventListener("abort", abort);
          if (typeof data === "string") resolve(data);
          else fail(new Error(data.error));
        };
        running.postMessage(request);
      }, reject);
    });
}
