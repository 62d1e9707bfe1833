// The class list draws only the rows in view, so its length does not matter.

const ROW_HEIGHT = 28;

const REASONS = {
  "non-lazy": () => "in map_images, because it is non-lazy",
  superclass: (realized) => `because its subclass ${realized.for} was`,
  "category-load": () => "in load_images, because a category on it has +load",
  message: (realized) => `by a message from ${realized.by ?? "an initializer"}`,
  api: (realized) => `by a call to the runtime from ${realized.by ?? "an initializer"}`,
};

// realizedCount leaves out the system's classes, and those that were made at run time.
const realizedCount = (launch) => launch.realized.filter((entry) => !entry.system && entry.image).length;

// classOf is the class in the name of a method, or else the name itself.
const classOf = (name) => name.match(/^[-+]\[([^ (]+)/)?.[1] ?? name;

class ClassBrowser {
  constructor(launch, catalog) {
    Object.assign(this, { launch, catalog });
    this.search = html("input", {
      type: "search", placeholder: "Search classes (press /)", role: "combobox", "aria-label": "Search classes",
      "aria-controls": "class-list", "aria-expanded": true, input: () => this.filter(), keydown: (event) => this.onKey(event),
    });
    this.state = html("select", { "aria-label": "Which classes", change: () => this.filter() },
      ["All", "Realized", "Lazy"].map((label) => html("option", {}, label)));
    this.status = html("small.soft", { role: "status" });
    this.rows = html("div", { id: "class-list", role: "listbox", "aria-label": "Classes" });
    this.viewport = html("div.viewport", { tabindex: -1, scroll: () => this.draw() }, this.rows);
    this.detail = html("div.card", { id: "class-detail", tabindex: 0, role: "region", "aria-label": "The chosen class" });
    this.element = !catalog.classes.length ? section("classes", "none outside the system")
      : section("classes", `${number(realizedCount(launch))} of ${number(launch.totals.classes)} realized before main`, html("div.browser", {},
        html("div.card.finder", {}, html("div.controls", {}, this.search, this.state), this.status, this.viewport), this.detail));
    this.filter();
  }

  // link gives the action of a name that is, or is a method of, a listed class.
  link = (subject) => {
    const cls = this.catalog.byName.get(classOf(subject));
    return cls && (() => this.reveal(cls.name));
  };

  reveal(name) {
    [this.search.value, this.state.value] = [name, "All"];
    this.filter();
    this.choose(this.shown.findIndex((cls) => cls.name === name));
    this.focus();
  }

  focus() {
    this.element.scrollIntoView();
    this.search.focus({ preventScroll: true });
    this.search.select();
  }

  filter() {
    const [query, state] = [this.search.value.trim().toLowerCase(), this.state.value];
    const [exact, leading, inner] = [[], [], []];
    for (const cls of this.catalog.classes) {
      const at = state === "All" || (state === "Realized") === !!cls.realized ? cls.key.indexOf(query) : -1;
      if (at >= 0) (at > 0 ? inner : cls.key === query ? exact : leading).push(cls);
    }
    this.shown = exact.concat(leading, inner);
    const defined = sum(this.shown, (cls) => +!!cls.index), extended = this.shown.length - defined;
    this.status.textContent = phrases(count(defined, "class", "classes"), extended && `and ${number(extended)} extended by categories`);
    this.rows.style.height = `${this.shown.length * ROW_HEIGHT}px`;
    this.viewport.scrollTop = 0;
    this.choose(0);
  }

  onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15 }[event.key];
    if (event.key === "Enter") this.detail.focus();
    if (!step) return;
    event.preventDefault();
    this.choose(Math.max(0, Math.min(this.shown.length - 1, this.chosen + step)));
    const top = this.chosen * ROW_HEIGHT;
    this.viewport.scrollTop = Math.min(top, Math.max(this.viewport.scrollTop, top + ROW_HEIGHT - this.viewport.clientHeight));
  }

  choose(index) {
    this.chosen = index;
    this.search.setAttribute("aria-activedescendant", `class-${index}`);
    this.detail.replaceChildren(...(this.shown[index] ? this.describe(this.shown[index]) : [html("p.soft", {}, "No class matches.")]));
    this.detail.scrollTop = 0;
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.viewport.scrollTop / ROW_HEIGHT) - 10);
    this.rows.replaceChildren(...this.shown.slice(first, first + 45).map((cls, offset) => {
      const index = first + offset;
      return html("div", {
        id: `class-${index}`, role: "option", "aria-selected": index === this.chosen, "aria-posinset": index + 1, "aria-setsize": this.shown.length,
        style: { top: `${index * ROW_HEIGHT}px` }, click: () => this.choose(index),
      }, html("span.mono.clipped", {}, cls.name), cls.realized && badge("note", "realized"),
      (!cls.index || this.launch.totals.images > 1) && html("span.soft.clipped", {}, cls.index ? cls.image : "extended"));
    }));
  }

  describe(cls) {
    const { realized } = cls;
    const concerns = (subject) => [cls.name, cls.runtimeName].includes(classOf(subject));
    const findings = new Map(this.launch.findings.filter((finding) => finding.subjects.some(concerns)).map(({ rule, severity }) => [rule, severity]));
    const header = (declaration, caption) => {
      const text = html("pre", {}, caption && html("span.soft", {}, `// ${caption}\n`));
      this.catalog.header(declaration).then((source) => text.append(...highlighted(source)));
      return text;
    };
    const lazy = this.launch.executed || !this.launch.initializers.length ? "not before main: it stays lazy" : "not by the runtime itself; the initializers were not run";
    return [
      html("div.heading", {}, html("h3", {}, cls.name), [...findings].map(([rule, severity]) => badge(severity, rule))),
      facts([
        ["Image", cls.image || "none of the app's"],
        ["From", owner(realized?.origin)],
        ["Superclass", cls.superclass && linked(cls.superclass, this.link)],
        ["Realized", realized ? REASONS[realized.reason](realized) + (realized.assumed ? " (assumed, without the Swift runtime)" : "") : cls.index && lazy],
        ["Ivars", realized?.slide?.ivars.length && `slid by ${count(realized.slide.distance, "byte")}, since the superclass is larger than the compiler knew`],
        ["Swizzled", chips(this.launch.hooks.map((hook) => hook.method).filter(concerns))],
      ]),
      html("div", {}, cls.index && header(cls), folded(this.catalog.categories.get(cls.name) ?? [], 30, (category) => header(category, `In ${category.image}`))),
    ];
  }
}

// highlighted marks a header's comments and directives.
const highlighted = (header) => header.split(/(\/\/.*|\/\*.*?\*\/|@[a-z]+\b)/).map((part, i) =>
  html(i % 2 === 0 ? "span" : part[0] === "@" ? "span.directive" : "span.soft", {}, part));
