// The list of answers, and its links with the map and the address. A page with nothing to draw has no `stage`.
"use strict";

const SHOWN_AT_FIRST = 12;

const data = JSON.parse(document.getElementById("page-data").textContent);
const answers = data.answers;
let chosen = null;
let chosenStep = null;

document.querySelectorAll(".answer").forEach((card, index) => {
  Object.assign(answers[index], { card, box: card.querySelector(".show") });
});
const drawable = answers.filter((answer) => !answer.box.disabled);
const stage = data.view && new Stage(routeMap, data, { onRoute: reveal, onFinding: chooseFinding, onStep: chooseStep });

function showOnly(wanted) {
  for (const answer of drawable) answer.box.checked = wanted.includes(answer);
  redraw();
}

function redraw() {
  stage?.show(drawable.filter((answer) => answer.box.checked), chosen);
}

function choose(answer) {
  if (answer === chosen) return;
  if (chosen) chooseStep(null);
  chosen = answer;
  for (const each of answers) {
    each.card.classList.toggle("chosen", each === answer);
    each.card.querySelector(".choose").setAttribute("aria-pressed", each === answer);
  }
  if (drawable.includes(answer)) answer.box.checked = true;
  stage?.replay.load(answer);
  redraw();
  const alone = answers.filter((each) => each.model === answer?.model).length === 1;
  const link = answer ? `#${new URLSearchParams(alone ? { model: answer.model } : { answer: answer.id })}` : "";
  history.replaceState(null, "", location.pathname + location.search + link);
}

/** Chooses an answer from outside the list, and brings its text into view. */
function reveal(answer) {
  choose(answer);
  answer.card.querySelector("details")?.setAttribute("open", "");
  answer.card.scrollIntoView({ block: "nearest" });
}

function indicesIn(node, what) {
  return node.dataset[what].split(" ").filter(Boolean).map(Number);
}

/** Highlights the words of one step or finding, and returns their elements. */
function lightWords(answer, what, index) {
  const runs = [...answer.card.querySelectorAll("[data-steps]")];
  return runs.filter((run) => run.classList.toggle("lit", indicesIn(run, what).includes(index)));
}

function chooseStep(index) {
  chosenStep = index === null ? null : chosen.steps[index];
  lightWords(chosen, "steps", index);
  stage?.light(chosenStep ? [chosenStep] : []);
  stage?.replayTo(chosen, index);
  if (chosenStep) stage?.bringIntoView(chosenStep.line);
}

function chooseFinding(answer, finding) {
  reveal(answer);
  chooseStep(null);
  if (answer.steps.length) stage.replay.describe(answer.steps[finding.step] ? finding.step + 1 : 0);
  chosenStep = answer.steps[finding.step] ?? null;
  stage.light(chosenStep ? [chosenStep] : []);
  lightWords(answer, "findings", answer.findings.indexOf(finding))[0]?.scrollIntoView({ block: "nearest" });
  stage.faults.explain(answer, finding);
}

function listen(answer) {
  const { card, box } = answer;
  box.addEventListener("change", () => (!box.checked && answer === chosen ? choose(null) : redraw()));
  card.querySelector(".choose").addEventListener("click", () => {
    if (answer === chosen) return choose(null);
    choose(answer);
    card.querySelector("details")?.setAttribute("open", "");
    if (!answer.far) stage?.frameAnswer(answer);
  });
  if (!stage) return;

  const stepsAt = ({ target }) => (target.matches(".step") ? indicesIn(target, "steps") : []);
  const point = (event) => stepsAt(event).length && stage.light(stepsAt(event).map((index) => answer.steps[index]));
  const leave = () => stage.light(chosenStep ? [chosenStep] : []);
  const activate = (event) => {
    const finding = answer.findings[event.target.closest("[data-finding]")?.dataset.finding];
    if (finding && event.type === "click") {
      stage.closeIn(finding.at);
      chooseFinding(answer, finding);
    }
    if (!stepsAt(event).length) return;
    event.preventDefault();
    choose(answer);
    stage.replay.pause();
    stage.replay.moveTo(stepsAt(event)[0] + 1);
  };
  for (const type of ["mouseover", "focusin"]) card.addEventListener(type, point);
  for (const type of ["mouseout", "focusout"]) card.addEventListener(type, leave);
  card.addEventListener("click", activate);
  card.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && activate(event));
}

/** `#model=NAME` shows that model's answers alone, and `#answer=ID` one answer. Returns whether the link named any. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const named = answers.filter((each) => each.model === link.get("model") || each.id === link.get("answer"));
  if (!named.length) {
    const [, page] = data.elsewhere.find(([model]) => model === link.get("model")) ?? [];
    if (page) location.replace(page + location.hash);
    return false;
  }
  const address = location.href;
  showOnly(named);
  if (named.length === 1) reveal(named[0]);
  else {
    choose(null);
    named[0].card.scrollIntoView({ block: "nearest" });
  }
  if (named.length === 1 && !named[0].far) stage?.frameAnswer(named[0], false);
  history.replaceState(null, "", address);
  return true;
}

answers.forEach(listen);
if (stage) {
  const showAll = (wanted) => {
    choose(null);
    showOnly(wanted);
  };
  document.getElementById("show-all").addEventListener("click", () => {
    showAll(answers);
    stage.frame(stage.view);
  });
  document.getElementById("show-none").addEventListener("click", () => showAll([]));
  document.getElementById("show-reference")?.addEventListener("change", ({ target }) => {
    if (target.checked) referenceLayer.addTo(routeMap);
    else referenceLayer.remove();
  });
}
addEventListener("hashchange", followLink);
if (!followLink()) {
  // Many routes at once cannot be read, so each model's first sample goes before anyone's second.
  const routes = drawable.filter((answer) => !answer.baseline);
  const firsts = routes.filter((answer, index) => answer.model !== routes[index - 1]?.model);
  showOnly([...new Set([...firsts, ...routes])].slice(0, SHOWN_AT_FIRST));
}
