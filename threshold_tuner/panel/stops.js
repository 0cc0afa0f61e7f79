// Looking up stops. Every number in a stop was worked out in Python.

class Stop {
  constructor(columns, row, own = {}) {
    Object.assign(this, { columns, row, own });
    this.threshold = this.get("threshold");
    this.position = this.get("position");
  }

  get(name) {
    return this.own[name] ?? this.columns[name]?.[this.row] ?? NaN;
  }
}

function unpackStops(packed) {
  const columns = {};
  for (const [name, [size, text]] of Object.entries(packed)) {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    columns[name] = size === 4 ? new Float32Array(bytes.buffer) : new Float64Array(bytes.buffer);
  }
  return Array.from(columns.threshold ?? [], (_, row) => new Stop(columns, row));
}

class Stops {
  constructor(table) {
    this.fixed = unpackStops(table.stops);
    this.round = table.isFloat32 ? Math.fround : (value) => value;
  }

  include(columns) {
    this.all = [...this.fixed, ...unpackStops(columns)].sort((a, b) => a.threshold - b.threshold);
  }

  // The stop that flags the same rows as this threshold, if there is one.
  exactly(threshold) {
    const compared = this.round(threshold);
    const same = this.all.find((stop) => stop.threshold === threshold);
    if (same) return same;
    const twins = this.all.filter((stop) => stop.get("twins_from") < compared && compared <= stop.get("twins_to"));
    if (!twins.length) return undefined;
    const twin = this.closest((stop) => Math.abs(stop.threshold - threshold), twins);
    // Net benefit depends on the threshold itself, so a twin's value would be wrong.
    return new Stop(twin.columns, twin.row, { threshold, net_benefit: NaN });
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
    if (position <= 0 || position >= 1) return this.all.at(position <= 0 ? 0 : -1);
    const nearest = this.closest((stop) => Math.abs(stop.position - position));
    const under = this.all.filter((stop) => Math.abs(stop.position - position) <= pixel / 2);
    return this.closest((stop) => String(stop.threshold).length, [nearest, ...under]);
  }

  // The next stop in a direction that flags other rows.
  beside(stop, direction) {
    const further = (other) => direction * (other.get("above") - stop.get("above")) > 0;
    return (direction > 0 ? this.all.find(further) : this.all.findLast(further)) ?? stop;
  }
}
