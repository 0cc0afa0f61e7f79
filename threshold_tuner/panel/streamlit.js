// Mounts the panel as a Streamlit component. A table of stops is sent once, then kept here.

const TABLES_KEPT = 8;
const tables = new Map();
const mounted = new WeakMap();
let session;
let events = [];
let serial = 0;

export default function ({ data, parentElement, setStateValue }) {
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
    const earlier = panel?.table !== tables.get(data.id) && (panel ?? {});
    if (earlier) {
      panel?.remove();
      panel = new LivePanel(parentElement, tables.get(data.id), loadPlotly(data.plotly), send);
      mounted.set(parentElement, panel);
    }
    panel.send = send;
    panel.update(data, events.length > 0);
    if (earlier) panel.takeOver(earlier);
  }
  return () => {
    mounted.get(parentElement)?.remove();
    mounted.delete(parentElement);
  };
}
