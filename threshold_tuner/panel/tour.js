// Present mode's steps. A clicker sends Page Up and Page Down, or the arrow keys.

const TURNS = { PageDown: 1, ArrowRight: 1, " ": 1, PageUp: -1, ArrowLeft: -1 };
const GLIDE_MS = 700;

class Tour {
  constructor(root, panel) {
    Object.assign(this, { root, panel, steps: [...root.querySelectorAll("[data-step]")], step: 0 });
    [this.back, this.next] = root.querySelectorAll("[data-turn]");
    for (const button of [this.back, this.next]) button.onclick = () => this.go(this.step + Number(button.dataset.turn));
    for (const button of root.querySelectorAll("[data-language]")) {
      button.onclick = () => panel.send({ action: "language", name: button.dataset.language });
    }
    panel.buttons.screen.onclick = () => this.toggleScreen();
    if (panel.buttons.today) panel.buttons.today.onclick = () => panel.send({ action: "today", name: String(panel.at.threshold.threshold) });
    panel.buttons.leave.onclick = () => this.leave();
    // After a drag, the arrow keys of a clicker must turn the page again.
    for (const slider of panel.sliders) slider.addEventListener("pointerup", () => slider.blur());
    this.listening = new AbortController();
    addEventListener("keydown", (event) => this.onKey(event), { capture: true, signal: this.listening.signal });
    this.show();
  }

  onKey(event) {
    const { key, target } = event;
    const isPaging = key.startsWith("Page");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!isPaging && key !== "Escape" && target.matches(key === " " ? "input, button" : "input")) return;
    if (key in TURNS) this.go(this.step + TURNS[key]);
    else if (key === "F5" || event.code === "KeyF") this.toggleScreen(); // F5 is a clicker's start button
    else if (key === "Escape") this.leave();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  toggleScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen?.().catch(() => {});
  }

  leave() {
    if (document.fullscreenElement) document.exitFullscreen();
    this.panel.send({ action: "leave" });
  }

  // The tour borrows the handle. Only on the first and the last step does a drag change the rule.
  get isBorrowing() {
    return this.step > 0 && this.step < this.steps.length - 1;
  }

  show() {
    const { steps, step, next, panel } = this;
    panel.holdLead(false);
    steps.forEach((each, index) => (each.hidden = index !== step));
    this.back.ariaDisabled = step === 0;
    next.ariaDisabled = step === steps.length - 1;
    next.textContent = step ? next.dataset.later : next.dataset.first;
    this.root.querySelector(".tt-progress").textContent = step ? `${step} / ${steps.length - 1}` : "";
    this.root.classList.toggle("tt-teaching", step > 0 && !["today", "proposal"].includes(steps[step].dataset.step));
    panel.track.about = steps[step].dataset.about;
    panel.track.light();
  }

  go(step, glides = true) {
    if (!this.steps[step]) return;
    this.step = step;
    this.show();
    const { at, home, stops } = this.panel;
    const place = this.steps[step].dataset.step;
    // While nobody has proposed anything, the best F1 shows what a move would do.
    const isUntouched = !at.goal && !home.lower && at.today?.threshold === home.threshold.threshold;
    const best = isUntouched && this.panel.table.best !== null && stops.exactly(this.panel.table.best);
    const named = { home: home.threshold, today: at.today, proposal: best || home.threshold };
    const threshold = named[place] ?? (Number.isNaN(Number(place)) ? home.threshold : stops.exactly(Number(place)));
    this.root.querySelector(".tt-only-best").hidden = !(best && place === "proposal");
    const lower = home.lower && (threshold === home.threshold ? home.lower : threshold);
    this.glide({ threshold, lower }, glides && !matchMedia("(prefers-reduced-motion)").matches);
  }

  glide(to, isSlow) {
    const { panel } = this;
    const [from, began, turn] = [{ ...panel.at }, performance.now(), (this.turn = Symbol())];
    const frame = () => {
      if (this.turn !== turn || panel.dragged) return;
      const done = isSlow ? Math.min((performance.now() - began) / GLIDE_MS, 1) : 1;
      const eased = done * done * (3 - 2 * done);
      for (const [name, stop] of Object.entries(to).filter(([, stop]) => stop)) {
        panel.at[name] = done < 1 ? panel.stops.atPosition(from[name].position + eased * (stop.position - from[name].position), 0.004) : stop;
      }
      panel.paint();
      if (done < 1) requestAnimationFrame(frame);
    };
    frame();
  }

  halt() {
    this.turn = null;
  }

  remove() {
    this.halt();
    this.listening.abort();
  }
}
