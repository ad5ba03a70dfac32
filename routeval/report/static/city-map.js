// The map side of a city's page. Thousands of routes go on a canvas; only the worst junctions are elements.
"use strict";

const ROUTE_COLOUR = "#1f5673";
const FAULT_COLOUR = "#a8321a";
const HOTSPOT_SIZE = 26;
const WIDTHS = [1.25, 2, 3, 4.5, 6.5];
const MANY_TRIPS = 20;
const MOST_DOTS = 300;

class CityMap {
  constructor(map, onSpot, onTrip) {
    Object.assign(this, { map, onSpot, onTrip, spots: [] });
    this.stretches = data.stretches.map(unpackLine);
    map.createPane("glow").style.zIndex = 410;
    this.renderer = L.canvas({ padding: 0.2, tolerance: 3 });
    this.glow = L.polyline([], { pane: "glow", color: "#ffc400", weight: 9, opacity: 0.8, className: "glow", interactive: false });
    this.drawn = L.layerGroup().addTo(map);
    this.hotspots = L.layerGroup().addTo(map);
    this.frame(data.trips);
    addBackdrop(map, data.style);
    map.getPane("street-names").style.zIndex = 405; // nearly every street has a route, which would hide its name
    map.on("zoomend", this.markHotspots, this);
    new ResizeObserver(() => map.invalidateSize({ pan: false })).observe(map.getContainer());
  }

  frame(trips) {
    this.frameOn(trips.flatMap((trip) => trip.places.map((place) => place.at)));
  }

  frameOn(points) {
    if (String(points) === this.framed) return; // a filter leaves the map where the reader has moved it
    this.framed = String(points);
    this.map.fitBounds(points, { padding: WIDE.matches ? [64, 64] : [28, 28], maxZoom: 17, animate: false });
  }

  /** `spots` are the worst first, and `marked` are those among them that get a number. */
  show(answers, colour, spots, marked) {
    this.drawn.clearLayers();
    this.drawRoutes(answers, colour);
    const trips = new Set(answers.map((answer) => answer.trip));
    const size = trips.size > MANY_TRIPS ? { radius: 2.5, weight: 1 } : { radius: 4, weight: 2 };
    for (const trip of trips) {
      for (const { at, role, name } of trip.places) {
        const style = { ...size, color: "#1f2429", fillColor: role === "start" ? "#fff" : "#1f2429" };
        this.addDot(at, style, `${name} (${trip.title})`, () => this.onTrip(trip));
      }
    }
    for (const spot of spots.slice(0, MOST_DOTS)) {
      const style = { radius: 3, weight: 1, color: "#fff", fillColor: FAULT_COLOUR };
      this.addDot(spot.at, style, spot.name, () => this.onSpot(spot));
    }
    this.spots = marked;
    this.markHotspots();
  }

  /** A stretch is hollow only if no answer's words reach it. */
  drawRoutes(answers, colour = ROUTE_COLOUR) {
    const [reached, repaired] = ["reached", "repaired"].map((part) => {
      const users = new Uint32Array(data.stretches.length);
      for (const answer of answers) for (const line of answer[part]) for (const stretch of data.lines[line]) users[stretch]++;
      return users;
    });
    const most = reached.reduce((a, b) => Math.max(a, b), 1);
    const [hollow, widths] = [[], WIDTHS.map(() => [])];
    reached.forEach((count, stretch) => {
      const rank = most > 1 ? ((count - 1) / (most - 1)) ** 0.6 : 0.5;
      if (count) widths[Math.round(rank * (WIDTHS.length - 1))].push(this.stretches[stretch]);
      else if (repaired[stretch]) hollow.push(this.stretches[stretch]);
    });
    const stroke = (latlngs, style) =>
      latlngs.length && this.drawn.addLayer(L.polyline(latlngs, { renderer: this.renderer, interactive: false, ...style }));
    stroke(hollow, { color: colour, weight: 3.5, opacity: 0.7 });
    stroke(hollow, { color: "#fff", weight: 2 });
    widths.forEach((latlngs, rank) => stroke(latlngs, { color: colour, weight: WIDTHS[rank], opacity: 0.55 + rank / 10 }));
  }

  addDot(at, style, words, onClick) {
    const dot = L.circleMarker(at, { renderer: this.renderer, fillOpacity: 1, ...style });
    this.drawn.addLayer(dot.bindTooltip(() => element("bdi", "", words)).on("click", onClick));
  }

  /** Where two would overlap, the lesser stays a dot until the reader zooms in. */
  markHotspots() {
    this.hotspots.clearLayers();
    const placed = [];
    for (const spot of this.spots) {
      const point = this.map.project(spot.at);
      if (placed.some((other) => other.distanceTo(point) < HOTSPOT_SIZE)) continue;
      placed.push(point);
      const html = element("span", `hotspot${spot.chosen ? " chosen" : ""}`, spot.answers.size);
      const icon = L.divIcon({ html, className: "", iconSize: [HOTSPOT_SIZE, HOTSPOT_SIZE] });
      // The list beside the map is the keyboard's way to them.
      const marker = L.marker(spot.at, { icon, title: spot.name, keyboard: false });
      this.hotspots.addLayer(marker.on("click", () => this.onSpot(spot)));
    }
  }

  /** Lights one answer's route, or none. */
  light(answer) {
    if (!answer) return this.glow.remove();
    const stretches = [...answer.reached, ...answer.repaired].flatMap((line) => data.lines[line]);
    this.glow.setLatLngs(stretches.map((stretch) => this.stretches[stretch])).addTo(this.map);
  }
}
