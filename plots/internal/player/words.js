"use strict";
// The run, and how its instants, times and sizes are written: as package record does.

const show = JSON.parse(document.getElementById("data").textContent);

// duration writes seconds as 2.5025s, 1m30s or 3d4h.
function duration(t) {
  const perSecond = 10000;
  let rest = Math.round(t * perSecond);
  let text = "";
  for (const [unit, seconds] of [["d", 86400], ["h", 3600], ["m", 60]]) {
    const size = seconds * perSecond;
    if (rest >= size) text += Math.floor(rest / size) + unit;
    rest %= size;
  }
  return rest > 0 || !text ? text + rest / perSecond + "s" : text;
}

// stamp writes an instant: as the time of day if the run has a clock.
function stamp(t) {
  if (!show.clock) return duration(t);
  const day = 86400000;
  const start = Math.round(show.clock.start * 1000);
  const ahead = show.clock.changes?.findLast((change) => change.at <= t)?.by ?? 0;
  const at = new Date(start + Math.round((t + ahead) * 1000));
  const time = at.toISOString().slice(11, 23).replace(/\.?0*$/, "");
  const days = Math.floor(at / day) - Math.floor(start / day);
  if (days === 0) return time;
  if (!show.clock.dated) return `${time}+${days}d`;
  return `${at.toLocaleDateString("en-US", { month: "short", day: "numeric", timeZone: "UTC" })} ${time}`;
}

const threeFigures = (x) => (x >= 100 ? Math.round(x) : Number(x.toPrecision(3)));

// roughly writes a length of time for reading: 12ms, 4.25s, 5m28s.
function roughly(t) {
  if (t > 0 && t < 1) return threeFigures(t * 1000) + "ms";
  return duration(t < 60 ? threeFigures(t) : Math.round(t));
}

// size writes bytes as 8.25Gi or, if that is exact, as 10GB.
function size(bytes) {
  const power = (base) => Math.min(Math.floor(Math.log(Math.max(bytes, 1)) / Math.log(base) + 1e-9), 5);
  const decimal = bytes / 1000 ** power(1000);
  if (Number.isInteger(decimal)) return decimal + ["B", "kB", "MB", "GB", "TB", "PB"][power(1000)];
  return threeFigures(bytes / 1024 ** power(1024)) + ["B", "Ki", "Mi", "Gi", "Ti", "Pi"][power(1024)];
}
