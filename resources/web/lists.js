// The two lists. A row is chosen by a click or Enter, never by moving over it.

import { make } from "./dom.js";

const ROW_PIXELS = 28;
const ROWS_AHEAD = 100;
const CONTEXTS_AHEAD = 15;

/**
 * @template Row
 * @abstract
 */
class ChoiceList {
  id = "";
  count = 0;
  /** @type {number | null} */
  chosen = null;
  current = 0;
  /** In a printed index, links are chosen and not rows. */
  hasLinks = false;
  currentLink = 0;
  /** @type {Map<number, Row>} */
  rows = new Map();
  #reported = "";
  #asked = "";

  /**
   * @param {HTMLElement} box
   * @param {Link} link
   * @param {{choosing: string, seeing: string, asking: "rows" | "contexts"}} verbs
   */
  constructor(box, link, verbs) {
    this.box = box;
    this.link = link;
    this.verbs = verbs;
    box.addEventListener("scroll", () => this.paint());
    new ResizeObserver(() => this.paint()).observe(box);
    box.addEventListener("click", (event) => {
      const option = /** @type {HTMLElement} */ (event.target).closest("[role=option]");
      if (!option) return;
      this.currentLink = [...option.querySelectorAll(".link")].findIndex(
        (each) => each === event.target,
      );
      this.#choose(Number(option.getAttribute("aria-posinset")) - 1);
    });
    box.addEventListener("keydown", (event) => {
      const page = this.rowsAPage();
      const steps = {
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: page,
        PageUp: -page,
        Home: -1e9,
        End: 1e9,
      };
      if (event.key === "Enter" || event.key === " ") {
        if (!event.repeat && this.option(this.current)) this.#choose(this.current);
      } else if (event.key in steps) {
        this.moveTo(this.current + steps[/** @type {keyof typeof steps} */ (event.key)]);
      } else return;
      event.preventDefault();
    });
  }

  rowsAPage() {
    return 5;
  }

  paint() {}

  /** @param {number} rank */
  moveTo(rank) {
    this.currentLink = 0;
    this.current = Math.max(Math.min(rank, this.count - 1), 0);
  }

  /**
   * @param {string} id
   * @param {number} count
   */
  fill(id, count) {
    Object.assign(this, { id, count, current: 0, rows: new Map() });
    this.#reported = this.#asked = "";
  }

  /** @param {Rows<Row> | undefined} given */
  take(given) {
    if (given?.on !== this.id) return;
    given.rows.forEach((row, at) => this.rows.set(given.first + at, row));
    this.#asked = "";
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  ask(first, end) {
    if (this.#asked === (this.#asked = `${first} ${end}`)) return;
    this.link.tell({ [this.verbs.asking]: { on: this.id, first, end } });
  }

  /**
   * Where the list's edges are, in rows. The server decides which rows that puts on screen.
   * @param {number} top
   * @param {number} bottom
   */
  report(top, bottom) {
    // No row comes or goes between one half-row and the next.
    const coarse = [top, bottom]
      .flatMap((edge) => [Math.floor(2 * edge), Math.ceil(2 * edge)])
      .join();
    if (this.#reported === (this.#reported = coarse)) return;
    this.link.send({ do: this.verbs.seeing, on: this.id, top, bottom });
  }

  /** So that the list is reported again when it is next on screen. */
  forgetReport() {
    this.#reported = "";
  }

  /** @param {number} rank */
  option(rank) {
    return document.getElementById(`${this.box.id}-${rank}`);
  }

  /**
   * @param {number} rank
   * @param {...(Node | string)} children
   */
  makeOption(rank, ...children) {
    const option = make("div", { id: `${this.box.id}-${rank}` }, ...children);
    option.setAttribute("role", "option");
    option.setAttribute("aria-posinset", String(rank + 1));
    option.setAttribute("aria-setsize", String(this.count));
    return option;
  }

  mark() {
    const [chosen, current] = [this.chosen ?? -1, this.current].map((rank) => this.option(rank));
    for (const option of this.box.querySelectorAll("[role=option]")) {
      option.setAttribute("aria-selected", String(option === chosen));
      option.classList.toggle("current", option === current);
    }
    const link = current?.querySelectorAll(".link")[this.currentLink];
    for (const each of this.box.querySelectorAll(".link"))
      each.classList.toggle("current", each === link);
    if (current) this.box.setAttribute("aria-activedescendant", current.id);
    else this.box.removeAttribute("aria-activedescendant");
  }

  /** @param {number} rank */
  #choose(rank) {
    this.current = rank;
    this.mark();
    const how = this.hasLinks
      ? { do: "follow", link: this.currentLink }
      : { do: this.verbs.choosing };
    this.link.send({ ...how, on: this.id, number: rank });
  }
}

/**
 * Only the rows on screen exist. They stay put until those that follow have arrived, so that what
 * is reported is always what is seen.
 * @extends {ChoiceList<TermRow>}
 */
export class TermList extends ChoiceList {
  #height = ROW_PIXELS;
  #strip = make("div", {});
  #porthole = make("div", { className: "porthole" }, this.#strip);
  #length = make("div", {}, this.#porthole);

  /**
   * @param {HTMLElement} box
   * @param {Link} link
   */
  constructor(box, link) {
    super(box, link, { choosing: "choose", seeing: "see_rows", asking: "rows" });
    box.append(this.#length);
  }

  /** @param {number} scale */
  scale(scale) {
    const top = this.box.scrollTop / this.#height;
    this.#height = Math.round(ROW_PIXELS * scale);
    this.box.style.setProperty("--row", `${this.#height}px`);
    this.scrollTo(top);
  }

  /**
   * @override
   * @param {string} id
   * @param {number} count
   */
  fill(id, count) {
    super.fill(id, count);
    this.#strip.replaceChildren();
  }

  /** @param {number} rank */
  scrollTo(rank) {
    this.#length.style.height = `${this.count * this.#height}px`;
    this.box.scrollTop = rank * this.#height;
  }

  /**
   * To the next link in the row. Returns its text, or nothing past the last.
   * @param {number} step
   */
  stepAcross(step) {
    const links = this.rows.get(this.current)?.links ?? [];
    if (this.currentLink + step >= links.length) return "";
    this.currentLink = Math.max(this.currentLink + step, 0);
    this.mark();
    return links[this.currentLink];
  }

  /** @override */
  rowsAPage() {
    return Math.max(Math.floor(this.box.clientHeight / this.#height), 1);
  }

  /**
   * @override
   * @param {number} rank
   */
  moveTo(rank) {
    super.moveTo(rank);
    const top = this.current * this.#height;
    const lowest = top + this.#height - this.box.clientHeight;
    this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, lowest), top);
    this.paint();
  }

  /** @override */
  paint() {
    const { box, count, rows } = this;
    if (!count || !box.clientHeight || box.classList.contains("waiting")) return;
    const top = Math.max(box.scrollTop, 0) / this.#height;
    const bottom = Math.min(top + box.clientHeight / this.#height, count);
    const [first, end] = [Math.floor(top), Math.ceil(bottom)];
    const lacks = (/** @type {number} */ margin) => {
      for (let rank = Math.max(first - margin, 0); rank < Math.min(end + margin, count); rank++) {
        if (!rows.has(rank)) return true;
      }
      return false;
    };
    if (lacks(ROWS_AHEAD / 2)) this.ask(Math.max(first - ROWS_AHEAD, 0), end + ROWS_AHEAD);
    if (lacks(0)) return;
    // Rows that stay keep their elements, so that a click is not lost between press and release.
    const wanted = Array.from(
      { length: end - first },
      (_, at) => this.option(first + at) ?? this.#row(first + at),
    );
    for (const old of [...this.#strip.children])
      if (!wanted.includes(/** @type {HTMLElement} */ (old))) old.remove();
    wanted.forEach((row, at) => {
      if (this.#strip.children[at] !== row)
        this.#strip.insertBefore(row, this.#strip.children[at] ?? null);
    });
    this.#porthole.style.height = `${Math.min(box.clientHeight, count * this.#height)}px`;
    this.#strip.style.transform = `translateY(${(first - top) * this.#height}px)`;
    this.mark();
    this.report(top, bottom);
  }

  /** @param {number} rank */
  #row(rank) {
    const { text, head, indent, note, links } = /** @type {TermRow} */ (this.rows.get(rank));
    const option = this.makeOption(rank, text, ...(note ? [" ", make("small", {}, note)] : []));
    option.classList.toggle("head", head);
    option.style.paddingLeft = `${10 + 24 * indent}px`;
    links.forEach((link, at) => {
      option.append(
        make("span", {}, at || text ? ", " : ""),
        make("span", { className: "link" }, link),
      );
    });
    option.onmouseenter = () => {
      option.title = option.scrollWidth > option.clientWidth ? text : "";
    };
    return option;
  }
}

/**
 * It grows as its end comes near.
 * @extends {ChoiceList<ContextRow>}
 */
export class ContextList extends ChoiceList {
  /**
   * @param {HTMLElement} box
   * @param {Link} link
   */
  constructor(box, link) {
    super(box, link, { choosing: "open", seeing: "see_contexts", asking: "contexts" });
  }

  /**
   * @override
   * @param {string} id
   * @param {number} count
   */
  fill(id, count) {
    super.fill(id, count);
    this.box.replaceChildren();
  }

  /**
   * @override
   * @param {number} rank
   */
  moveTo(rank) {
    super.moveTo(Math.min(rank, this.box.children.length - 1));
    this.option(this.current)?.scrollIntoView({ block: "nearest" });
    this.paint();
  }

  /** @override */
  paint() {
    const { box } = this;
    for (let row; (row = this.rows.get(box.children.length));) {
      const parts = row.parts.map((part, at) => (at % 2 ? make("mark", {}, part) : part));
      const label = make("span", { className: "label" }, row.label);
      box.append(
        this.makeOption(
          box.children.length,
          label,
          make("p", {}, ...(row.header ? [make("small", {}, row.header)] : []), ...parts),
        ),
      );
    }
    const options = /** @type {HTMLElement[]} */ ([...box.children]);
    if (!options.length || !box.clientHeight) return;
    const inRows = (/** @type {number} */ y) => {
      const rank = options.findIndex((each) => each.offsetTop + each.offsetHeight > y);
      return rank < 0
        ? options.length
        : rank + (y - options[rank].offsetTop) / options[rank].offsetHeight;
    };
    const bottom = inRows(box.scrollTop + box.clientHeight);
    if (options.length < Math.min(bottom + CONTEXTS_AHEAD / 2, this.count)) {
      this.ask(options.length, options.length + 2 * CONTEXTS_AHEAD);
    }
    this.mark();
    this.report(inRows(box.scrollTop), bottom);
  }
}
