// The live panel: moves between stops, and paints the one it is on.

const decimals = (fewest, most) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: fewest, maximumFractionDigits: most }).format;
const [whole, tenths, cents, fine] = [0, 1, 2, 3].map((most) => decimals(0, most));
const [percentDigits, ratioDigits] = [decimals(1, 4), decimals(3, 6)];
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 }).format;
const FORMATS = {
  count: (value) => (Math.abs(value) < 1 ? fine : Math.abs(value) < 100 ? tenths : whole)(value),
  money: (value) => (Math.abs(value) < 1000 ? cents : whole)(value),
  percent: (value) => `${percentDigits(100 * value)}%`,
  ratio: ratioDigits,
  times: threeDigits,
};
const EITHER_MARK = /^[-+−]?[1-9]\d{0,2},\d{3}$/;
const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowDown: -1, PageDown: -1, ArrowRight: 1, ArrowUp: 1, PageUp: 1 };

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

class LivePanel {
  // `send` reports to Python. It is null in a report, where there is nobody to tell.
  constructor(parent, table, plotly, send) {
    Object.assign(this, { table, send, stops: new Stops(table), at: {} });
    this.root = addElement(parent, "div", `tt-panel ${send ? "tt-opens" : ""}`);
    this.root.innerHTML = table.markup;
    const all = (selector) => [...this.root.querySelectorAll(selector)];
    this.shown = all("[data-show]");
    this.deltas = all("[data-delta]");
    this.conditions = all("[data-if], [data-unless]");
    this.marks = all("[data-mark]");
    this.sliders = all("[data-handle]");
    this.boxes = all("[data-typed]");
    this.buttons = Object.fromEntries(all("[data-action]").map((button) => [button.dataset.action, button]));
    this.status = this.root.querySelector(".tt-status");
    this.charts = all("[data-chart]").map((box) => new LiveChart(box, table.charts[box.dataset.chart], plotly));
    this.sliders.forEach((slider) => this.listenToSlider(slider));
    this.boxes.forEach((box) => this.listenToBox(box));
    this.charts.forEach((chart) => this.listenToChart(chart));
    this.listenToButtons(all("[data-open]"));
  }

  listenToSlider(slider) {
    const handle = slider.dataset.handle;
    slider.onpointerdown = () => {
      this.dragged = slider;
      this.pixel = 1 / slider.clientWidth;
    };
    slider.onpointerup = slider.onpointercancel = () => (this.dragged = null);
    slider.oninput = () => this.move(handle, this.stops.atPosition(slider.valueAsNumber, this.pixel ?? 0));
    slider.onchange = () => this.reportMove(handle);
    slider.onkeydown = (event) => {
      const direction = KEY_DIRECTIONS[event.key];
      if (!direction) return;
      event.preventDefault();
      const here = this.at[handle];
      const leap = event.key.startsWith("Page") ? 0.1 : event.shiftKey ? 0.01 : 0;
      const far = leap && this.stops.atPosition(here.get("position") + direction * leap, leap / 5);
      this.move(handle, far && far !== here ? far : this.stops.beside(here, direction));
      this.reportMove(handle);
    };
  }

  listenToBox(box) {
    box.onfocus = () => box.select();
    box.oninput = () => (this.typing = box);
    box.onblur = () => this.enter(box);
    box.onkeydown = (event) => {
      if (event.key === "Enter") this.enter(box);
    };
  }

  enter(box) {
    if (this.typing !== box) return;
    this.typing = null;
    const handle = box.dataset.typed;
    const text = box.value.trim();
    const typed = EITHER_MARK.test(text) ? NaN : Number(text.replace(",", ".").replace("−", "-").replace(/\s*%$/, "e-2") || NaN);
    const stop = Number.isFinite(typed) && this.stops.exactly(typed);
    if (stop) this.move(handle, stop);
    if (this.send) {
      // It stays in the box until Python, which reads it as the command line would, has answered.
      if (!stop) this.entered = box;
      return this.send({ handle, text });
    }
    if (EITHER_MARK.test(text)) return this.say(`The comma in “${text}” could mark decimals or thousands. Leave it out, or use a point.`);
    if (!Number.isFinite(typed)) return this.say(`“${text}” is not a number.`);
    if (stop) return;
    this.move(handle, this.stops.closest((other) => Math.abs(other.get("threshold") - typed)));
    this.say(`This report has no counts for exactly ${typed}, so it shows the nearest threshold it has.`);
  }

  listenToChart(chart) {
    let handle;
    const follow = (event) => {
      const distance = chart.distanceFrom(event);
      if (!distance) return;
      const isLower = this.at.lower && distance(this.at.lower) < distance(this.at.threshold);
      handle = isLower ? "lower" : "threshold";
      this.move(handle, this.stops.closest(distance));
      this.dragged = chart;
    };
    chart.box.onpointerdown = (event) => {
      this.typing?.blur();
      if (event.button === 0) follow(event);
      if (this.dragged === chart) chart.box.setPointerCapture(event.pointerId);
    };
    chart.box.onpointermove = (event) => this.dragged === chart && follow(event);
    chart.box.onlostpointercapture = () => {
      this.dragged = null;
      this.reportMove(handle);
    };
  }

  listenToButtons(cells) {
    const { best, goal, pin } = this.buttons;
    const jump = (stop, action) => {
      this.move("threshold", stop);
      this.send?.({ action });
    };
    // Under targets, or for a wider rule, only Python knows where the best is.
    const bestStop = () => (this.send && !this.knowsBest ? this.at.threshold : this.stops.exactly(this.table.best));
    if (best) best.onclick = () => jump(bestStop(), best.dataset.aim);
    if (goal) goal.onclick = () => jump(this.at.goal, "goal");
    if (goal && !this.send) goal.textContent = "Decision";
    if (pin) {
      pin.onclick = () => {
        this.at.pinned = this.at.pinned ? undefined : this.at.threshold;
        this.paint();
        this.send?.({ action: this.at.pinned ? "pin" : "unpin" });
      };
    }
    for (const cell of cells) {
      cell.onclick = () => this.send?.({ action: cell.dataset.open });
      if (this.send) cell.title = "Show these rows";
      else cell.tabIndex = -1;
    }
    this.root.onkeydown = (event) => {
      if (event.key === "Escape") event.target.closest("details.tt-tile")?.removeAttribute("open");
    };
  }

  // A message stays until the next move.
  say(message) {
    this.message = message;
    this.paint();
  }

  move(handle, stop) {
    this.message = this.entered = null;
    this.at[handle] = stop;
    const { lower, threshold } = this.at;
    if (lower) this.alert = ""; // it was about the band as it stood
    if (lower && lower.get("threshold") > threshold.get("threshold")) this.at.lower = this.at.threshold = stop;
    this.paint();
  }

  reportMove(handle) {
    this.send?.({ handle, value: this.at[handle].get("threshold") });
  }

  // Python's view of things. One that is older than the user's last move must not undo that move.
  update(state, isBehind = false) {
    this.stops.include(state.stops);
    const keepsPlace = this.at.threshold && (isBehind || this.dragged);
    if (!isBehind) this.entered = null;
    const names = keepsPlace ? ["goal"] : ["goal", "threshold", "lower", "pinned"];
    for (const name of names) this.at[name] = name in state ? this.stops.exactly(state[name]) : undefined;
    this.hasTargets = state.spans.length > 0;
    this.knowsBest = state.knowsBest;
    this.alert = state.alert;
    for (const spans of this.root.querySelectorAll(".tt-spans")) {
      spans.replaceChildren();
      for (const [low, high] of state.spans) {
        addElement(spans, "i", "").style.cssText = `left:${100 * low}%;width:${100 * (high - low)}%`;
      }
    }
    this.paint();
  }

  // A column, a column at the lower handle, or a sum of such terms.
  read(terms, stop = this.at.threshold) {
    let total = 0;
    for (const term of terms.split(" ")) {
      const [, minus, lower, name] = term.match(/^(-)?(lower\.)?(.+)$/);
      total += (minus ? -1 : 1) * (lower ? this.at.lower : stop).get(name);
    }
    return total;
  }

  paintNumbers() {
    for (const element of this.shown) {
      const value = this.read(element.dataset.show);
      setText(element, Number.isNaN(value) ? (element.dataset.without ?? "undefined") : FORMATS[element.dataset.format](value));
      element.dataset.value = value;
    }
    for (const element of this.conditions) {
      const { if: needed, unless } = element.dataset;
      element.hidden = Number.isNaN(this.read(needed ?? unless)) === Boolean(needed);
    }
    for (const element of this.deltas) {
      const { delta, format, better } = element.dataset;
      const change = this.at.pinned ? this.read(delta) - this.read(delta, this.at.pinned) : NaN;
      const size = FORMATS[format](Math.abs(change)).replace("%", " pts");
      setText(element, Number.isNaN(change) ? "" : `${change > 0 ? "+" : change < 0 ? "−" : "±"}${size}`);
      element.dataset.change = !better || !change ? "" : change > 0 === (better === "up") ? "better" : "worse";
    }
  }

  paintControls() {
    for (const slider of this.sliders) {
      const stop = this.at[slider.dataset.handle];
      // A handle within a step of its stop stays where the user left it.
      const isElsewhere = Math.abs(slider.valueAsNumber - stop.get("position")) > 0.003;
      if (this.dragged !== slider && (isElsewhere || slider.ariaValueNow !== String(stop.get("threshold")))) {
        slider.value = stop.get("position");
      }
      slider.ariaValueNow = slider.ariaValueText = stop.get("threshold");
    }
    for (const box of this.boxes) {
      box.dataset.value = this.at[box.dataset.typed].get("threshold");
      if (this.typing === box || this.entered === box) continue;
      // Someone who has just clicked in is about to type over the number, whichever it is.
      const isSelected = document.activeElement === box && box.selectionEnd > box.selectionStart;
      box.value = box.dataset.value;
      if (isSelected) box.select();
    }
    for (const mark of this.marks) {
      const stop = this.at[mark.dataset.mark];
      mark.hidden = !stop;
      if (stop) mark.style.left = `${100 * stop.get("position")}%`;
    }
    const { goal, pin } = this.buttons;
    // Where a goal can come and go, its button stays, so that the track keeps its length.
    if (goal) goal[this.send ? "disabled" : "hidden"] = !this.at.goal;
    if (pin) pin.ariaPressed = Boolean(this.at.pinned);
  }

  paint() {
    const { pinned } = this.at;
    this.paintNumbers();
    this.paintControls();
    for (const chart of this.charts) chart.paint((name) => this.read(name), pinned && ((name) => this.read(name, pinned)));
    const notes = [
      this.alert || (this.hasTargets ? "Green on the slider meets your targets." : ""),
      this.hasTargets && this.send && this.buttons.best ? `“${this.buttons.best.textContent}” stays within it.` : "",
      pinned ? `Changes are against the pinned threshold, ${pinned.get("threshold")}.` : "",
    ];
    this.status.classList.toggle("tt-alert", Boolean(this.alert));
    setText(this.status, this.message ?? notes.join(" ").trim());
  }

  remove() {
    this.charts.forEach((chart) => chart.remove());
    this.root.remove();
  }
}
