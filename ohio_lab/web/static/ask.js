// The Ask page. It keeps its answers, so a reload or a restarted server loses nothing.

import { RETRY, UNREACHED, main, mountPanel, post, warn } from "./panel.js";

const STORE = `answers ${location.pathname}`;
const LOOK_AGAIN = 2000; // milliseconds between looks at the score being kept

const panel = mountPanel(act);
const all = (selector) => [...panel.root.querySelectorAll(selector)];
let answers = JSON.parse(sessionStorage.getItem(STORE) ?? "[]");
let picked = new Set(); // the cards of a hand that is being tapped in
let changes = 0;
let isThinking = false;
let timer;
let asking; // the page for the answers so far, without its advice

function act({ name, value }) {
  const question = panel.root.querySelector("[data-question]").dataset.question;
  const keeping = (...keys) => answers.filter(([key]) => keys.includes(key));
  if (name === "pick") {
    if (!picked.delete(value)) picked.add(value);
    const { least, most } = panel.root.querySelector(".web-deck").dataset;
    showPicked();
    if (least !== most || picked.size !== Number(most)) return;
  }
  if (name === "undo") {
    const [key, undone] = answers.pop() ?? [];
    picked = new Set(key?.endsWith("hand") ? undone.split(" ") : []);
  } else if (name === "restart") {
    const table = keeping("who", "recount", "players");
    answers = table.length < answers.length ? table : [];
    picked.clear();
  } else if (name === "recount") {
    answers = [...keeping("who"), ["recount", ""]];
  } else if (!answers.some(([key]) => key === question)) {
    answers.push([question, name === "answer" ? value : [...picked].join(" ")]);
  }
  refresh();
}

function showPicked() {
  const deck = panel.root.querySelector(".web-deck[data-most]");
  if (!deck) return picked.clear();
  const cards = all("[data-action=pick]");
  picked = new Set(cards.map((card) => card.dataset.value).filter((card) => picked.has(card)));
  for (const card of cards) card.setAttribute("aria-pressed", picked.has(card.dataset.value));
  const [done] = all(".web-done");
  done.disabled = picked.size < deck.dataset.least || picked.size > deck.dataset.most;
  done.textContent = `Done: ${picked.size} ${picked.size === 1 ? "card" : "cards"}`;
  if (picked.size > deck.dataset.most) done.textContent = `At most ${deck.dataset.most} cards`;
}

// Draws the page for the answers so far, unless they have changed by the time that it comes.
async function fetchPage(wantsAdvice) {
  const asked = changes;
  try {
    const reply = await post("ask", { answers, wants_advice: wantsAdvice });
    const page = reply.ok ? await reply.json() : await reply.text();
    if (asked !== changes) return;
    if (!reply.ok) return retry(page);
    warn("");
    if (!wantsAdvice) asking = page.html;
    answers = page.answers;
    sessionStorage.setItem(STORE, JSON.stringify(answers));
    main.dataset.advice = page.due ? "due" : "";
    panel.draw(page);
    showPicked();
  } catch {
    if (asked === changes) retry(UNREACHED);
  }
}

function retry(words) {
  warn(words);
  main.dataset.advice = "";
  timer = setTimeout(refresh, RETRY);
}

// Taps never wait for advice, and only one piece of advice is asked for at a time.
async function refresh() {
  clearTimeout(timer);
  changes++;
  main.dataset.advice = "";
  await fetchPage(false);
  if (isThinking) return;
  isThinking = true;
  while (main.dataset.advice === "due") await fetchPage(true);
  isThinking = false;
}

// Bids and rounds entered in Keep score come here without a tap. Advice that holds is left alone.
async function followScore() {
  const asked = changes;
  const reply = document.hidden ? null : await post("ask", { answers }).catch(() => null);
  const page = reply?.ok ? await reply.json().catch(() => null) : null;
  if (page && asked === changes && page.html !== asking) refresh();
  setTimeout(followScore, LOOK_AGAIN);
}

// A rank and then a suit, such as "ks" or "10h", press that card.
let lastKey = "";
document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  const typed = (lastKey.replace("0", "T") + key).toUpperCase();
  if (key.length === 1) lastKey = key;
  if (!ctrlKey && !metaKey) all("button.ohio-card").find((card) => card.dataset.value === typed)?.click();
});

// The score may have moved on while the phone was away.
document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
setTimeout(followScore, LOOK_AGAIN);
