const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
// Only a proven result is 0% or 100%.
const percent = (chance) => `${chance > 0 && chance < 1 ? Math.min(99, Math.max(1, Math.round(100 * chance))) : 100 * chance}%`;
const change = ({ win_before, win_after }) => `${percent(win_before)} → ${percent(win_after)}`;

// A game's main line with what `check` found. The other lines are those of `review.lines`, such as "better-12".
class Report extends Tree {
  grades = this.review.grades ?? [];
  start = this.review.turning_point ?? this.end;

  decisionsAt(ply) {
    return (this.review.decisions ?? []).map((one, index) => ({ ...one, deed: this.review.deeds[index] })).filter((one) => one.ply === ply);
  }

  // The label of the worst error among a move and its decisions.
  errorAt(ply) {
    const labels = [this.grades[ply - 1], ...this.decisionsAt(ply)].map((one) => one?.label);
    return Object.keys(SIGNS).findLast((error) => labels.includes(error));
  }

  heading() {
    const [heading, facts] = super.heading();
    return [heading, [...facts, ...this.review.problems.map((problem) => problem.message)]];
  }

  lineOf(name) {
    const { steps } = super.lineOf("");
    if (!Object.hasOwn(this.review.lines, name)) return { steps };
    const [{ moves, facts }, ply] = [this.review.lines[name], Number(name.split("-")[1])];
    const from = name.startsWith("better") ? ply - 1 : ply;
    const aside = stepsOf(moves, this.toMove(from)).map((step, index) => ({ ...step, ...facts[index], isAside: true }));
    return { steps: [...steps.slice(0, from + 1), ...aside], from, ply };
  }

  fill(button, steps) {
    const ply = steps.length - 1;
    if (line.ply) return;
    button.className = this.errorAt(ply) ?? "";
    button.append(SIGNS[this.grades[ply - 1]?.label] ?? (this.errorAt(ply) ? " (opening error)" : ""));
    if (this.review.turning_point === ply) button.append(" (turning point)");
  }

  tell(steps) {
    const ply = line.ply ?? at;
    const [grade, decisions] = [this.grades[ply - 1], line.ply ? [] : this.decisionsAt(ply)];
    const reply = `${NAMES[this.toMove(ply)]}'s reply`;
    if (line.ply) {
      say(`${line.from < ply ? "Better line, instead of" : `${reply} to`} ${ply}. ${grade.move}${SIGNS[grade.label] ?? ""}`, "heading");
    } else if (grade && !(grade.label === "opening" && decisions.length)) {
      // Beside an ignored four, "good" would only puzzle.
      const label = grade.comment && !SIGNS[grade.label] ? "" : `: ${grade.label}`;
      say(`${ply}. ${grade.move}${label}. ${NAMES[grade.color]}'s chances ${change(grade)}.`, grade.label);
      if (SIGNS[grade.label] && grade.best !== grade.move) board.ring(grade.best);
    }
    for (const decision of decisions) {
      say(`${decision.deed}${decision.win_before === null ? "" : `: ${decision.label}, ${change(decision)}`}.`, decision.label);
      say(decision.comment);
    }
    say(grade?.comment && (line.ply ? `On ${grade.move}: ` : "") + grade.comment);
    if (!line.ply || at > line.from) sayFacts(steps.at(-1));
    if (this.grades.length) {
      for (const [words, key, name] of [["Better line", "ArrowDown", `better-${ply}`], [reply, "ArrowUp", `reply-${ply}`]]) {
        const toggle = () => (line.name === name ? go(ply, "") : go(this.lineOf(name).from + 1, name));
        offer(words, key, name in this.review.lines && toggle, { "aria-pressed": line.name === name });
      }
      const errors = this.grades.map((one) => one.ply).filter((one) => this.errorAt(one));
      const next = errors.find((one) => one > ply);
      if (line.ply) offer("Back to game", "Escape", () => go(ply, ""));
      else offer(next || !errors.length ? "Next error" : "First error", "N", errors.length && (() => go(next ?? errors[0])));
      this.drawChart(ply);
    }
    if (this.review.story) add(byId("extras"), "div", { id: "story", class: "card" }, this.review.story.comment);
    this.drawPlayers();
  }

  drawChart(ply) {
    const { grades } = this;
    const chart = add(byId("extras"), "svg", { id: "chart", class: "card", viewBox: "0 0 600 130", role: "img" });
    const x = (moves) => (600 * moves) / grades.length;
    const y = (grade, chance) => 125 - 120 * (grade.color === "black" ? chance : 1 - chance);
    const outline = grades.map((grade) => `L${x(grade.ply)} ${y(grade, grade.win_after)}`).join("");
    add(chart, "title", {}, "Black's winning chances after each move");
    add(chart, "path", { d: `M0 130V${y(grades[0], grades[0].win_before)}${outline}V130Z`, fill: "#3a3a3a" });
    add(chart, "path", { d: "M0 65H600", stroke: "#999", "stroke-dasharray": "4 4" });
    add(chart, "path", { d: `M${x(ply)} 0V130`, stroke: "#4a90d9", "stroke-width": 3 });
    for (const grade of grades.filter((grade) => SIGNS[grade.label])) {
      add(chart, "circle", { class: grade.label, cx: x(grade.ply), cy: y(grade, grade.win_after), r: 5, stroke: "#fff" });
    }
    chart.onclick = ({ clientX }) => go(Math.round(((clientX - chart.getBoundingClientRect().left) / chart.clientWidth) * grades.length), "");
  }

  drawPlayers() {
    const players = add(byId("extras"), "div", { id: "players" });
    for (const color of COLORS) {
      const [card, found] = [add(players, "div", { class: "card" }), this.review.players?.[color]];
      add(card, "strong", {}, this.players[color] ?? NAMES[color]);
      if (!found) continue;
      add(card, "div", {}, found.accuracy === null ? "No move to rate" : `Accuracy ${accuracyOf(found)}`);
      const opening = found.opening_errors ? `, opening errors ${found.opening_errors}` : "";
      add(card, "small", {}, `Inaccuracies ${found.inaccuracies}, mistakes ${found.mistakes}, blunders ${found.blunders}${opening}`);
    }
  }

  click() {
    go(at + 1);
  }
}
