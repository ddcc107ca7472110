// One session, step by step.

/** @import { Plan } from "./api.js" */
/** @import { Letter, Outbox } from "./outbox.js" */
import { make, show } from "./dom.js";
import { playGame } from "./games/play.js";
import { typeEntries, typeText } from "./typing.js";
import { words } from "./words.js";

/**
 * What a step gets to work with.
 * @typedef {object} Desk
 * @property {number} done How far it has come.
 * @property {(title: string, ...children: Node[]) => void} show
 * @property {(content: object, progress: number) => void} record
 */

/**
 * Does what is left of the session, and puts its end into the outbox.
 * @param {Plan} plan
 * @param {Letter[]} waiting What had not been confirmed before the plan was made.
 * @param {Outbox} outbox
 */
export async function runSession({ session, steps }, waiting, outbox) {
  for (const [place, step] of steps.entries()) {
    const own = waiting.filter(
      ({ recording }) => recording.session === session && recording.step === step.name,
    );
    const progress = {
      ...step.done,
      ...Object.fromEntries(own.map(({ id, progress }) => [id, progress])),
    };
    const pause = make(
      "button",
      { className: "quiet", onclick: () => location.reload() },
      words.pause,
    );
    /** @type {Desk} */
    const desk = {
      done: Object.values(progress).reduce((sum, more) => sum + more, 0),
      show: (title, ...children) =>
        show(
          title,
          make("progress", { max: steps.length, value: place }),
          ...children,
          make("footer", {}, pause),
        ),
      record(content, progress) {
        const text = step.kind === "phrase" ? step.text : undefined;
        outbox.add({ session, step: step.name, text, content }, progress);
        desk.done += progress;
      },
    };
    if (desk.done >= step.needs) continue;
    await (step.kind === "touch"
      ? playGame(step, desk)
      : step.kind === "text"
        ? typeText(step, desk)
        : typeEntries(step, desk));
  }
  outbox.add({ session, step: "end", content: { end: {} } }, 0);
}

/**
 * Calls `save` every two seconds, and with `true` when the page or the step ends.
 * @param {(all: boolean) => void} save
 * @param {AbortSignal} signal
 */
export function keepSaving(save, signal) {
  const timer = setInterval(() => save(false), 2000);
  window.addEventListener("pagehide", () => save(true), { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    save(true);
  });
}
