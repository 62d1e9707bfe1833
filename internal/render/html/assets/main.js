// The page shows one launch at a time. Each section's heading carries its gist.

const SECTIONS = { findings: "Findings", graph: "Dependencies", initializers: "Initializers", swizzles: "Swizzles", images: "Images", unchecked: "Not checked", classes: "Classes" };

function overview(launch, platform, others) {
  const { totals } = launch;
  const tile = (id, amount, detail, tone = "") => {
    const [, value, noun] = amount.match(/(\S+) (.*)/);
    return html(`a.card.${tone}`, { href: `#${id}` }, html("div", {}, html("b", {}, value), " ", noun), html("div.soft", {}, detail));
  };
  const [[worst, alike] = ["finding", 0], ...lesser] = severities(launch);
  const swizzlers = new Set(launch.swizzles.map((swizzle) => swizzle.image)).size;
  return html("header", {},
    html("h1", {}, launch.root.split("/").map((part, i) => [i && ["/", html("wbr", {})], part])),
    html("p.soft", {}, phrases(
      `Before main on ${launch.arch}`, platform + (launch.minOS ? ` ${launch.minOS} or later` : ""),
      launch.osVersion && `launched on ${launch.osVersion}`, launch.hosted && "linked into an empty app")),
    launch.notes.map((note) => html("p.soft", {}, `Note: ${note}`)),
    others,
    html("div.tiles", {},
      tile("findings", count(alike, worst), phrases(...lesser.map(([severity, n]) => count(n, severity))) || (alike && worst !== "error" ? "no errors" : "in what was checked"), alike ? worst : "good"),
      tile("images", count(totals.images, "image"), count(totals.dirtyPages, "dirty page")),
      tile("initializers", count(launch.initializers.length, "initializer"), launch.executed ? count(totals.instructions, "instruction") : "not run"),
      launch.executed && tile("swizzles", `${number(launch.hooks.length)} swizzled`, swizzlers ? `by ${count(swizzlers, "image")}` : "no method changed"),
      tile("classes", count(totals.classes, "class", "classes"), `${number(realizedCount(launch))} realized`)));
}

// otherLaunches keeps a healthy app from hiding an extension that crashes.
const otherLaunches = (launches, shown, choose) => launches.length > 1 && html("div.heading.others", {},
  html("span.soft", {}, "Other launches:"),
  launches.map((launch, i) => launch !== shown && html("button", { click: () => choose(i) },
    launch.root.split("/").pop(), " ", badge(severities(launch)[0]?.[0] ?? "good", tally(launch) || "no findings"))));

function themeButton() {
  const root = document.documentElement;
  const other = () => ((root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  return html("button", { id: "theme", title: "Light or dark", "aria-label": "Switch between light and dark", click: () => (root.dataset.theme = other()) }, "◐");
}

async function main() {
  const summary = JSON.parse(await unpack(0)), { launches } = summary;
  const content = html("main", {});
  let browser;
  const chooser = html("select", { id: "launch", "aria-label": "Launch", change: () => show(chooser.selectedIndex) },
    launches.map((launch) => html("option", {}, `${launch.root} (${tally(launch) || "no findings"})`)));
  const show = (index) => {
    const launch = launches[index];
    chooser.selectedIndex = index;
    const others = otherLaunches(launches, launch, (other) => (show(other), chooser.focus()));
    browser = new ClassBrowser(launch, new Catalog(launch, summary));
    const timeline = new Timeline(launch, browser.link);
    const link = (subject) => timeline.link(subject) ?? browser.link(subject);
    content.replaceChildren(
      overview(launch, summary.platforms[launch.platform] ?? launch.platform, others), findingsSection(launch, link), graphSection(launch), timeline.element,
      swizzlesSection(launch, link), imagesSection(launch), uncheckedSection(launch), browser.element);
  };
  const bar = html("div.bar", {}, html("div", {},
    html("b", {}, "premain"),
    html("nav", { "aria-label": "Sections" }, Object.entries(SECTIONS).map(([id, title]) => html("a", { href: `#${id}` }, title))),
    launches.length > 1 && chooser,
    themeButton()));
  show(0);
  document.getElementById("waiting").replaceWith(bar, content);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === browser.search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    browser.focus();
  });
}
