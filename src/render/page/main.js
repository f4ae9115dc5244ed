// The address says what is shown, so that links, a reload and the Back button work.
const captionOf = (entry) => `${entry.number}. ${KIND === "game" ? nameOf(entry) : (isSolved(entry) ? "✓ " : "") + entry.prompt}`;

function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const hasOverview = Boolean(overview) && entries.length > 1;
  const entry = entries[asked.get(KIND) - 1] ?? (hasOverview ? null : entries[0]);
  byId("home").hidden = !hasOverview || (!entry && !asked.has("player"));
  Object.assign(byId("entries"), { hidden: !entry || entries.length < 2, selectedIndex: entry?.number - 1 });
  byId("viewer").hidden = !entry?.size;
  emptied("overview");
  scrollTo(0, 0);
  if (!entries.length) return entitle(overview ? "No game could be read" : "No puzzle was found", []);
  if (!entry) return drawOverview(asked.get("player") - 1);
  if (!entry.size) return entitle(entry.title, entry.review.problems.map((problem) => problem.message));
  subject = new (KIND === "puzzle" ? Puzzle : entry.review ? Report : Tree)(entry);
  take(asked.get("line") ?? "");
  go(asked.has("move") ? parseInt(asked.get("move")) || 0 : (subject.start ?? 0));
}

entries.forEach((entry) => add(byId("entries"), "option", {}, captionOf(entry)));
byId("entries").onchange = ({ target }) => {
  location.hash = `${KIND}=${target.selectedIndex + 1}`;
  target.blur();
};
byId("typing").hidden = KIND !== "puzzle";
if (KIND === "puzzle" && entries.length) drawWorksheet(entries);
addEventListener("hashchange", route);
route();
