// What only the browser can do: start a download, and keep its history to one entry a page.

const push = history.pushState.bind(history);
if (!history.hasOneEntryAPage) {
  history.hasOneEntryAPage = true;
  history.pushState = (state, title, url) =>
    new URL(url, location).pathname === location.pathname ? history.replaceState(state, title, url) : push(state, title, url);
}

const started = (window.startedDownloads ??= new Set());

export default function ({ data }) {
  for (const [href, download] of data.downloads) {
    if (!started.has(href)) Object.assign(document.createElement("a"), { href, download }).click();
    started.add(href);
  }
}
