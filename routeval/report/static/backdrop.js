// The online backdrop. It loads after the page works, and takes the place of the saved streets only once it has drawn.
"use strict";

const MAPLIBRE_FILES = [
  ["maplibre-gl@5.24.2/dist/maplibre-gl.css", "uTttxo/aOKbdE5RlD/SPzSDoDmNvGlUYPjONi2MN/b7c9HPSvW07OIuyP7uL6jxK"],
  ["maplibre-gl@5.24.2/dist/maplibre-gl.js", "X6kbdejl82fAIaiA17OIV7LfhWyT6rQvwuUjE6h1+vcrMM+DMjVkzy6lgHDrNksF"],
  [
    "@maplibre/maplibre-gl-leaflet@0.1.4/leaflet-maplibre-gl.js",
    "tXYNKOHx4T02jMP7YYCtBxPIv1B5gaA5mcVPBzqMp6d7VzWzxJgI2aWF/nJLrQdS",
  ],
];
const OSM_CREDIT = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors';

function loadPinned([path, hash]) {
  return new Promise((onload, onerror) => {
    const url = `https://cdn.jsdelivr.net/npm/${path}`;
    const [tag, source] = path.endsWith(".css") ? ["link", { rel: "stylesheet", href: url }] : ["script", { src: url }];
    const checks = { integrity: `sha384-${hash}`, crossOrigin: "anonymous", async: false, onload, onerror };
    document.head.append(Object.assign(document.createElement(tag), checks, source));
  });
}

/** Sets `data-backdrop` on the map's element to "streets" or "maplibre" once that is settled. */
async function addBackdrop(map, style) {
  const streets = new StreetLayer(map);
  const settle = (backdrop) => (map.getContainer().dataset.backdrop = backdrop);
  map.attributionControl.setPrefix(false).addAttribution(OSM_CREDIT);
  if (!style || !navigator.onLine) return settle("streets");
  try {
    await Promise.all(MAPLIBRE_FILES.map(loadPinned));
    if (!document.createElement("canvas").getContext("webgl2")) return settle("streets");
    const layer = L.maplibreGL({ style }).addTo(map);
    const drawn = layer.getMaplibreMap();
    drawn.getCanvas().tabIndex = -1;
    const failed = await new Promise((resolve) => {
      drawn.on("error", () => resolve(true)); // after a failed tile, "idle" may never come
      drawn.once("idle", () => resolve(false));
    });
    (failed ? layer : streets).remove();
    settle(failed ? "streets" : "maplibre");
  } catch {
    settle("streets");
  }
}
