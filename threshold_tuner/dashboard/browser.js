// What only the browser can do: start a download, keep its history to one entry a page, notice that
// a lost connection is back, and hear the key for present mode.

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

let present;
addEventListener("keydown", (event) => {
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || document.querySelector(".tt-present, [role=dialog]");
  const isTyping = event.composedPath()[0].matches?.("input:not([type=range]), textarea, canvas, [contenteditable]");
  if (event.code === "KeyP" && !isTaken && !isTyping) present?.();
});

export default function ({ data, setStateValue, setTriggerValue }) {
  present = () => setTriggerValue("present", true);
  runAgain = () => setStateValue("connected", Date.now());
  for (const [href, download] of data.downloads) {
    if (!started.has(href)) Object.assign(document.createElement("a"), { href, download }).click();
    started.add(href);
  }
}
