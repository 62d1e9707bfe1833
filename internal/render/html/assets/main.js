// The page shows one launch at a time. Each section's heading carries its gist.

const SECTIONS = { findings: "Findings", graph: "Dependencies", initializers: "Initializers", swizzles: "Swizzles", images: "Images", unchecked: "Not checked", classes: "Classes" };

function overview(launch, platform) {
  const { totals } = launch;
  const tile = (id, amount, detail, tone = "") => {
    const [, value, noun] = amount.match(/(\S+) (.*)/);
    return html(`a.card.${tone}`, { href: `#${id}` }, html("div", {}, html("b", {}, value), " ", noun), html("div.soft", {}, detail));
  };
  const [[worst, alike] = ["finding", 0], ...lesser] = severities(launch);
  const swizzlers = new Set(launch.swizzles.map((swizzle) => swizzle.image)).size;
  return html("header", {},
    html("h1", {}, launch.root),
    html("p.soft", {}, phrases(
      `Before main on ${launch.arch}`, platform + (launch.minOS ? ` ${launch.minOS} or later` : ""),
      launch.osVersion && `launched on ${launch.osVersion}`, launch.hosted && "linked into an empty app")),
    launch.notes.map((note) => html("p.soft", {}, `Note: ${note}`)),
    html("div.tiles", {},
      tile("findings", count(alike, worst), phrases(...lesser.map(([severity, n]) => count(n, severity))) || (alike && worst !== "error" ? "no errors" : "in what was checked"), alike ? worst : "good"),
      tile("images", count(totals.images, "image"), count(totals.dirtyPages, "dirty page")),
      tile("initializers", count(launch.initializers.length, "initializer"), launch.executed ? count(totals.instructions, "instruction") : "not run"),
      launch.executed && tile("swizzles", `${number(launch.hooks.length)} swizzled`, swizzlers ? `by ${count(swizzlers, "image")}` : "no method changed"),
      tile("classes", count(totals.classes, "class", "classes"), `${number(realizedCount(launch))} realized`)));
}

function themeButton() {
  const root = document.documentElement;
  const other = () => ((root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  return html("button", { id: "theme", title: "Light or dark", "aria-label": "Switch between light and dark", click: () => (root.dataset.theme = other()) }, "◐");
}

async function main() {
  const summary = JSON.parse(await unpack(0)), { launches } = summary;
  const content = html("main", {});
  let browser;
  const show = (launch) => {
    browser = new ClassBrowser(launch, new Catalog(launch, summary));
    const timeline = new Timeline(launch, browser.link);
    const link = (subject) => timeline.link(subject) ?? browser.link(subject);
    content.replaceChildren(
      overview(launch, summary.platforms[launch.platform] ?? launch.platform), findingsSection(launch, link), graphSection(launch), timeline.element,
      swizzlesSection(launch, link), imagesSection(launch), uncheckedSection(launch), browser.element);
  };
  const choices = launches.map((launch) => html("option", {}, `${launch.root} (${tally(launch) || "no findings"})`));
  const bar = html("div.bar", {}, html("div", {},
    html("b", {}, "premain"),
    html("nav", { "aria-label": "Sections" }, Object.entries(SECTIONS).map(([id, title]) => html("a", { href: `#${id}` }, title))),
    launches.length > 1 && html("select", { id: "launch", "aria-label": "Launch", change: (event) => show(launches[event.target.selectedIndex]) }, choices),
    themeButton()));
  show(launches[0]);
  document.getElementById("waiting").replaceWith(bar, content);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === browser.search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    browser.focus();
  });
}
