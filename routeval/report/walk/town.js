// The map: saved streets, and an episode as far as one step.
"use strict";

const STREET_WIDTHS = { lane: 0.7, street: 2.5, main: 4.5, highway: 6 };
const NAME_GAP = 60; // pixels between the middles of two street names
const latLng = ([lon, lat]) => L.latLng(lat, lon);

/** The reverse of pack_line in streets.py. */
function unpackLine(packed) {
  const line = [];
  for (let i = 0, lat = 0, lon = 0; i < packed.length; i += 2) line.push(L.latLng((lat += packed[i]) / 1e5, (lon += packed[i + 1]) / 1e5));
  return line;
}

class TownMap {
  constructor(id) {
    this.map = L.map(id, { zoomSnap: 0.25, maxZoom: 19, attributionControl: false, scrollWheelZoom: false });
    L.control.scale({ imperial: false }).addTo(this.map);
    this.map.createPane("streets").style.zIndex = 250;
    this.map.createPane("names").style.zIndex = 260;
    this.map.createPane("agent").style.zIndex = 700;
    this.renderer = L.canvas({ pane: "streets", padding: 0.4 });
    [this.backdrop, this.names, this.places, this.trail] = [0, 1, 2, 3].map(() => L.layerGroup().addTo(this.map));
    this.streets = [];
    this.map.on("moveend", () => this.writeNames());
  }

  showStreets(streets) {
    this.streets = streets.map((street) => ({ ...street, lines: street.lines.map(unpackLine) }));
    this.streets.sort((a, b) => STREET_WIDTHS[b.kind] - STREET_WIDTHS[a.kind]);
    this.backdrop.clearLayers();
    for (const [kind, weight] of Object.entries(STREET_WIDTHS)) {
      const lines = this.streets.filter((street) => street.kind === kind).flatMap((street) => street.lines);
      L.polyline(lines, { renderer: this.renderer, color: "#fff", weight, interactive: false }).addTo(this.backdrop);
    }
    this.writeNames();
  }

  writeNames() {
    this.names.clearLayers();
    const view = L.bounds([30, 15], this.map.getSize().subtract([30, 15]));
    const taken = new Map();
    for (const { name, kind, lines } of this.streets) {
      for (const line of name && kind !== "lane" ? lines : []) {
        const points = L.LineUtil.simplify(line.map((at) => this.map.latLngToContainerPoint(at)), 4);
        for (let i = 1; i < points.length && !taken.has(name); i++) {
          const [a, b] = (L.LineUtil.clipSegment(points[i - 1], points[i], view, false) || []).sort((p, q) => p.x - q.x);
          const middle = a && a.distanceTo(b) > 5 * name.length && a.add(b).divideBy(2);
          if (!middle || [...taken.values()].some((other) => other.distanceTo(middle) < NAME_GAP)) continue;
          taken.set(name, middle);
          const html = element("span", "", name);
          html.style.transform = `translate(-50%, -50%) rotate(${Math.atan2(b.y - a.y, b.x - a.x)}rad)`;
          const icon = L.divIcon({ html, className: "street-name", iconSize: [0, 0] });
          L.marker(this.map.containerPointToLatLng(middle), { icon, pane: "names", interactive: false, keyboard: false }).addTo(this.names);
        }
      }
    }
  }

  showTask(episode) {
    const moves = episode.log.flatMap((round) => round.events.flatMap((event) => event.line));
    const stops = episode.stops.map(([name, ...at]) => [episode.errands > 1 ? `Stop: ${name}` : `Goal: ${name}`, at]);
    const pins = [["Start", episode.start], ...stops];
    const all = [...moves, ...episode.shortest_line, ...pins.map(([, at]) => at)].map(latLng);
    this.map.fitBounds(L.latLngBounds(all), { padding: [40, 30], maxZoom: 17, animate: false });
    this.places.clearLayers();
    L.polyline(episode.shortest_line.map(latLng), { color: "#009e73", weight: 3, dashArray: "1 6", interactive: false }).addTo(this.places);
    for (const [name, at] of pins) {
      const pin = L.circleMarker(latLng(at), { radius: 6, color: "#fff", weight: 2, fillColor: "#1f2429", fillOpacity: 1 });
      pin.bindTooltip(element("span", "", name), { permanent: true, direction: "top", offset: [0, -6] }).addTo(this.places);
    }
  }

  /** `events` are all so far; the last is the one being shown. */
  showTrail(start, events) {
    this.trail.clearLayers();
    const moves = events.filter((event) => event.line.length).map((event) => event.line.map(latLng));
    L.polyline(moves, { color: "#0072b2", weight: 4, opacity: 0.75, className: "so-far", interactive: false }).addTo(this.trail);
    let here = latLng(start);
    for (const event of events) {
      if (event.line.length) here = latLng(event.line.at(-1));
      if (event.outcome === "collision") L.circleMarker(here, { radius: 10, color: "#a8321a", weight: 2, fill: false, className: "bump" }).addTo(this.trail);
    }
    if (events.at(-1)?.line.length) L.polyline(moves.at(-1), { color: "#d55e00", weight: 6, interactive: false }).addTo(this.trail);
    const html = element("span", "", moves.length ? "▲" : "●");
    if (moves.length) {
      const [a, b] = moves.at(-1).slice(-2).map((at) => this.map.project(at, 20));
      html.style.transform = `rotate(${Math.atan2(b.x - a.x, a.y - b.y)}rad)`;
    }
    L.marker(here, { icon: L.divIcon({ html, className: "agent", iconSize: [24, 24] }), pane: "agent", keyboard: false }).addTo(this.trail);
    this.map.panInside(here, { padding: [30, 30] });
  }
}
