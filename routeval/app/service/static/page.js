// Paste directions, and see them as the report would show them.
const byId = (id) => document.getElementById(id);
let mapScript = "";
let scenarios = [];
let tracing = new AbortController();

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

function tell(headline, words = "", page = "") {
  byId("verdict").replaceChildren(Object.assign(document.createElement("strong"), { textContent: headline }), words);
  byId("waiting").hidden = Boolean(page);
  const view = Object.assign(byId("view").cloneNode(), { hidden: !page, srcdoc: page });
  byId("view").replaceWith(view); // a new frame adds no step to the browser's history
}

function showScenario() {
  tracing.abort();  // its result would appear under this other trip
  byId("submit").disabled = false;
  byId("prompt").textContent = scenarios[byId("scenario").selectedIndex]?.prompt ?? "";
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

function showTraced({ result, page, script, script_file }) {
  const score = result.route_score === null ? "No route" : `Score ${result.route_score} of 3`;
  const refusal = result.penalty ? `, less ${result.penalty} for refusing` : "";
  URL.revokeObjectURL(mapScript);
  mapScript = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  tell(score + refusal, "", page.replace(`<script src="${script_file}">`, `<script src="${mapScript}">`));
  byId("verdict").scrollIntoView();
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
    showTraced(await call("v1/trace", { scenario: scenario.id, model: "Your directions", messages }, signal));
  } catch (error) {
    if (signal.aborted) return;
    tell("Not graded", error.message);
  }
  byId("submit").disabled = false;
});
byId("scenario").addEventListener("change", showScenario);
byId("token").addEventListener("change", loadScenarios);
loadScenarios();
