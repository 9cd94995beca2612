// The part of a card that shows a database: its gauges, and a row for each instance.

function instanceRow(instance) {
  const row = stencil("instance");
  const find = (selector) => row.querySelector(selector);
  row.dataset.role = instance.role;
  row.classList.toggle("amiss", Boolean(instance.amiss));
  find(".route").textContent = instance.routed ? "→" : "";
  find(".route").title = instance.routed ? "the Service sends new connections here" : "";
  find(".who").textContent = instance.name;
  find(".role").textContent = instance.role;
  find(".doing").textContent = find(".doing").title = instance.state ?? "";
  find(".disk").hidden = !instance.size;
  return row;
}

// setRamps moves the lags and disks on, which change between frames.
function setRamps(find, database, t) {
  database.instances.forEach((instance, i) => {
    const now = (ramp) => (ramp ? ramp.value + (ramp.slope ?? 0) * (t - (instance.at ?? 0)) : 0);
    const row = find(".instances").children[i];
    const lag = now(instance.lag);
    row.querySelector(".lag").textContent = lag >= 0.001 ? `lag ${roughly(lag)}` : "";
    if (!instance.size) return;
    const disk = row.querySelector(".disk");
    const used = Math.min(now(instance.used) / instance.size, 1);
    disk.style.setProperty("--used", used);
    disk.style.setProperty("--data", used - now(instance.wal) / instance.size);
    // Rounded down, so that only a full disk reads 100%.
    const percent = Math.floor(used * 100 + 1e-6);
    disk.textContent = `${percent}% of ${size(instance.size)}`;
    disk.classList.toggle("full", percent === 100);
  });
}

function setDatabase(find, database) {
  const set = (selector, value, aside, off) => {
    const gauge = find(".vitals " + selector);
    const [number, under] = gauge.querySelectorAll("dd");
    [number.textContent, under.textContent] = [value, aside];
    gauge.classList.toggle("off", off);
  };
  const { writable, primaries, instances } = database;
  const routed = instances.filter((instance) => instance.routed).map((instance) => instance.name);
  set(".writable", writable === 1 ? "all" : writable === 0 ? "none" : `${Math.round(writable * 100)}%`, database.phase ?? "", writable < 1);
  set(".primaries", primaries, primaries > 1 ? "split brain" : "", primaries !== 1);
  set(".service", routed[0] ?? "none", routed.length > 1 ? "and " + routed.slice(1).join(", ") : "", routed.length !== 1);
  find(".instances").replaceChildren(...instances.map(instanceRow));
  find(".partitions").replaceChildren(...(database.partitions ?? []).map((text) => element("li", "", text)));
}

// reserveRows keeps room for the most that any card will list, or the charts
// beneath would jump as instances and partitions come and go.
function reserveRows() {
  const databases = show.lanes.flatMap((lane) => lane.frames).map((frame) => frame.database ?? {});
  for (const list of ["instances", "partitions"]) {
    byId("lanes").style.setProperty("--" + list, Math.max(...databases.map((database) => database[list]?.length ?? 0)));
  }
}
