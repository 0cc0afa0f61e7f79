// The live panel: moves between stops, and paints the one it is on.

const EITHER_MARK = /^[-+−]?[1-9]\d{0,2},\d{3}$/;
const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowDown: -1, PageDown: -1, ArrowRight: 1, ArrowUp: 1, PageUp: 1 };

const parsedTerms = new Map();

function parseTerms(terms) {
  if (!parsedTerms.has(terms)) {
    const [added, divisor = 1] = terms.split(" /");
    parsedTerms.set(terms, { added: added.split(" ").map((term) => term.match(/^(-)?(?:(\w+)\.)?(.+)$/)), divisor: Number(divisor) });
  }
  return parsedTerms.get(terms);
}

class LivePanel {
  // `send` reports to Python. It is null in a report, where there is nobody to tell.
  constructor(parent, table, plotly, send) {
    Object.assign(this, { table, send, stops: new Stops(table), at: { today: unpackStops(table.today)[0] } });
    this.root = addElement(parent, "div", "tt-panel");
    this.root.innerHTML = table.markup;
    const all = (selector) => [...this.root.querySelectorAll(selector)];
    const read = (terms, stop) => this.read(terms, stop);
    this.sliders = all("[data-handle]");
    this.boxes = all("[data-typed]");
    this.buttons = Object.fromEntries(all("[data-action]").map((button) => [button.dataset.action, button]));
    [this.status] = all(".tt-status");
    [this.verdict] = all(".tt-verdict");
    this.isFollowed = all(".tt-followed").length > 0;
    this.numbers = new Numbers(this.root, table, read);
    this.track = new Track(this.root, this);
    this.charts = all("[data-chart]").map((box) => new LiveChart(box, table.charts[box.dataset.chart], plotly));
    if (all("[data-step]").length) this.tour = new Tour(this.root, this);

    this.sliders.forEach((slider) => this.listenToSlider(slider));
    this.boxes.forEach((box) => this.listenToBox(box));
    this.charts.filter((chart) => chart.isDraggable).forEach((chart) => this.listenToChart(chart));
    this.listenToButtons(all("[data-open]"));
    listenToSaving(this.root, table.charts, plotly, () => ({ read, caption: this.caption(), sign: table.sign, stops: this.stops.fixed, today: this.at.today }));
  }

  caption() {
    const { threshold, lower, today } = this.at;
    const at = (stop) => this.numbers.asWritten(stop.threshold);
    const parts = [`Threshold ${at(threshold)}`, lower && `review ${this.table.sign < 0 ? "up to" : "from"} ${at(lower)}`, today && `today ${at(today)}`];
    return parts.filter(Boolean).join(", ");
  }

  // A sentence that gains or loses a line must not move the slider under the hand.
  holdLead(isHeld) {
    const lead = this.root.querySelector("[data-testid=lead]");
    if (lead) lead.style.height = isHeld ? `${lead.getBoundingClientRect().height}px` : "";
  }

  listenToSlider(slider) {
    const handle = slider.dataset.handle;
    slider.onpointerdown = () => {
      this.dragged = slider;
      this.holdLead(true);
      this.pixel = 1 / slider.clientWidth;
    };
    slider.onpointerup = slider.onpointercancel = () => (this.dragged = null);
    slider.oninput = () => {
      const stop = this.stops.atPosition(slider.valueAsNumber, this.pixel ?? 0);
      slider.ariaValueNow = this.numbers.asWritten(stop.threshold); // so that it is left where the pointer put it
      this.move(handle, stop);
    };
    slider.onchange = () => this.reportMove(handle);
    slider.onkeydown = (event) => {
      const direction = KEY_DIRECTIONS[event.key] * this.table.sign;
      if (!direction) return;
      event.preventDefault();
      const here = this.at[handle];
      const leap = event.key.startsWith("Page") ? 0.1 : event.shiftKey ? 0.01 : 0;
      const far = leap && this.stops.atPosition(here.position + direction * leap, leap / 5);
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
    const threshold = this.numbers.asWritten(typed);
    const stop = Number.isFinite(typed) && this.stops.exactly(threshold);
    if (stop) this.move(handle, stop);
    if (this.send && !this.tour?.isBorrowing) {
      // It stays in the box until Python, which reads it as the command line would, has answered.
      if (!stop) this.entered = box;
      return this.send({ handle, text });
    }
    if (EITHER_MARK.test(text)) return this.say(`The comma in “${text}” could mark decimals or thousands. Leave it out, or use a point.`);
    if (!Number.isFinite(typed)) return this.say(`“${text}” is not a number.`);
    if (stop) return;
    this.move(handle, this.stops.closest((other) => Math.abs(other.threshold - threshold)));
    if (!this.send) this.say(`This report has no counts for exactly ${typed}, so it shows the nearest threshold it has.`);
  }

  listenToChart(chart) {
    const follow = (event) => {
      const distance = chart.distanceFrom(event);
      if (!distance) return;
      this.move("threshold", this.stops.closest(distance));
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
      this.reportMove("threshold");
    };
  }

  listenToButtons(cells) {
    const { best, goal } = this.buttons;
    const jump = (stop, action) => {
      this.move("threshold", stop);
      this.send?.({ action });
    };
    // Under targets, or for a wider rule, only Python knows where the best is.
    const bestStop = () => (this.send && !this.knowsBest ? this.at.threshold : this.stops.exactly(this.table.best));
    if (best) best.onclick = () => jump(bestStop(), best.dataset.aim);
    if (goal) {
      goal.onclick = () => {
        if (!this.send && this.home.lower) this.at.lower = this.home.lower;
        jump(this.at.goal, "goal");
      };
    }
    if (goal && !this.send) goal.textContent = "Decision";
    for (const cell of cells) {
      if (this.send && !this.tour) Object.assign(cell, { title: "Show these rows", onclick: () => this.send({ open: cell.dataset.open }) });
      else cell.classList.add("tt-still");
    }
  }

  goTo(mark) {
    this.move("threshold", this.stops.exactly(mark.flag));
    if (this.at.lower && mark.review !== null) this.move("lower", this.stops.exactly(mark.review));
    if (!this.tour?.isBorrowing) this.send?.({ action: "go", name: mark.name });
  }

  // A message stays until the next move.
  say(message) {
    this.message = message;
    this.paint();
  }

  move(handle, stop) {
    this.message = this.entered = null;
    this.tour?.halt();
    this.at[handle] = stop;
    const { lower, threshold } = this.at;
    if (lower) this.alert = ""; // it was about the band as it stood
    if (lower && lower.threshold > threshold.threshold) this.at.lower = this.at.threshold = stop;
    this.paint();
  }

  reportMove(handle) {
    if (!this.tour?.isBorrowing) this.send?.({ handle, value: this.at[handle].threshold });
  }

  // Python's view of things. One that is older than the user's last move must not undo that move.
  update(state, isBehind = false) {
    this.stops.include(state.stops);
    const stopOf = (name) => (name in state ? this.stops.exactly(state[name]) : undefined);
    const isNews = state.threshold !== this.home?.threshold.threshold || state.lower !== this.home?.lower?.threshold;
    const isTouring = this.tour?.isBorrowing || (this.tour?.step && !isNews);
    const keepsPlace = this.at.threshold && (isBehind || this.dragged || isTouring);
    if (!isBehind) this.entered = null;
    this.home = { threshold: stopOf("threshold"), lower: stopOf("lower") };
    Object.assign(this.at, { goal: stopOf("goal") }, keepsPlace ? {} : this.home);
    Object.assign(this, { hasTargets: state.spans.length > 0, knowsBest: state.knowsBest, alert: state.alert, judged: state.verdict });
    this.track.showSpans(state.spans);
    this.track.showMarks(state.marks);
    if (!this.dragged) this.numbers.sort();
    this.paint();
  }

  // A sum of columns, each at the threshold or at the handle that it names, or all at one stop.
  read(terms, stop) {
    const { added, divisor } = parseTerms(terms);
    let total = 0;
    for (const [, minus, handle = "threshold", name] of added) total += (minus ? -1 : 1) * (stop ?? this.at[handle]).get(name);
    return total / divisor;
  }

  paintControls() {
    for (const slider of this.sliders) {
      const stop = this.at[slider.dataset.handle];
      const written = String(this.numbers.asWritten(stop.threshold));
      if (this.dragged !== slider && slider.ariaValueNow !== written) slider.value = stop.position;
      slider.ariaValueNow = slider.ariaValueText = written;
    }
    for (const box of this.boxes) {
      const { threshold } = this.at[box.dataset.typed];
      box.dataset.value = this.numbers.asWritten(threshold);
      if (this.typing === box || this.entered === box) continue;
      // Someone who has just clicked in is about to type over the number, whichever it is.
      const isSelected = document.activeElement === box && box.selectionEnd > box.selectionStart;
      box.value = this.numbers.written(threshold, "threshold");
      if (isSelected) box.select();
    }
    // Where a goal can come and go, its button stays, so that nothing moves.
    if (this.buttons.goal) this.buttons.goal[this.send ? "disabled" : "hidden"] = !this.at.goal;
  }

  // A verdict weighs more than a stop holds, so it is Python's, for the thresholds that it knows.
  paintVerdict(isKnown) {
    const [words, tone] = isKnown ? this.judged : ["Let go, and the verdict for this threshold follows.", "waiting"];
    this.verdict.style.minHeight = isKnown ? "" : this.verdict.style.minHeight || `${this.verdict.offsetHeight}px`;
    this.verdict.className = `tt-text tt-verdict tt-${tone}`;
    setText(this.verdict, words);
  }

  paint() {
    const { today } = this.at;
    const isKnown = ["threshold", "lower"].every((name) => this.at[name]?.threshold === this.home[name]?.threshold);
    if (this.verdict && (isKnown || this.wasKnown)) this.paintVerdict(isKnown);
    this.wasKnown = isKnown;
    // Only where what follows the panel has figures for the threshold.
    if (this.isFollowed) this.root.closest("[data-testid=stElementContainer]")?.classList.toggle("tt-settling", !isKnown);
    this.numbers.paint(today);
    this.track.paint(this.at);
    this.paintControls();
    for (const chart of this.charts) chart.paint((name) => this.read(name), today && ((name) => this.read(name, today)));
    const targets = this.hasTargets && !this.tour ? "Green meets your targets." : "";
    this.status.classList.toggle("tt-alert", Boolean(this.alert));
    setText(this.status, this.message ?? (this.alert || targets));
  }

  // For a panel that takes another's place, such as in another language.
  takeOver(earlier) {
    if (this.tour && earlier.tour?.step) this.tour.go(earlier.tour.step, false);
    if (earlier.hadFocus) this.root.querySelector(earlier.hadFocus)?.focus({ preventScroll: true });
  }

  remove() {
    const { activeElement } = document;
    const language = activeElement?.dataset?.language;
    if (this.root.contains(activeElement)) this.hadFocus = language ? `[data-language=${language}]` : "[data-handle=threshold]";
    [...this.charts, this.tour].forEach((part) => part?.remove());
    this.track.observer.disconnect();
    this.root.closest(".tt-settling")?.classList.remove("tt-settling");
    this.root.remove();
  }
}
