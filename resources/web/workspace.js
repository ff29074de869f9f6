// The screen on which a question is answered.

import { byId, drawButtons, inputById, make, setText } from "./dom.js";
import { ContextList, TermList } from "./lists.js";
import { drawPage } from "./reader.js";

/** @param {number} seconds */
function clockText(seconds) {
  const whole = Math.max(Math.ceil(seconds), 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export class Workspace {
  /** @type {View | null} */
  #view = null;
  #countedFrom = 0;
  /** The action whose list is on its way. */
  #awaited = 0;
  #keepsQuery = false;
  #entersList = false;
  #answer = inputById("answer");
  #query = inputById("query");

  /** @param {Link} link */
  constructor(link) {
    this.link = link;
    this.terms = new TermList(byId("terms"), link);
    this.contexts = new ContextList(byId("contexts"), link);
    this.#answer.oninput = () => this.#send({ do: "write", text: this.#answer.value });
    this.#answer.onpaste = (event) => this.#pasted(event.clipboardData);
    this.#answer.ondrop = (event) => this.#pasted(event.dataTransfer);
    byId("search").onclick = () => this.#search();
    byId("browse").onclick = () => this.#browse();
    for (const id of ["substring", "case"])
      byId(id).onchange = () => this.#view?.terms?.search && this.#search();
    byId("letters").onclick = (event) =>
      this.#jump(/** @type {HTMLElement} */ (event.target).textContent ?? "");
    byId("back").onclick = () => this.#onPage("back");
    byId("flip").onclick = () => this.#onPage("flip");
    byId("previous").onclick = () => this.#onPage("turn", -1);
    byId("next").onclick = () => this.#onPage("turn", 1);
    addEventListener("keydown", (event) => {
      if (!byId("workspace").hidden && !event.isComposing && this.#key(event))
        event.preventDefault();
    });
    setInterval(() => this.#drawTime(), 200);
  }

  /** @param {KeyboardEvent} event */
  #key({ key, target, ctrlKey, metaKey, altKey, repeat }) {
    const from = /** @type {HTMLElement} */ (target).id;
    /** @type {Record<string, () => void>} */
    const keys = {
      "control f": () => this.#focusSearch(),
      "control b": () => this.#browse(),
      "control r": () => this.#answer.focus(),
      "control enter": () => this.#send({ do: "press", text: "submit" }),
      "query enter": () => this.#search(),
      "query arrowdown": () => this.#intoList(),
      "terms arrowright": () =>
        this.#stepAcross(1) || byId(this.#view?.page ? "page" : "contexts").focus(),
      "terms arrowleft": () => this.#stepAcross(-1),
      "contexts arrowleft": () => byId("terms").focus(),
      "page t": () => this.#onPage("flip"),
      "page arrowleft": () => this.#onPage("turn", -1),
      "page arrowright": () => this.#onPage("turn", 1),
      [`${from} escape`]: () =>
        this.#view?.page?.has_back ? this.#onPage("back") : byId("terms").focus(),
    };
    const control = (ctrlKey || metaKey) && !altKey;
    const action = keys[`${control ? "control" : from} ${key?.toLowerCase()}`];
    if (action && !repeat) action();
    else if (from === "terms" && !control && /^\p{L}$/u.test(key)) this.#jump(key);
    else return Boolean(action);
    return true;
  }

  /** @param {number} step */
  #stepAcross(step) {
    const link = this.terms.stepAcross(step);
    setText(byId("spoken"), link);
    return link;
  }

  #focusSearch() {
    (this.terms.hasLinks ? this.terms.box : this.#query).focus();
    if (!this.terms.hasLinks) this.#query.select();
  }

  /** @param {Action} action */
  #send(action) {
    return this.link.send({ on: this.#view?.screen, ...action });
  }

  /** @param {DataTransfer | null} data */
  #pasted(data) {
    this.#send({ do: "paste", number: data?.getData("text").length ?? 0 });
  }

  /**
   * The old list goes at once, since the log ends it at this moment.
   * @param {Action} action
   */
  #replaceList(action) {
    this.#awaited = this.#send(action);
    this.#keepsQuery = action.do === "search";
    this.terms.box.classList.add("waiting");
  }

  #search() {
    const options = {
      substring: inputById("substring").checked,
      case_sensitive: inputById("case").checked,
    };
    if (this.#query.value.trim())
      this.#replaceList({ do: "search", text: this.#query.value, ...options });
  }

  #browse() {
    if (this.#view?.interface !== "terms") return;
    this.#replaceList({ do: "browse" });
    this.#intoList();
  }

  #intoList() {
    this.#entersList = this.#awaited > 0;
    if (this.#entersList) return;
    const lists = [this.terms, this.contexts].filter((list) => list.count);
    (lists[0]?.box ?? byId("spellings").querySelector("button"))?.focus();
  }

  /** @param {string} letter */
  #jump(letter) {
    this.#send({ do: "jump", on: this.terms.id, text: letter });
  }

  /**
   * @param {string} verb
   * @param {number} [number]
   */
  #onPage(verb, number) {
    if (this.#view?.page) this.#send({ do: verb, on: this.#view.page.id, number });
  }

  /** @param {Record<string, string>} labels */
  nameControls(labels) {
    for (const element of document.querySelectorAll("[data-label]")) {
      element.textContent = labels[element.getAttribute("data-label") ?? ""];
    }
    const names = {
      answer: "your_answer",
      query: "search_hint",
      terms: "terms",
      contexts: "contexts",
      page: "page_name",
    };
    for (const [id, name] of Object.entries(names))
      byId(id).setAttribute("aria-label", labels[name]);
    this.#answer.placeholder = labels.answer_hint;
    this.#query.placeholder = labels.search_hint;
  }

  /** After another tab has had the run, nothing here may be up to date. */
  forget() {
    this.#view = null;
    this.#awaited = 0;
    this.terms.fill("", 0);
    this.contexts.fill("", 0);
  }

  /**
   * @param {View} view
   * @param {Reply} reply
   */
  draw(view, reply) {
    const { question, terms } = view;
    if (!question || !terms) return;
    const last = this.#view;
    const isNew = view.screen !== last?.screen;
    this.#view = view;
    this.#countedFrom = performance.now();
    const press = (/** @type {string} */ id) => void this.#send({ do: "press", text: id });
    if (isNew) {
      // A new box has no undo history, which would hold the last answer.
      const { oninput, onpaste, ondrop } = this.#answer;
      const box = /** @type {HTMLInputElement} */ (this.#answer.cloneNode());
      this.#answer.replaceWith((this.#answer = Object.assign(box, { oninput, onpaste, ondrop })));
      this.#answer.value = question.draft;
      this.#keepsQuery = false;
    }
    if (view.text_size !== last?.text_size) {
      document.documentElement.style.setProperty("--scale", String(view.text_size / 100));
      this.terms.scale(view.text_size / 100);
    }
    byId("workspace").className = view.interface;
    this.terms.hasLinks = view.interface === "printed";
    setText(byId("caption"), question.caption);
    setText(byId("question"), question.text);
    byId("coach").hidden = !question.lesson.length;
    question.lesson.forEach((text, at) => setText(byId(["step", "lesson"][at]), text));
    drawButtons(byId("answering"), [question.submit, question.give_up], press);
    drawButtons(byId("tools"), view.tools, press);
    this.#drawTime();
    this.#drawTerms(terms, last?.terms, reply);
    this.#drawText(view, last, reply);
    if (this.#entersList) this.#intoList();
    if (isNew || document.activeElement === document.body) this.#focusSearch();
  }

  #drawTime() {
    const passed = (performance.now() - this.#countedFrom) / 1000;
    const clocks = this.#view?.countdowns ?? [];
    const texts = clocks.map(({ name, seconds }) =>
      seconds === null ? name : `${name} ${clockText(seconds - passed)}`,
    );
    setText(byId("time"), texts.join("   ·   "));
    byId("time").className = clocks.some((each) => each.urgent) ? "warning" : "muted";
  }

  /**
   * @param {Terms} terms
   * @param {Terms | null | undefined} last
   * @param {Reply} reply
   */
  #drawTerms(terms, last, reply) {
    const list = this.terms;
    if (reply.done >= this.#awaited) {
      this.#awaited = 0;
      list.box.classList.remove("waiting");
    }
    if (terms.id !== list.id) {
      if (!this.#keepsQuery) {
        this.#query.value = terms.search?.text ?? "";
        if (terms.search) inputById("substring").checked = terms.search.substring;
        if (terms.search) inputById("case").checked = terms.search.case_sensitive;
      }
      setText(byId("summary"), terms.summary);
      setText(byId("advice"), terms.advice);
      byId("letters").replaceChildren(
        ...[...terms.letters].map((letter) => make("span", {}, letter)),
      );
      drawButtons(byId("spellings"), terms.spellings, (id) => {
        this.#replaceList({ do: "respell", on: terms.id, number: Number(id) });
        this.#intoList();
      });
      list.box.hidden = !terms.count;
      byId("no-terms").hidden = !terms.advice;
      list.fill(terms.id, terms.count);
      list.scrollTo((list.current = terms.top));
    } else if (terms.jump.length && terms.jump[0] !== last?.jump[0]) {
      list.scrollTo((list.current = terms.jump[1]));
      list.currentLink = 0;
      list.box.focus();
    }
    list.chosen = terms.chosen;
    list.take(reply.rows);
    list.paint();
  }

  /**
   * @param {View} view
   * @param {View | null} last
   * @param {Reply} reply
   */
  #drawText(view, last, reply) {
    const { contexts, page } = view;
    const list = this.contexts;
    const isNew = (contexts?.id ?? "") !== list.id;
    byId("no-choice").hidden = Boolean(contexts || page);
    byId("listed").hidden = !contexts || Boolean(page);
    byId("reader").hidden = !page;
    if (isNew) list.fill(contexts?.id ?? "", contexts?.count ?? 0);
    if (contexts) {
      setText(byId("title"), contexts.title);
      setText(byId("count"), contexts.summary);
      list.chosen = contexts.opened;
      list.take(reply.contexts);
      list.paint();
    }
    const isSame = page?.id === last?.page?.id;
    if (
      page &&
      !(isSame && view.text_size === last?.text_size && view.pictures === last.pictures)
    ) {
      list.forgetReport();
      setText(byId("page-label"), page.label);
      setText(byId("flip"), page.flip);
      byId("back").hidden = !page.has_back;
      byId("flip").hidden = !page.flip;
      inputById("previous").disabled = !page.has_previous;
      inputById("next").disabled = !page.has_next;
      drawPage(byId("page"), page, view);
      if (!isSame) byId("page").focus();
    } else if (!isSame) {
      byId("page").replaceChildren();
      if (!isNew) list.box.focus();
    }
  }
}
