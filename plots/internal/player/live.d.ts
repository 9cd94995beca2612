// What a live page and its engine say to each other. The Go types are in cmd/internal/engine.

interface LiveSettings {
  /** It is sent back with each request, as it is. */
  source: Record<string, unknown>;
  sliders: LiveSlider[];
  revision: string;
  server?: string;
  watch?: string;
  worker?: string;
  wasm?: string;
}

interface LiveSlider { path: string; label: string; values: string[]; current: number }
interface LiveProblem { where?: string; source?: string; what: string; hint?: string }
interface LiveAction { name: string; doc: string; example: string; keys: string[] }
interface LiveOffer { text: string; here: string; everywhere?: string }
interface LiveChoices { title: string; at: number; offers: LiveOffer[]; actions: LiveAction[] }
interface LiveRun { experiment: string; changes: { text: string; missed?: boolean }[]; sliders: LiveSlider[] }
interface LiveLine { label: string; at?: number; text: string }
interface LiveWhy { title: string; sections: { heading: string; lines: LiveLine[] }[] }

type LiveEdit =
  | { slide: string; value: string }
  | { add: string }
  | { inject: LiveAction; options: string; at: number }
  | { remove: number }
  | { undo: true }
  | { reset: true };

interface LiveResponse {
  problems?: LiveProblem[];
  run?: LiveRun;
  data?: PageData;
  choices?: LiveChoices;
  why?: LiveWhy;
  file?: { name: string; text: string };
}

/** Sends a request to the engine, and returns its response. Both are JSON. Aborting the signal stops the run. */
type Transport = (request: string, signal: AbortSignal) => Promise<string>;

/** The global scope of worker.js. */
interface EngineScope {
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  /** It returns nothing if the Go program has ended. */
  loopsimEngine(request: string): string | undefined;
  onmessage: (event: MessageEvent<string | WebAssembly.Module>) => Promise<void>;
  postMessage(message: string | { error: string }): void;
}
