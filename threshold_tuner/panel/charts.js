// A plotly chart that is drawn once, with markers that move over it.

const CHART_CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };

function addElement(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function loadPlotly(src) {
  return (window.plotlyLoaded ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  }));
}

class LiveChart {
  constructor(box, { figure, markers }, plotly) {
    Object.assign(this, { box, figure, plotly });
    this.plot = addElement(box, "div", "tt-plot");
    this.overlay = addElement(box, "div", "tt-overlay");
    this.markers = markers.map((marker) => {
      const shape = marker.low ? "tt-dot tt-bead" : marker.y ? "tt-dot" : "tt-line";
      const add = (className) => addElement(this.overlay, "i", className);
      const [range, today, dot] = [marker.low && add("tt-whisker"), !marker.colour && add(`${shape} tt-today`), add(shape)];
      for (const element of [range, dot]) if (element && marker.colour) element.style.color = marker.colour;
      return { ...marker, range, today, dot };
    });
    // Dragging on it moves the slider, where its first marker follows that.
    this.isDraggable = typeof markers[0]?.x === "string";
    box.classList.toggle("tt-draggable", this.isDraggable);
    if (figure.layout.height) box.parentElement.style.height = `${figure.layout.height + 24}px`;
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(box);
  }

  async draw() {
    const plotly = await this.plotly;
    await new Promise((resolve) => setTimeout(resolve)); // one chart per task keeps input flowing
    const { clientWidth: width, clientHeight: height } = this.box;
    if (!width || !this.box.isConnected) return;
    const usual = this.figure.layout.margin;
    const names = this.figure.data.filter((trace) => trace.name && trace.showlegend !== false);
    const widths = names.map(({ name }) => 48 + 6.5 * name.length);
    const room = width - usual.l - usual.r;
    const isOneRow = widths.reduce((sum, each) => sum + each, 0) <= room + usual.r;
    const rows = isOneRow ? 1 : Math.ceil(names.length / Math.max(Math.floor(room / Math.max(...widths)), 1));
    const margin = { ...usual, t: usual.t + 21 * (rows - 1) };
    const { l, r, t, b } = margin;
    this.overlay.style.cssText = `left:${l}px;top:${t}px;width:${width - l - r}px;height:${height - t - b}px`;
    const font = { ...this.figure.layout.font, family: getComputedStyle(this.box).fontFamily };
    await plotly.react(this.plot, this.figure.data, { ...this.figure.layout, font, margin, width, height }, CHART_CONFIG);
  }

  // How far along an axis a value lies, from 0 to 1.
  share(axis, value) {
    const [low, high] = this.figure.layout[axis].range;
    return (value - low) / (high - low);
  }

  place(element, { x, y }, read) {
    const left = read ? this.share("xaxis", typeof x === "string" ? read(x) : x) : NaN;
    const bottom = read && y ? this.share("yaxis", read(y)) : 0;
    const hidden = !(left >= 0 && left <= 1 && bottom >= 0 && bottom <= 1);
    if (element.hidden !== hidden) element.hidden = hidden;
    element.style.left = `${100 * left}%`;
    if (y) element.style.bottom = `${100 * bottom}%`;
  }

  paint(read, readToday) {
    for (const marker of this.markers) {
      this.place(marker.dot, marker, read);
      if (marker.today) this.place(marker.today, marker, readToday);
      if (!marker.range) continue;
      this.place(marker.range, { x: marker.x, y: marker.low }, read);
      marker.range.style.top = `${100 - 100 * this.share("yaxis", read(marker.high))}%`;
    }
  }

  // How far a stop's marker would be from the pointer; null if the pointer is off the plot.
  distanceFrom(event) {
    const area = this.overlay.getBoundingClientRect();
    if (event.type === "pointerdown" && event.clientY < area.top) return null;
    const { x, y } = this.markers[0];
    return (stop) =>
      Math.hypot(
        area.left + area.width * this.share("xaxis", stop.get(x)) - event.clientX,
        y ? area.bottom - area.height * this.share("yaxis", stop.get(y)) - event.clientY : 0,
      );
  }

  remove() {
    this.observer.disconnect();
    this.plotly.then((plotly) => plotly.purge(this.plot));
  }
}
