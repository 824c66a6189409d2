// What the pages share: sending to the server, and showing the HTML that it draws.

const SECOND_TAP = 250; // milliseconds within which a tap is the other half of a double one
const NEXT_DIGIT = 1500; // and within which a second digit joins the first

export const RETRY = 1000; // milliseconds
export const UNREACHED = "Trying to reach the table… If this goes on, ask the host for your link.";
export const main = document.querySelector("main");

export function warn(words) {
  const warning = document.getElementById("warning");
  if (warning.textContent !== words) warning.textContent = words;
}

// Under the page's own policy some browsers would hide the origin, which the server checks.
export const post = (address, message) =>
  fetch(address, { method: "POST", body: JSON.stringify(message), referrerPolicy: "strict-origin" });

// As `mountTable`, for a page of buttons and forms.
export function mountPanel(onAction) {
  const root = Object.assign(document.createElement("div"), { className: "ohio-lab web-panel" });
  const speaker = Object.assign(document.createElement("div"), { className: "ohio-speaker" });
  root.tabIndex = -1;
  speaker.setAttribute("aria-live", "polite");
  main.append(root, speaker);
  let page, tappedAt;
  let number = 0;

  function send(action) {
    onAction({ ...action, version: page.version, number: ++number });
  }

  function draw(next) {
    const before = page;
    page = next;
    if (page.html === before?.html) return;
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    const opened = [...root.querySelectorAll("details[open]")].map((details) => details.id);
    root.innerHTML = page.html;
    for (const details of root.querySelectorAll("details")) details.open = opened.includes(details.id);
    const said = [...root.querySelectorAll("[data-say], .ohio-why")].map((part) => part.textContent);
    if (speaker.textContent !== said.join(" ")) speaker.textContent = said.join(" ");
    if (focused) successorOf(focused).focus({ preventScroll: true });
  }

  // The keyboard stays on the button that it was on, or else goes back to the top.
  function successorOf({ dataset, textContent }) {
    const alike = [...root.querySelectorAll("button:enabled")].filter(
      (button) => button.dataset.action === dataset.action && dataset.action !== "pick",
    );
    const same = alike.find((button) => button.textContent === textContent);
    return same ?? (alike.length === 1 ? alike[0] : root);
  }

  root.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-action]");
    if (!button) return;
    const { action: name, value } = button.dataset;
    const repeats = event.detail > 1 && event.timeStamp - tappedAt < SECOND_TAP;
    tappedAt = event.timeStamp;
    if (repeats && ["enter", "answer", "coach"].includes(name)) return;
    send({ name, value });
    if (["open", "new"].includes(name) || button.closest(".web-round")) scrollTo(0, 0);
  });

  root.addEventListener("submit", (event) => {
    event.preventDefault();
    send({ name: event.target.dataset.action, ...Object.fromEntries(new FormData(event.target)) });
  });

  // Digits press the only button whose number starts so. Of several, they pick one for Enter.
  let typed = { digits: "", at: 0 };
  document.addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey, timeStamp }) => {
    if (!/^\d$/.test(key) || repeat || ctrlKey || metaKey || altKey) return;
    const buttons = [...root.querySelectorAll(".ohio-bids button")];
    const starting = (digits) => buttons.filter((b) => b.textContent.replace("-", "").startsWith(digits));
    const goesOn = timeStamp - typed.at < NEXT_DIGIT && starting(typed.digits + key).length;
    const digits = goesOn ? typed.digits + key : key;
    const fitting = starting(digits);
    typed = { digits: fitting.length > 1 ? digits : "", at: timeStamp };
    if (fitting.length === 1) fitting[0].click();
    else fitting[(fitting.indexOf(document.activeElement) + 1) % fitting.length]?.focus();
  });

  return { root, draw, stop() {} };
}
