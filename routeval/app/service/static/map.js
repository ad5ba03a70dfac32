// A street map in SVG, drawn from the server's own data so that it needs no tiles. Units are metres, with y south.
const METRES_PER_DEGREE = 111195;
const LABEL_PX = 13;

export class StreetMap {
  constructor(svg) {
    this.svg = svg;
    this.view = { x: 0, y: 0, metresPerPixel: 1 };
    this.steps = [];
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 400), event);
    }, { passive: false });
    svg.addEventListener("pointermove", (event) => {
      if (!event.buttons) return;
      this.view.x -= event.movementX * this.view.metresPerPixel;
      this.view.y -= event.movementY * this.view.metresPerPixel;
      this.show();
    });
    new ResizeObserver(() => this.show()).observe(svg);
  }

  clear() {
    this.svg.replaceChildren();
  }

  draw({ result, scenario, reference, closed, streets }) {
    this.origin = scenario.start;
    this.clear();
    for (const street of streets) this.line(street.lines.map(unpack), `street ${street.kind}`, street.name);
    if (closed.length) this.line(closed, "closed", "Closed");
    this.line([reference], "reference");
    this.steps = result.steps.map((step) => this.line([step.line], `step ${step.verdict}`, step.road));
    for (const [road, line] of longestStretches(result.steps)) this.label(line[line.length >> 1], road, "name", 1.2);
    const places = [scenario.start, ...(scenario.stops ?? [scenario.destination])];
    for (const place of places) {
      this.label([place.lon, place.lat], "●", "place");
      this.label([place.lon, place.lat], place.name, "place", -1.2);
    }
    for (const { gap, lon, lat, severity, message } of result.findings) {
      if (gap) this.line([gap], `gap ${severity}`);
      if (severity !== "note") this.label([lon, lat], severity === "break" ? "×" : "!", `mark ${severity}`, 0, message);
    }
    this.fit([...places.map((place) => [place.lon, place.lat]), ...reference, ...result.steps.flatMap((step) => step.line)]);
  }

  choose(index) {
    this.steps.forEach((path, each) => path.classList.toggle("chosen", each === index));
  }

  fit(lonlats) {
    if (!lonlats.length) return;
    const points = lonlats.map((lonlat) => this.project(lonlat));
    const [[west, east], [north, south]] = [0, 1].map((axis) =>
      points.reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [Infinity, -Infinity]));
    const { width, height } = this.svg.getBoundingClientRect();
    const metresPerPixel = 1.35 * Math.max((east - west) / width, (south - north) / height, 0.4);
    this.view = { x: (west + east) / 2, y: (north + south) / 2, metresPerPixel };
    this.show();
  }

  zoom(factor, pointer) {
    const box = this.svg.getBoundingClientRect();
    const next = Math.min(2000, Math.max(0.1, this.view.metresPerPixel * factor));
    if (pointer) {
      this.view.x += (pointer.clientX - box.left - box.width / 2) * (this.view.metresPerPixel - next);
      this.view.y += (pointer.clientY - box.top - box.height / 2) * (this.view.metresPerPixel - next);
    }
    this.view.metresPerPixel = next;
    this.show();
  }

  show() {
    const { x, y, metresPerPixel } = this.view;
    const box = this.svg.getBoundingClientRect();
    const [width, height] = [box.width * metresPerPixel, box.height * metresPerPixel];
    this.svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
    this.svg.setAttribute("font-size", LABEL_PX * metresPerPixel);
  }

  project([lon, lat]) {
    const east = ((lon - this.origin.lon + 540) % 360) - 180;
    return [east * METRES_PER_DEGREE * Math.cos(this.origin.lat * Math.PI / 180), (this.origin.lat - lat) * METRES_PER_DEGREE];
  }

  line(lines, kind, title) {
    const drawn = lines.filter((line) => line.length > 1);
    const d = drawn.map((line) => `M${line.map((lonlat) => this.project(lonlat).map((m) => m.toFixed(1))).join("L")}`).join("");
    return this.add("path", { d, class: kind }, "", title);
  }

  label(lonlat, text, kind, below = 0, title = "") {
    const [x, y] = this.project(lonlat);
    this.add("text", { x, y, dy: `${below}em`, class: kind }, text, title);
  }

  add(tag, attributes, text, title, parent = this.svg) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    if (title) this.add("title", {}, title, "", element);
    return parent.appendChild(element);
  }
}

// Latitude and longitude in hundred-thousandths of a degree, each as the change from the point before.
function unpack(packed) {
  const line = [];
  for (let at = 0, lat = 0, lon = 0; at < packed.length; at += 2) {
    lat += packed[at];
    lon += packed[at + 1];
    line.push([lon / 1e5, lat / 1e5]);
  }
  return line;
}

// Where to name each road. Short stretches go unnamed, or their labels would pile up.
function longestStretches(steps) {
  const total = steps.reduce((sum, step) => sum + step.length_m, 0);
  const named = steps.filter((step) => step.road && step.line.length && step.length_m > total / 12);
  return new Map(named.sort((a, b) => a.length_m - b.length_m).map((step) => [step.road, step.line]));
}
