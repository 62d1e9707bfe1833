// Every string in the data comes from a binary. It reaches the page only through
// append() and setAttribute(), as text; nothing here parses markup.

// visible spells out the characters that could hide or reorder the text around them.
const visible = (text) => text.replace(/[^\P{Cc}\n\t]|\p{Cf}/gu, (c) => `\\u${c.codePointAt(0).toString(16).padStart(4, "0")}`);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.entries(value).forEach(([key, setting]) => node.style.setProperty(key, setting));
    else if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, visible(String(value)));
  }
  for (const child of children.flat(Infinity)) if (child) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

// html("p.soft", {title}, ...children). Children that are empty are left out.
function html(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = build(document.createElement(tag), attributes, children);
  node.classList.add(...classes.filter(Boolean));
  return node;
}

const svg = (tag, attributes, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const badge = (kind, text = kind) => html(`span.badge.${kind}`, {}, text);
const section = (id, gist, ...children) =>
  html("section", { id }, html("h2", {}, SECTIONS[id], " ", html("small", {}, gist)), children);

// facts lists the [label, value] pairs that have a value.
const facts = (pairs) =>
  html("dl", {}, pairs.filter(([, value]) => value).map(([label, value]) => [html("dt", {}, label), html("dd", {}, value)]));

// folded draws the first few items, and a button for more. It never hides just one.
function folded(items, limit, draw) {
  if (items.length <= limit + 1) return items.map(draw);
  const unfold = () => {
    const more = folded(items.slice(limit), 500, draw);
    button.replaceWith(...more);
    if (more[0].tabIndex < 0) more[0].tabIndex = -1;
    more[0].focus();
  };
  const button = html("button.more", { click: unfold }, `${number(items.length - limit)} more…`);
  return [...items.slice(0, limit).map(draw), button];
}

// linked is a name, as a button if link has an action for it.
const linked = (name, link) => (link?.(name) ? html("button.name", { click: link(name) }, name) : html("span.name", {}, name));

const chips = (names, link, limit = 12) => names?.length && html("div.chips", {}, folded(names, limit, (name) => linked(name, link)));
const lines = (texts, limit = 8) => texts?.length && folded(texts, limit, (text) => html("div.mono", {}, text));
