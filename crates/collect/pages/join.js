/** @import { Study } from "./api.js" */
import { request } from "./api.js";
import { make, once, paragraph, show } from "./dom.js";
import { words } from "./words.js";

const QUESTIONS = /** @type {const} */ ([
  ["age", ["18-24", "25-34", "35-44", "45-54", "55-64", "65+"]],
  ["gender", ["female", "male", "other"]],
  ["handedness", ["right", "left", "both"]],
  ["hand_condition", ["no", "maybe", "yes"]],
]);

/**
 * Asks for consent, and gives the new participant's token.
 * @param {Study} study
 * @returns {Promise<string>}
 */
export async function join(study) {
  /** @type {Record<string, string>} */
  const names = words.answers;
  const questions = QUESTIONS.map(([name, answers]) => {
    const options = answers.map((value) => make("option", { value }, names[value] ?? value));
    const select = make(
      "select",
      { name },
      make("option", { value: "" }, words.noAnswer),
      ...options,
    );
    return { select, label: make("label", {}, words[name], select) };
  });
  const [button, feedback] = [make("button", { disabled: true }, words.join), paragraph("", "bad")];
  const consent = make("input", {
    type: "checkbox",
    onchange: () => (button.disabled = !consent.checked),
  });
  show(
    study.title,
    paragraph(study.consent, "wording"),
    paragraph(words.optional, "soft"),
    make("div", { className: "questions" }, ...questions.map(({ label }) => label)),
    make("label", {}, consent, words.agree),
    button,
    feedback,
  );
  for (;;) {
    await once(button, "click");
    const answers = Object.fromEntries(
      questions.map(({ select }) => [select.name, select.value || null]),
    );
    try {
      return (await request("POST", "join", "", { consent: consent.checked, ...answers })).token;
    } catch (error) {
      feedback.textContent = `${words.failed} ${/** @type {Error} */ (error).message}`;
    }
  }
}

/**
 * Gives the place of the password that the participant picks.
 * @param {string[]} choices
 */
export function choosePassword(choices) {
  const buttons = choices.map((choice) => make("button", { className: "quiet typed" }, choice));
  show(words.choose, paragraph(words.chooseWhy), ...buttons);
  return Promise.race(buttons.map((button, place) => once(button, "click").then(() => place)));
}
