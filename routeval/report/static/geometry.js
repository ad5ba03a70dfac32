// Lines, on the ground and in pixels.
"use strict";

/** The reverse of pack_line in streets.py. */
function unpackLine(packed) {
  const line = [];
  for (let i = 0, lat = 0, lon = 0; i < packed.length; i += 2) {
    lat += packed[i];
    lon += packed[i + 1];
    line.push(L.latLng(lat / 1e5, lon / 1e5));
  }
  return line;
}

function direction(from, to) {
  return to.subtract(from).divideBy(from.distanceTo(to) || 1);
}

/** Calls `visit(point, heading)` every `spacing` pixels along a line of pixel points, starting `first` pixels in. */
function walkLine(points, first, spacing, visit) {
  let next = first;
  for (let i = 1; i < points.length; i++) {
    const length = points[i - 1].distanceTo(points[i]);
    const heading = direction(points[i - 1], points[i]);
    for (; next <= length; next += spacing) visit(points[i - 1].add(heading.multiplyBy(next)), heading);
    next -= length;
  }
}

/** Moves a line of pixel points to the right of its direction of travel. */
function shiftLine(points, pixels) {
  return points.map((point, i) => {
    const before = i ? direction(points[i - 1], point) : direction(point, points[1]);
    const after = i + 1 < points.length ? direction(point, points[i + 1]) : before;
    const sum = before.add(after);
    const mitre = pixels / Math.max(1 + before.x * after.x + before.y * after.y, 0.7);
    return point.add(L.point(-sum.y * mitre, sum.x * mitre));
  });
}
