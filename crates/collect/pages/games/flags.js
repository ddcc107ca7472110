// Flags, drawn from a few words each, without their emblems.

/** @import { Pen } from "./shapes.js" */
import { disc, fill } from "./shapes.js";

/** @type {Record<string, string>} */
const COLOURS = {
  r: "#d62333",
  w: "#ffffff",
  b: "#0b4ea2",
  l: "#5aa7e0",
  g: "#14884a",
  y: "#fcd020",
  k: "#151515",
  o: "#ff8a24",
  m: "#922a37",
};

/**
 * By ISO code: a pattern, and its colours. The patterns are vertical and horizontal stripes, a Nordic
 * cross, a disc, and stripes with a triangle.
 * @type {Record<string, string>}
 */
export const FLAGS = {
  AM: "h rbo",
  AR: "h lwl",
  AT: "h rwr",
  BD: "d gr",
  BE: "v kyr",
  BG: "h wgr",
  BO: "h ryg",
  BS: "t klyl",
  BW: "h lllwkkwlll",
  CI: "v owg",
  CO: "h yybr",
  CR: "h bwrrwb",
  CU: "t rbwbwb",
  CZ: "t bwr",
  DE: "h kry",
  DK: "c rw",
  EE: "h lkw",
  ES: "h ryyr",
  FI: "c wb",
  FR: "v bwr",
  GA: "h gyb",
  GM: "h rrrwbbwggg",
  GN: "v ryg",
  HU: "h rwg",
  ID: "h rw",
  IE: "v gwo",
  IS: "c bwr",
  IT: "v gwr",
  JP: "d wr",
  LT: "h ygr",
  LU: "h rwl",
  LV: "h mmwmm",
  ML: "v gyr",
  MU: "h rbyg",
  NG: "v gwg",
  NL: "h rwb",
  NO: "c rwb",
  PE: "v rwr",
  PL: "h wr",
  PW: "d ly",
  RO: "v byr",
  SD: "t grwk",
  SE: "c by",
  SL: "h gwl",
  TH: "h rwbbwr",
  UA: "h by",
  VE: "h ybr",
  YE: "h rwk",
};

/**
 * Draws a flag with its top left corner at the origin.
 * @param {Pen} pen
 * @param {string} country
 * @param {number} height
 */
export function drawFlag(pen, country, height) {
  const [pattern, letters] = FLAGS[country].split(" ");
  const [first, ...rest] = [...letters].map((letter) => COLOURS[letter]);
  pen.scale(height / 20, height / 20);
  const stripes = pattern === "t" ? rest : "hv".includes(pattern) ? [first, ...rest] : [first];
  stripes.forEach((colour, place) => {
    const start = place / stripes.length;
    fill(
      pen,
      colour,
      pattern === "v" ? `M${30 * start} 0H30V20H${30 * start}z` : `M0 ${20 * start}H30V20H0z`,
    );
  });
  if (pattern === "t") fill(pen, first, "M0 0L13 10L0 20z");
  if (pattern === "d") disc(pen, rest[0], 14.5, 10, 6);
  for (const [place, colour] of pattern === "c" ? rest.entries() : []) {
    const half = 2.2 - place;
    fill(
      pen,
      colour,
      `M${11 - half} 0h${2 * half}v20h${-2 * half}zM0 ${10 - half}h30v${2 * half}H0z`,
    );
  }
  Object.assign(pen, { strokeStyle: "#0004", lineWidth: 0.4 });
  pen.strokeRect(0, 0, 30, 20);
}
