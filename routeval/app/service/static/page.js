import { StreetMap } from "./map.js";

const byId = (id) => document.getElementById(id);
const map = new StreetMap(byId("map"));
let scenarios = [];
let tracing = new AbortController();

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

async function call(path, body, signal) {
  const token = byId("token").value.trim();
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body), signal });
  if (response.status === 401) {
    byId("token-row").hidden = false;
    throw new Error(token ? "That token is not right." : "This server needs its token.");
  }
  const answer = await response.json();
  if (answer.status === "error") throw new Error(answer.reason);
  return answer;
}

function tell(headline, words = "", kind = "") {
  byId("verdict").replaceChildren(element("strong", headline, kind), words);
  byId("notes").replaceChildren();
  byId("steps").replaceChildren();
}

function showScenario() {
  tracing.abort();  // its result would appear under this other trip
  byId("submit").disabled = false;
  byId("prompt").textContent = scenarios[byId("scenario").selectedIndex]?.prompt ?? "";
  map.clear();
  tell("");
}

async function loadScenarios() {
  try {
    ({ scenarios } = await call("v1/scenarios"));
    byId("scenario").replaceChildren(...scenarios.map(({ id, title, city }) => new Option(city ? `${title} (${city})` : title, id)));
    showScenario();
  } catch (error) {
    tell("", error.message);
  }
}

function stepItem(result, index, characters) {
  const step = result.steps[index];
  const length = step.length_m < 995 ? `${Math.round(step.length_m / 10) * 10} m` : `${(step.length_m / 1000).toFixed(1)} km`;
  const item = element("li", characters.slice(...step.span).join("").replaceAll("**", ""));
  item.append(element("small", step.line.length ? `${step.road ?? "An unnamed road"}, ${length}` : "No stretch of road"));
  const findings = result.findings.filter((finding) => finding.step === index);
  item.append(...findings.map(findingNote));
  const goThere = () => map.fit([...step.line, ...findings.map(({ lon, lat }) => [lon, lat])]);
  item.tabIndex = 0;
  item.onpointerenter = item.onfocus = () => map.choose(index);
  item.onpointerleave = item.onblur = () => map.choose(-1);
  item.onclick = goThere;
  item.onkeydown = (event) => event.key === "Enter" && goThere();
  return item;
}

function findingNote({ kind, severity, message }) {
  return element("small", `${kind} (${severity}): ${message}`, severity);
}

function showResult(result, text) {
  const score = result.route_score === null ? "No route" : `Score ${result.route_score} of 3`;
  const refusal = result.penalty ? `, less ${result.penalty} for refusing` : "";
  tell(score + refusal, result.reason, { 3: "ok", 2: "local" }[result.route_score] ?? "break");
  const notes = [
    ...result.findings.filter((finding) => finding.step === null).map(findingNote),
    ...result.review.map((doubt) => `Needs review: ${doubt.message}`),
  ];
  for (const note of notes) byId("notes").appendChild(element("li", "")).append(note);
  const characters = [...text];  // spans count code points
  byId("steps").append(...result.steps.map((_, index) => stepItem(result, index, characters)));
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const scenario = scenarios[byId("scenario").selectedIndex];
  if (!scenario) return loadScenarios();
  const text = byId("answer").value;
  const messages = [{ role: "user", content: scenario.prompt }, { role: "assistant", content: text }];
  const { signal } = (tracing = new AbortController());
  byId("submit").disabled = true;
  tell("Tracing…", "The first answer on a map takes longer, while the map is prepared.");
  try {
    const page = await call("v1/trace", { scenario: scenario.id, messages }, signal);
    showResult(page.result, text);
    map.draw(page);
  } catch (error) {
    if (signal.aborted) return;
    map.clear();
    tell("Not graded", error.message, "break");
  }
  byId("submit").disabled = false;
});
byId("scenario").addEventListener("change", showScenario);
byId("token").addEventListener("change", loadScenarios);
byId("zoom-in").addEventListener("click", () => map.zoom(1 / 1.6));
byId("zoom-out").addEventListener("click", () => map.zoom(1.6));
loadScenarios();
