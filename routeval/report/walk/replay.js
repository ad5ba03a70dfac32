// Choosing an episode, stepping through it, and following a run that is still going.
"use strict";

const STEP_MS = 600;
const POLL_MS = 1000;
const $ = (id) => document.getElementById(id);
const town = new TownMap("map");
const sliders = [...$("budgets").elements].filter((input) => input.type === "range");
const state = { board: null, episode: null, steps: [], streets: "", title: "", timer: null, chosen: decodeURIComponent(location.hash.slice(1)) };

function load(path, onFailure) {
  const script = Object.assign(document.createElement("script"), { src: state.board?.live ? `${path}?${Date.now()}` : path });
  script.onload = () => script.remove();
  script.onerror = onFailure;
  document.body.append(script);
}

const summary = () => state.board.episodes.find((each) => each.id === $("episode").value);
const budget = () => Object.fromEntries(sliders.filter((s) => s.value !== s.max).map((s) => [s.name, Number(s.value)]));
const length = (metres) => (metres < 995 ? `${Math.round(metres / 10) * 10} m` : `${(metres / 1000).toFixed(1)} km`);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const routevalWalk = {
  board(board) {
    const before = JSON.stringify(state.board);
    state.board = board;
    $("live").textContent = board.live ? "· live" : "";
    if (board.live) setTimeout(() => load("board.js", () => ($("live").textContent = "· the run has ended; its folder has the replay")), POLL_MS);
    if (before === JSON.stringify(board) || !board.episodes.length) return;
    listEpisodes();
    for (const slider of sliders) {
      const isFree = !slider.max || slider.value === slider.max;
      slider.max = 1 + board.episodes.reduce((most, each) => Math.max(most, underBudget(each, {})[slider.name]), 0);
      if (isFree) slider.value = slider.max;
    }
    showFigures();
    load(summary().file);
  },

  episode(episode) {
    if (episode.id !== $("episode").value) return;
    const isNew = episode.id !== state.episode?.id;
    const wasAtEnd = $("step").value === $("step").max;
    state.episode = episode;
    state.steps = episode.log.flatMap((round, number) => round.events.map((event) => ({ round, number, event })));
    $("step").max = Math.max(0, state.steps.length - 1);
    $("briefing").textContent = episode.briefing;
    if (isNew) town.showTask(episode);
    if (state.streets !== summary().streets) {
      routevalWalk.streets({ scenario: episode.scenario, title: "", streets: [] });
      load((state.streets = summary().streets));
    }
    showOutcome();
    showStep(isNew || wasAtEnd ? state.steps.length - 1 : Number($("step").value));
  },

  streets({ scenario, title, streets }) {
    if (scenario !== state.episode.scenario) return;
    state.title = title;
    town.showStreets(streets);
    showOutcome();
  },
};

function listEpisodes() {
  const { rows, episodes, live } = state.board;
  const options = episodes.map((each) => {
    const ending = { arrived: "arrived", failed: "failed", error: live ? "under way" : "unfinished" }[each.status];
    const parts = [each.scenario, rows[each.row].contest, rows[each.row].name, each.directions !== "router" && each.directions, each.seed && `seed ${each.seed}`, ending];
    return new Option(parts.filter(Boolean).join(" · "), each.id);
  });
  $("episode").replaceChildren(...options);
  const followed = live && (episodes.find((each) => each.status === "error") ?? episodes.at(-1));
  $("episode").value = (episodes.find((each) => each.id === state.chosen) || followed || episodes[0]).id;
}

function showFigures() {
  for (const slider of sliders) slider.nextElementSibling.value = budget()[slider.name] ?? "no limit";
  $("boards").replaceChildren(...boardTables(state.board, budget()));
  if (state.episode?.id === $("episode").value) showOutcome();
}

function showOutcome() {
  const { status, reason, rounds, collisions, distance_m, shortest_m, spl, depth, errands } = state.episode;
  const { spent } = underBudget(summary(), budget());
  const ending = { arrived: `Arrived, with SPL ${spl.toFixed(2)}.`, failed: `Failed: ${reason}.`, error: state.board.live ? "Under way." : `Unfinished: ${reason}.` };
  const stops = errands > 1 ? ` Reached ${depth} of ${errands} stops.` : "";
  const journey = ` It went ${length(distance_m)} in ${count(rounds, "round")}, with ${count(collisions, "collision")}; the shortest way is ${length(shortest_m)}.`;
  const cut = spent ? ` Under the budget below it would run out of ${spent}.` : "";
  $("outcome").replaceChildren(state.title ? `${state.title}. ` : "", element("b", "", ending[status]), stops + journey + cut);
}

function showStep(wanted) {
  const index = Math.max(0, Math.min(wanted, state.steps.length - 1));
  const { round, number, event } = state.steps[index] ?? { round: { events: [] }, number: -1 };
  $("step").value = index;
  $("where").value = `Round ${number + 1} of ${state.episode.log.length}`;
  $("previous").disabled = index === 0;
  $("next").disabled = index >= state.steps.length - 1;
  for (const key of ["seen", "sent", "notes"]) $(key).textContent = round[key] ?? "";
  $("noted").hidden = !round.notes;
  $("picture").hidden = !round.picture;
  if (round.picture) $("picture").src = `data:image/png;base64,${round.picture}`;
  $("events").replaceChildren(...round.events.map((each) => {
    const item = element("li", each.outcome, `${each.action}: ${each.words}`);
    if (each === event) item.setAttribute("aria-current", "step");
    return item;
  }));
  town.showTrail(state.episode.start, state.steps.slice(0, index + 1).map((step) => step.event));
}

function play(isOn) {
  clearInterval(state.timer);
  state.timer = isOn && setInterval(() => ($("next").disabled ? play(false) : showStep(Number($("step").value) + 1)), STEP_MS);
  $("play").textContent = isOn ? "Pause" : "Play";
  if (isOn && $("next").disabled) showStep(0);
}

$("play").onclick = () => play(!state.timer);
$("previous").onclick = () => (play(false), showStep(Number($("step").value) - 1));
$("next").onclick = () => (play(false), showStep(Number($("step").value) + 1));
$("step").oninput = () => (play(false), showStep(Number($("step").value)));
$("budgets").oninput = showFigures;
$("episode").onchange = () => {
  play(false);
  state.chosen = $("episode").value;
  location.replace(`#${encodeURIComponent(state.chosen)}`);
  load(summary().file);
};
load("board.js");
