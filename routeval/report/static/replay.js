// The slider that replays the chosen route. Position 0 is the whole route; position n is its nth step.
"use strict";

const STEP_MS = 1600;

class Replay {
  constructor(onStep) {
    this.onStep = onStep;
    this.bar = document.querySelector(".replay");
    [this.play, this.slider, this.count, this.text] = ["play", "step", "count", "text"].map((part) =>
      document.getElementById(`replay-${part}`),
    );
    this.slider.addEventListener("input", () => {
      this.pause();
      this.moveTo(this.slider.valueAsNumber);
    });
    this.play.addEventListener("click", () => (this.timer ? this.pause() : this.start()));
  }

  load(answer) {
    this.pause();
    this.answer = answer;
    this.bar.hidden = !answer?.steps.length;
    if (this.bar.hidden) return;
    this.slider.max = answer.steps.length;
    this.describe(0);
  }

  start() {
    const advance = () => {
      this.moveTo((this.slider.valueAsNumber % this.answer.steps.length) + 1);
      if (this.slider.valueAsNumber === this.answer.steps.length) this.pause();
    };
    this.play.textContent = "Pause";
    this.timer = setInterval(advance, STEP_MS);
    advance();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.play.textContent = "Play";
  }

  moveTo(position) {
    this.describe(position);
    this.onStep(position ? position - 1 : null);
  }

  describe(position) {
    const { steps, model } = this.answer;
    const step = steps[position - 1];
    this.slider.value = position;
    this.count.value = step ? `Step ${position} of ${steps.length}` : plural(steps.length, "step");
    if (step) {
      const matched = step.line.length ? [step.road, step.length].filter(Boolean).join(", ") : "no stretch of road";
      const told = [matched, step.afterRepair && "after a fault: the reader would not get here"].filter(Boolean).join("; ");
      this.text.replaceChildren(step.text, " ", element("span", "aside", told && `(${told})`));
    } else {
      const hint = element("span", "aside", "Move the slider to follow the route step by step.");
      this.text.replaceChildren(element("b", "", model), " ", hint);
    }
    this.slider.setAttribute("aria-valuetext", step ? `${this.count.value}: ${this.text.textContent}` : "Whole route");
  }
}
