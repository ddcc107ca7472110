// Match the gear: pans, pinches and rotations.

/** @import { Pen, Place, Playable, Stage } from "./shapes.js" */
import { TURN, backdrop, between, clamp, disc, distance, glide, pick, posed } from "./shapes.js";

/** @typedef {Place & {radius: number, angle: number}} Pose */

/**
 * @param {Stage} stage
 * @returns {Playable}
 */
export function gear(stage) {
  /** @type {Map<number, Place>} */
  const fingers = new Map();
  const unit = () => Math.min(stage.width, stage.height, 800);
  const turn = (/** @type {number} */ angle) => angle - TURN * Math.round(angle / TURN);
  let { own, target, shape, colour } = deal();
  let spinning = 0;

  function deal() {
    const [small, large] = [between(0.13, 0.17) * unit(), between(0.24, 0.32) * unit()];
    const [radii, angle] = [
      pick([
        [small, large],
        [large, small],
      ]),
      between(0, TURN),
    ];
    const [own, target] = radii.map((radius, place) => ({
      x: between(radius + 8, stage.width - radius - 8),
      y: between(radius + 8, stage.height - radius - 8),
      radius,
      angle: angle + place * pick([-1, 1]) * between(0.6, 1.9),
    }));
    return {
      own,
      target,
      shape: outline(Math.round(between(7, 13))),
      colour: `hsl(${between(0, 360)} 75% 60%)`,
    };
  }

  /** The misses in place, size and angle, each as a share of what is forgiven. */
  const misses = () => [
    distance(own, target) / (0.04 * unit()),
    Math.abs(Math.log(own.radius / target.radius)) / 0.1,
    Math.abs(turn(own.angle - target.angle)) / 0.15,
  ];

  /**
   * @param {number} scale
   * @param {number} angle
   */
  function change(scale, angle) {
    own.radius = clamp(own.radius * scale, 0.08 * unit(), 0.5 * unit());
    own.angle += angle;
  }

  return {
    frame(pen, seconds) {
      if (spinning > 0) {
        for (const part of /** @type {const} */ (["x", "y", "radius"]))
          own[part] += (target[part] - own[part]) * glide(seconds);
        own.angle = target.angle += 5 * seconds;
        if ((spinning -= seconds) <= 0) ({ own, target, shape, colour } = deal());
      } else if (misses().every((miss) => miss < 1)) {
        stage.award(10, target);
        spinning = 0.8;
      }
      backdrop(pen, stage, "#12385f", "#0b2240");
      Object.assign(pen, { strokeStyle: "#ffffff14", lineWidth: 1 });
      for (let at = 0; at < Math.max(stage.width, stage.height); at += 40)
        pen.stroke(new Path2D(`M${at} 0V${stage.height}M0 ${at}H${stage.width}`));
      const isClose = misses().filter((miss) => miss < 1).length >= 2;
      draw(pen, target, shape, isClose ? "#7dffb260" : "#ffffff22", "#ffffffb0");
      draw(pen, own, shape, colour, "#0009");
    },
    down: (finger, at) => void fingers.set(finger, at),
    move(finger, from, to) {
      const other = [...fingers].find(([id]) => id !== finger)?.[1];
      fingers.set(finger, to);
      if (spinning > 0) return;
      own.x = clamp(own.x + (to.x - from.x) / fingers.size, 0, stage.width);
      own.y = clamp(own.y + (to.y - from.y) / fingers.size, 0, stage.height);
      if (!other || Math.min(distance(from, other), distance(to, other)) < 10) return;
      const bearing = (/** @type {Place} */ place) =>
        Math.atan2(place.y - other.y, place.x - other.x);
      change(distance(to, other) / distance(from, other), turn(bearing(to) - bearing(from)));
    },
    up: (finger) => void fingers.delete(finger),
    wheel: ({ deltaX, deltaY, shiftKey }) =>
      shiftKey ? change(1, (deltaX + deltaY) / 900) : change(Math.exp(-deltaY / 1200), 0),
  };
}

/**
 * A gear of radius 1, with a hole for its axle.
 * @param {number} teeth
 */
function outline(teeth) {
  const path = new Path2D();
  for (let tooth = 0; tooth < teeth; tooth++) {
    for (const [share, radius] of [
      [-0.3, 0.78],
      [-0.16, 1],
      [0.16, 1],
      [0.3, 0.78],
    ]) {
      const angle = ((tooth + share) / teeth) * TURN;
      path.lineTo(radius * Math.cos(angle), radius * Math.sin(angle));
    }
  }
  path.closePath();
  path.moveTo(0.24, 0);
  path.arc(0, 0, 0.24, 0, TURN);
  return path;
}

/**
 * @param {Pen} pen
 * @param {Pose} pose
 * @param {Path2D} shape
 * @param {string} fillStyle
 * @param {string} strokeStyle
 */
function draw(pen, pose, shape, fillStyle, strokeStyle) {
  posed(pen, pose, () => {
    pen.scale(pose.radius, pose.radius);
    Object.assign(pen, { fillStyle, strokeStyle, lineWidth: 2.5 / pose.radius, lineJoin: "round" });
    pen.fill(shape, "evenodd");
    pen.stroke(shape);
    disc(pen, strokeStyle, 0.58, 0, 0.13);
    disc(pen, "#fff", 0.58, 0, 0.09);
  });
}
