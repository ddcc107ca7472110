// What the games share.

/** @typedef {{x: number, y: number}} Place */
/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * The part of the screen below the score, in CSS pixels.
 * @typedef {object} Stage
 * @property {number} width
 * @property {number} height
 * @property {(points: number, at: Place) => void} award
 */

/**
 * @typedef {object} Playable
 * @property {(pen: Pen, seconds: number) => void} frame Moves on by so many seconds, and draws.
 * @property {(finger: number, at: Place) => void} [down]
 * @property {(finger: number, from: Place, to: Place) => void} move
 * @property {(finger: number, at: Place) => void} [up]
 * @property {(event: WheelEvent) => void} [wheel]
 */

export const TURN = 2 * Math.PI;

export const between = (/** @type {number} */ low, /** @type {number} */ high) =>
  low + Math.random() * (high - low);
export const clamp = (
  /** @type {number} */ value,
  /** @type {number} */ low,
  /** @type {number} */ high,
) => Math.max(low, Math.min(high, value));
export const distance = (/** @type {Place} */ a, /** @type {Place} */ b) =>
  Math.hypot(a.x - b.x, a.y - b.y);
/** How much of the way something that glides covers in so many seconds. */
export const glide = (/** @type {number} */ seconds) => 1 - Math.exp(-14 * seconds);

/**
 * @template T
 * @param {readonly T[]} items
 */
export function pick(items) {
  return items[Math.floor(Math.random() * items.length)];
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function disc(pen, colour, x, y, radius, angle = TURN) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, angle);
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {string} path As in SVG.
 */
export function fill(pen, colour, path) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} size
 * @param {string} text
 * @param {Place} at
 * @param {CanvasTextAlign} [align]
 * @param {number} [widest]
 */
export function write(pen, colour, size, text, at, align = "center", widest = undefined) {
  Object.assign(pen, {
    fillStyle: colour,
    font: `600 ${size}px system-ui, sans-serif`,
    textAlign: align,
    textBaseline: "middle",
  });
  pen.fillText(text, at.x, at.y, widest);
}

/**
 * Fills a rectangle from the origin with colours from top to bottom.
 * @param {Pen} pen
 * @param {{width: number, height: number}} size
 * @param {...string} colours
 */
export function backdrop(pen, { width, height }, ...colours) {
  const gradient = pen.createLinearGradient(0, 0, 0, height);
  colours.forEach((colour, place) => gradient.addColorStop(place / (colours.length - 1), colour));
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, width, height);
}

/**
 * Draws with the origin moved and turned.
 * @param {Pen} pen
 * @param {Place & {angle?: number}} pose
 * @param {() => void} draw
 */
export function posed(pen, { x, y, angle = 0 }, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}
