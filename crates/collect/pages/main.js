// A participant's page. Their token is in the address after the #, which browsers send to no server.

/** @import { Plan, Study } from "./api.js" */
import { Refusal, randomId, request } from "./api.js";
import { opening, reminder } from "./calendar.js";
import { clockStep } from "./capture.js";
import { make, once, paragraph, setStatus, show, sleep } from "./dom.js";
import { choosePassword, join } from "./join.js";
import { Outbox } from "./outbox.js";
import { runSession } from "./session.js";
import { speak, words } from "./words.js";

/** @type {Study} */
const study = await insist(() => request("GET", "study"));
speak(study.language);
document.title = study.title;
window.addEventListener("hashchange", () => location.reload());

const token = location.hash.slice(1) || (await join(study));
history.replaceState(null, "", `#${token}`);
const outbox = new Outbox(token, () => leave(study.title, words.unknown));
const device = { device: (localStorage["kinesig.device"] ??= randomId()), clock_step: clockStep() };
let hasLeft = false;

while (!hasLeft) {
  // What is waiting here, from before the server is asked, may be stored while it answers.
  const waiting = outbox.letters;
  void outbox.empty();
  const plan = await visit();
  if (!plan) break;
  if (plan.choices.length > 0) {
    await visit(await choosePassword(plan.choices));
    continue;
  }
  if (
    !waiting.some(
      ({ recording }) => recording.session === plan.session && "end" in recording.content,
    )
  ) {
    await home(plan);
    // Others may have joined since the page was opened.
    const fresh = await request("POST", "visit", token, device).catch(() => plan);
    if (fresh.session !== plan.session) continue;
    await runSession(fresh, waiting, outbox);
  }
  if (hasLeft) break;
  show(words.sending, paragraph(words.sendingWhy), make("progress"), exit());
  await outbox.empty();
}

/**
 * Tries until the server answers.
 * @template T
 * @param {() => Promise<T>} ask
 * @returns {Promise<T>}
 */
async function insist(ask) {
  for (;;) {
    try {
      return await ask().finally(setStatus);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 401) throw error;
      setStatus(`${words.unreachable} ${error.message}`);
      await sleep(2000);
    }
  }
}

/**
 * @param {number} [choice]
 * @returns {Promise<Plan | void>}
 */
function visit(choice) {
  return insist(() => request("POST", "visit", token, { ...device, choice })).catch(() =>
    leave(study.title, words.unknown),
  );
}

/**
 * Shows where the participant stands, and resolves when they start a session.
 * @param {Plan} plan
 */
function home({ pseudonym, session, sessions, ended, days_between_sessions }) {
  const opens = opening(ended ?? 0, days_between_sessions);
  const start = make("button", { id: "start" }, words.start);
  /** @type {Node[]} */
  let next = [paragraph(words.session(session, sessions)), start];
  if (session > sessions) {
    next = [paragraph(words.allDone)];
  } else if (days_between_sessions > 0 && opens > new Date()) {
    const day = opens.toLocaleDateString(study.language, {
      weekday: "long",
      day: "numeric",
      month: "long",
    });
    const file = {
      className: "button",
      download: "session.ics",
      href: reminder(opens, study.title, location.href),
    };
    next = [paragraph(words.opens(day)), make("a", file, words.reminder)];
  }
  const link = make("input", {
    readOnly: true,
    value: location.href,
    onfocus: () => link.select(),
  });
  show(
    words.welcome(pseudonym),
    ...(ended ? [paragraph(words.stored(session - 1), "good")] : []),
    make("label", {}, words.link, link),
    ...next,
    exit(),
  );
  return once(start, "click");
}

function exit() {
  return make(
    "footer",
    {},
    make("button", { className: "danger", onclick: withdraw }, words.withdraw),
  );
}

async function withdraw() {
  if (!confirm(words.withdrawSure)) return;
  try {
    await request("DELETE", "me", token);
    localStorage.removeItem("kinesig.device");
    leave(words.withdrawn, words.withdrawnWhy);
  } catch (error) {
    setStatus(`${words.failed} ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {string} title
 * @param {string} text
 */
function leave(title, text) {
  hasLeft = true;
  outbox.discard();
  show(title, paragraph(text));
}
