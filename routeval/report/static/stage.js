// The map side of a page. It tells `events` when the reader chooses a route, a finding or a step on it.
"use strict";

class Stage {
  constructor(map, data, events) {
    this.map = map;
    this.view = L.latLngBounds(data.view);
    for (const answer of data.answers) {
      for (const part of [...ROUTE_PARTS, "gaps"]) answer[part] = answer[part].map(unpackLine);
      answer.pieces = ROUTE_PARTS.flatMap((part) => answer[part]);
      for (const step of answer.steps) step.line = unpackLine(step.line);
    }
    this.frame(this.view, false);
    addBackdrop(map, data.style);
    addPlaces(map, data.places);
    map.createPane("glow").style.zIndex = 410;
    map.createPane("replayed").style.zIndex = 430;
    this.glow = L.polyline([], { pane: "glow", color: "#ffd23f", weight: 20, className: "glow", interactive: false });
    this.replayed = L.layerGroup().addTo(map);
    this.routes = new RouteLayer(map, events.onRoute);
    this.faults = new FaultLayer(map, data.places, events.onFinding);
    this.inset = new Inset((answer) => {
      events.onRoute(answer);
      this.frameAnswer(answer);
    });
    this.replay = new Replay(events.onStep);
    new ResizeObserver(() => map.invalidateSize({ pan: false })).observe(map.getContainer());
  }

  frame(bounds, animate = true) {
    const margin = WIDE.matches ? 64 : 40;
    this.map.invalidateSize({ pan: false });
    this.map.fitBounds(bounds, { padding: [margin, margin], maxZoom: 17.5, animate: animate && !CALM.matches });
  }

  frameAnswer(answer, animate = true) {
    const points = [...answer.pieces.flat(), ...answer.findings.map((finding) => finding.at)];
    this.frame(L.latLngBounds(points).extend(this.view), animate);
  }

  show(answers, chosen) {
    this.routes.show(answers, chosen);
    this.faults.show(answers, chosen);
    this.inset.show([chosen, ...answers].find((answer) => answer?.far && answers.includes(answer)));
  }

  /** Lights the road of some steps, or of none. */
  light(steps) {
    const lines = steps.map((step) => step.line).filter((line) => line.length > 1);
    if (lines.length) this.glow.setLatLngs(lines).addTo(this.map);
    else this.glow.remove();
  }

  /** Draws the route as far as the step of that index, over the faded rest. Null ends the replay. */
  replayTo(answer, index) {
    this.replayed.clearLayers();
    this.map.getPane("routes").style.opacity = index === null ? "" : 0.3;
    if (index === null) return;
    const steps = answer.steps.slice(0, index + 1).filter((step) => step.line.length);
    const lines = steps.map((step) => step.line);
    const style = { pane: "replayed", color: answer.colour, weight: 5, interactive: false };
    const dashes = answer.pushed ? { dashArray: "9 6", lineCap: "butt" } : {};
    L.polyline(lines, { ...style, ...dashes, className: "replayed" }).addTo(this.replayed);
    const repaired = steps.filter((step) => step.afterRepair).map((step) => step.line);
    L.polyline(repaired, { ...style, color: "#fff", weight: style.weight * HOLLOW }).addTo(this.replayed);
    const tip = lines.at(-1)?.at(-1);
    if (tip) L.circleMarker(tip, { ...style, radius: 6, weight: 3, fillColor: "#fff", fillOpacity: 1 }).addTo(this.replayed);
  }

  /** On a long trip, a fault cannot be made out until the streets round it show. */
  closeIn(at) {
    if (this.map.getZoom() < 13) this.map.setView(at, 15, { animate: false });
  }

  bringIntoView(line) {
    if (line.length && !this.map.getBounds().contains(L.latLngBounds(line))) {
      this.map.fitBounds(line, { padding: [48, 48], maxZoom: this.map.getZoom(), animate: !CALM.matches });
    }
  }
}
