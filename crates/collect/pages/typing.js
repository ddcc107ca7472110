// Logins, the phrase and free text.

/** @import { FreeText, Login, Phrase } from "./api.js" */
/** @import { Typing } from "./capture.js" */
/** @import { Desk } from "./session.js" */
import { captureKeys } from "./capture.js";
import { make, once, paragraph, settle } from "./dom.js";
import { keepSaving } from "./session.js";
import { words } from "./words.js";

/** Keys that are no part of an entry, as in UL-Keystroke. A dead key belongs to the letter after it. */
const BESIDE = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Tab|Enter|Dead)$/;
/** More keystrokes than this would not fit into an upload. */
const MOST_KEYS = 1000;

/**
 * An attempt at a known text, without its keys: a wrong one may be part of a real password.
 * @param {Typing} typing
 * @param {string} value What stands in the field.
 * @param {string} text
 */
function attempt({ keystrokes, inserted }, value, text) {
  const [typed, letters] = [
    keystrokes.filter(({ key }) => !BESIDE.test(key)).slice(0, MOST_KEYS),
    [...text],
  ];
  const wrong = typed.findIndex(({ key }, place) => key !== letters[place]);
  const valid = value === text && typed.length === letters.length && inserted === 0;
  return {
    times: typed.map(({ press, release }) => [press, release]),
    right: wrong < 0 ? typed.length : wrong,
    valid,
  };
}

/**
 * A field that browsers and password managers leave alone.
 * @template {HTMLInputElement | HTMLTextAreaElement} Field
 * @param {Field} field
 */
function plain(field) {
  const attributes = {
    autocomplete: "off",
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
  };
  Object.entries(attributes).forEach(([name, value]) => field.setAttribute(name, value));
  return field;
}

/**
 * @param {Login | Phrase} step
 * @param {Desk} desk
 */
export async function typeEntries(step, desk) {
  const stop = new AbortController();
  const texts =
    step.kind === "login"
      ? [
          [words.userName, step.user_name],
          [words.password, step.password],
        ]
      : [["", step.text]];
  const fields = texts.map(([name, text]) => {
    const input = plain(make("input", { className: "typed" }));
    const label = make(
      "label",
      {},
      name && `${name}: `,
      make("span", { className: "shown" }, text),
      input,
    );
    return { input, label, text, keys: captureKeys(input, stop.signal) };
  });
  const feedback = make(
    "p",
    { className: "feedback", role: "status" },
    words.count(desk.done, step.needs),
  );
  const [title, how] =
    step.kind === "login"
      ? [step.is_own ? words.ownLogin : words.otherLogin, words.loginHow]
      : [words.phrase, words.phraseHow];
  const instruction = step.kind === "phrase" ? [make("blockquote", {}, step.instruction)] : [];
  desk.show(
    title,
    ...instruction,
    paragraph(how, "soft"),
    ...fields.map(({ label }) => label),
    feedback,
  );

  const entered = new EventTarget();
  for (const [place, { input }] of fields.entries()) {
    input.onkeydown = ({ key, keyCode, repeat, isComposing }) => {
      // Safari's Enter that ends a composition has only the code to show for it.
      if (key !== "Enter" || repeat || isComposing || keyCode === 229 || !input.value) return;
      if (place + 1 < fields.length) fields[place + 1].input.focus();
      else entered.dispatchEvent(new Event("enter"));
    };
  }
  while (desk.done < step.needs) {
    fields[0].input.focus();
    await once(entered, "enter");
    // The last letter often comes up after Enter goes down. What is typed meanwhile belongs to no entry.
    const values = fields.map(({ input }) => input.value);
    fields.forEach(({ input }) => input.blur());
    await settle(...fields.map(({ keys }) => keys));
    const attempts = fields.map(({ keys, text }, place) =>
      attempt(keys.take(true), values[place], text),
    );
    const valid = attempts.every((own) => own.valid);
    const [first, second] = attempts;
    const content =
      step.kind === "login"
        ? { login: { account: step.account, user_name: first, password: second } }
        : { phrase: { task: step.task, entry: first } };
    desk.record(content, Number(valid));
    fields.forEach(({ input }) => (input.value = ""));
    feedback.className = `feedback ${valid ? "good" : "bad"}`;
    feedback.textContent = `${valid ? words.right : words.wrong} ${words.count(desk.done, step.needs)}`;
  }
  stop.abort();
}

/**
 * @param {FreeText} step
 * @param {Desk} desk
 */
export async function typeText(step, desk) {
  const stop = new AbortController();
  const field = plain(make("textarea", { rows: 7, ariaLabel: words.answer }));
  const keys = captureKeys(field, stop.signal);
  const [counter, next] = [paragraph("", "soft"), make("button", { id: "next" }, words.next)];
  let typed = desk.done;
  const count = () => {
    counter.textContent = words.count(Math.min(typed, step.needs), step.needs);
    next.disabled = typed < step.needs;
  };
  field.onkeydown = ({ repeat, key }) => {
    typed += Number(!repeat && Boolean(key) && !BESIDE.test(key));
    count();
  };
  keepSaving((all) => {
    const typing = keys.take(all);
    if (typing.keystrokes.length + typing.inserted > 0)
      desk.record({ text: typing }, typing.keystrokes.length);
  }, stop.signal);

  const { answer, copy } = step.prompt;
  const prompt = make("blockquote", { className: "wording" }, answer ?? copy ?? "");
  desk.show(
    copy ? words.copy : words.answer,
    prompt,
    paragraph(words.textHow, "soft"),
    ...(typed > 0 ? [paragraph(words.textResumed, "good")] : []),
    field,
    counter,
    next,
  );
  count();
  field.focus();
  await once(next, "click");
  await settle(keys);
  stop.abort();
}
