// Markers: the trip's places, and the faults of the routes on show.
"use strict";

const PLACE_ROLES = { start: "Start", destination: "Destination", stop: "Stop", branch: "Farther branch" };
const MARK_SIZE = 24;
// Sideways first, since a place's name stands above or below it.
const NUDGES = [
  [0, 0], [20, 0], [-20, 0], [10, 17], [-10, -17], [-10, 17], [10, -17],
  [37, 0], [-37, 0], [28, 17], [-28, -17], [-28, 17], [28, -17],
];

function addPlaces(map, places) {
  const extent = L.latLngBounds(places.map((place) => place.at));
  for (const place of places) {
    const icon = L.divIcon({ html: element("span", `pin ${place.role}`, place.sign), className: "", iconSize: [24, 24] });
    const north = place.at[0] >= extent.getCenter().lat;
    const label = { permanent: true, className: "place-name", direction: north ? "top" : "bottom", opacity: 1 };
    L.marker(place.at, { icon, title: `${PLACE_ROLES[place.role]}: ${place.name}`, keyboard: false, zIndexOffset: 300 })
      .bindTooltip(element("bdi", "", place.name), { ...label, offset: [0, north ? -9 : 9], pane: "shadowPane" })
      .addTo(map);
  }
}

class FaultLayer {
  constructor(map, places, onChoose) {
    this.map = map;
    this.places = places;
    this.onChoose = onChoose;
    this.markers = new Map();
    this.popup = L.popup({ maxWidth: 290, offset: [0, -4], autoPanPadding: [12, 12] });
    map.on("zoomend", this.spread, this);
  }

  /** Markers that stay on show are kept, so that the keyboard's focus stays with them. */
  show(answers, chosen) {
    const wanted = new Set();
    for (const answer of answers) {
      for (const finding of answer.findings.filter((each) => each.severity !== "note")) {
        wanted.add(finding);
        if (!this.markers.has(finding)) this.markers.set(finding, this.addMarker(answer, finding));
        const faded = answers.includes(chosen) && answer !== chosen;
        this.markers.get(finding).setOpacity(faded ? 0.35 : 1).setZIndexOffset(faded ? 0 : 100);
      }
    }
    for (const [finding, marker] of this.markers) {
      if (wanted.has(finding)) continue;
      marker.remove();
      this.markers.delete(finding);
    }
    if (!answers.some((answer) => answer.findings.includes(this.explained))) this.popup.close();
    this.spread();
  }

  addMarker(answer, finding) {
    const html = element("span", `mark ${finding.severity}`);
    html.style.setProperty("--colour", answer.colour);
    const icon = L.divIcon({ html, className: "fault-marker", iconSize: [MARK_SIZE, MARK_SIZE] });
    const marker = L.marker(finding.at, { icon, title: `${answer.model}: ${finding.kind}` }).addTo(this.map);
    marker.on("click keydown", ({ originalEvent: event }) => {
      if (event.key === "Escape") this.popup.close();
      if (event.type === "keydown" && event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.onChoose(answer, finding);
    });
    return marker;
  }

  /** Models often fail at the same corner. Their marks are set round it, clear of each other and of places. */
  spread() {
    const placed = this.places.map((place) => this.map.project(place.at));
    const frame = this.map.getContainer().getBoundingClientRect();
    for (const label of this.map.getContainer().querySelectorAll(".place-name")) {
      const { left, right, top, height } = label.getBoundingClientRect();
      const toMap = (x) => this.map.getPixelBounds().min.add([x - frame.left, top + height / 2 - frame.top]);
      for (let x = left + 4; x < right; x += 10) placed.push(toMap(x));
    }
    for (const [finding, marker] of this.markers) {
      const home = this.map.project(finding.at);
      const spots = NUDGES.map((nudge) => home.add(nudge));
      const spot = spots.find((point) => placed.every((other) => other.distanceTo(point) > 15)) ?? home;
      placed.push(spot);
      marker.setLatLng(this.map.unproject(spot));
      if (finding === this.explained) this.popup.setLatLng(marker.getLatLng());
    }
  }

  explain(answer, finding) {
    const content = element(
      "div",
      "",
      element("p", "", element("b", "", finding.kind), " · ", element("bdi", "", answer.model)),
      finding.text && element("blockquote", "", finding.text),
      element("p", "", finding.message),
    );
    content.style.setProperty("--colour", answer.colour);
    this.explained = finding;
    this.popup.options.maxHeight = this.map.getSize().y - 80;
    this.popup.options.maxWidth = Math.min(290, this.map.getSize().x - 90);
    this.popup.setLatLng(this.markers.get(finding)?.getLatLng() ?? finding.at).setContent(content).openOn(this.map);
  }
}
