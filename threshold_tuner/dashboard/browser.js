// What only the browser can do: start a download, keep its history to one entry a page, and notice
// that a lost connection is back.

const push = history.pushState.bind(history);
if (!history.hasOneEntryAPage) {
  history.hasOneEntryAPage = true;
  history.pushState = (state, title, url) =>
    new URL(url, location).pathname === location.pathname ? history.replaceState(state, title, url) : push(state, title, url);
}

const started = (window.startedDownloads ??= new Set());

// The server may have let the session go. A run now picks the work up, before a key can be lost.
let runAgain;
const app = document.querySelector('[data-testid="stApp"]');
new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && runAgain?.()).observe(app, {
  attributeFilter: ["data-test-connection-state"],
});

export default function ({ data, setStateValue }) {
  runAgain = () => setStateValue("connected", Date.now());
  for (const [href, download] of data.downloads) {
    if (!started.has(href)) Object.assign(document.createElement("a"), { href, download }).click();
    started.add(href);
  }
}
