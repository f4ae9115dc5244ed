// The first screen of a page of many games: the players, the chosen player's profile, and the games.
const [overview] = dataOf("overview");
const accuracyOf = (standing) => (standing?.accuracy == null ? "–" : `${standing.accuracy.toFixed(1)}%`);
const nameIn = (entry, color) => entry.players?.[color]?.trim() || `(${NAMES[color]}, unnamed)`;
const RESULTS = ["Games", "Won", "Drawn", "Lost", "Accuracy"];
const resultsOf = (standing) => [standing.games, standing.wins, standing.draws, standing.losses, accuracyOf(standing)];
const OPENINGS_SHOWN = 12;
// For a phone's width.
const SHORT_HEADINGS = { Games: "All", Won: "W", Drawn: "D", Lost: "L", Accuracy: "Acc.", Inaccuracies: "?!", Mistakes: "?", Blunders: "??" };

// A cell is text, or a function that fills it.
function addTable(parent, headings, rows) {
  const table = add(add(parent, "div", { class: "card scrolls" }), "table");
  const head = add(table, "tr");
  headings.forEach((heading) => add(add(head, "th", { "data-short": SHORT_HEADINGS[heading] ?? heading }), "span", {}, heading));
  for (const row of rows) {
    const line = add(table, "tr");
    row.forEach((cell) => (typeof cell === "function" ? cell(add(line, "td")) : add(line, "td", {}, cell)));
  }
  return table;
}

const link = (text, target) => (cell) => add(cell, "a", { href: `#${target}` }, text);
const placeOf = (file, number) => entries.findIndex(({ review }) => review?.file === file && review.game === number);

function addProfile(parent, profile) {
  const grid = add(parent, "div", { class: "profile" });
  const sides = COLORS.map((color) => [`As ${NAMES[color]}`, ...resultsOf(profile[color])]);
  addTable(grid, ["Results", ...RESULTS], [["All games", ...resultsOf(profile)], ...sides]);
  if (profile.tactics) {
    const tactics = overview.tactics.map(([tag, words]) => [words[0].toUpperCase() + words.slice(1), profile.tactics[tag]]).filter((row) => row[1]);
    const errors = [["Inaccuracies", profile.inaccuracies], ["Mistakes", profile.mistakes], ["Blunders", profile.blunders], ["Opening decisions", profile.opening_errors]];
    addTable(grid, ["Errors", "Times"], errors);
    if (tactics.length) addTable(grid, ["Tactics", "Times"], tactics.sort((one, other) => other[1] - one[1]));
  }
  const openings = profile.openings.slice(0, OPENINGS_SHOWN).map((one) => [`${one.opening}, ${NAMES[one.color]}`, ...resultsOf(one)]);
  addTable(grid, [profile.openings.length > OPENINGS_SHOWN ? "Most played openings" : "Opening", ...RESULTS], openings);
  const bar = (period) => (cell) => {
    cell.textContent = accuracyOf(period);
    cell.style.background = `linear-gradient(to right, var(--chosen) ${period.accuracy ?? 0}%, transparent 0)`;
  };
  addTable(grid, ["Over time", ...RESULTS], profile.trend.map((period) => [period.period, ...resultsOf(period).slice(0, -1), bar(period)]));
  if (!profile.repeated.length) return;
  const where = (repeat) => (cell) =>
    repeat.occurrences.forEach(({ file, game, ply, played }) => link(`${played} in game ${placeOf(file, game) + 1}`, `game=${placeOf(file, game) + 1}&move=${ply}`)(add(cell, "div")));
  const repeats = profile.repeated.map((repeat) => [repeat.after.join(" ") || "the first position", repeat.times, where(repeat)]);
  addTable(grid, ["Errors repeated after", "Times", "Played"], repeats);
}

function storyOf({ review }) {
  if (review.verdict !== "ok") return review.verdict;
  if (!review.story) return "";
  const causes = { move: `at move ${review.turning_point}`, opening: "in the opening", gradual: "by degrees", "off-board": "off the board" };
  return causes[review.story.cause] + (review.story.sure ? "" : ", perhaps");
}

// `chosen` is an index among the players, if one is chosen.
function drawOverview(chosen) {
  const { players } = overview;
  const [section, profile] = [byId("overview"), players.length === 1 ? players[0] : players[chosen]];
  const own = entries.filter((entry) => !profile || players.length === 1 || (entry.players && COLORS.some((color) => nameIn(entry, color) === profile.player)));
  entitle(profile?.player ?? "Overview", [counted(own.length, "game", "games")]);
  if (profile) addProfile(section, profile);
  else {
    const row = (one, index) => [link(one.player, `player=${index + 1}`), ...resultsOf(one), one.inaccuracies ?? "–", one.mistakes ?? "–", one.blunders ?? "–"];
    addTable(section, ["Player", ...RESULTS, "Inaccuracies", "Mistakes", "Blunders"], players.map(row));
  }
  const score = ({ review }) => {
    const result = review.board_result ?? review.claimed_result;
    return result ? ({ black: "1–0", white: "0–1" }[result.winner] ?? "½–½") : "";
  };
  const row = (entry) => [link(captionOf(entry), `game=${entry.number}`), score(entry), ...COLORS.map((color) => accuracyOf(entry.review.players?.[color])), storyOf(entry)];
  addTable(section, ["Game", "Result", "Black", "White", "Decided"], own.map(row)).classList.add("games");
}
