// The map side of a page. It tells `events` when the reader chooses a route, a finding or a step on it.
"use strict";

const WIDE = matchMedia("(min-width: 52.01rem)");
const CALM = matchMedia("(prefers-reduced-motion: reduce)");
// How far a place's name may reach from its pin.
const NAME_REACH = { x: 116, y: 36 };

class Stage {
  constructor(map, data, events) {
    this.map = map;
    this.view = L.latLngBounds(data.view);
    for (const answer of data.answers) {
      answer.pieces = answer.pieces.map(unpackLine);
      answer.gaps = answer.gaps.map(unpackLine);
      for (const step of answer.steps) step.line = unpackLine(step.line);
    }
    this.legend = document.querySelector(".legend");
    this.legend.open = WIDE.matches;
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
    const [top, right] = this.roomForKey(bounds, margin);
    const padding = { paddingTopLeft: [margin, top], paddingBottomRight: [right, margin] };
    this.map.fitBounds(bounds, { ...padding, maxZoom: 17.5, animate: animate && !CALM.matches });
  }

  /** The top and right margins that keep the view below the open key or beside it, whichever shrinks it less. */
  roomForKey(bounds, margin) {
    if (!this.legend.open) return [margin, margin];
    const [key, frame] = [this.legend, this.map.getContainer()].map((each) => each.getBoundingClientRect());
    const below = [key.bottom - frame.top + NAME_REACH.y, margin];
    const beside = [margin, frame.right - key.left + NAME_REACH.x];
    const zoom = ([top, right]) => this.map.getBoundsZoom(bounds, false, L.point(margin + right, margin + top));
    return zoom(beside) > zoom(below) ? beside : below;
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
    const lines = answer.steps.slice(0, index + 1).map((step) => step.line).filter((line) => line.length);
    const style = { pane: "replayed", color: answer.colour, weight: 5, interactive: false };
    const dashes = answer.pushed ? { dashArray: "9 6", lineCap: "butt" } : {};
    L.polyline(lines, { ...style, ...dashes, className: "replayed" }).addTo(this.replayed);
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
