// Looking up stops. Every number in a stop was worked out in Python.

function unpackStops(columns) {
  const stops = [];
  for (const [name, [size, text]] of Object.entries(columns)) {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    const values = size === 4 ? new Float32Array(bytes.buffer) : new Float64Array(bytes.buffer);
    values.forEach((value, row) => (stops[row] ??= new Map()).set(name, value));
  }
  return stops;
}

class Stops {
  constructor(table) {
    this.fixed = unpackStops(table.stops);
    this.round = table.isFloat32 ? Math.fround : (value) => value;
  }

  include(columns) {
    const all = [...this.fixed, ...unpackStops(columns)];
    this.all = all.sort((a, b) => a.get("threshold") - b.get("threshold"));
  }

  // The stop that flags the same rows as this threshold, if there is one.
  exactly(threshold) {
    const compared = this.round(threshold);
    const same = this.all.find((stop) => stop.get("threshold") === threshold);
    if (same) return same;
    const twins = this.all.filter((stop) => stop.get("below") < compared && compared <= stop.get("above"));
    if (!twins.length) return undefined;
    const twin = this.closest((stop) => Math.abs(stop.get("threshold") - threshold), twins);
    // Net benefit depends on the threshold itself, so a twin's value would be wrong.
    return new Map(twin).set("threshold", threshold).set("net_benefit", NaN);
  }

  closest(distance, stops = this.all) {
    let best = stops[0];
    let least = Infinity;
    for (const stop of stops) {
      const apart = distance(stop);
      if (apart < least) [best, least] = [stop, apart];
    }
    return best;
  }

  // Among the stops under one pixel, the one that is shortest to write.
  atPosition(position, pixel) {
    const nearest = this.closest((stop) => Math.abs(stop.get("position") - position));
    if (position <= 0 || position >= 1) return this.all.at(position <= 0 ? 0 : -1);
    const under = this.all.filter((stop) => Math.abs(stop.get("position") - position) <= pixel / 2);
    return this.closest((stop) => String(stop.get("threshold")).length, [nearest, ...under]);
  }

  // The next stop in a direction that flags other rows.
  beside(stop, direction) {
    const further = (other) => direction * (other.get("above") - stop.get("above")) > 0;
    return (direction > 0 ? this.all.find(further) : this.all.findLast(further)) ?? stop;
  }
}
