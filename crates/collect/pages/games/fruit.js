// Slice the fruit: swipes.

/** @import { Pen, Place, Playable, Stage } from "./shapes.js" */
import { TURN, backdrop, between, clamp, disc, distance, pick, posed } from "./shapes.js";

/** @typedef {{skin: string, flesh: string, seeds: string, size: number}} Kind */
/** @typedef {Place & {dx: number, dy: number, angle: number, spin: number, radius: number, kind: Kind, form: "whole" | "half" | "drop"}} Flying */

/** @type {Kind[]} A melon, an orange, an apple, a lemon, a plum and a kiwi. */
const KINDS = [
  { skin: "#2e9447", flesh: "#ff5d6c", seeds: "#30121a", size: 1.35 },
  { skin: "#ff9416", flesh: "#ffc560", seeds: "#fff3d6", size: 1 },
  { skin: "#e23a3a", flesh: "#fff4cf", seeds: "#5a3315", size: 1 },
  { skin: "#ffdd2e", flesh: "#fff6a3", seeds: "#ffffff", size: 0.85 },
  { skin: "#8e44ad", flesh: "#ffcf6b", seeds: "#7a3b12", size: 0.8 },
  { skin: "#9a6b3c", flesh: "#8fd14a", seeds: "#1d260c", size: 0.8 },
];
const BOMB = { skin: "#20242c", flesh: "#ffb02e", seeds: "", size: 0.95 };

/**
 * @param {Stage} stage
 * @returns {Playable}
 */
export function fruit(stage) {
  /** @type {Flying[]} */
  let flying = [];
  /** @type {{from: Place, to: Place, age: number}[]} */
  let blade = [];
  let [wait, played, streak, sinceCut] = [0, 0, 0, 0];
  const gravity = () => 0.9 * stage.height;

  function toss() {
    const kind = played > 6 && Math.random() < 0.13 ? BOMB : pick(KINDS);
    const radius = kind.size * clamp(Math.min(stage.width, stage.height) / 11, 26, 58);
    const [x, dy] = [
      between(0.1, 0.9) * stage.width,
      -Math.sqrt(2 * gravity() * between(0.6, 0.98) * stage.height),
    ];
    const dx = (stage.width * between(0.25, 0.75) - x) / 2;
    flying.push({
      x,
      y: stage.height + radius,
      dx,
      dy,
      angle: between(0, TURN),
      spin: between(-2, 2),
      radius,
      kind,
      form: "whole",
    });
  }

  /**
   * @param {Flying} whole
   * @param {number} angle The blade's.
   */
  function cut(whole, angle) {
    flying = flying.filter((other) => other !== whole);
    for (const side of whole.kind === BOMB ? [] : [1, -1]) {
      const [dx, dy] = [
        whole.dx - side * 110 * Math.sin(angle),
        whole.dy / 3 + side * 110 * Math.cos(angle),
      ];
      flying.push({
        ...whole,
        dx,
        dy,
        angle: side > 0 ? angle : angle + Math.PI,
        spin: side * 2,
        form: "half",
      });
    }
    for (let drop = 0; drop < 14; drop++) {
      flying.push({
        ...whole,
        dx: between(-300, 300),
        dy: between(-350, 150),
        radius: between(2, 7),
        form: "drop",
      });
    }
    [streak, sinceCut] = [sinceCut < 0.3 ? streak + 1 : 1, 0];
    stage.award(whole.kind === BOMB ? -5 : streak, whole);
  }

  return {
    frame(pen, seconds) {
      [wait, played, sinceCut] = [wait - seconds, played + seconds, sinceCut + seconds];
      if (wait <= 0) {
        for (let count = between(1, 3 + played / 20); count >= 1; count--) toss();
        wait = between(0.7, 1.3);
      }
      backdrop(pen, stage, "#27406b", "#6a5a94", "#f2a46f");
      for (const own of flying) {
        own.dy += gravity() * seconds;
        [own.x, own.y, own.angle] = [
          own.x + own.dx * seconds,
          own.y + own.dy * seconds,
          own.angle + own.spin * seconds,
        ];
        posed(pen, own, () => draw(pen, own));
      }
      flying = flying.filter(({ y, dy }) => dy < 0 || y < stage.height + 100);
      blade = blade.filter((piece) => (piece.age += seconds) < 0.2);
      for (const { from, to, age } of blade) {
        Object.assign(pen, {
          strokeStyle: "#fff",
          lineCap: "round",
          lineWidth: 9 * (1 - age / 0.2),
        });
        pen.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
      }
    },
    move(_finger, from, to) {
      blade.push({ from, to, age: 0 });
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      for (const own of flying.filter(({ form }) => form === "whole" && distance(from, to) > 2)) {
        const along = clamp(
          ((own.x - from.x) * dx + (own.y - from.y) * dy) / (dx * dx + dy * dy),
          0,
          1,
        );
        if (distance(own, { x: from.x + along * dx, y: from.y + along * dy }) < own.radius)
          cut(own, Math.atan2(dy, dx));
      }
    },
  };
}

/**
 * @param {Pen} pen
 * @param {Flying} flying
 */
function draw(pen, { kind, radius, form }) {
  disc(
    pen,
    form === "drop" ? kind.flesh : kind.skin,
    0,
    0,
    radius,
    form === "half" ? Math.PI : TURN,
  );
  if (form === "half") {
    disc(pen, kind.flesh, 0, 0, 0.85 * radius, Math.PI);
    for (const angle of [0.6, 1.25, 1.9, 2.55])
      disc(
        pen,
        kind.seeds,
        0.5 * radius * Math.cos(angle),
        0.5 * radius * Math.sin(angle),
        0.07 * radius,
      );
  } else if (form === "whole") {
    disc(pen, "#ffffff40", -0.35 * radius, -0.35 * radius, 0.28 * radius);
    pen.scale(radius / 10, radius / 10);
    Object.assign(pen, {
      strokeStyle: kind === BOMB ? "#d8c49a" : "#5a3a1a",
      lineWidth: 1.2,
      fillStyle: "#58c24f",
    });
    pen.stroke(new Path2D("M0-9q0-3 2-4.5"));
    if (kind === BOMB) disc(pen, kind.flesh, 2.4, -14, between(1.2, 2.6));
    else pen.fill(new Path2D("M0-10q-3-5-8-2q4 4 8 2"));
  }
}
