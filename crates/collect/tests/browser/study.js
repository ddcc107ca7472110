// Whole studies, as participants go through them.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Person, SIZES, Study, launch } from "./desk.js";

const browser = await launch();
after(() => browser.close());

const SHORT = `title = "<b>Bold</b> & co"
sessions = 2
days_between_sessions = 0
login = { cycles = 1, others = 3, repeats = 2 }
phrase = { text = "so be it", repeats = 2 }
free_text.keys = 110
touch = { seconds = 2, plays = 1, sessions = 2 }`;
const TEXT =
  "the rain in the hills is thin and it is there in the night as it is in the hot seasons that are here at this time";
const HABIT = "qwxyjq";

const bytesOf = (folder) =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "latin1"))
    .join("");

async function play(person) {
  await person.page.click("#play");
  await person.page.waitForSelector("canvas");
  const at = (x, y, dx, dy) => (step) => ({
    x: x + 7 * person.pace + dx * step + step * step,
    y: y + (dy + person.pace) * step,
  });
  await person.drag([at(120, 400, 2, -12), at(220, 450, 17, 14)]);
  await person.drag([at(60, 560, 10, -30)]);
}

async function doSession(person) {
  const { page } = person;
  await page.click("#start");
  await page.waitForSelector("#start", { state: "detached" });
  for (let games = 0; ;) {
    const next = await page.waitForSelector(
      ".shown, textarea, #play, .good:not(.feedback):has-text('is stored')",
    );
    const kind = await next.evaluate((own) => own.id || own.className || "text");
    if (kind === "good") return;
    if (kind === "shown") {
      await person.picture((await page.textContent("h1")).includes("phrase") ? "phrase" : "login");
      await person.enter();
    } else if (kind === "text") {
      await person.type(TEXT, false);
      await person.picture("text");
      await page.click("#next");
      await page.waitForSelector("textarea", { state: "detached" });
    } else {
      await play(person);
      await person.picture(`game-${++games}`);
    }
  }
}

test("participants finish every task, what they did is stored, and it can be evaluated", async (context) => {
  const study = await new Study(context, SHORT).serve();
  const people = [];
  for (const [pace, size] of [...Object.keys(SIZES), "phone"].entries()) {
    people.push(await (await Person.at(browser, study.address, size, pace)).join());
  }
  assert.equal(await people[0].page.title(), "<b>Bold</b> & co");
  // One at a time, so that a game's two seconds are enough on a slow machine.
  for (const person of [...people, ...people]) await doSession(person);

  const [texts, touches, logins] = ["free-text", "touch", "login"].map((task) => study.rows(task));
  const typed = [...texts, ...logins, ...study.rows("natural"), ...study.rows("strong")];
  for (const { name, sent, errors } of people) {
    assert.deepEqual(errors, []);
    const own = typed.filter(({ user }) => user === name);
    // The plain layout has no user names: 2 sessions of 4 accounts, twice each, with 8 letters.
    assert.equal(own.length, sent.keys.length - 2 * 4 * 2 * 8);
    const first = own.find(({ task }) => task === "free-text");
    const offset =
      first.press - sent.keys.find((key) => Math.abs(key.press - first.press) < 20).press;
    for (const row of own) {
      const isSame = ({ key, press, release }) =>
        key === row.key.replace(/^space$/i, " ") &&
        Math.abs(row.press - offset - press) + Math.abs(row.release - offset - release) < 3;
      assert.ok(sent.keys.some(isSame), JSON.stringify(row));
    }
    const points = touches.filter(({ user }) => user === name);
    for (const { finger, x, y, time } of sent.points) {
      assert.ok(
        points.some(
          (row) =>
            +row.pointer === finger &&
            +row.x === x &&
            +row.y === y &&
            Math.abs(row.time - offset - time) < 2,
        ),
      );
    }
  }
  const { parts } = JSON.parse(study.run("evaluate", "study", "--window", "2", "--json"));
  assert.deepEqual(
    parts.map(({ task }) => task),
    ["login", "natural", "strong", "free-text", "touch"],
  );
  assert.equal(
    JSON.parse(study.run("evaluate", "study", "--task", "natural", "--json")).genuine_trials,
    8,
  );

  const researcher = await Person.at(browser, study.address, "desktop");
  await researcher.page.goto(study.researcher);
  await researcher.page.waitForSelector("text=4 joined, and 4 finished");
  await researcher.picture("researcher");
  assert.equal(await researcher.page.textContent("h1"), "<b>Bold</b> & co");
});

test("an open page outlasts a change of the phrase", async (context) => {
  const settings = (text, name) => `tasks = ["phrase"]
phrase = { text = "${text}", repeats = 2, instructions = [{ name = "${name}", text = "Go." }] }`;
  const study = await new Study(context, settings("red cat", "old")).serve();
  const person = await (await Person.at(browser, study.address)).join();
  await person.page.click("#start");
  await person.page.waitForSelector(".shown");
  await study.kill();
  writeFileSync(join(study.folder, "study.toml"), settings("big dog", "new"));
  await person.enter();
  await study.serve();
  await person.enter();
  await person.page.waitForSelector("text=Session 1 is stored");
  assert.equal(
    study
      .rows("old")
      .map(({ key }) => key)
      .join(""),
    "redspacecat".repeat(2),
  );
});

test("nothing is lost or doubled when the network, the page or the server goes", async (context) => {
  const settings = `language = "es"\ntasks = ["login"]\nlogin = { cycles = 1, repeats = 5 }`;
  const study = await new Study(context, settings).serve();
  const person = await (await Person.at(browser, study.address)).join();
  const { page } = person;
  const resume = () => page.click("#start").then(() => page.waitForSelector(".shown"));
  await resume();
  await person.enter(HABIT);

  await person.context.setOffline(true);
  await person.enter();
  await page.waitForSelector("#status:has-text('No hay conexión')");
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), new RegExp(HABIT));
  await page.route("**/recordings/*", (route) => route.abort());
  await person.context.setOffline(false);
  await page.reload();
  await resume();
  assert.equal(await page.textContent(".feedback"), "1 de 5");

  // The server stores these, but its answers are lost.
  await page.route("**/recordings/*", (route) => route.fetch().then(() => route.abort()));
  await person.enter();
  await page.waitForEvent("requestfailed");
  await page.unrouteAll({ behavior: "wait" });
  await study.kill();
  for (let left = 3; left > 0; left--) await person.enter();
  await page.waitForSelector("text=Guardando tu sesión");
  await study.serve();
  await page.waitForSelector("text=La sesión 1 está guardada");
  await person.picture("stored");

  const rows = study.rows("login");
  assert.deepEqual(
    [rows.length, new Set(rows.map(({ entry }) => entry)).size],
    [HABIT.length + 5 * 9, 6],
  );
  assert.deepEqual(
    new Set(rows.filter(({ correct }) => correct === "0").map(({ key }) => key)).size,
    1,
  );
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("a.button")]);
  assert.match(
    readFileSync(await download.path(), "utf8"),
    /^BEGIN:VCALENDAR\r\n.*DTSTART;VALUE=DATE:\d{8}\r\n/s,
  );

  assert.ok(bytesOf(study.folder).includes(person.name));
  page.on("dialog", (dialog) => dialog.accept());
  await page.click("button.danger");
  await page.waitForSelector("text=Te has retirado");
  assert.ok(!bytesOf(study.folder).includes(person.name));
  assert.deepEqual([person.errors, await page.evaluate(() => localStorage.length)], [[], 0]);
});
