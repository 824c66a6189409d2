// Shows the pages that Python draws, and gives back taps, keys and the ticks that pace the bots.
//
//   const table = mountTable(element, (action) => ...);  // {name, value, version, number}
//   table.draw(page);

const NEXT_DIGIT = 1500; // milliseconds within which a second digit joins the first
const SECOND_TAP = 600; // milliseconds within which a tap cannot be meant for a hand-over

export function mountTable(el, onAction) {
  const root = document.createElement("div");
  root.className = "ohio-lab tex2jax_ignore mathjax_ignore";
  root.tabIndex = 0;
  const speaker = document.createElement("div");
  speaker.className = "ohio-speaker";
  speaker.setAttribute("aria-live", "polite");
  el.append(root, speaker);

  let page, timer, drawnAt;
  let number = 0;
  let rulesOpen = null; // until the reader opens or closes them
  let typed = { keys: "", at: 0 };
  const moves = () => [...root.querySelectorAll(".ohio-move")];
  const chosen = () => root.querySelector(".ohio-chosen");

  function send(name, value = "") {
    // One Enter or tap too many must not show the next player's hand.
    if (name === "reveal" && performance.now() - drawnAt < SECOND_TAP) return;
    clearTimeout(timer);
    root.classList.add("ohio-busy");
    onAction({ name, value, version: page.version, number: ++number });
  }

  // Puts up a message of the host's own, or takes it down.
  function warn(words) {
    root.querySelector(".ohio-warning")?.remove();
    if (!words) return;
    const warning = document.createElement("div");
    warning.className = "ohio-error ohio-warning";
    warning.setAttribute("role", "alert");
    warning.textContent = words;
    root.querySelector(".ohio-controls").before(warning);
    root.classList.remove("ohio-busy");
  }

  function choose(move) {
    if (!move) return;
    chosen()?.classList.remove("ohio-chosen");
    move.classList.add("ohio-chosen");
    speaker.textContent = move.getAttribute("aria-label");
    // Enter goes to a focused button, which must therefore be this one.
    if (moves().includes(document.activeElement)) move.focus();
  }

  function draw(next) {
    const hadFocus = root.contains(document.activeElement);
    const list = document.activeElement.getAttribute("aria-label");
    const before = page;
    const kept = chosen()?.dataset.value;
    page = next;
    root.innerHTML = page.html;
    if (before && page.version !== before.version) drawnAt = performance.now();
    if (rulesOpen !== null) root.querySelector("details").open = rulesOpen;
    Object.assign(root.dataset, { version: page.version, phase: page.phase, step: page.step });
    root.dataset.drawn = Number(root.dataset.drawn ?? 0) + 1;
    root.classList.remove("ohio-busy");
    root.classList.toggle("ohio-moved", page.step === before?.step + 1);
    if (moves().length === 1) choose(moves()[0]);
    else if (page.step === before?.step) choose(moves().find((m) => m.dataset.value === kept));
    const said = root.querySelectorAll(".ohio-status, .ohio-verdict, .ohio-why");
    speaker.textContent = [...said].map((part) => part.textContent).join(" ");
    const focused = root.querySelector(`select[aria-label="${list}"]`) ?? root;
    if (hadFocus) focused.focus({ preventScroll: true });

    clearTimeout(timer);
    if (page.due) timer = setTimeout(() => send(page.due[0]), 1000 * page.due[1]);
  }

  root.addEventListener("click", (event) => {
    const target = event.target.closest("[data-action]");
    // By a double click's second half the next page may be up, with another card in that place.
    const repeats = event.detail > 1 && !["undo", "seek"].includes(target?.dataset.action);
    if (target && !repeats) send(target.dataset.action, target.dataset.value);
    // In one column, a row of grades is far below the table that it changes.
    if (target?.matches("tr")) root.querySelector(".ohio-cloth").scrollIntoView({ block: "nearest" });
    if (event.target.matches("summary")) rulesOpen = !event.target.parentElement.open;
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
    const button = [...root.querySelectorAll("button[data-keys]:enabled")].find((b) =>
      b.dataset.keys.toLowerCase().split(" ").includes(key),
    );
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
    if (inList || (event.target.matches("button, summary") && key === "enter")) return;
    event.preventDefault();
    press(key, event.repeat);
  });

  return { draw, warn, stop: () => clearTimeout(timer) };
}
