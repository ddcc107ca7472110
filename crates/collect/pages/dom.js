// Building pages. Text only ever becomes text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {string} [className]
 */
export function paragraph(text, className = "") {
  return make("p", { className }, text);
}

/**
 * Replaces what the page shows.
 * @param {string} title
 * @param {...(Node | string)} children
 */
export function show(title, ...children) {
  const heading = make("h1", { tabIndex: -1 }, title);
  document.querySelector("main")?.replaceChildren(heading, ...children);
  heading.focus();
}

/** Shows a line that stays whatever the page does, or removes it. */
export function setStatus(text = "") {
  document.querySelector("#status")?.replaceChildren(text);
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @returns {Promise<Event>}
 */
export function once(target, type) {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Waits for the last key or finger to come up, but not for ever.
 * @param {{isBusy(): boolean}[]} captures
 */
export async function settle(...captures) {
  for (let waited = 0; waited < 1000 && captures.some((own) => own.isBusy()); waited += 10)
    await sleep(10);
}
