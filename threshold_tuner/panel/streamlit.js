// Mounts the panel as a Streamlit component. A table of stops is sent once, then kept here.

const TABLES_KEPT = 8;
const tables = new Map();
const mounted = new WeakMap();
let plotly, session;
let events = [];
let serial = 0;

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
  // Streamlit keeps only the latest message, so each repeats the events that are still unanswered.
  const post = () => setStateValue("message", { events, session: data.session, held: [...tables.keys()] });
  const send = (event) => {
    serial = Math.max(Date.now(), serial + 1);
    events = [...events, { ...event, serial, subject: data.subject }];
    post();
  };
  events = events.filter((event) => event.serial > data.answered);

  let panel = mounted.get(parentElement);
  // After a page switch or a lost connection, they may never have arrived.
  if (events.length && (!panel || session !== data.session)) post();
  session = data.session;
  if (!tables.has(data.id)) {
    send({ action: "resend" });
  } else {
    if (panel?.table !== tables.get(data.id)) {
      panel?.remove();
      panel = new LivePanel(parentElement, tables.get(data.id), plotly, send);
      mounted.set(parentElement, panel);
    }
    panel.send = send;
    panel.update(data, events.length > 0);
  }
  return () => {
    mounted.get(parentElement)?.remove();
    mounted.delete(parentElement);
  };
}
