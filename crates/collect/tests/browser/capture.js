// The capture module alone, in a page of someone else's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { Person, launch } from "./desk.js";

const PAGE = `<meta name="viewport" content="width=device-width"><input autofocus><button>Other</button>
<div style="height: 600px; touch-action: none"></div>
<script type="module">
  import { captureKeys, captureTouch } from "./capture.js";
  window.keys = captureKeys(document.querySelector("input"));
  window.touch = captureTouch(document.querySelector("div"));
</script>`;

const server = createServer(({ url }, response) => {
  response.setHeader("content-type", url === "/" ? "text/html" : "text/javascript");
  response.end(url === "/" ? PAGE : readFileSync("pages/capture.js"));
}).listen(0, "127.0.0.1");
const browser = await launch();
after(() => browser.close().then(() => server.close()));

async function visit() {
  const person = await Person.at(browser, `http://127.0.0.1:${server.address().port}/`);
  await person.page.focus("input");
  return person;
}

const taken = (person) => person.page.evaluate(() => window.keys.take(true));
const hold = ({ press, release }) => release && Math.round(release - press);

test("a held key is one keystroke, and rollover keeps each hold", async () => {
  const person = await visit();
  const events = [
    ["keyDown", "a", 0],
    ["keyDown", "a", 500, true],
    ["keyDown", "a", 540, true],
    ["keyDown", "b", 550],
    ["keyUp", "b", 590],
    ["keyUp", "a", 660],
  ];
  for (const [type, key, time, autoRepeat = false] of events)
    await person.key(type, key, person.clock + time, { autoRepeat });
  const { keystrokes, inserted } = await taken(person);
  assert.deepEqual([keystrokes.map(hold), inserted], [[660, 40], 0]);
});

test("text without keys is counted, and an input method's keys have no identity", async () => {
  const person = await visit();
  await person.page.keyboard.insertText("pasted");
  await person.page.evaluate(() =>
    document.querySelector("input").dispatchEvent(new Event("input")),
  );
  await person.key("keyDown", "n", person.clock, { windowsVirtualKeyCode: 229, text: undefined });
  await person.input.send("Input.imeSetComposition", {
    text: "ん",
    selectionStart: 1,
    selectionEnd: 1,
  });
  await person.key("keyUp", "n", person.clock + 70);
  const { keystrokes, inserted } = await taken(person);
  assert.deepEqual(
    [keystrokes.map(({ key }) => key), keystrokes.map(hold), inserted],
    [["Unidentified"], [70], 2],
  );
});

test("a lost focus leaves no false hold and no false latency", async () => {
  const person = await visit();
  await person.key("keyDown", "a", person.clock);
  await person.page.evaluate(() => window.dispatchEvent(new Event("blur")));
  await person.page.focus("button");
  await person.key("keyUp", "a", person.clock + 9000);
  await person.page.focus("input");
  await person.type("bc", false);
  const { keystrokes } = await taken(person);
  assert.deepEqual(
    [keystrokes[0].release, keystrokes.map(({ gap }) => gap)],
    [null, [true, true, false]],
  );
});

test("moves between two frames are all kept, and a cancelled touch is marked", async () => {
  const person = await visit();
  await person.touch("touchStart", [{ x: 50, y: 100 }]);
  await person.touch("touchMove", [{ x: 50, y: 150 }]);
  await Promise.all(
    Array.from({ length: 20 }, (_, step) =>
      person.touch("touchMove", [{ x: 50, y: 200 + 5 * step }]),
    ),
  );
  await person.touch("touchEnd", []);
  await person.drag([(step) => ({ x: 100 + 30 * step, y: 300 })], 4, "touchCancel");
  const [whole, cut] = await person.page.evaluate(() => window.touch.take());
  assert.deepEqual([whole.points.length, whole.cancelled], [23, false]);
  assert.deepEqual(whole.points.at(-1).slice(4), whole.points.at(-2).slice(4));
  assert.deepEqual(
    [cut.points.map((point) => point[2]), cut.cancelled],
    [[100, 130, 160, 190], true],
  );
});
