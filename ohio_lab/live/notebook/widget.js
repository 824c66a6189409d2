// Shows the page that Python drew, and sends back clicks, keys and the ticks that pace the bots.

function render({ model, el }) {
  const root = document.createElement("div");
  root.className = "ohio-lab tex2jax_ignore mathjax_ignore";
  root.tabIndex = 0;
  const hideStill = document.createElement("style");
  const speaker = document.createElement("div");
  speaker.className = "ohio-speaker";
  speaker.setAttribute("aria-live", "polite");
  el.append(hideStill, root, speaker);

  let page, timer, drawnAt;
  const moves = () => [...root.querySelectorAll(".ohio-move")];
  const chosen = () => root.querySelector(".ohio-chosen");

  function send(action, value) {
    clearTimeout(timer);
    root.classList.add("ohio-busy");
    model.send({ action, value, turn: page.turn });
  }

  function choose(move) {
    if (!move) return;
    chosen()?.classList.remove("ohio-chosen");
    move.classList.add("ohio-chosen");
    speaker.textContent = move.getAttribute("aria-label");
  }

  function draw() {
    const hadFocus = root.contains(document.activeElement);
    const before = page;
    const kept = chosen()?.dataset.value;
    page = model.get("page");
    root.innerHTML = page.html;
    drawnAt = performance.now();
    Object.assign(root.dataset, { turn: page.turn, phase: page.phase, step: page.step });
    root.classList.remove("ohio-busy");
    root.classList.toggle("ohio-moved", page.step === before?.step + 1);
    hideStill.textContent = `.${page.still} { display: none !important; }`;
    if (moves().length === 1) choose(moves()[0]);
    else if (page.step === before?.step) choose(moves().find((m) => m.dataset.value === kept));
    speaker.textContent = root.querySelector(".ohio-status").textContent;
    if (hadFocus) root.focus({ preventScroll: true });

    clearTimeout(timer);
    if (page.due) timer = setTimeout(() => send(page.due[0]), 1000 * page.due[1]);
  }

  root.addEventListener("click", (event) => {
    const target = event.target.closest("[data-action]");
    // By a double click's second half the next page may be up, with another card in that place.
    const repeats = event.detail > 1 && page.phase !== "review";
    if (target && !repeats) send(target.dataset.action, target.dataset.value);
  });

  root.addEventListener("change", ({ target }) => send(target.dataset.choose, target.value));

  function press(key, isHeld) {
    const all = moves();
    const at = all.indexOf(chosen());
    const button = [...root.querySelectorAll("button:enabled")].find((b) =>
      b.dataset.keys.toLowerCase().split(" ").includes(key),
    );
    // One Enter too many must not show the next player's hand.
    if (page.phase === "hand-over" && key === "enter" && performance.now() - drawnAt < 600) return;
    if (button) {
      if (!isHeld || page.phase === "review") send(button.dataset.action);
    } else if (key === "enter") {
      if (at >= 0 && !isHeld) send("move", all[at].dataset.value);
    } else if (key === "arrowright") {
      choose(all[(at + 1) % all.length]);
    } else if (key === "arrowleft") {
      choose(all.at(Math.max(at, 0) - 1));
    } else {
      const fromNext = [...all.slice(at + 1), ...all.slice(0, at + 1)];
      choose(fromNext.find((move) => move.dataset.key === (key === "t" ? "1" : key)));
    }
  }

  root.addEventListener("keydown", (event) => {
    const key = event.key === " " ? "enter" : event.key.toLowerCase();
    const runsCell = event.shiftKey && key === "enter";
    if (event.ctrlKey || event.metaKey || event.altKey || runsCell) return;
    if (key.length > 1 && !/^(enter|arrow(left|right)|home|end)$/.test(key)) return;
    // Otherwise the notebook would take "a", "j" and the digits as commands.
    event.stopPropagation();
    if (event.target.matches("select") || (event.target.matches("button") && key === "enter")) return;
    event.preventDefault();
    press(key, event.repeat);
  });

  model.on("change:page", draw);
  draw();
  return () => {
    clearTimeout(timer);
    model.off("change:page", draw);
  };
}

export default { render };
