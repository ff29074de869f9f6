// The screens that are one card in the middle of the window.

import { drawButtons, make } from "./dom.js";

/** @param {Line} line */
function drawLine({ role, text = "", html, link }) {
  if (link) return make("a", { className: "primary", href: link, rel: "noreferrer" }, text);
  // The server makes `html`, and escapes every text that goes into it.
  return html
    ? make("div", { className: role, innerHTML: html })
    : make("p", { className: role }, text);
}

/**
 * @param {Field} field
 * @param {number} at
 */
function drawField(field, at) {
  const name = `field${at}`;
  if (!field.options.length) {
    const box =
      field.kind === "number"
        ? make("input", { name, type: "text", inputMode: "decimal", autocomplete: "off" })
        : make("textarea", { name, maxLength: field.longest });
    return make("label", { className: "asked" }, field.label, box);
  }
  const type = field.kind === "multiple" ? "checkbox" : "radio";
  const options = field.options.map((value) =>
    make("label", {}, make("input", { type, name, value }), make("span", {}, value)),
  );
  const legend = make("legend", {}, field.label);
  if (field.kind !== "scale") return make("fieldset", {}, legend, ...options);
  const ends = field.ends.map((end) => make("span", {}, end));
  const caption = make("div", { className: "row ends muted", id: `${name}-ends` }, ...ends);
  const group = make(
    "fieldset",
    {},
    legend,
    make("div", { className: "row scale" }, ...options),
    caption,
  );
  group.setAttribute("aria-describedby", caption.id);
  return group;
}

export class CardStage {
  #screen = "";
  #notes = make("div", { className: "notes", role: "status" });
  #options = make("div", { className: "row choices", role: "group" });
  #buttons = make("div", { className: "row buttons" });
  #form = make("form", {});
  #notesDrawn = "";

  /**
   * @param {HTMLElement} stage
   * @param {(action: Action) => void} send
   */
  constructor(stage, send) {
    this.stage = stage;
    this.send = send;
    stage.addEventListener("keydown", (event) => {
      const onButton = event.target instanceof HTMLButtonElement;
      const isOption = onButton && event.target.parentElement === this.#options;
      const pressing = onButton && (event.key === " " || (event.key === "Enter" && !isOption));
      const typed = event.key.length === 1 || ["Enter", "Backspace"].includes(event.key);
      if (!this.#options.children.length || pressing || !typed || event.metaKey) return;
      if (event.ctrlKey && event.key !== "Enter") return;
      event.preventDefault();
      send({ do: "key", on: this.#screen, text: event.key });
    });
  }

  forget() {
    this.#screen = "";
    this.stage.replaceChildren();
  }

  /**
   * @param {string} screen
   * @param {Card} card
   * @param {Button[]} tools
   */
  draw(screen, card, tools) {
    const press = (/** @type {string} */ id) => {
      const given = new FormData(this.#form);
      const values = card.fields.map((field, at) => [
        field.id,
        given.getAll(`field${at}`).join("\n"),
      ]);
      this.send({ do: "press", on: screen, text: id, values: Object.fromEntries(values) });
    };
    const isNew = screen !== this.#screen;
    this.#screen = screen;
    const title = make("h1", { tabIndex: -1, id: `${this.stage.id}-title` }, card.title);
    if (isNew) {
      this.#options.replaceChildren();
      this.#buttons.replaceChildren();
      const parts = [title, ...card.lines.map(drawLine), ...card.fields.map(drawField)];
      this.#form = make(
        "form",
        { className: "card" },
        ...parts,
        this.#options,
        this.#notes,
        this.#buttons,
      );
      this.#form.onsubmit = (event) => event.preventDefault();
      this.#form.setAttribute("aria-labelledby", title.id);
      const below = make("div", { className: "tools" });
      drawButtons(below, tools, press);
      this.stage.replaceChildren(this.#form, below);
    }
    drawButtons(this.#options, card.options, press);
    drawButtons(this.#buttons, card.buttons, press);
    // Or Enter in a field would press the first of them.
    for (const button of this.#form.querySelectorAll("button")) button.type = "button";
    if (this.#notesDrawn !== (this.#notesDrawn = JSON.stringify(card.notes))) {
      this.#notes.replaceChildren(...card.notes.map(drawLine));
    }
    if (isNew) {
      const wanted = [...this.#buttons.querySelectorAll("button")].find(
        (each) => each.value === card.focus,
      );
      (wanted ?? title).focus({ preventScroll: true });
      this.stage.scrollTop = 0;
    }
  }
}
