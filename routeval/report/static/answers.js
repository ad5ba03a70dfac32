// The list of answers, and its links with the map. A page with nothing to draw has no `stage`.
"use strict";

const layout = document.querySelector(".layout");
const answers = data.answers;
let chosen = null;
let chosenSteps = [];
let chosenLeg = null;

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
}

/** Chooses an answer from outside the list, and brings its text into view. */
function reveal(answer) {
  choose(answer);
  answer.card.querySelector("details")?.setAttribute("open", "");
  if (!layout.matches(".alone")) answer.card.scrollIntoView({ block: "nearest" }); // it would scroll the outer page too
}

function indicesIn(node, what) {
  return node.dataset[what].split(" ").filter(Boolean).map(Number);
}

/** Highlights the words of some steps or findings, and returns their elements. */
function lightWords(answer, what, indices) {
  const runs = [...answer.card.querySelectorAll("[data-steps]")];
  return runs.filter((run) => run.classList.toggle("lit", indicesIn(run, what).some((n) => indices.includes(n))));
}

/** Lights these steps of the chosen answer, in its text and on the map. */
function lightSteps(indices, leg = null) {
  chosenSteps = indices.map((index) => chosen.steps[index]);
  chosenLeg = leg;
  chosen.card.querySelectorAll("[data-leg]").forEach((button, n) => button.setAttribute("aria-pressed", n === leg));
  lightWords(chosen, "steps", indices);
  stage?.light(chosenSteps);
}

function chooseStep(index) {
  lightSteps(index === null ? [] : [index]);
  stage?.replayTo(chosen, index);
  if (index !== null) stage?.bringIntoView(chosenSteps[0].line);
}

function chooseLeg(leg) {
  chooseStep(null);
  stage?.replay.load(chosen);
  lightSteps([...chosen.steps.keys()].filter((index) => chosen.steps[index].leg === leg), leg);
  if (leg === null) return stage?.frameAnswer(chosen);
  // A leg with no road still has its two ends.
  const ends = chosen.card.querySelectorAll("[data-leg]")[leg].dataset.ends.split(" ");
  const places = data.places.filter((place) => ends.includes(place.sign)).map((place) => place.at);
  const points = [...places, ...chosenSteps.flatMap((step) => step.line)];
  if (points.length) stage?.frame(L.latLngBounds(points));
}

function chooseFinding(answer, finding) {
  reveal(answer);
  chooseStep(null);
  const isOnStep = Boolean(answer.steps[finding.step]);
  if (answer.steps.length) stage.replay.describe(isOnStep ? finding.step + 1 : 0);
  lightSteps(isOnStep ? [finding.step] : []);
  lightWords(answer, "findings", [answer.findings.indexOf(finding)])[0]?.scrollIntoView({ block: "nearest" });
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
  const leave = () => stage.light(chosenSteps);
  const activate = (event) => {
    const leg = event.target.closest("[data-leg]")?.dataset.leg;
    if (leg && event.type === "click") {
      choose(answer);
      chooseLeg(chosenLeg === Number(leg) ? null : Number(leg));
    }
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
