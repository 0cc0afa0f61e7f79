// Writing looked-up numbers into the page, alone and in sentences.

const decimals = (fewest, most) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: fewest, maximumFractionDigits: most, signDisplay: "negative" }).format;
const [whole, tenths, cents, fine] = [0, 1, 2, 3].map((most) => decimals(0, most));
const [percentDigits, ratioDigits] = [decimals(1, 4), decimals(3, 6)];
const [oneDigit, threeDigits] = [1, 3].map(
  (most) => new Intl.NumberFormat("en-US", { maximumSignificantDigits: most, signDisplay: "negative" }).format,
);
const oneDecimal = decimals(1, 1);
const FORMATS = {
  count: (value) => (Math.abs(value) < 1 ? fine : Math.abs(value) < 100 ? tenths : whole)(value),
  rough: (value) => {
    const scale = Math.abs(value) >= 10 ? 1 : Math.abs(value) >= 0.1 ? 10 : 100;
    return FORMATS.count(Math.round(value * scale) / scale);
  },
  money: (value) => (Math.abs(value) < 1000 ? cents : whole)(value),
  percent: (value) => `${percentDigits(100 * value)}%`,
  share: (value) => `${(value > 1e-9 && value < 0.001 ? oneDigit : oneDecimal)(100 * value)}%`,
  end: (value) => `${cents(100 * value)}%`,
  ratio: ratioDigits,
  about: threeDigits,
  threshold: String,
};
const signOf = (value) => (Number.isNaN(value) ? "unknown" : value > 1e-9 ? "more" : value < -1e-9 ? "fewer" : "same");

// Keeping the node spares the browser from matching its style sheets again.
function setText(element, text) {
  if (!element.firstChild || !text) element.textContent = text;
  else if (element.firstChild.data !== text) element.firstChild.data = text;
}

class Numbers {
  // `read` looks up terms, at the handles or else at one given stop.
  constructor(root, { language: [language, marks], sign }, read) {
    Object.assign(this, { marks, sign, read, plurals: new Intl.PluralRules([language, "en"]) });
    const all = (selector) => [...root.querySelectorAll(selector)];
    this.shown = all("[data-show]").map((element) => ({ element, ...element.dataset }));
    this.deltas = all("[data-delta]");
    this.conditions = all("[data-if], [data-unless], [data-if-any]").map((element) => ({ element, ...element.dataset }));
    this.sentences = all("[data-say]").map((element) => ({ element, parts: JSON.parse(element.dataset.say) }));
    this.styled = all("[data-vars]").map((element) => [element, element.dataset.vars.split(" ").map((pair) => pair.split("="))]);
    this.sorted = all("[data-sort]");
  }

  // Between a threshold and the value in the score's own column, either way.
  asWritten(threshold) {
    return this.sign * threshold + 0;
  }

  written(value, format) {
    const text = FORMATS[format](format === "threshold" ? this.asWritten(value) : value);
    return this.marks === ",." ? text : text.replace(/[,.]/g, (mark) => this.marks[",.".indexOf(mark)]);
  }

  // Each piece as a tag and its text.
  filled(parts) {
    return parts.flatMap((part) => {
      if (typeof part === "string") return [["span", part]];
      if (part.aside) return [["small", this.filled(part.aside).map(([, text]) => text).join("")]];
      const value = this.read(part.terms);
      if (!part.by) return [["b", this.written(value, part.format)]];
      const form = part.by === "sign" ? signOf(value) : this.plurals.select(Number(FORMATS.count(value).replaceAll(",", "")));
      return this.filled(part.forms[form] ?? part.forms.other ?? []);
    });
  }

  paintSentence(sentence) {
    const pieces = this.filled(sentence.parts);
    const tags = pieces.map(([tag]) => tag);
    if (sentence.tags !== (sentence.tags = tags.join())) sentence.element.replaceChildren(...tags.map((tag) => document.createElement(tag)));
    pieces.forEach(([, text], index) => setText(sentence.element.children[index], text));
  }

  paintDelta(element, today) {
    const { delta, format, better } = element.dataset;
    const change = this.read(delta) - this.read(delta, today);
    const size = this.written(Math.abs(change), format).replace("%", " pts");
    const sign = { more: "+", fewer: "−" }[signOf(change)];
    setText(element, sign ? sign + size : "");
    element.dataset.change = !better || !sign ? "" : change > 0 === (better === "up") ? "better" : "worse";
  }

  paint(today) {
    for (const each of this.shown) {
      const { element, show, format, without } = each;
      const value = this.read(show);
      if (Object.is(each.value, (each.value = value))) continue;
      setText(element, Number.isNaN(value) ? (without ?? "undefined") : this.written(value, format));
      element.dataset.value = value;
    }
    for (const { element, if: needed, unless, ifAny } of this.conditions) {
      const hidden = ifAny ? !this.read(ifAny) : Number.isNaN(this.read(needed ?? unless)) === Boolean(needed);
      if (element.hidden !== hidden) element.hidden = hidden;
    }
    for (const [element, pairs] of this.styled) {
      for (const [name, terms] of pairs) element.style.setProperty(`--${name}`, this.read(terms) || 0);
    }
    this.sentences.forEach((sentence) => this.paintSentence(sentence));
    this.deltas.forEach((element) => this.paintDelta(element, today));
  }

  // Only once the handle rests, so that a row can be followed during a drag.
  sort() {
    const key = (row) => this.read(row.dataset.sort) + 1 || 0;
    for (const row of this.sorted.toSorted((a, b) => key(b) - key(a))) row.parentElement.append(row);
  }
}
