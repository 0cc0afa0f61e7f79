// Mounts the panel as a Streamlit component. A table of stops is sent once, then kept here.

const TABLES_KEPT = 8;
const tables = new Map();
const mounted = new WeakMap();
let plotly;

function loadPlotly(src) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
}

export default function ({ data, parentElement, setStateValue }) {
  plotly ??= loadPlotly(data.plotly);
  if (data.table && !tables.has(data.id)) tables.set(data.id, JSON.parse(data.table));
  if (tables.size > TABLES_KEPT) tables.delete(tables.keys().next().value);
  const send = (message) => setStateValue("message", { ...message, id: data.id, held: [...tables.keys()] });

  let panel = mounted.get(parentElement);
  if (!tables.has(data.id)) {
    send({ action: "resend", serial: Date.now() });
  } else {
    if (panel?.table !== tables.get(data.id)) {
      panel?.remove();
      panel = new LivePanel(parentElement, tables.get(data.id), plotly, send);
      mounted.set(parentElement, panel);
    }
    panel.send = send;
    panel.update(data);
  }
  return () => {
    mounted.get(parentElement)?.remove();
    mounted.delete(parentElement);
  };
}
