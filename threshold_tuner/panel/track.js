// The picture that is the slider's track, and the named thresholds that are marked on it.

class Track {
  constructor(root, panel) {
    Object.assign(this, { root, panel, element: root.querySelector(".tt-track") });
    this.hasTwoHandles = Boolean(root.querySelector("[data-handle=lower]"));
    this.rows = [...root.querySelectorAll("[data-score]")].map((element) => ({
      element,
      score: Number(element.dataset.score),
      cells: element.parentElement.dataset.cells.split(" "),
    }));
    const follow = ({ target }) => this.light(target?.closest?.("[data-lights]")?.dataset.lights);
    root.addEventListener("pointerover", follow);
    root.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && follow(event));
    for (const type of ["pointerleave", "focusout"]) root.addEventListener(type, () => this.light());
    this.listenToNaming(root.querySelector(".tt-naming"));
    this.observer = new ResizeObserver(() => {
      panel.holdLead(false);
      this.makeRoom();
    });
    this.observer.observe(this.element);
  }

  // With no cells given, it goes back to those that the tour is about.
  light(cells = this.about) {
    if (cells) this.root.dataset.lit = cells;
    else delete this.root.dataset.lit;
  }

  listenToNaming(menu) {
    if (!menu) return;
    if (!this.panel.send) return menu.remove();
    this.list = menu.querySelector("ul");
    const field = menu.querySelector("input");
    menu.ontoggle = () => menu.open && field.focus();
    menu.querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      this.panel.send({ action: "name", name: field.value });
      field.value = "";
      closeMenu(menu);
    };
  }

  showSpans(spans) {
    const parent = this.element.querySelector(".tt-spans");
    parent.replaceChildren();
    for (const [low, high] of spans) addElement(parent, "i", "").style.cssText = `left:${100 * low}%;width:${100 * (high - low)}%`;
  }

  showMarks(marks) {
    if (this.marked === (this.marked = JSON.stringify(marks))) return;
    const { panel, list } = this;
    const parent = this.element.querySelector(".tt-marks");
    parent.replaceChildren();
    list?.replaceChildren();
    for (const mark of marks.toSorted((a, b) => a.flag - b.flag)) {
      const button = Object.assign(addElement(parent, "button", "tt-mark"), { type: "button", onclick: () => panel.goTo(mark) });
      const text = `${mark.title} ${panel.numbers.written(mark.flag, "threshold")}`;
      const { position } = panel.stops.exactly(mark.flag);
      button.style.cssText = `left:${100 * position}%;--place:${position}`;
      button.title = button.ariaLabel = addElement(button, "span", "").textContent = text;
      button.dataset.mark = mark.name;
      if (!list) continue;
      const item = addElement(list, "li", "");
      addElement(item, "span", "").textContent = text;
      const remove = Object.assign(addElement(item, "button", ""), { type: "button", textContent: "Remove", ariaLabel: `Remove ${mark.title}` });
      remove.onclick = () => {
        list.parentElement.querySelector("input").focus(); // as this button is about to go
        panel.send({ action: "forget", name: mark.name });
      };
    }
    this.makeRoom();
  }

  // Names that would collide go down a row, and past the third show only under the pointer.
  makeRoom() {
    const buttons = [...this.element.querySelectorAll(".tt-mark")];
    const rows = [[], [], []];
    for (const button of buttons.toSorted((a, b) => (b.dataset.mark === "today") - (a.dataset.mark === "today"))) {
      const box = button.firstChild.getBoundingClientRect();
      const row = rows.findIndex((taken) => !taken.some((other) => box.left < other.right + 4 && other.left < box.right + 4));
      rows[row]?.push(box);
      button.style.setProperty("--row", Math.max(row, 0));
      button.classList.toggle("tt-crowded", row < 0);
    }
  }

  paint({ threshold, lower, today }) {
    const edge = this.hasTwoHandles ? lower : threshold;
    const places = { threshold, lower: edge, lowest: lower ?? threshold, today };
    for (const [name, stop] of Object.entries(places)) if (stop) this.element.style.setProperty(`--${name}`, `${100 * stop.position}%`);
    const [held, flagged] = [edge.get("above"), threshold.get("above")];
    for (const row of this.rows) {
      const piece = row.cells[(row.score >= held) + (row.score >= flagged)];
      if (row.piece !== piece) row.element.dataset.piece = row.piece = piece;
    }
  }
}
