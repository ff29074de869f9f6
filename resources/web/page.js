// Draws the view that the server sends, and passes on the subject's input. It holds no rule.

import { CardStage } from "./cards.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { Workspace } from "./workspace.js";

const RESIZE_MS = 300;

/** @type {View | null} */
let view = null;
let joined = false;
let waking = 0;
let resizing = 0;
/** @type {Element | null} */
let focusedBeforeSilence = null;

const connection = new Connection(draw, cover);
const workspace = new Workspace(connection);
const offline = new CardStage(byId("offline"), () => {});
const cards = new CardStage(byId("card"), (action) => {
  if (action.text === "take_over" && action.do === "press") connection.join();
  else connection.send(action);
});

/** @param {string} id */
function showOnly(id) {
  for (const each of ["card", "offline", "workspace"]) byId(each).hidden = each !== id;
}

/** Nothing can be read while the server is out of reach. */
function cover() {
  if (!view) return;
  const { offline: title, offline_text: text } = view.labels;
  const lines = [{ role: "body", text }];
  focusedBeforeSilence = document.activeElement;
  showOnly("offline");
  offline.forget();
  offline.draw(
    "offline",
    { title, lines, fields: [], options: [], notes: [], buttons: [], focus: "" },
    [],
  );
}

/** @param {Reply} reply */
function draw(reply) {
  const last = view;
  view = /** @type {View} */ ({ ...view, ...reply.view });
  if (reply.view.labels) {
    document.documentElement.lang = view.labels.language;
    document.title = view.labels.page_title;
    workspace.nameControls(view.labels);
  }
  showOnly(view.card ? "card" : "workspace");
  if (focusedBeforeSilence instanceof HTMLElement) focusedBeforeSilence.focus();
  focusedBeforeSilence = null;
  if (view.card) cards.draw(view.screen, view.card, view.tools);
  else {
    cards.forget();
    workspace.draw(view, reply);
  }
  if (view.asleep_ms) {
    document.body.classList.add("asleep");
    clearTimeout(waking);
    waking = setTimeout(() => document.body.classList.remove("asleep"), view.asleep_ms);
  }
  if (last && view.screen !== last.screen) connection.tell({ drawn: performance.now() });
  if (!reply.number) workspace.forget();
  // Once a run has begun, or has come to this tab, the log is told how the window stands.
  if (joined !== (joined = reply.running) && joined) {
    tellSize();
    if (document.hidden || last?.screen !== "consent") tellVisibility();
  }
}

function tellSize() {
  connection.send({ do: "resize", number: innerWidth, bottom: innerHeight });
}

function tellVisibility() {
  connection.send({ do: "hide", number: Number(document.hidden) });
  if (document.hidden) connection.flush();
}

document.addEventListener("visibilitychange", tellVisibility);
addEventListener("pagehide", () => connection.flush());
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("focus", () => connection.send({ do: "focus", number: 1 }));
addEventListener("blur", () => connection.send({ do: "focus", number: 0 }));
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(tellSize, RESIZE_MS);
});
// A held key must press one button, not that of each following screen too.
addEventListener(
  "keydown",
  (event) => {
    if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);
connection.join();
