// Carries actions to the server until it has taken them, and brings back the view.

const PATIENCE_MS = 3000;
const GIVE_UP_MS = 12000;
const RETRY_MS = 700;
const MOST_ACTIONS = 100;
const MOST_CHARACTERS = 100000;

function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A browser may refuse its storage. The run then lasts as long as the page. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

export class Connection {
  #secret = "";
  #tab = randomKey();
  #have = 0;
  #number = 0;
  /** @type {{number: number, at: number, action: Action}[]} */
  #queue = [];
  /** @type {Partial<Message>} */
  #extras = {};
  #busy = false;
  #timer = 0;

  /**
   * @param {(reply: Reply) => void} onReply
   * @param {() => void} onSilence
   */
  constructor(onReply, onSilence) {
    this.onReply = onReply;
    this.onSilence = onSilence;
  }

  /** Take the run, from any other tab that has it. */
  join() {
    this.#secret = storage()?.getItem("esbi") || this.#secret || randomKey();
    this.#have = 0;
    this.#queue = [];
    this.#exchange();
  }

  /**
   * Returns the action's number.
   * @param {Action} action
   */
  send(action) {
    if (!this.#have) return 0;
    if (action.text === "agree" && action.do === "press") storage()?.setItem("esbi", this.#secret);
    this.#queue.push({ number: ++this.#number, at: performance.now(), action });
    this.#soon();
    return this.#number;
  }

  /** @param {Partial<Message>} extras To go with the next message. */
  tell(extras) {
    Object.assign(this.#extras, extras);
    if (this.#have) this.#soon();
  }

  /** The page may be about to go: a message on its way could be cut off. */
  flush() {
    if (this.#queue.length) navigator.sendBeacon("exchange", this.#message().body);
  }

  /** After whatever else the same input leads to, so that all of it shares a message. */
  #soon() {
    queueMicrotask(() => this.#exchange());
  }

  #message() {
    let characters = 0;
    const actions = this.#queue
      .slice(0, MOST_ACTIONS)
      .filter(({ action }) => (characters += action.text?.length ?? 0) < MOST_CHARACTERS);
    const extras = { ...this.#extras };
    const message = {
      secret: this.#secret,
      tab: this.#tab,
      query: location.search.slice(1, 4000),
      have: this.#have,
      mac: /Mac|iPad/.test(navigator.userAgent),
      size: [innerWidth, innerHeight],
      actions,
      ...extras,
      // Nothing has happened later than the actions that must wait for another message.
      sent: this.#queue[actions.length]?.at ?? performance.now(),
    };
    // Half of a surrogate pair is not valid in JSON.
    const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
    return { body: JSON.stringify(message, whole), extras };
  }

  async #exchange() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const silence = setTimeout(this.onSilence, PATIENCE_MS);
    /** @type {Reply | null} */
    let reply;
    while (!(reply = await this.#ask())) {
      await new Promise((go) => setTimeout(go, RETRY_MS * (0.5 + Math.random())));
    }
    clearTimeout(silence);
    const { done } = reply;
    this.#number = this.#have ? Math.max(this.#number, done) : done;
    this.#have = reply.number;
    this.#queue = this.#have ? this.#queue.filter(({ number }) => number > done) : [];
    try {
      this.onReply(reply);
    } finally {
      this.#busy = false;
      if (this.#have && (this.#queue.length || Object.keys(this.#extras).length)) this.#soon();
      else if (reply.wait_ms !== null)
        this.#timer = setTimeout(() => this.#exchange(), reply.wait_ms);
    }
  }

  /** @returns {Promise<Reply | null>} */
  async #ask() {
    const { body, extras } = this.#message();
    try {
      const signal = AbortSignal.timeout(GIVE_UP_MS);
      const response = await fetch("exchange", { method: "POST", body, signal });
      if (!response.ok) return null;
      const reply = await response.json();
      for (const name of /** @type {(keyof Message)[]} */ (Object.keys(extras))) {
        if (this.#extras[name] === extras[name]) delete this.#extras[name];
      }
      return reply;
    } catch {
      return null;
    }
  }
}
