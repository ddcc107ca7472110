// The researcher's page. The study's secret is in the address after the #.

import { request } from "./api.js";
import { make, paragraph, setStatus, show } from "./dom.js";

/**
 * @typedef {object} Participant
 * @property {number} id
 * @property {string} pseudonym
 * @property {string} group
 * @property {number} sessions
 * @property {number | null} last_upload
 * @property {{agent: string, clock_step: number | null, is_shared: boolean}[]} devices
 * @property {Record<string, [number, number] | undefined>} units For each task, its units and how many are flawed.
 */

const TASKS = [
  ["login", "Logins", "invalid"],
  ["phrase", "Phrases", "invalid"],
  ["text", "Free-text keys", "flawed"],
  ["touch", "Gestures", "cancelled"],
];
const secret = location.hash.slice(1);
/** @type {import("./api.js").Study} */
const study = await request("GET", "study");

/** @param {Participant} person */
function warnings({ devices, units }) {
  const step = Math.max(0, ...devices.map(({ clock_step }) => clock_step ?? 0));
  const poor = TASKS.filter(
    ([task]) => (units[task]?.[1] ?? 0) > Math.max(3, 0.3 * (units[task]?.[0] ?? 0)),
  );
  const all = [
    step > 5 && `a coarse clock of ${step} ms`,
    devices.length > 1 && `${devices.length} devices`,
    devices.some(({ is_shared }) => is_shared) && "shares a device",
    ...poor.map(([, title, flaw]) => `many ${flaw} ${title.toLowerCase()}`),
  ];
  return all.filter(Boolean).join("; ");
}

/** @param {Participant} person */
function row(person) {
  const { id, pseudonym, group, sessions, last_upload, devices, units } = person;
  const counts = TASKS.map(([task, , flaw]) => {
    const [all, flawed] = units[task] ?? [0, 0];
    return `${all.toLocaleString("en")}${flawed ? ` (${flawed} ${flaw})` : ""}`;
  });
  const last = last_upload
    ? new Date(last_upload).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })
    : "never";
  const onclick = async () => {
    if (!confirm(`Erase all that the study has of ${pseudonym}, for good?`)) return;
    await request("DELETE", `participants/${id}`, secret).then(refresh, (error) =>
      setStatus(`Not erased: ${error.message}`),
    );
  };
  return make(
    "tr",
    {},
    make(
      "td",
      {
        title: devices
          .map(({ agent, clock_step }) => `${agent}; clock step ${clock_step} ms`)
          .join("\n"),
      },
      pseudonym,
    ),
    ...[group, `${sessions} of ${study.sessions}`, last, ...counts].map((text) =>
      make("td", {}, text),
    ),
    make("td", { className: warnings(person) ? "bad" : "good" }, warnings(person) || "fine"),
    make("td", {}, make("button", { className: "danger", onclick }, "Withdraw")),
  );
}

async function refresh() {
  try {
    /** @type {Participant[]} */
    const people = await request("GET", "participants", secret);
    const titles = [
      "Participant",
      "Group",
      "Sessions",
      "Last upload",
      ...TASKS.map(([, title]) => title),
      "Quality",
      "",
    ];
    const head = make("thead", {}, make("tr", {}, ...titles.map((title) => make("th", {}, title))));
    const finished = people.filter(({ sessions }) => sessions >= study.sessions).length;
    show(
      study.title,
      paragraph(
        `${people.length} joined, and ${finished} finished. A flawed key has no release or no identity, or is pasted text.`,
      ),
      make("button", { className: "quiet", onclick: refresh }, "Refresh"),
      make(
        "div",
        { className: "scroll" },
        make("table", {}, head, make("tbody", {}, ...people.map(row))),
      ),
    );
  } catch {
    show(
      study.title,
      paragraph(
        "This page needs the server, and the researcher's whole link as `kinesig collect serve` prints it.",
        "bad",
      ),
    );
  }
}

document.title = study.title;
window.addEventListener("hashchange", () => location.reload());
await refresh();
