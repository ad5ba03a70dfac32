// The figures under a budget, as episode.py and walk_board.py count them.
"use strict";

const RESAMPLES = 4000;

/** Users' text reaches the page only through here or `textContent`. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each round of a summary is a string, with m for a move, c for a collision and a for an arrival. */
function underBudget(episode, budget) {
  const used = { rounds: 0, moves: 0, collisions: 0, depth: 0, spent: "" };
  for (const letters of episode.rounds) {
    if (used.rounds === budget.rounds) used.spent = "rounds";
    if (used.spent) break;
    used.rounds++;
    for (const letter of letters) {
      if (letter === "a") used.depth++;
      if (letter === "c" && ++used.collisions > budget.collisions) used.spent = "collisions";
      if (letter === "m" && used.moves === budget.moves) used.spent = "moves";
      if (used.spent) break;
      if (letter === "m") used.moves++;
    }
  }
  const success = Number(episode.status === "arrived" && !used.spent);
  const spl = success * episode.spl;
  return { ...used, success, spl, score: episode.task === "errands" ? used.depth / episode.errands : spl };
}

function lowerBound(values) {
  if (values.length < 2) return null;
  const sorted = [...values].sort((a, b) => a - b);
  let state = 1;
  const draw = () => sorted[Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * sorted.length)];
  return Float64Array.from({ length: RESAMPLES }, () => mean(sorted.map(draw))).sort()[RESAMPLES / 20 - 1];
}

function standing(row, episodes, budget) {
  const ended = episodes.filter((episode) => episode.status !== "error");
  const trips = new Map(ended.map((episode) => [episode.scenario, []]));
  for (const episode of ended) trips.get(episode.scenario).push(underBudget(episode, budget));
  const values = (key) => [...trips.values()].map((trip) => mean(trip.map((each) => each[key])));
  const bound = values("score").join() === [...trips.keys()].map((id) => savedScore(ended, id)).join() ? row.bound : lowerBound(values("score"));
  return { ...row, bound, ended: ended.length, errors: episodes.length - ended.length, of: (key) => mean(values(key)) };
}

function savedScore(episodes, scenario) {
  return mean(episodes.filter((each) => each.scenario === scenario).map((each) => underBudget(each, {}).score));
}

function boardTables(board, budget) {
  const rows = board.rows.map((row, index) => standing(row, board.episodes.filter((each) => each.row === index), budget));
  return [...new Set(rows.map((row) => row.contest))].flatMap((contest) => {
    const rivals = rows.filter((row) => row.contest === contest);
    const hasBounds = rivals.some((row) => row.bound !== null);
    for (const row of rivals) row.merit = hasBounds ? (row.bound ?? -1) : row.ended ? row.of("score") : -1;
    rivals.sort((a, b) => b.merit - a.merit);
    const shown = (value, places) => (value === null || Number.isNaN(value) ? "–" : value.toFixed(places));
    const columns = {
      Rank: (row) => (row.merit < 0 ? "–" : 1 + rivals.filter((other) => other.merit > row.merit).length),
      Agent: (row) => row.name,
      "Lower bound": (row) => shown(row.bound, 2),
      Arrived: (row) => (row.ended ? `${shown(100 * row.of("success"), 0)}%` : "–"),
      SPL: (row) => shown(row.of("spl"), 2),
      ...Object.fromEntries(["Depth", "Rounds", "Moves", "Collisions"].map((key) => [key, (row) => shown(row.of(key.toLowerCase()), 1)])),
      Episodes: (row) => `${row.ended}${row.errors ? ` (+${row.errors} unfinished)` : ""}`,
    };
    const head = element("thead", "", element("tr", "", ...Object.keys(columns).map((name) => element("th", "", name))));
    const line = (row) => element("tr", "", ...Object.values(columns).map((cell) => element("td", "", String(cell(row)))));
    const table = element("div", "scroll", element("table", "", head, element("tbody", "", ...rivals.map(line))));
    table.tabIndex = 0;
    const caution = rivals[0].uneven ? [element("p", "aside", "These agents did not all finish the same scenarios.")] : [];
    return [element("h3", "", `Task: ${contest}`), table, ...caution];
  });
}
