// Find the country: swipes and pans, through pages that scroll.

/** @import { Place, Playable, Stage } from "./shapes.js" */
import { words } from "../words.js";
import { FLAGS, drawFlag } from "./flags.js";
import { backdrop, clamp, disc, distance, glide, pick, posed, write } from "./shapes.js";

const PAGES = 3;
const HEADER = 96;

/**
 * @param {Stage} stage
 * @returns {Playable}
 */
export function countries(stage) {
  const language = document.documentElement.lang;
  const names = new Intl.DisplayNames(language, { type: "region" });
  const nameOf = (/** @type {string} */ country) => names.of(country) ?? country;
  const all = Object.keys(FLAGS).sort((a, b) => nameOf(a).localeCompare(nameOf(b), language));
  const rows = Math.ceil(all.length / PAGES);
  const pages = Array.from({ length: PAGES }, (_, page) => ({
    list: all.slice(page * rows, (page + 1) * rows),
    scroll: 0,
  }));
  const rowHeight = () => Math.max(64, stage.height / 9);
  let [wanted, page, across, speed, moved] = [pick(all), 0, 0, 0, 0];
  /** @type {{finger: number, start: Place, axis: "x" | "y" | null} | null} */
  let drag = null;

  /** @param {number} by */
  function scroll(by) {
    pages[page].scroll = clamp(
      pages[page].scroll + by,
      0,
      rows * rowHeight() - stage.height + HEADER,
    );
  }

  /** @param {Place} at */
  function tap(at) {
    const country =
      pages[page].list[Math.floor((at.y - HEADER + pages[page].scroll) / rowHeight())];
    if (at.y < HEADER || !country) return;
    stage.award(country === wanted ? 5 : -1, at);
    if (country === wanted) wanted = pick(all.filter((other) => other !== country));
  }

  return {
    frame(pen, seconds) {
      if (drag) {
        speed += (moved / Math.max(seconds, 0.001) - speed) * 0.5;
      } else {
        across += (page - across) * glide(seconds);
        scroll(speed * seconds);
        speed *= Math.exp(-3 * seconds);
      }
      moved = 0;
      const [height, width] = [rowHeight(), Math.min(stage.width - 24, 560)];
      backdrop(pen, stage, "#dcecfb", "#f6f1e4");
      for (const [place, { list, scroll }] of pages.entries()) {
        const x = (place - across) * stage.width + (stage.width - width) / 2;
        for (const [row, country] of Math.abs(place - across) < 1 ? list.entries() : []) {
          posed(pen, { x, y: HEADER + row * height - scroll }, () => {
            pen.fillStyle = "#fff";
            pen.beginPath();
            pen.roundRect(0, 5, width, height - 8, 10);
            pen.fill();
            write(
              pen,
              "#1c2430",
              21,
              nameOf(country),
              { x: 30 + 0.9 * height, y: height / 2 },
              "left",
              width - 40 - 0.9 * height,
            );
            posed(pen, { x: 14, y: 0.2 * height }, () => drawFlag(pen, country, 0.6 * height));
          });
        }
      }
      backdrop(pen, { width: stage.width, height: HEADER }, "#0b5cad", "#0a4a8a");
      posed(pen, { x: (stage.width - width) / 2 + 4, y: 16 }, () => drawFlag(pen, wanted, 44));
      write(
        pen,
        "#fff",
        24,
        `${words.find}: ${nameOf(wanted)}`,
        { x: (stage.width - width) / 2 + 84, y: 39 },
        "left",
        width - 90,
      );
      pages.forEach((_, place) =>
        disc(
          pen,
          place === page ? "#ffd84d" : "#ffffff70",
          stage.width / 2 + 20 * (place - 1),
          80,
          5,
        ),
      );
    },
    down(finger, start) {
      if (!drag) [drag, speed] = [{ finger, start, axis: null }, 0];
    },
    move(finger, from, to) {
      if (drag?.finger !== finger) return;
      if (!drag.axis && distance(drag.start, to) > 10) {
        drag.axis = Math.abs(to.x - drag.start.x) > Math.abs(to.y - drag.start.y) ? "x" : "y";
      }
      if (drag.axis === "x")
        across = clamp(across + (from.x - to.x) / stage.width, -0.15, PAGES - 0.85);
      if (drag.axis === "y") {
        scroll(from.y - to.y);
        moved += from.y - to.y;
      }
    },
    up(finger, at) {
      if (drag?.finger !== finger) return;
      if (!drag.axis) tap(at);
      if (drag.axis === "x" && Math.abs(at.x - drag.start.x) > 40)
        page = clamp(page + Math.sign(drag.start.x - at.x), 0, PAGES - 1);
      drag = null;
    },
    wheel: ({ deltaY }) => scroll(deltaY),
  };
}
