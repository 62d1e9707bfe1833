// What will go wrong on a device, and what could not be told.

// severities lists those that occur, gravest first, each with its number of findings.
const severities = (launch) => ["error", "warning", "note"]
  .map((severity) => [severity, launch.findings.filter((finding) => finding.severity === severity).length])
  .filter(([, n]) => n > 0);

const tally = (launch) => phrases(...severities(launch).map(([severity, n]) => count(n, severity)));

function findingsSection(launch, link) {
  const ordered = severities(launch).flatMap(([severity]) => launch.findings.filter((finding) => finding.severity === severity));
  if (!ordered.length) {
    return section("findings", "none", html("div.card.finding.good", {},
      "No check found a fault in this launch. ",
      launch.notChecked.length && html("a", { href: "#unchecked" }, "See what was not checked.")));
  }
  // Errors and warnings come unfolded unless there is a flood of them.
  const serious = ordered.filter((finding) => finding.severity !== "note").length;
  return section("findings", tally(launch), folded(ordered, Math.min(serious + 3, 50), (finding) => findingCard(finding, link)));
}

function findingCard(finding, link) {
  const { severity, details = [] } = finding;
  return html(`article.card.finding.${severity}`, {},
    html("div.heading", {}, badge(severity), html("h3", {}, finding.rule), html("span.soft", {}, few(finding.images, 6))),
    message(finding, link),
    finding.sources && html("p.soft", {}, `From ${few(finding.sources.map((source) => `${owner(source)} in ${source.image}`), 6)}.`),
    details.length && html("div.evidence", {}, lines(details, 4)),
    finding.fix && html("p", {}, html("b", {}, "Fix: "), finding.fix));
}

// message marks the subjects where it names them, and lists them if it leaves some out.
function message({ message: text, subjects }, link) {
  const named = subjects.slice(0, 20).filter((subject) => subject && subject.length < 500).sort((a, b) => b.length - a.length).map((subject) => subject.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const parts = named.length ? text.split(new RegExp(`(?<!\\w)(${named.join("|")})(?!\\w)`)) : [text];
  return [
    html("p", {}, parts.map((part, i) => (i % 2 ? linked(part, link) : part))),
    !subjects.every((subject) => parts.includes(subject)) && chips(subjects, link, 6),
  ];
}

function uncheckedSection(launch) {
  return section("unchecked", launch.notChecked.length ? "what this report cannot tell" : "nothing",
    launch.notChecked.length && html("div.card.rows", {}, launch.notChecked.map(({ what, why, subjects }) =>
      html("div", {}, html("p", {}, html("b", {}, `${what}: `), `${why}.`), chips(subjects, undefined, 4)))));
}
