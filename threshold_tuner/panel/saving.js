// A chart as a file: its figure with the markers drawn in, or its data.

function figureAsItStands({ title, figure, markers }, { read, caption, today }) {
  const { data, layout } = structuredClone(figure);
  const shapes = (layout.shapes ??= []);
  const handles = markers.filter((marker) => !marker.y && !marker.row).map((marker) => read(marker.x));
  for (const x of handles) shapes.push({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: { width: 2 } });
  for (const { x, y } of today ? markers.filter((marker) => !marker.colour).slice(0, 1) : []) {
    const at = read(x, today);
    if (y) data.push({ x: [at], y: [read(y, today)], name: "Today", mode: "markers", marker: { size: 11, symbol: "circle-open", color: "#1b2430" } });
    else shapes.push({ type: "line", x0: at, x1: at, yref: "paper", y0: 0, y1: 1, line: { width: 1, dash: "dash" }, name: "Today", showlegend: true });
  }
  for (const bars of data.filter((trace) => trace.meta)) {
    const [flag, lower = flag] = handles;
    bars.marker = { color: bars.x.map((x) => bars.meta[(x >= lower) + (x >= flag)]) };
  }
  for (const { x, y, row, low, high, colour = "#1b2430" } of markers.filter((marker) => marker.y || marker.row)) {
    const value = read(y ?? x);
    const whisker = low && { array: [read(high) - value], arrayminus: [value - read(low)], color: colour, width: 0 };
    const place = { x: [typeof x === "string" ? read(x) : x], y: [row ?? value], [row ? "error_x" : "error_y"]: whisker };
    data.push({ ...place, mode: "markers", marker: { size: low ? 8 : 13, color: colour }, showlegend: false });
  }
  layout.title = { text: title, subtitle: { text: caption }, x: 0.01, y: 1, yanchor: "top", pad: { t: 8 } };
  layout.margin = { ...layout.margin, t: 96, b: 52, autoexpand: true };
  layout.font = { size: 14, color: "#1b2430", family: "Arial, Helvetica, sans-serif" };
  return { data, layout: { ...layout, paper_bgcolor: "white", plot_bgcolor: "white" } };
}

// Python has quoted the texts, and made them safe for a spreadsheet.
function chartData({ rows, isByStop }, { read, stops, sign }) {
  // Rates are held in 32 bits, after rounding to six decimals at most.
  const number = (value, name) =>
    !Number.isFinite(value) ? "" : name !== "threshold" && Math.fround(value) === value && value % 1 ? Number(value.toPrecision(7)) : value;
  const lines = isByStop
    ? [rows[0], ...stops.map((stop) => rows[0].map((name) => number(stop.get(name) * (name === "threshold" ? sign : 1), name)))]
    : rows.map((row) => row.map((cell) => (cell.term ? number(read(cell.term)) : cell)));
  const text = lines.map((line) => `${line.join(",")}\r\n`).join("");
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text; // by which Excel knows UTF-8
}

function closeMenu(menu, keepsFocus = true) {
  menu.open = false;
  if (keepsFocus) menu.querySelector("summary").focus({ preventScroll: true });
}

// `now` gives the look-up, the caption and the stops, as they are at the click.
function listenToSaving(root, charts, plotly, now) {
  for (const button of root.querySelectorAll("[data-save]")) {
    button.onclick = async () => {
      const [chart, format, standing] = [charts[button.dataset.save], button.value, now()];
      closeMenu(button.closest("details"));
      const size = { width: 960, height: (chart.figure.layout.height ?? 460) + 80, scale: format === "png" ? 2 : 1 };
      const href =
        format === "csv"
          ? `data:text/csv;charset=utf-8,${encodeURIComponent(chartData(chart, standing))}`
          : await (await plotly).toImage(figureAsItStands(chart, standing), { format, ...size });
      const name = chart.title.toLowerCase().replace(/&#?\w+;/g, "").match(/[\p{L}\p{N}]+/gu).slice(0, 6).join("-");
      Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
    };
  }
  root.addEventListener("keydown", ({ key, target }) => {
    const open = key === "Escape" && target.closest("details.tt-tile[open], .tt-menu[open]");
    if (open) closeMenu(open);
  });
  for (const menu of root.querySelectorAll(".tt-menu")) {
    menu.addEventListener("focusout", ({ relatedTarget }) => menu.contains(relatedTarget) || menu.matches(":hover") || closeMenu(menu, false));
  }
}
