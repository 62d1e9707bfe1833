// The methods that were given another implementation, each with its chain of hooks.

const TECHNIQUES = {
  exchange: ({ alias }) => `exchanged it with ${alias ?? "another method"}`,
  replace: () => "replaced its implementation",
  override: () => "overrode the inherited method",
};

function swizzlesSection(launch, link) {
  const { hooks } = launch;
  if (!hooks.length) return section("swizzles", launch.executed || !launch.initializers.length ? "none" : "not known, since the initializers were not run");
  const history = Map.groupBy(launch.swizzles, (swizzle) => swizzle.method);
  return section("swizzles", `${count(hooks.length, "method")}, each with its implementations in call order`,
    html("div.card.rows", {}, folded(hooks, 8, (hook) => hookRow(hook, history.get(hook.method) ?? [], link))));
}

function hookRow({ method, chain, assumed }, swizzles, link) {
  const hookers = new Set(chain.slice(0, -1).map((step) => step.image));
  return html("div.hook", {},
    html("div.heading", {}, html("h3.mono", {}, method),
      chain.length === 1 && badge("warning", "undone"), hookers.size > 1 && badge("warning", `hooked by ${hookers.size} images`), assumed && badge("", "assumed")),
    html("ol.chain", {}, chain.map((step, i) => {
      const original = i === chain.length - 1;
      return html("li", {}, html(original ? "div.original" : "div", {},
        html("code", {}, step.name), html("div.soft", {}, phrases(step.image, original && "the original", step.cmd && `_cmd is ${step.cmd}`))));
    })),
    folded(swizzles, 4, (swizzle) => html("p.soft", {},
      linked(swizzle.by || "Code", link), ` ${TECHNIQUES[swizzle.how](swizzle)}`, swizzle.later && ", after main began",
      swizzle.undoes && ", which removed an earlier hook", ".", swizzle.assumed && ` Assumed: ${swizzle.assumed}.`)));
}
