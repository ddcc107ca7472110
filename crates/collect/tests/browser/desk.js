// The real command, and headless Chromium with real input. KINESIG names the command, CHROMIUM the
// browser if it is not on the PATH, and SCREENSHOTS a folder to save each kind of page to.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const KINESIG = resolve(process.env.KINESIG ?? "../../target/debug/kinesig");

export const SIZES = {
  phone: { width: 390, height: 760 },
  tablet: { width: 1024, height: 768 },
  desktop: { width: 1440, height: 900 },
};

export function launch() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Study {
  constructor(context, settings) {
    this.outside = mkdtempSync(join(tmpdir(), "kinesig-"));
    this.folder = join(this.outside, "study");
    mkdirSync(this.folder);
    writeFileSync(join(this.folder, "study.toml"), settings);
    context.after(() => this.kill().then(() => rmSync(this.outside, { recursive: true })));
  }

  async serve() {
    this.server = spawn(KINESIG, ["collect", "serve", this.folder], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    for await (const line of createInterface(this.server.stdout)) {
      [this.researcher, this.address] = line.match(/(http\S+\/)researcher\S+/) ?? [];
      if (this.address) return this;
    }
    throw new Error("the server did not start");
  }

  async kill() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  run(...words) {
    return execFileSync(KINESIG, words, { cwd: this.outside, encoding: "utf8", stdio: "pipe" });
  }

  /** A task's rows in the plain layout. */
  rows(task) {
    this.run("convert", "study", "--task", task, "--to", "plain", "--out", "rows.csv");
    const [names, ...rows] = readFileSync(join(this.outside, "rows.csv"), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    return rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])));
  }
}

/** A person at a browser. Input carries its own timestamps, and is noted in `sent`. */
export class Person {
  sent = { keys: [], points: [] };
  errors = [];

  static async at(browser, address, size = "phone", pace = 0) {
    const context = await browser.newContext({ viewport: SIZES[size], hasTouch: true });
    const page = await context.newPage();
    const person = Object.assign(new Person(), {
      context,
      page,
      size,
      pace,
      input: await context.newCDPSession(page),
    });
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => person.errors.push(error));
    page.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) ||
        request.url().startsWith(address) ||
        person.errors.push(request.url()),
    );
    await page.goto(address);
    // Not earlier: an event cannot be older than its page.
    person.clock = Date.now();
    return person;
  }

  async join() {
    await this.page.check("[type=checkbox]");
    await this.page.selectOption("[name=handedness]", "left");
    await this.picture("join");
    await this.page.click("main > button");
    await this.page.waitForSelector("#start, button.typed");
    if (await this.page.isVisible("button.typed")) await this.page.click("button.typed");
    await this.page.waitForSelector("#start");
    this.name = (await this.page.textContent("h1")).split(" ").at(-1);
    return this;
  }

  async picture(name) {
    if (process.env.SCREENSHOTS)
      await this.page.screenshot({
        path: join(process.env.SCREENSHOTS, `${name}-${this.size}.png`),
      });
  }

  key(type, key, time, more = {}) {
    const text = type === "keyDown" && key.length === 1 ? key : undefined;
    return this.input.send("Input.dispatchKeyEvent", {
      type,
      key,
      code: `Key${key.toUpperCase()}`,
      text,
      timestamp: time / 1000,
      ...more,
    });
  }

  /** Types at a pace of the person's own, and notes each letter's press and release. */
  async type(text, thenEnter = true) {
    for (const key of text) {
      const press = (this.clock += 130 + 30 * this.pace + ((this.sent.keys.length * 37) % 41));
      const release = press + 50 + 15 * this.pace + ((this.sent.keys.length * 17) % 13);
      await this.key("keyDown", key, press);
      await this.key("keyUp", key, release);
      this.sent.keys.push({ key, press, release });
    }
    if (!thenEnter) return;
    await this.key("keyDown", "Enter", (this.clock += 300));
    await this.key("keyUp", "Enter", (this.clock += 60));
  }

  /** Types what the page shows, and waits for its answer. `wrong` is typed into the last field instead. */
  async enter(wrong) {
    const state = () =>
      document.querySelector(".feedback")?.textContent + document.querySelector("progress")?.value;
    const [texts, before] = [
      await this.page.locator(".shown").allTextContents(),
      await this.page.evaluate(state),
    ];
    for (const [place, text] of texts.entries())
      await this.type(place === texts.length - 1 ? (wrong ?? text) : text);
    while ((await this.page.evaluate(state)) === before) await this.page.waitForTimeout(10);
  }

  touch(type, touchPoints) {
    return this.input.send("Input.dispatchTouchEvent", {
      type,
      touchPoints,
      timestamp: (this.clock += 16) / 1000,
    });
  }

  /** One finger for each path, which gives its place at each step. */
  async drag(paths, steps = 6, end = "touchEnd") {
    this.clock += 200;
    for (let step = 0; step < steps; step++) {
      const fingers = paths.map((path, id) => ({ id, ...path(step) }));
      await this.touch(step === 0 ? "touchStart" : "touchMove", fingers);
      this.sent.points.push(
        ...fingers.map(({ id, x, y }) => ({ finger: id, x, y, time: this.clock })),
      );
    }
    await this.touch(end, []);
  }
}
