// Keeps the Play or Keep score page in step with the server, through any break in the line.

import { RETRY, UNREACHED, main, mountPanel, post, warn } from "./panel.js";
import { mountTable } from "./table.js";

const SILENCE = 25000; // milliseconds, after which the line is dead: the server speaks every 10,000

const { page, role } = main.dataset;
const view = page === "play" && role === "player" ? mountTable(main, send) : mountPanel(send);
let source, stream, timer;

// A tap is never sent again: by then it might mean something else.
async function send(action) {
  if (!stream) return;
  const sentOn = stream;
  const answer = await post("tap", { ...action, stream }).catch(() => null);
  if (answer?.ok || stream !== sentOn) return;
  retry(answer && answer.status !== 409 ? await answer.text() : undefined);
}

function hangUp() {
  clearTimeout(timer);
  source?.close();
  view.stop();
  stream = null;
  main.dataset.line = "down";
}

function retry(words = UNREACHED) {
  hangUp();
  warn(words);
  timer = setTimeout(connect, RETRY);
}

function connect() {
  hangUp();
  // A browser allows few connections to one server, so a page out of sight gives its own up.
  if (document.hidden) return;
  source = new EventSource(`${page}/events`);
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE);
  };
  heard();
  source.addEventListener("alive", heard);
  source.addEventListener("stream", ({ data }) => (stream = JSON.parse(data)));
  source.addEventListener("page", ({ data }) => {
    heard();
    warn("");
    main.dataset.line = "up";
    view.draw(JSON.parse(data));
  });
  source.addEventListener("replaced", () => {
    hangUp();
    warn("This link is open on too many pages. Reload to use it here.");
  });
  source.addEventListener("error", () => retry());
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("offline", () => retry());
connect();
if (role === "player" && page === "play") main.querySelector(".ohio-lab").focus();
