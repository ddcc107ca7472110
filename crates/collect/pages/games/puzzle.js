// Slide the puzzle: short pans in every direction.

/** @import { Place, Playable, Stage } from "./shapes.js" */
import { make } from "../dom.js";
import { backdrop, between, clamp, disc, fill, glide, pick, posed, write } from "./shapes.js";

const SIDE = 3;
const PIXELS = 600;

/** @typedef {{home: Place, cell: Place, shown: Place}} Tile */

/**
 * @param {Stage} stage
 * @returns {Playable}
 */
export function puzzle(stage) {
  /** @type {Tile[]} */
  let tiles = [];
  let [picture, gap, solved, admiring] = [paint(), { x: 0, y: 0 }, 0, 0];
  /** @type {{finger: number, tile: Tile, share: number} | null} */
  let drag = null;
  const steps = (/** @type {Place} */ a, /** @type {Place} */ b) =>
    Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const isWhole = () => tiles.every(({ home, cell }) => steps(home, cell) === 0);
  const slide = (/** @type {Tile} */ tile) => ([tile.cell, gap] = [gap, tile.cell]);

  /** Legal moves from the whole picture, so that it can be solved: more of them each time. */
  function deal() {
    const cells = Array.from({ length: SIDE * SIDE - 1 }, (_, place) => ({
      x: place % SIDE,
      y: Math.floor(place / SIDE),
    }));
    [tiles, gap] = [
      cells.map((home) => ({ home, cell: home, shown: { ...home } })),
      { x: SIDE - 1, y: SIDE - 1 },
    ];
    /** @type {Tile | undefined} */
    let last;
    for (let moves = 0; moves < 5 + 2 * solved || isWhole(); moves++) {
      last = pick(tiles.filter((tile) => tile !== last && steps(tile.cell, gap) === 1));
      slide(last);
    }
  }

  /** The reference goes above the board, or beside it on a wide screen. */
  function layout() {
    const isWide = stage.width > stage.height;
    const [long, short] = isWide ? [stage.width, stage.height] : [stage.height, stage.width];
    const board = Math.min(short - 24, (long - 40) / 1.36, 640);
    const [start, small] = [(long - 1.36 * board - 16) / 2, 0.36 * board];
    const at = (/** @type {number} */ along, /** @type {number} */ size) =>
      isWide ? { x: along, y: (short - size) / 2 } : { x: (short - size) / 2, y: along };
    return {
      size: board / SIDE,
      corner: at(start + small + 16, board),
      small,
      reference: at(start, small),
    };
  }

  deal();
  return {
    frame(pen, seconds) {
      if (admiring > 0 && (admiring -= seconds) <= 0) {
        picture = paint();
        deal();
      }
      const { size, corner, small, reference } = layout();
      backdrop(pen, stage, "#2c3950", "#1c2536");
      pen.drawImage(picture, reference.x, reference.y, small, small);
      posed(pen, corner, () => {
        backdrop(pen, { width: SIDE * size, height: SIDE * size }, "#0f1522", "#0f1522");
        if (admiring > 0) return pen.drawImage(picture, 0, 0, SIDE * size, SIDE * size);
        for (const { home, cell, shown } of tiles) {
          const [share, ease] = drag?.tile.cell === cell ? [drag.share, 1] : [0, glide(seconds)];
          for (const axis of /** @type {const} */ (["x", "y"]))
            shown[axis] += (cell[axis] + share * (gap[axis] - cell[axis]) - shown[axis]) * ease;
          const [x, y, part] = [shown.x * size, shown.y * size, PIXELS / SIDE];
          pen.drawImage(
            picture,
            home.x * part,
            home.y * part,
            part,
            part,
            x + 2,
            y + 2,
            size - 4,
            size - 4,
          );
          disc(pen, "#000a", x + 19, y + 19, 12);
          write(pen, "#fff", 15, String(home.y * SIDE + home.x + 1), { x: x + 19, y: y + 20 });
        }
      });
    },
    down(finger, at) {
      const { size, corner } = layout();
      const touched = {
        x: Math.floor((at.x - corner.x) / size),
        y: Math.floor((at.y - corner.y) / size),
      };
      const tile = tiles.find(({ cell }) => steps(cell, touched) === 0 && steps(cell, gap) === 1);
      if (tile && !drag && admiring <= 0) drag = { finger, tile, share: 0 };
    },
    move(finger, from, to) {
      if (drag?.finger !== finger) return;
      const { cell } = drag.tile;
      drag.share = clamp(
        drag.share +
          ((to.x - from.x) * (gap.x - cell.x) + (to.y - from.y) * (gap.y - cell.y)) / layout().size,
        0,
        1,
      );
    },
    up(finger, at) {
      if (drag?.finger !== finger) return;
      if (drag.share > 0.25) slide(drag.tile);
      drag = null;
      if (isWhole()) {
        stage.award(10 + 2 * solved++, at);
        admiring = 0.9;
      }
    },
  };
}

/** A new landscape: a sun, a balloon, three ranges of hills, and firs. */
function paint() {
  const canvas = make("canvas", { width: PIXELS, height: PIXELS });
  const [pen, hue] = [
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")),
    between(170, 330),
  ];
  backdrop(pen, canvas, `hsl(${hue} 70% 52%)`, `hsl(${hue + 70} 85% 78%)`, "#ffe9b8");
  const [sun, balloon] = pick([
    [170, 430],
    [430, 180],
  ]);
  disc(pen, "#fff6", sun, 190, 115);
  disc(pen, "#fff3b0", sun, 190, 80);
  fill(pen, "#6b4423", `M${balloon - 11} 208h22l-3 20h-16z`);
  fill(pen, "#e8483f", `M${balloon - 46} 152L${balloon - 9} 204h18L${balloon + 46} 152z`);
  disc(pen, "#e8483f", balloon, 125, 54);
  fill(pen, "#fff", `M${balloon} 71q34 54 0 133q-34-79 0-133`);
  for (const range of [0, 1, 2]) {
    const peaks = Array.from(
      { length: 7 },
      (_, place) => `${place * 100} ${300 + 85 * range + between(-65, 35) / (1 + range / 2)}`,
    );
    fill(pen, `hsl(${hue - 30 * range} 38% ${56 - 12 * range}%)`, `M0 600L${peaks.join("L")}V600z`);
  }
  for (let x = between(30, 70); x < PIXELS; x += between(70, 130)) {
    fill(
      pen,
      "#12352b",
      `M${x} ${between(430, 510)}l26 44h-13l22 42h-30v16h-10v-16h-30l22-42h-13z`,
    );
  }
  return canvas;
}
