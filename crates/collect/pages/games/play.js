// Runs one game on a canvas that fills the screen, and records the fingers.

/** @import { Game } from "../api.js" */
/** @import { Desk } from "../session.js" */
/** @import { Place, Playable, Stage } from "./shapes.js" */
import { captureTouch } from "../capture.js";
import { make, once, paragraph, settle } from "../dom.js";
import { keepSaving } from "../session.js";
import { words } from "../words.js";
import { countries } from "./countries.js";
import { fruit } from "./fruit.js";
import { gear } from "./gear.js";
import { puzzle } from "./puzzle.js";
import { write } from "./shapes.js";

const SCENES = {
  FruitNinja: fruit,
  CountrySearch: countries,
  PuzzleSliding: puzzle,
  GearMatching: gear,
};
/** The height of the bar with the score and the time. */
const BAR = 44;
/** So many points fit into an upload. */
const MOST_POINTS = 3000;

let isSkipping = false;
/** @type {number | null} */
let lastScore = null;

/**
 * @param {Game} step
 * @param {Desk} desk
 */
export async function playGame({ scene, play, seconds }, desk) {
  if (!isSkipping) {
    const [start, skip] = [
      make("button", { id: "play" }, words.play(seconds)),
      make("button", { className: "quiet" }, words.skip),
    ];
    const [title, how] = words[scene];
    const score = lastScore === null ? [] : [paragraph(words.lastScore(lastScore), "good")];
    desk.show(
      title,
      ...score,
      paragraph(how),
      ...(navigator.maxTouchPoints > 0 ? [start] : [paragraph(words.noTouch, "bad"), skip]),
    );
    isSkipping = await Promise.race([
      once(start, "click").then(() => false),
      once(skip, "click").then(() => true),
    ]);
  }
  if (!isSkipping) {
    const [canvas, stop] = [make("canvas", { ariaLabel: words[scene][0] }), new AbortController()];
    document.querySelector("main")?.replaceChildren(canvas);
    const touch = captureTouch(canvas, stop.signal);
    keepSaving((all) => {
      for (const left = touch.take(all); left.length > 0;) {
        let points = 0;
        const over = left.findIndex((gesture) => (points += gesture.points.length) > MOST_POINTS);
        const gestures = left.splice(0, over < 0 ? left.length : Math.max(over, 1));
        desk.record({ touch: { scene, play, gestures, is_last: false } }, 0);
      }
    }, stop.signal);
    lastScore = await run(canvas, SCENES[scene], seconds, stop.signal);
    await settle(touch);
    stop.abort();
  }
  desk.record({ touch: { scene, play, gestures: [], is_last: true } }, 1);
}

/**
 * Gives the score. The clock stands still while the page is hidden.
 * @param {HTMLCanvasElement} canvas
 * @param {(stage: Stage) => Playable} create
 * @param {number} seconds
 * @param {AbortSignal} signal
 */
async function run(canvas, create, seconds, signal) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(Place & {points: number, age: number})[]} */
  let awards = [];
  let score = 0;
  /** @type {Stage} */
  const stage = {
    width: canvas.clientWidth,
    height: canvas.clientHeight - BAR,
    award(points, { x, y }) {
      score = Math.max(0, score + points);
      awards.push({ x, y, points, age: 0 });
    },
  };
  const game = create(stage);
  listen(canvas, game, signal);

  for (let left = seconds, before = await new Promise(requestAnimationFrame); left > 0;) {
    const now = await new Promise(requestAnimationFrame);
    const passed = Math.min((now - before) / 1000, 0.25);
    [left, before] = [left - passed, now];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const ratio = Math.min(devicePixelRatio, 2);
    const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height)
      Object.assign(canvas, pixels);
    Object.assign(stage, { width, height: height - BAR });

    pen.setTransform(ratio, 0, 0, ratio, 0, BAR * ratio);
    game.frame(pen, passed);
    awards = awards.filter((award) => (award.age += passed) < 0.9);
    for (const { x, y, points, age } of awards) {
      const [text, at] = [points > 0 ? `+${points}` : `${points}`, { x, y: y - 60 * age }];
      write(pen, "#0009", 34, text, { x: at.x + 2, y: at.y + 2 });
      write(pen, points > 0 ? "#ffd84d" : "#ff6b6b", 34, text, at);
    }
    pen.fillStyle = "#141a26";
    pen.fillRect(0, -BAR, width, BAR);
    pen.fillStyle = "#ffd84d";
    pen.fillRect(0, -4, (width * Math.max(left, 0)) / seconds, 4);
    write(pen, "#fff", 20, `★ ${score}`, { x: 14, y: -BAR / 2 }, "left");
    write(
      pen,
      "#fff",
      20,
      `${Math.max(Math.ceil(left), 0)} s`,
      { x: width - 14, y: -BAR / 2 },
      "right",
    );
  }
  return score;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Playable} game
 * @param {AbortSignal} signal
 */
function listen(canvas, game, signal) {
  /** @type {Map<number, Place>} */
  const fingers = new Map();
  /** @param {PointerEvent} event */
  function follow({ type, pointerId, clientX, clientY }) {
    const [from, to] = [fingers.get(pointerId), { x: clientX, y: clientY - BAR }];
    if (type === "pointerdown") {
      fingers.set(pointerId, to);
      game.down?.(pointerId, to);
    } else if (from && type === "pointermove") {
      fingers.set(pointerId, to);
      game.move(pointerId, from, to);
    } else if (from) {
      fingers.delete(pointerId);
      game.up?.(pointerId, from);
    }
  }
  for (const type of /** @type {const} */ ([
    "pointerdown",
    "pointermove",
    "pointerup",
    "pointercancel",
  ])) {
    window.addEventListener(type, follow, { signal });
  }
  canvas.addEventListener("wheel", (event) => game.wheel?.(event), { signal, passive: true });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}
