// The part of a card that shows a loop which answers "how much": its dials, and its latest decision.

function nameDials(find) {
  find(".dials").querySelectorAll("dt").forEach((name, i) => (name.textContent = show.dials[i]));
}

function setDials(find, frame) {
  frame.dials.forEach((dial, i) => {
    const gauge = find(".dials").children[i];
    const [number, aside] = gauge.querySelectorAll("dd");
    [number.textContent, aside.textContent] = [dial.value, dial.aside ?? ""];
    number.classList.toggle("long", dial.value.length > 5);
    gauge.classList.toggle("off", dial.tone === "amiss");
  });
  find(".decision").textContent = find(".decision").title = frame.decision ?? "";
}
