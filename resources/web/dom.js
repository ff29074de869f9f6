// Small builders. Text is always set as text.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Only if it differs, or a screen reader would read it out again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Each place keeps its element, and so its focus, when its button changes.
 * @param {HTMLElement} holder
 * @param {Button[]} buttons
 * @param {(id: string) => void} press
 */
export function drawButtons(holder, buttons, press) {
  while (holder.children.length > buttons.length) holder.lastElementChild?.remove();
  buttons.forEach((button, at) => {
    const element = /** @type {HTMLButtonElement} */ (
      holder.children[at] ?? holder.appendChild(make("button", {}))
    );
    setText(element, button.text);
    element.className = button.role;
    element.value = button.id;
    element.disabled = !button.enabled;
    element.onclick = () => press(button.id);
    if (button.name !== button.text) element.setAttribute("aria-label", button.name);
    else element.removeAttribute("aria-label");
    if (button.role === "option") element.setAttribute("aria-pressed", String(button.chosen));
  });
}
