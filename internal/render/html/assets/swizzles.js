// The methods that were given another implementation, each with its chain of hooks.

const TECHNIQUES = { exchange: "Exchanged", replace: "Replaced", override: "Overridden" };

function swizzlesSection(launch, link) {
  const { hooks } = launch;
  if (!hooks.length) return section("swizzles", launch.executed || !launch.initializers.length ? "none" : "not known, since the initializers were not run");
  const history = Map.groupBy(launch.swizzles, (swizzle) => swizzle.method);
  return section("swizzles", `${count(hooks.length, "method")}; implementations are in call order`,
    html("div.card.hooks", {}, folded(hooks, 20, (hook) => hookRow(hook, history.get(hook.method) ?? [], hook === hooks[0], link))));
}

// hookRow comes open if it is the first, or other than one hook over the original.
function hookRow({ method, chain, assumed }, swizzles, first, link) {
  const hookers = new Set(chain.slice(0, -1).map((step) => step.image));
  return html("details.hook", { open: first || chain.length !== 2 ? "" : undefined },
    html("summary", {}, html("code", {}, method), " ", html("span.soft", {}, few([...hookers], 3)), " ",
      chain.length === 1 && badge("warning", "undone"), hookers.size > 1 && badge("warning", `${hookers.size} images`), assumed && badge("", "assumed")),
    html("ol.chain", {}, chain.map((step, i) => {
      const original = i === chain.length - 1;
      return html("li", {}, html(original ? "div.original" : "div", {},
        html("code", {}, step.name), html("div.soft", {}, phrases(step.image, original && "the original", step.cmd && `_cmd is ${step.cmd}`))));
    })),
    folded(swizzles, 4, (swizzle) => html("p.soft", {},
      TECHNIQUES[swizzle.how], swizzle.by && [" by ", linked(swizzle.by, link)], swizzle.later && ", after main began",
      swizzle.undoes && ", which removed an earlier hook", ".", swizzle.assumed && ` Assumed: ${swizzle.assumed}.`)));
}
