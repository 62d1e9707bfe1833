// The dependency graph runs from left to right, by distance from the executable.
// System libraries are one node, or they would bury the app's own; their names are
// listed below it, and light up for the image that is pointed at.

// A graph with many nodes has small ones, without captions.
const ROOMY = { height: 44, gapX: 64, gapY: 12, letters: 14, captions: true };
const DENSE = { height: 22, gapX: 36, gapY: 6, letters: 6 };
const MAX_ROOMY_NODES = 20, MAX_LETTERS = 30, LETTER_WIDTH = 7.8;

function graphSection(launch) {
  // Frameworks come first, since they are what people recognize.
  const libraries = launch.images.filter((image) => image.system).sort((a, b) => (a.name < b.name ? -1 : 1));
  const system = new Map(libraries.map(({ name, path }) => [path, html("span.name", { title: path }, name.replace(/(\.[AB])?\.dylib$/, ""))]));
  return section("graph", "from left to right; point at an image to see all its links",
    html("div.card", {}, html("div.scrolls", {}, drawGraph(layers(graphOf(launch, system)))), html("div.chips.libraries", {}, [...system.values()])));
}

function graphOf(launch, system) {
  const node = (name, kind, caption, title) => ({ name, kind, caption, title, to: new Map(), lights: [] });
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
    }
  }
  return { nodes: [...nodes.values()], systemNode };
}

// layers puts each node after all that need it. An edge that closes a cycle is ignored.
// An app links its libraries' libraries too, so a node's direct links are only those
// that no longer path implies: they shape the graph, and the others show on request.
function layers({ nodes, systemNode }) {
  const order = [], seen = new Set([systemNode]);
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    node.to.forEach((_, target) => visit(target));
    const below = [...node.to.keys()].filter((target) => target.reaches);
    const implied = new Set(below.flatMap((target) => [...target.reaches]));
    node.direct = below.filter((target) => !implied.has(target));
    node.reaches = new Set([...implied, ...below]);
    // Nodes that share a library are of one family, and are drawn together.
    node.family = Math.min(order.push(node), ...below.map((target) => target.family));
  };
  nodes.forEach(visit);
  const columns = [];
  for (const node of order.reverse()) {
    (columns[node.depth ?? 0] ??= []).unshift(node);
    for (const target of node.direct) target.depth = Math.max(target.depth ?? 0, (node.depth ?? 0) + 1);
  }
  systemNode.direct = [];
  columns.at(-1)?.forEach((node) => node.to.has(systemNode) && node.direct.push(systemNode));
  return [...columns, [systemNode]];
}

// placeInRows puts each node level with those that link it, as far as there is room.
function placeInRows(columns) {
  const rows = Math.max(...columns.map((column) => column.length));
  const sources = Map.groupBy(columns.flat().flatMap((node) => node.direct.map((target) => ({ node, target }))), (edge) => edge.target);
  const wish = (node) => (sources.has(node) ? sum(sources.get(node), (edge) => edge.node.row) / sources.get(node).length : (rows - 1) / 2);
  // Rows line up in a deep graph, so that long edges can run between them.
  const align = columns.length > 3 ? Math.floor : (row) => row;
  for (const column of columns) {
    column.sort((a, b) => wish(a) - wish(b) || a.family - b.family);
    const peers = Map.groupBy(column, wish);
    let free = 0;
    column.forEach((node, i) => {
      node.row = Math.min(Math.max(free, align(wish(node) - (peers.get(wish(node)).length - 1) / 2)), rows - column.length + i);
      free = node.row + 1;
    });
  }
  return rows;
}

// A long name loses its middle, since related libraries differ at either end.
const abridged = (name) => (name.length > MAX_LETTERS ? `${name.slice(0, MAX_LETTERS - 13)}…${name.slice(-12)}` : name);

function drawGraph(columns) {
  const nodes = columns.flat(), size = nodes.length > MAX_ROOMY_NODES ? DENSE : ROOMY;
  const step = size.height + size.gapY, rows = placeInRows(columns);
  let x = 2;
  for (const column of columns) {
    const width = 24 + LETTER_WIDTH * Math.max(size.letters, ...column.map((node) => abridged(node.name).length));
    column.forEach((node) => Object.assign(node, { x, width, y: size.gapY + node.row * step }));
    x += width + size.gapX;
  }
  const edges = nodes.flatMap((node) => [...node.to].map(([target, weak]) => drawEdge(node, target, weak, size)));
  const [width, height] = [x - size.gapX + 2, rows * step + size.gapY];
  return svg("svg", {
    viewBox: `0 0 ${width} ${height}`, style: { "max-width": `${width}px`, "min-width": `${width > 600 ? 0.7 * width : 0}px` }, role: "group", "aria-label": "Dependency graph",
  }, edges, nodes.map((node) => drawNode(node, size)));
}

function drawEdge(from, to, weak, { height, gapX, gapY }) {
  const [x1, y1, x2, y2] = [from.x + from.width, from.y + height / 2, to.x, to.y + height / 2];
  const bend = gapX / 2;
  // An edge that skips a column goes between its rows, or it would seem to end there.
  const lane = to.y - gapY / 2;
  const d = Math.abs(x2 - x1 - gapX) > 1
    ? `M${x1} ${y1}C${x1 + bend} ${y1} ${x1 + bend} ${lane} ${x1 + gapX} ${lane}H${x2 - gapX}C${x2 - bend} ${lane} ${x2 - bend} ${y2} ${x2} ${y2}`
    : `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`;
  const edge = svg("path", { d });
  edge.classList.toggle("weak", !!weak);
  edge.classList.toggle("quiet", !from.direct.includes(to));
  from.lights.push(edge);
  to.lights.push(edge);
  return edge;
}

function drawNode(node, { height, captions }) {
  const light = (on) => () => node.lights.forEach((element) => element.classList.toggle("lit", on));
  const needs = [...node.to.keys()].map((target) => target.name).join(", ");
  return svg("g", {
    class: node.kind, transform: `translate(${node.x} ${node.y})`, tabindex: 0, role: "img", "aria-label": phrases(node.name, node.caption, needs && `links ${needs}`),
    mouseenter: light(true), mouseleave: light(false), focus: light(true), blur: light(false),
  },
  svg("title", {}, `${node.title}\n${node.caption}`),
  svg("rect", { width: node.width, height, rx: 7 }),
  svg("text", { x: 12, y: captions ? 19 : 15.5 }, abridged(node.name)),
  captions && svg("text", { x: 12, y: 34, class: "caption" }, node.caption));
}
