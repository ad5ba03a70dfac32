// The streets saved with the report: the backdrop when there is no network.
"use strict";

const STREET_KINDS = {
  lane: { metres: 2.5, thinnest: 0.6, fromZoom: 14.5, namedFrom: 17, fill: "#faf9f6" },
  street: { metres: 8, thinnest: 0.7, fromZoom: 0, namedFrom: 14.5, fill: "#ffffff" },
  main: { metres: 12, thinnest: 1.8, fromZoom: 0, namedFrom: 0, fill: "#ffffff", edge: "#d9d5cb" },
  highway: { metres: 15, thinnest: 2.6, fromZoom: 0, namedFrom: 0, fill: "#fbf3dc", edge: "#d3c9ae" },
};
const PIXELS_PER_NAME = 14000;
// Where a name may go: how far along its stretch, and how many pixels to one side.
const NAME_SPOTS = [0, 15, -15, 22, -22, 29].flatMap((aside) => [0.5, 0.25, 0.75].map((share) => [share, aside]));

/** The parts of the screen that routes and names already use. */
class Occupied {
  static CELL = 4;
  cells = new Set();

  key(x, y) {
    return Math.round(x / Occupied.CELL) * 1e7 + Math.round(y / Occupied.CELL);
  }

  add({ x, y }) {
    this.cells.add(this.key(x, y));
  }

  near({ x, y }) {
    const steps = [-2, -1, 0, 1, 2].map((step) => step * Occupied.CELL);
    return steps.some((across) => steps.some((down) => this.cells.has(this.key(x + across, y + down))));
  }
}

class StreetLayer {
  static streets = routevalStreets.map((street) => ({ ...street, lines: street.lines.map(unpackLine) }));

  constructor(map) {
    this.map = map;
    map.createPane("streets").style.zIndex = 250;
    map.createPane("street-names").style.zIndex = 260;
    const renderer = L.canvas({ pane: "streets", padding: 0.4 });
    this.strokes = [];
    for (const [name, kind] of Object.entries(STREET_KINDS)) {
      const lines = StreetLayer.streets.filter((street) => street.kind === name).flatMap((street) => street.lines);
      for (const [color, extra] of [[kind.edge, 1.5], [kind.fill, 0]]) {
        if (color) this.strokes.push({ kind, extra, line: L.polyline(lines, { renderer, color, interactive: false }) });
      }
    }
    this.strokes.sort((a, b) => b.extra - a.extra);
    this.names = L.layerGroup();
    this.group = L.layerGroup([...this.strokes.map((stroke) => stroke.line), this.names]).addTo(map);
    this.routes = [];
    this.events = {
      moveend: () => this.refresh(),
      routesdrawn: ({ lines }) => {
        this.routes = lines;
        this.writeNames();
      },
    };
    map.on(this.events);
    this.refresh();
  }

  remove() {
    this.map.off(this.events);
    this.group.remove();
  }

  refresh() {
    const zoom = this.map.getZoom();
    const metresPerPixel = (156543 * Math.cos((this.map.getCenter().lat * Math.PI) / 180)) / 2 ** zoom;
    for (const { kind, extra, line } of this.strokes) {
      const weight = Math.max(kind.thinnest, kind.metres / metresPerPixel) + extra;
      line.setStyle({ weight, opacity: zoom >= kind.fromZoom ? 1 : 0 });
    }
    this.writeNames();
  }

  writeNames() {
    const zoom = this.map.getZoom();
    this.names.clearLayers();
    const taken = new Occupied();
    const corner = this.map.getPixelBounds().min;
    for (const line of this.routes) walkLine(line, 0, 5, (point) => taken.add(point.subtract(corner)));
    const size = this.map.getSize();
    const frame = this.map.getContainer().getBoundingClientRect();
    for (const label of this.map.getContainer().querySelectorAll(".place-name, .pin, .leaflet-control")) {
      const { left, right, top, bottom } = label.getBoundingClientRect();
      for (let x = left; x < right; x += 8) {
        for (let y = top; y < bottom; y += 8) taken.add({ x: x - frame.left, y: y - frame.top });
      }
    }
    const named = StreetLayer.streets.filter((street) => street.name && zoom >= STREET_KINDS[street.kind].namedFrom);
    named.sort((a, b) => STREET_KINDS[b.kind].metres - STREET_KINDS[a.kind].metres);
    const written = new Set();
    for (const street of named) {
      if (written.size >= (size.x * size.y) / PIXELS_PER_NAME) break;
      if (!written.has(street.name) && this.writeName(street, taken)) written.add(street.name);
    }
  }

  /** Writes the name along a straight stretch that is in view and clear, or beside it if a route runs there. */
  writeName(street, taken) {
    const width = street.name.length * 6;
    const view = L.bounds([8, 8], this.map.getSize().subtract([8, 8]));
    for (const line of street.lines) {
      const points = L.LineUtil.simplify(line.map((at) => this.map.latLngToContainerPoint(at)), 4);
      for (let i = 1; i < points.length; i++) {
        const stretch = L.LineUtil.clipSegment(points[i - 1], points[i], view, false);
        if (!stretch || stretch[0].distanceTo(stretch[1]) < width * 0.9) continue;
        const [left, right] = stretch.sort((a, b) => a.x - b.x);
        const heading = direction(left, right);
        for (const [share, aside] of NAME_SPOTS) {
          const foot = left.add(right.subtract(left).multiplyBy(share));
          if (aside && !taken.near(foot)) continue;
          const middle = foot.add(L.point(heading.y, -heading.x).multiplyBy(aside));
          const ends = [-width / 2, width / 2].map((along) => middle.add(heading.multiplyBy(along)));
          const covered = [];
          walkLine(ends, 0, 5, (point) => covered.push(point));
          if (covered.some((point) => !view.contains(point) || taken.near(point))) continue;
          for (const point of covered) taken.add(point);
          this.addName(street.name, middle, Math.atan2(heading.y, heading.x));
          return true;
        }
      }
    }
    return false;
  }

  addName(name, point, angle) {
    const html = element("span", "", name);
    html.style.transform = `translate(-50%, -50%) rotate(${angle}rad)`;
    html.setAttribute("aria-hidden", "true");
    const icon = L.divIcon({ html, className: "street-name", iconSize: [0, 0] });
    const options = { icon, pane: "street-names", interactive: false, keyboard: false };
    this.names.addLayer(L.marker(this.map.containerPointToLatLng(point), options));
  }
}
