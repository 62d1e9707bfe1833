// The table of images, which sorts by any column.

const dirtyBytes = ({ fixups }) => (fixups ? fixups.dirtyPages * fixups.pageSize : 0);

const IMAGE_COLUMNS = [
  ["Classes", (image) => image.classes],
  ["Categories", (image) => image.categories],
  ["Protocols", (image) => image.protocols],
  ["Selector refs", (image) => image.selectorRefs],
  ["Rebases", (image) => image.fixups?.rebases ?? 0],
  ["Binds", (image) => image.fixups?.binds ?? 0],
  ["Dirty KiB", (image) => dirtyBytes(image) / 1024],
];

function imageRow(image) {
  const remarks = { static: image.kind === "static", encrypted: image.encrypted, inserted: image.inserted, "by dlopen": image.opened, "delay-init": image.delayed };
  const title = [image.path, image.minOS && `minimum OS ${image.minOS}`, image.sdk && `SDK ${image.sdk}`, image.uuid && `UUID ${image.uuid}`];
  return html("tr", {},
    html("td", { title: title.filter(Boolean).join("\n") }, image.name, Object.keys(remarks).map((remark) => remarks[remark] && [" ", badge("", remark)])),
    IMAGE_COLUMNS.map(([, value]) => html("td", {}, number(value(image)))));
}

function imagesSection(launch) {
  const own = launch.images.filter((image) => !image.system);
  const body = html("tbody", {}, own.map(imageRow));
  const headings = [["Image", () => 0], ...IMAGE_COLUMNS].map(([label, value], column) => {
    const sort = () => {
      body.replaceChildren(...[...own].sort((a, b) => value(b) - value(a)).map(imageRow));
      headings.forEach((heading) => heading.removeAttribute("aria-sort"));
      if (column > 0) headings[column].setAttribute("aria-sort", "descending");
    };
    return html("th", { scope: "col" }, html("button", { click: sort, title: column ? "Largest first" : "In load order" }, label));
  });
  const total = html("tr", {}, html("td", {}, "Total"), IMAGE_COLUMNS.map(([, value]) => html("td", {}, number(sum(own, value)))));
  return section("images", `${number(own.length)} in load order, plus ${count(launch.images.length - own.length, "system library", "system libraries")}`,
    html("div.card.scrolls", {}, html("table", {}, html("thead", {}, html("tr", {}, headings)), body, own.length > 1 && html("tfoot", {}, total))));
}
