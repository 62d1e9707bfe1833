// The dependency graph runs from left to right, by distance from the executable.
// System libraries are one node, or they would bury the app's own; their names are
// listed below it, and light up for the image that is pointed at.

const NODE = { height: 44, gapX: 64, gapY: 12, perColumn: 16, letters: 30, letterWidth: 7.6 };

function graphSection(launch) {
  // Frameworks come first, since they are what people recognize.
  const libraries = launch.images.filter((image) => image.system).sort((a, b) => (a.name < b.name ? -1 : 1));
  const system = new Map(libraries.map(({ name, path }) => [path, html("span.name", { title: path }, name.replace(/(\.[AB])?\.dylib$/, ""))]));
  const graph = graphOf(launch, system);
  return section("graph", "who links whom, from left to right",
    html("div.card", {}, html("div.scrolls", {}, drawGraph(layers(graph))), html("div.chips.libraries", {}, [...system.values()])));
}

function graphOf(launch, system) {
  const node = (name, kind, caption, title) => ({ name, kind, caption, title, to: new Map(), from: [], lights: [] });
  const own = launch.images.filter((image) => !image.system);
  const nodes = new Map(own.map((image) =>
    [image.path, node(image.name, image.kind, phrases(count(image.classes, "class", "classes"), image.opened && "by dlopen"), image.path)]));
  const systemNode = node("System", "system", count(system.size, "library", "libraries"), "Apple's libraries, listed below");
  systemNode.lights.push(...system.values());
  for (const image of own) {
    const source = nodes.get(image.path);
    for (const { path, installName, weak } of image.dependencies) {
      if (system.has(path)) {
        source.to.set(systemNode, false);
        source.lights.push(system.get(path));
        continue;
      }
      if (!path && !nodes.has(installName)) {
        // With no executable, it is for the host app to supply.
        const [kind, caption] = weak ? ["absent", "weak, and absent"] : launch.hosted ? ["absent warning", "not given"] : ["absent error", "missing"];
        nodes.set(installName, node(installName.split("/").pop(), kind, caption, installName));
      }
      const target = nodes.get(path || installName);
      if (target) source.to.set(target, weak);
      target?.from.push(source);
    }
  }
  return { nodes: [...nodes.values()], systemNode };
}

// layers puts each node after all that need it. An edge that closes a cycle is ignored.
function layers({ nodes, systemNode }) {
  const order = [], seen = new Set([systemNode]);
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    node.to.forEach((_, target) => visit(target));
    node.rank = order.push(node);
  };
  nodes.forEach(visit);
  for (const node of order.reverse()) {
    node.depth ??= 0;
    node.to.forEach((_, target) => {
      if (target.rank < node.rank) target.depth = Math.max(target.depth ?? 0, node.depth + 1);
    });
  }
  const byDepth = [], columns = [];
  nodes.forEach((node) => (byDepth[node.depth] ??= []).push(node));
  // Fewer edges cross when a node is level with those that need it.
  const level = (node) => sum(node.from, (source) => source.level ?? 0) / (node.from.length || 1);
  for (const layer of byDepth) {
    layer.sort((a, b) => level(a) - level(b)).forEach((node, i) => (node.level = (i + 0.5) / layer.length));
    const height = Math.ceil(layer.length / Math.ceil(layer.length / NODE.perColumn));
    for (let i = 0; i < layer.length; i += height) columns.push(layer.slice(i, i + height));
  }
  return [...columns, [systemNode]];
}

// A long name loses its middle, since related libraries differ at either end.
const abridged = (name) => (name.length > NODE.letters ? `${name.slice(0, NODE.letters - 13)}…${name.slice(-12)}` : name);

function drawGraph(columns) {
  const step = NODE.height + NODE.gapY, rows = Math.max(...columns.map((column) => column.length));
  // Rows line up in a deep graph, so that long edges can run between them.
  const align = columns.length > 3 ? Math.floor : (offset) => offset;
  let x = 2;
  for (const column of columns) {
    const width = 24 + NODE.letterWidth * Math.max(14, ...column.map((node) => abridged(node.name).length));
    column.forEach((node, row) => Object.assign(node, { x, width, y: NODE.gapY + (row + align((rows - column.length) / 2)) * step }));
    x += width + NODE.gapX;
  }
  const edges = columns.flat().flatMap((node) => [...node.to].map(([target, weak]) => drawEdge(node, target, weak)));
  const [width, height] = [x - NODE.gapX + 2, rows * step + NODE.gapY];
  return svg("svg", {
    viewBox: `0 0 ${width} ${height}`, style: { "max-width": `${width}px`, "min-width": `${width > 600 ? 0.8 * width : 0}px` }, role: "group", "aria-label": "Dependency graph",
  }, edges, columns.flat().map(drawNode));
}

function drawEdge(from, to, weak) {
  const [x1, y1, x2, y2] = [from.x + from.width, from.y + NODE.height / 2, to.x, to.y + NODE.height / 2];
  const bend = NODE.gapX / 2, skips = x2 - x1 > NODE.gapX + 1;
  // An edge that skips a column goes between its rows, or it would seem to end there.
  const lane = to.y - NODE.gapY / 2;
  const d = skips
    ? `M${x1} ${y1}C${x1 + bend} ${y1} ${x1 + bend} ${lane} ${x1 + NODE.gapX} ${lane}H${x2 - NODE.gapX}C${x2 - bend} ${lane} ${x2 - bend} ${y2} ${x2} ${y2}`
    : `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`;
  // Everything links the system, so those long edges show only when they are lit.
  const edge = svg("path", { d, class: weak ? "weak" : skips && to.kind === "system" ? "quiet" : undefined });
  from.lights.push(edge);
  to.lights.push(edge);
  return edge;
}

function drawNode(node) {
  const light = (on) => () => node.lights.forEach((element) => element.classList.toggle("lit", on));
  const needs = [...node.to.keys()].map((target) => target.name).join(", ");
  return svg("g", {
    class: node.kind, transform: `translate(${node.x} ${node.y})`, tabindex: 0, role: "img", "aria-label": phrases(node.name, node.caption, needs && `links ${needs}`),
    mouseenter: light(true), mouseleave: light(false), focus: light(true), blur: light(false),
  },
  svg("title", {}, node.title),
  svg("rect", { width: node.width, height: NODE.height, rx: 8 }),
  svg("text", { x: 12, y: 19 }, abridged(node.name)),
  svg("text", { x: 12, y: 34, class: "caption" }, node.caption));
}
