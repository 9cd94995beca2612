// The data that package player writes into the page. The Go types say what each field means.

/** One thing over time. Each value holds from an instant, given by its index, until the next. */
type Track<T> = { from: number; value: T }[];

/** Draws a part of the page at an instant. `since` is the instant of the step before. */
type View = (cursor: number, since: number) => void;

type Tone = "scripted" | "unusual" | "warning" | "bad";
type Phase = "waiting" | "starting" | "stopping" | "halted";

interface PageData {
  title: string;
  about: string;
  lesson?: string;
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
}

interface Lane {
  name: string;
  type: string;
  color: string;
  marker: number;
  dash?: number[];
  gauges: Gauge[];
  decision?: Track<string>;
  rows?: Track<EntityRow | null>[];
  chips?: Track<ChipGroup[]>;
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
interface LegendEntry { key: string; label: string }
interface Chart { truth: string; setpoint?: string; belief?: string; ceiling?: string }
interface Band { kind: "critical" | "troubled" | "obstacle"; from: number; to: number }
interface Gauge { name: string; reading: Track<Reading> }
interface Reading { value: string; aside?: string; tone?: Tone }
interface StatusRow { topic: string; phrase: Track<Phrase> }
interface Phrase { text: string; tone?: Tone }
interface EntityRow { name: string; role?: string; state?: string; phase?: Phase; tone?: Tone; leads?: boolean; inbound?: Phrase; meters?: Meter[] }
interface Meter { text: string; bar?: Bar }
interface Bar { filled: number; part?: number; name: string }
interface ChipGroup { count: number; text: string; phase?: Phase; tone?: Tone }
interface Flag { text: string; detail?: string; tone: Tone }
interface Caption { time?: string; text?: string }
interface Summary { from: number; verdict: "ok" | "degraded" | "failed"; mark: string; text: string }
interface ListedEvent { from: number; time: string; actor?: string; text: string; tone?: Tone }

/** Something that a user could break. The Go type is cluster.Target. */
type Target = Record<string, unknown>;

type PickCallback = (lane: string, target: Target, element: Element) => void;

/** What the script of a live page may use. */
interface Player {
  /** Draws another run, from plots.PlayerData, at the same moment and lane. */
  load(data: PageData): void;
  /** The cursor's time, in seconds. */
  time(): number;
  /** The name of the selected lane. */
  lane(): string;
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
