// Markers: the trip's places, and the faults of the routes on show.
"use strict";

const PLACE_ROLES = { start: "Start", destination: "Destination", stop: "Stop", branch: "Farther branch" };
const MARK_SIZE = 24;

function addPlaces(map, places) {
  const middle = L.latLngBounds(places.map((place) => place.at));
  for (const place of places) {
    const icon = L.divIcon({ html: element("span", `pin ${place.role}`, place.sign), className: "", iconSize: [24, 24] });
    const north = place.at[0] >= middle.getCenter().lat;
    const label = { permanent: true, className: "place-name", direction: north ? "top" : "bottom", opacity: 1 };
    L.marker(place.at, { icon, title: `${PLACE_ROLES[place.role]}: ${place.name}`, keyboard: false })
      .bindTooltip(element("bdi", "", place.name), { ...label, offset: [0, north ? -9 : 9], pane: "shadowPane" })
      .addTo(map);
  }
}

class FaultLayer {
  constructor(map, onChoose) {
    this.map = map;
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
        this.markers.get(finding).setOpacity(faded ? 0.35 : 1).setZIndexOffset(faded ? 100 : 500);
      }
    }
    for (const [finding, marker] of this.markers) {
      if (wanted.has(finding)) continue;
      marker.remove();
      this.markers.delete(finding);
    }
    if (!answers.includes(this.explained)) this.popup.close();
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

  /** Models often fail at the same corner. Their marks are set round it, so that each can be seen and chosen. */
  spread() {
    const placed = [];
    for (const [finding, marker] of this.markers) {
      const home = this.map.project(finding.at);
      const spots = [0, 1, 2, 3, 4, 5, 6].map((turn) =>
        turn ? home.add(L.point(Math.cos(turn * 1.047), Math.sin(turn * 1.047)).multiplyBy(17)) : home,
      );
      const spot = spots.find((point) => placed.every((other) => other.distanceTo(point) > 14)) ?? home;
      placed.push(spot);
      marker.setLatLng(this.map.unproject(spot));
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
    this.explained = answer;
    this.popup.options.maxHeight = this.map.getSize().y - 80;
    this.popup.options.maxWidth = Math.min(290, this.map.getSize().x - 90);
    this.popup.setLatLng(this.markers.get(finding)?.getLatLng() ?? finding.at).setContent(content).openOn(this.map);
  }
}
