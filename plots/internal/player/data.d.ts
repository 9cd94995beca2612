// The data that package player writes into the page. The Go types say what each field means.

/** One thing over time. Each value holds from an instant, given by its index, until the next. */
type Track<T> = { from: number; value: T }[];

/** Draws a part of the page at an instant. `since` is the instant of the step before, and `stepping` asks for motion. */
type View = (cursor: number, since: number, stepping: boolean) => void;

type Tone = "scripted" | "unusual" | "warning" | "bad";

interface PageData {
  title: string;
  about: string;
  lesson?: string;
  from: number;
  to: number;
  partial?: boolean;
  seconds: number[];
  times: string[];
  steps: number[];
  cue: Track<Cue>;
  marks?: Mark[];
  ticks: Tick[];
  chartTicks: Tick[];
  axes: Axis[];
  legend: LegendEntry[];
  lanes: Lane[];
  metrics?: Metric[];
  atlas: Atlas;
}

interface Lane {
  name: string;
  type: string;
  color: string;
  marker: number;
  dash?: number[];
  gauges: Gauge[];
  decision?: Track<string>;
  picture?: Picture;
  values?: string[];
  standings?: StatusRow[];
  flags: Track<Flag[] | null>;
  charts: Chart[];
  bands?: Band[];
  marks?: Mark[];
  caption: Track<Caption>;
  summary: Summary;
  events?: ListedEvent[];
  omitted?: string;
}

interface Cue { what?: string; note?: string }
interface Mark { kind: "disturbed" | "violated"; place: number; title?: string }
interface Tick { place: number; label: string }
interface Axis { signal: string; ticks: Tick[]; observed?: string }
interface LegendEntry { key: string; label: string; place?: number }
interface Chart { truth: string; setpoint?: string; belief?: string; ceiling?: string }
interface Band { kind: "critical" | "troubled" | "obstacle"; from: number; to: number }
interface Gauge { name: string; reading: Track<Reading> }
interface Reading { value: string; aside?: string; tone?: Tone }
interface StatusRow { topic: string; phrase: Track<Phrase> }
interface Phrase { text: string; tone?: Tone }
interface Metric { name: string; doc: string; onCard?: boolean }
interface Picture { width: number; height: number; things: PoseAt[][] }
type PoseAt = [from: number, group: number, description: number, target: number, percent: number];
interface Pose { group?: number; description?: number; target?: number; progress?: number }
interface Atlas { shapes: Shape[]; groups: number[][]; paths: Point[][]; descriptions: string[]; targets: Target[] }
interface Point { x: number; y: number }
interface Shape {
  kind: "box" | "text" | "bar" | "arrow" | "cut" | "token" | "dropped";
  x?: number; y?: number; w?: number; h?: number;
  tone?: string; fill?: number; border?: number; dashed?: boolean; radius?: number;
  path?: number; text?: string; size?: number; bold?: boolean;
}
interface Flag { text: string; detail?: string; tone: Tone }
interface Caption { time?: string; text?: string }
interface Summary { from: number; verdict: "ok" | "degraded" | "failed"; mark: string; text: string }
interface ListedEvent { from: number; time: string; actor?: string; text: string; tone?: Tone }

/** Something that a user could break. The Go type is cluster.Target. */
type Target = Record<string, unknown>;

type PickCallback = (lane: string, target: Target, element: Element) => void;

/** What the script of a live page may use. */
interface Player {
  /** Draws another run, from plots.PlayerData or plots.PlayerMoment, at the same moment and lane. */
  load(data: PageData): void;
  /** The cursor's time, in seconds. */
  time(): number;
  /** The name of the selected lane. */
  lane(): string;
  /** The names of the lanes whose cluster views are shown. */
  shown(): string[];
  /** Moves the cursor to a time in seconds. */
  seek(time: number): void;
  pause(): void;
  /** Reports a click, or Enter, on a thing in a cluster view that has a target. */
  onPick(callback: PickCallback): void;
  /** Reads a parameter of the URL, after setting it if a value is given. A change adds to the history, unless it is to `replace`. */
  param(name: string, value?: string | null, options?: { replace?: boolean }): string | null;
  /** Reports Back, Forward, or an edit of the URL. */
  onNavigate(callback: () => void): void;
}
