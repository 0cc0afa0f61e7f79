// The Label page's card. It holds the next rows, so that a key never waits for Python.

const KEYS = { KeyY: "yes", KeyN: "no", KeyS: "skip", KeyU: "undo" };
const cards = new WeakMap();

function add(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

class Card {
  constructor(parent, data) {
    // Answers stay here until Python says that they are on its disk. Other tabs keep theirs here too.
    this.store = `threshold-tuner ${data.subject} `;
    const kept = Object.keys(localStorage).filter((key) => key.startsWith(this.store));
    this.unsaved = kept.map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => a.serial - b.serial);
    this.root = add(parent, "section", "tt-card");
    this.root.ariaLabel = "The row to label";
    const top = add(this.root, "div", "tt-card-top");
    this.bar = add(top, "progress", "");
    this.bar.ariaLabel = "Progress";
    this.count = add(top, "span", "");
    this.count.dataset.testid = "labelled";
    this.saving = add(top, "span", "tt-card-saving");
    this.row = add(this.root, "div", "tt-card-row");
    Object.assign(this.row, { ariaLive: "polite", tabIndex: 0 });
    this.row.dataset.testid = "row";
    const keys = add(this.root, "div", "tt-card-keys");
    this.buttons = Object.entries(KEYS).map(([code, answer]) => {
      const button = Object.assign(add(keys, "button", `tt-card-${answer}`), { type: "button", value: answer });
      button.ariaKeyShortcuts = code.at(-1);
      add(button, "kbd", "", code.at(-1)).ariaHidden = true;
      add(button, "span", "");
      button.onclick = () => this.answer(answer);
      return button;
    });
    this.last = add(this.root, "p", "tt-card-last");
    this.onKey = (event) => {
      const isTyping = event.target.closest?.("input, textarea, select, [contenteditable], [role=dialog]");
      // By the letter where it is one of ours, and else by its place, for other alphabets.
      const answer = KEYS[/^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code];
      if (!answer || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.answer(answer);
    };
    document.addEventListener("keydown", this.onKey);
  }

  get rows() {
    const said = new Map(this.unsaved.map(({ row, answer }) => [row, answer === "undo" ? null : answer]));
    return this.data.rows.map((each) => (said.has(each.row) ? { ...each, answer: said.get(each.row) } : each));
  }

  // The row on show, and the one that Undo would bring back.
  get place() {
    const rows = this.rows;
    const index = rows.findIndex((each) => !each.answer);
    const mine = rows.find((each) => each.answer && each.row === this.mine?.at(-1));
    return [rows[index], mine ?? (index < 0 ? rows : rows.slice(0, index)).at(-1)];
  }

  answer(answer) {
    const target = this.place[Number(answer === "undo")];
    if (!target) return;
    this.mine = answer === "undo" ? this.mine?.slice(0, -1) : [...(this.mine ?? []), target.row];
    const serial = Math.max(Date.now(), this.data.saved + 1, (this.unsaved.at(-1)?.serial ?? 0) + 1);
    this.unsaved = [...this.unsaved, { row: target.row, answer, serial }];
    localStorage.setItem(this.store + serial, JSON.stringify(this.unsaved.at(-1)));
    this.paint();
    this.post();
  }

  update(data, send) {
    const isNewSession = this.data?.session !== data.session;
    // After the budget is typed, the keys are for the rows again.
    if (this.data && this.data.budget !== data.budget) this.row.focus();
    this.data = data;
    this.post = () => send({ events: this.unsaved, subject: data.subject, session: data.session });
    for (const { serial } of this.unsaved) if (serial <= data.saved) localStorage.removeItem(this.store + serial);
    this.unsaved = this.unsaved.filter((event) => event.serial > data.saved);
    if (isNewSession && this.unsaved.length) this.post();
    this.paint();
  }

  paint() {
    const { data, rows } = this;
    const [current, previous] = this.place;
    const answered = data.answered + rows.filter((r) => r.answer).length - data.rows.filter((r) => r.answer).length;
    Object.assign(this.bar, { max: data.budget, value: answered });
    this.count.textContent = `${answered.toLocaleString("en-US")} of ${data.budget.toLocaleString("en-US")}`;
    this.count.dataset.value = answered;
    this.saving.textContent = this.unsaved.length ? "Saving…" : answered ? "Saved" : "";
    const key = String(current?.row ?? (this.unsaved.length ? "wait" : "done"));
    if (this.shown !== key) {
      this.shown = key;
      this.row.dataset.value = current?.number ?? "";
      this.row.replaceChildren();
      this.row.scrollTop = 0;
      if (!current) add(this.row, "p", "tt-card-text", key === "wait" ? "One moment…" : "That was the last row.");
      for (const text of current?.texts ?? []) add(this.row, "p", "tt-card-text", text).dir = "auto";
      const list = add(this.row, "dl", "");
      for (const [name, value] of current?.fields ?? []) {
        const pair = add(list, "div", "");
        add(pair, "dt", "", name);
        add(pair, "dd", "", value).dir = "auto";
      }
    }
    for (const button of this.buttons) {
      button.lastChild.textContent = data.words[button.value];
      button.disabled = !(button.value === "undo" ? previous : current);
    }
    this.last.textContent = previous ? `Last: row ${previous.number}, ${data.words[previous.answer]}` : "";
  }

  remove() {
    document.removeEventListener("keydown", this.onKey);
    this.root.remove();
  }
}

export default function ({ data, parentElement, setStateValue }) {
  let card = cards.get(parentElement);
  if (card?.data.subject !== data.subject) {
    card?.remove();
    cards.set(parentElement, (card = new Card(parentElement, data)));
  }
  card.update(data, (message) => setStateValue("message", message));
  return () => {
    cards.get(parentElement)?.remove();
    cards.delete(parentElement);
  };
}
