// Routes, drawn side by side where they share a street, as on a transit map.
"use strict";

const ARROW_SPACING = 150;
const WIDEST_BUNDLE = 32;
const ROUTE_PARTS = ["reached", "astray", "repaired"];
const HOLLOW = 0.6; // the white share of a line that only a repair reaches

/** Keys a stretch between two points so that both directions share it. `sense` tells them apart. */
function stretchOf(a, b) {
  const forward = (a.lng - b.lng || a.lat - b.lat) < 0;
  const [first, second] = forward ? [a, b] : [b, a];
  return { key: `${first.lat},${first.lng},${second.lat},${second.lng}`, sense: forward ? 1 : -1 };
}

/** For each answer, its pieces as runs of points that keep one lane. Lanes count to the right of the street's middle. */
function assignLanes(answers) {
  const users = new Map();
  for (const answer of answers) {
    for (const piece of answer.pieces) {
      for (let i = 1; i < piece.length; i++) {
        const { key, sense } = stretchOf(piece[i - 1], piece[i]);
        if (!users.has(key)) users.set(key, []);
        const sharers = users.get(key);
        if (!sharers.some((user) => user.answer === answer && user.sense === sense)) sharers.push({ answer, sense });
      }
    }
  }
  const laneOf = (answer, { key, sense }) => {
    const sharers = users.get(key);
    const along = sharers.filter((user) => user.sense === sense);
    const oncoming = sharers.length - along.length;
    return oncoming + along.findIndex((user) => user.answer === answer) - (sharers.length - 1) / 2;
  };
  const runsOf = (answer, piece) => {
    const runs = [];
    for (let i = 1; i < piece.length; i++) {
      if (piece[i].equals(piece[i - 1])) continue;
      const lane = laneOf(answer, stretchOf(piece[i - 1], piece[i]));
      if (runs.at(-1)?.lane !== lane) runs.push({ lane, line: [piece[i - 1]] });
      runs.at(-1).line.push(piece[i]);
    }
    return runs;
  };
  return new Map(answers.map((answer) => [answer, answer.pieces.map((piece) => runsOf(answer, piece))]));
}

class RouteLayer {
  constructor(map, onChoose) {
    this.map = map;
    this.onChoose = onChoose;
    map.createPane("routes").style.zIndex = 420;
    this.renderer = L.svg({ pane: "routes", padding: 0.5 });
    this.group = L.layerGroup().addTo(map);
    this.lanes = new Map();
    map.on("zoomend", this.draw, this);
  }

  /** The `chosen` answer stands out from the others. */
  show(answers, chosen) {
    this.lanes = assignLanes(answers);
    this.chosen = answers.includes(chosen) ? chosen : null;
    this.draw();
  }

  draw() {
    this.group.clearLayers();
    const widest = Math.max(0, ...[...this.lanes.values()].flat(2).map((run) => Math.abs(run.lane)));
    const spacing = Math.min(4.5, Math.min(WIDEST_BUNDLE, this.map.getSize().x / 16) / (2 * widest + 1));
    const weight = this.lanes.size === 1 ? 5 : Math.max(2, spacing - 0.8);
    const routes = [...this.lanes].map(([answer, pieces], index) => {
      const laid = new Map(pieces.map((runs, n) => [answer.pieces[n], this.layOut(runs, spacing)]));
      const linesOf = (part) => answer[part].map((piece) => laid.get(piece)).filter((line) => line.length > 1);
      const parts = Object.fromEntries(ROUTE_PARTS.map((part) => [part, linesOf(part)]));
      return { answer, ...parts, lines: Object.values(parts).flat(), index, weight: answer === this.chosen ? 5 : weight };
    });
    const others = routes.filter((route) => route.answer !== this.chosen);
    for (const batch of [others, routes.filter((route) => route.answer === this.chosen)]) {
      const opacity = this.chosen && batch === others ? 0.3 : 1;
      for (const { lines, weight } of batch) this.stroke(lines, { color: "#fff", weight: weight + 2.5, opacity });
      for (const route of batch) this.drawLine(route, opacity);
      if (opacity === 1) for (const route of batch) this.drawArrows(route);
    }
    this.map.fire("routesdrawn", { lines: routes.flatMap((route) => route.lines) });
  }

  /** One piece as pixel points, each run moved into its lane. */
  layOut(runs, spacing) {
    const shifted = runs.flatMap(({ lane, line }) => {
      const points = L.LineUtil.simplify(line.map((at) => this.map.project(at)), 1.2);
      const length = points.reduce((sum, point, i) => sum + (i && point.distanceTo(points[i - 1])), 0);
      const offset = lane * spacing;
      // A run shorter than its offset would only make a kink.
      return points.length < 2 || (runs.length > 1 && length < Math.abs(offset)) ? [] : shiftLine(trimEnds(points, runs.length > 1 ? 3 : 0), offset);
    });
    return withoutKinks(shifted);
  }

  drawLine({ answer, lines, astray, repaired, weight }, opacity) {
    const dashes = answer.pushed ? { dashArray: "9 6", lineCap: "butt" } : {};
    const style = { color: answer.colour, weight, opacity, className: "route", interactive: true, ...dashes };
    this.stroke(lines, style)
      .bindTooltip(element("bdi", "", answer.model), { sticky: true })
      .on("click", () => this.onChoose(answer))
      .getElement()
      .setAttribute("tabindex", "-1");
    this.stroke(repaired, { color: "#fff", weight: weight * HOLLOW, lineCap: "butt", className: "repaired" });
    const bars = astray.map((line) => {
      const heading = direction(line.at(-2), line.at(-1));
      const across = L.point(-heading.y, heading.x).multiplyBy(weight + 5);
      return [line.at(-1).add(across), line.at(-1).subtract(across)];
    });
    this.stroke(bars, { color: answer.colour, weight, opacity, lineCap: "butt", className: "astray" });
    const gaps = answer.gaps.map((gap) => gap.map((at) => this.map.project(at)));
    this.stroke(gaps, { color: answer.colour, weight: 2, opacity: opacity * 0.75, dashArray: "0 6", className: "gap" });
  }

  drawArrows({ answer, reached, astray, repaired, weight, index }) {
    const size = weight / 2 + 3.5;
    const arrowsOn = (lines) => {
      const arrows = [];
      for (const line of lines) {
        // Staggered, so that neighbours' arrows do not pile up.
        walkLine(line, 30 + ((index * 57) % (ARROW_SPACING - 30)), ARROW_SPACING, (point, heading) => {
          const [ahead, aside] = [heading.multiplyBy(size), L.point(-heading.y, heading.x).multiplyBy(size)];
          const back = point.subtract(ahead);
          arrows.push([back.add(aside), point.add(ahead), back.subtract(aside), back.add(aside)]);
        });
      }
      return arrows;
    };
    const style = { weight: 1, className: "arrows", fill: true, fillOpacity: 1, fillRule: "nonzero", noClip: true };
    this.stroke(arrowsOn([...reached, ...astray]), { ...style, color: "#fff", fillColor: answer.colour });
    this.stroke(arrowsOn(repaired), { ...style, color: answer.colour, fillColor: "#fff" });
  }

  stroke(lines, style) {
    const latlngs = lines.map((line) => line.map((point) => this.map.unproject(point)));
    const layer = L.polyline(latlngs, { renderer: this.renderer, interactive: false, smoothFactor: 0.3, ...style });
    return lines.length || style.interactive ? layer.addTo(this.group) : layer;
  }
}

/** Leaves room for a short ramp between one lane and the next. */
function trimEnds(points, pixels) {
  const inward = (end, next) => end.add(direction(end, next).multiplyBy(Math.min(pixels, end.distanceTo(next) / 3)));
  return [inward(points[0], points[1]), ...points.slice(1, -1), inward(points.at(-1), points.at(-2))];
}

/** Shifting a line to the inside of a corner makes it double back for a few pixels; this cuts those corners. */
function withoutKinks(points) {
  const kept = [];
  for (const point of points) {
    while (kept.length > 1) {
      const [a, b] = kept.slice(-2);
      const [before, after] = [direction(a, b), direction(b, point)];
      const shorter = Math.min(a.distanceTo(b), b.distanceTo(point));
      if (shorter > WIDEST_BUNDLE * 0.6 || before.x * after.x + before.y * after.y > -0.3) break;
      kept.pop();
    }
    if (!kept.length || kept.at(-1).distanceTo(point) > 0.5) kept.push(point);
  }
  return kept;
}
