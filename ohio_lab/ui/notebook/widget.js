// Shows the page that Python drew, and sends back clicks, keys and the ticks that pace the bots.

const PATIENCE = 3000; // milliseconds without an answer, after which the table says what to do
const NEXT_DIGIT = 1500; // milliseconds within which a second digit joins the first

function render({ model, el }) {
  const root = document.createElement("div");
  root.className = "ohio-lab tex2jax_ignore mathjax_ignore";
  root.tabIndex = 0;
  const hideStill = document.createElement("style");
  const speaker = document.createElement("div");
  speaker.className = "ohio-speaker";
  speaker.setAttribute("aria-live", "polite");
  const lost = document.createElement("div");
  lost.className = "ohio-error";
  lost.setAttribute("role", "alert");
  el.append(hideStill, root, speaker);

  let page, timer, silence, drawnAt;
  let typed = { keys: "", at: 0 };
  const moves = () => [...root.querySelectorAll(".ohio-move")];
  const chosen = () => root.querySelector(".ohio-chosen");

  function send(action, value) {
    clearTimeout(timer);
    root.classList.add("ohio-busy");
    clearTimeout(silence);
    silence = setTimeout(sayLost, PATIENCE);
    try {
      model.send({ action, value, turn: page.turn });
    } catch {
      sayLost(); // JupyterLab has closed the line to a kernel that is gone
    }
  }

  // A page cannot tell a kernel that runs another cell from one that has gone.
  function sayLost() {
    lost.textContent = `No answer. If a cell is running, the table waits for it. If the kernel was
      restarted, this table has ended. ${page.way_on}`;
    root.querySelector(".ohio-controls").before(lost);
    root.classList.remove("ohio-busy");
  }

  // Python says at once that it has heard, and sends the page when that is ready.
  function receive(message) {
    clearTimeout(silence);
    lost.remove();
    if (message.html) draw(message);
  }

  function choose(move) {
    if (!move) return;
    chosen()?.classList.remove("ohio-chosen");
    move.classList.add("ohio-chosen");
    speaker.textContent = move.getAttribute("aria-label");
  }

  function draw(next) {
    const hadFocus = root.contains(document.activeElement);
    const list = document.activeElement.getAttribute("aria-label");
    const before = page;
    const kept = chosen()?.dataset.value;
    page = next;
    root.innerHTML = page.html;
    drawnAt = performance.now();
    Object.assign(root.dataset, { turn: page.turn, phase: page.phase, step: page.step });
    root.classList.remove("ohio-busy");
    root.classList.toggle("ohio-moved", page.step === before?.step + 1);
    hideStill.textContent = `.${page.still} { display: none !important; }`;
    if (moves().length === 1) choose(moves()[0]);
    else if (page.step === before?.step) choose(moves().find((m) => m.dataset.value === kept));
    speaker.textContent = root.querySelector(".ohio-status").textContent;
    const focused = root.querySelector(`select[aria-label="${list}"]`) ?? root;
    if (hadFocus) focused.focus({ preventScroll: true });

    clearTimeout(timer);
    if (page.due) timer = setTimeout(() => send(page.due[0]), 1000 * page.due[1]);
  }

  root.addEventListener("click", (event) => {
    const target = event.target.closest("[data-action]");
    // By a double click's second half the next page may be up, with another card in that place.
    const repeats = event.detail > 1 && page.phase !== "review";
    if (target && !repeats) send(target.dataset.action, target.dataset.value);
  });

  root.addEventListener("change", ({ target }) => send("seek", target.value));

  // A key goes to the next move of that rank or number. Two quick digits make one number.
  function type(key, all, at) {
    const joined = performance.now() - typed.at < NEXT_DIGIT ? typed.keys + key : key;
    const goesOn = joined !== key && all.some((move) => move.dataset.key === joined);
    const keys = goesOn ? joined : key === "t" ? "10" : key;
    const from = goesOn ? Math.max(at, 0) : at + 1;
    const inTurn = [...all.slice(from), ...all.slice(0, from)];
    choose(
      inTurn.find((move) => move.dataset.key === keys) ??
        inTurn.find((move) => move.dataset.key.startsWith(keys)),
    );
    typed = { keys, at: performance.now() };
  }

  function press(key, isHeld) {
    const all = moves();
    const at = all.indexOf(chosen());
    const button = [...root.querySelectorAll("button:enabled")].find((b) =>
      b.dataset.keys.toLowerCase().split(" ").includes(key),
    );
    // One Enter too many must not show the next player's hand.
    if (page.phase === "hand-over" && key === "enter" && performance.now() - drawnAt < 600) return;
    if (button) {
      if (!isHeld || page.phase === "review") send(button.dataset.action, button.dataset.value);
    } else if (key === "enter") {
      if (at >= 0 && !isHeld) send("move", all[at].dataset.value);
    } else if (key === "arrowright") {
      choose(all[(at + 1) % all.length]);
    } else if (key === "arrowleft") {
      choose(all.at(Math.max(at, 0) - 1));
    } else {
      type(key, all, at);
    }
  }

  root.addEventListener("keydown", (event) => {
    const key = event.key === " " ? "enter" : event.key.toLowerCase();
    const runsCell = event.shiftKey && key === "enter";
    if (event.ctrlKey || event.metaKey || event.altKey || runsCell) return;
    const steps = /^(arrow(left|right)|home|end)$/.test(key);
    const inList = event.target.matches("select") && !steps && !/^(tab|escape)$/.test(key);
    if (key.length > 1 && key !== "enter" && !steps && !inList) return;
    // Otherwise the notebook would take "a", "j", Up and the digits as commands.
    event.stopPropagation();
    if (inList || (event.target.matches("button") && key === "enter")) return;
    event.preventDefault();
    press(key, event.repeat);
  });

  model.on("msg:custom", receive);
  draw(model.get("stored_page"));
  return () => {
    clearTimeout(timer);
    clearTimeout(silence);
    model.off("msg:custom", receive);
  };
}

export default { render };
