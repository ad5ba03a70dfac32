// A small second map, for an answer that starts too far away for the main one.
"use strict";

class Inset {
  constructor(onGo) {
    this.figure = document.querySelector(".inset");
    this.caption = document.getElementById("inset-go");
    this.caption.addEventListener("click", () => onGo(this.answer));
  }

  show(answer) {
    this.figure.hidden = !answer;
    if (!answer || answer === this.answer) return;
    this.answer = answer;
    this.caption.replaceChildren(element("bdi", "", answer.model), ` starts ${answer.far} →`);
    const start = answer.pieces[0]?.[0] ?? L.latLng(answer.findings[0].at);
    if (!this.map) this.createMap(start);
    const near = (answer.pieces[0] ?? []).filter((at) => at.distanceTo(start) < 1200);
    this.map.invalidateSize().fitBounds(start.toBounds(500).extend(near), { animate: false, padding: [8, 8] });
    this.routes.show([answer]);
    this.start.setLatLng(start).setStyle({ color: answer.colour });
  }

  createMap(centre) {
    this.map = L.map("inset-map", { attributionControl: false, zoomControl: false, zoomSnap: 0.25 }).setView(centre, 14);
    new StreetLayer(this.map);
    this.routes = new RouteLayer(this.map, () => {});
    this.start = L.circleMarker(centre, { pane: "markerPane", radius: 5, fillColor: "#fff", fillOpacity: 1 });
    this.start.addTo(this.map);
  }
}
