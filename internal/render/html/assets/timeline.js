// The initializers in call order: a strip in which each is as wide as it is costly,
// and a list in which each opens to what it did.

const HUES = ["#79a4f7", "#f2aa60", "#5fc7a0", "#bd93ee", "#f08aab", "#5ec2da", "#cdbb52", "#a3adbb"];

const OUTCOMES = {
  "not-run": "listed, and not run",
  completed: "ran to its end",
  partial: "ran to its end with made-up answers from the system, so it may do more on a device",
};

const cost = (initializer) => initializer.instructions ?? 0;

class Timeline {
  constructor(launch, classLink) {
    const { totals } = launch, all = [...launch.initializers, ...launch.later];
    Object.assign(this, { launch, classLink, all });
    this.hues = new Map([...new Set(all.map(({ image }) => image))].map((image, i) => [image, { "--hue": HUES[i % HUES.length] }]));
    this.longest = all.reduce((most, initializer) => Math.max(most, cost(initializer)), 1);
    this.steps = all.map((initializer, index) => this.step(initializer, index));
    this.indexes = Map.groupBy(all.keys(), (index) => all[index].name);

    const kinds = phrases(totals.loadMethods && count(totals.loadMethods, "+load method"), totals.functions && count(totals.functions, "C initializer"));
    const gist = kinds ? `${kinds}, in call order${launch.executed ? "" : "; listed and not run"}` : "no +load method and no C initializer";
    this.element = section("initializers", gist, all.length && html("div.card", {}, totals.instructions && [this.strip(), this.legend()], this.list()));
  }

  // link gives the action of a name that only one initializer has.
  link = (name) => (this.indexes.get(name)?.length === 1 ? () => this.reveal(this.indexes.get(name)[0]) : undefined);

  reveal(index) {
    const step = this.steps[index];
    step.open = true;
    step.scrollIntoView({ block: "nearest" });
    step.firstChild.focus();
  }

  // The strip repeats the list for the eye and the mouse.
  strip() {
    return html("div.strip", { "aria-hidden": true }, this.launch.initializers.map(({ name, image, instructions }, index) =>
      instructions && html("span", {
        style: { ...this.hues.get(image), "flex-grow": instructions }, title: `${name}\n${count(instructions, "instruction")}`, click: () => this.reveal(index),
      }, html("span", {}, name))));
  }

  legend() {
    const byImage = Map.groupBy(this.launch.initializers, (initializer) => initializer.image);
    return byImage.size > 1 && html("div.legend", {}, [...byImage].map(([image, initializers]) =>
      html("span", { style: this.hues.get(image) }, `${image} ${percent(sum(initializers, cost), this.launch.totals.instructions)}`)));
  }

  list() {
    const { launch, all, steps } = this;
    const inOrder = launch.later.length ? steps.toSpliced(launch.initializers.length, 0, html("div.divider", {}, "After main begins")) : steps;
    const byCost = [...all.keys()].sort((a, b) => cost(all[b]) - cost(all[a])).map((index) => steps[index]);
    const list = html("div.steps", {}, inOrder);
    const heading = (label, title, rows) => html("button", { title, click: () => (list.replaceChildren(...rows), list.scrollTo(0, 0)) }, label);
    return [launch.executed && html("div.headings", {}, heading("Initializer", "In call order", inOrder), heading("Instructions", "Costliest first", byCost)), list];
  }

  step(initializer, index) {
    const { name, image, outcome, instructions = 0 } = initializer;
    const ran = outcome !== "not-run";
    const step = html("details.step", { style: this.hues.get(image), toggle: () => step.children[1] ?? step.append(this.describe(initializer)) },
      html("summary", {},
        html("span", {}, number(index + 1)), html("span.clipped", {}, html("code", {}, name), html("span.deeds", {}, deeds(initializer.effects))),
        html("span.soft.clipped", {}, initializer.origin?.name ?? image),
        html("span", {}, ran && outcome !== "completed" && badge(outcome)),
        html("span", {}, ran && html("div.meter", { style: { width: `${(100 * instructions) / this.longest}%` } })),
        html("span", {}, ran && number(instructions))));
    return step;
  }

  describe({ name, image, offset, origin, outcome, cause, queuedBy, backtrace, effects = {} }) {
    const { classLink } = this;
    return facts([
      ["Code", [linked(name, classLink), ` at ${image}+0x${offset.toString(16)}`]],
      ["From", owner(origin)],
      ["Queued by", queuedBy && linked(queuedBy, this.link)],
      ["Outcome", cause ? `${outcome}: ${cause}` : OUTCOMES[outcome] ?? outcome],
      ["Backtrace", lines(backtrace?.map((frame) => `${frame.function}  (${frame.image})`))],
      ["Swizzled", chips(effects.swizzled, classLink)],
      ["Added", chips(effects.added, classLink)],
      ["Rebound", lines(effects.rebound?.map(({ symbol, replacement, images }) => `${symbol} → ${replacement.name}, in ${few(images, 4)}`))],
      ["Created", chips(effects.created?.map((cls) => (cls.superclass ? `${cls.name} : ${cls.superclass}` : cls.name)))],
      ["Realized", chips(effects.realized, classLink)],
      ["Initialized", chips(effects.initialized, classLink)],
      ["Observes", lines(effects.observers?.map(({ of, handler }) => `${of} → ${handler}`))],
      ["Queued", lines(effects.queued?.map((work) => phrases(work.function, work.kind === "thread" && "on a new thread", work.queue && `on ${work.queue}`, work.delay && `after ${work.delay}`)))],
      ["Reached for", lines(effects.requests?.map((request) => `${request.kind}: ${request.function}(${request.argument ?? ""})`))],
      ["Did not find", chips(effects.missingClasses)],
      ["Printed", lines(effects.output)],
      ["Assumed", chips(effects.assumed, undefined, 6)],
      ["Cut short", effects.truncated && "a list above grew without bounds"],
    ]);
  }
}

// deeds is the gist of what an initializer did.
const deeds = ({ swizzled, rebound, observers, queued, requests } = {}) => phrases(
  swizzled && count(swizzled.length, "swizzle"), rebound && count(rebound.length, "rebinding"),
  observers && count(observers.length, "observer"), queued && `${number(queued.length)} queued`, requests && count(requests.length, "request"));
