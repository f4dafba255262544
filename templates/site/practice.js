// Sets practice problems from a bank, which is loaded when a student comes near it.
"use strict";
{
  const root = document.querySelector("#practise");
  const { topic, banks } = root.dataset;
  const { progress } = byhand;
  const [question, form, boxes, verdict, worked] = [".question", "form", ".boxes", ".verdict", ".worked"].map(
    (selector) => root.querySelector(selector),
  );
  const solutionButton = root.querySelector('[data-action="solution"]');
  let level; // the difficulty that is chosen
  let attempt; // the problem on show, and what has happened to it

  function fill(element, html) {
    element.innerHTML = html;
    byhand.watchOverflow(element);
  }

  function load(wanted) {
    return new Promise((onload, onerror) => {
      if (byhand.banks[wanted]) return onload();
      document.head.append(byhand.element("script", { src: `${banks}-${wanted}.js`, onload, onerror }));
    });
  }

  async function choose(wanted) {
    level = wanted;
    for (const button of root.querySelectorAll("[data-level]")) {
      button.setAttribute("aria-pressed", button.dataset.level === level);
    }
    form.hidden = worked.hidden = true;
    try {
      await load(wanted);
    } catch {
      question.textContent = "The problems could not be loaded. Choose a difficulty to try again.";
      return;
    }
    if (level === wanted) set(progress.count(topic, level, "seen"));
  }

  function set(number) {
    const bank = byhand.banks[level];
    const exercise = bank[number % bank.length];
    attempt = { number, exercise, helped: false, solved: false, passed: false };
    fill(question, exercise.question);
    boxes.replaceChildren(...exercise.boxes.map(makeBox));
    form.querySelector(".aside").hidden = !exercise.has_decimals;
    verdict.textContent = "";
    form.hidden = false;
    showSolution(false);
    showTally();
  }

  function makeBox({ kind, title, group, hints }, place, all) {
    const box = root.querySelector("template").content.firstElementChild.cloneNode(true);
    const [heading, label, input, hintButton, feedback, shown] = box.children;
    box.classList.toggle("list", kind === "sequence" || kind === "set");
    heading.innerHTML = group === all[place - 1]?.group ? "" : group;
    label.innerHTML = title;
    label.id = `title-${place}`;
    label.htmlFor = input.id = `answer-${place}`;
    feedback.id = `feedback-${place}`;
    input.setAttribute("aria-label", label.textContent);
    input.setAttribute("aria-describedby", feedback.id);
    hintButton.setAttribute("aria-describedby", label.id);
    input.addEventListener("input", () => tell(box, { verdict: "blank", message: "" }));
    hintButton.addEventListener("click", () => {
      const left = hints.slice(shown.children.length);
      if (!left.length) return;
      fill(shown.appendChild(byhand.element("div")), left[0]);
      hintButton.textContent = left.length > 2 ? "More" : "Answer";
      byhand.dim(hintButton, left.length === 1);
      if (left.length === 1) giveAway();
    });
    return box;
  }

  function tell(box, { verdict, message }) {
    box.dataset.verdict = verdict;
    box.querySelector(".feedback").textContent = message;
    box.querySelector("input").setAttribute("aria-invalid", verdict !== "right" && verdict !== "blank");
  }

  function showTally() {
    const size = byhand.banks[level].length;
    const solved = progress.count(topic, level, "solved");
    const place = (attempt.number % size) + 1;
    root.querySelector(".tally").textContent = `Problem ${place} of ${size} · ${solved} solved`;
  }

  function showSolution(open) {
    fill(worked, open ? attempt.exercise.solution : "");
    worked.hidden = !open;
    solutionButton.textContent = open ? "Hide the solution" : "Show the solution";
    solutionButton.setAttribute("aria-expanded", open);
    if (open) giveAway();
  }

  function giveAway() {
    attempt.helped = true;
    pass();
  }

  /** Note that the student is done with this problem, so that their next visit starts at another. */
  function pass() {
    if (!attempt.passed) progress.add(topic, level, "seen");
    attempt.passed = true;
  }

  function check(event) {
    event.preventDefault();
    const inputs = [...boxes.querySelectorAll("input")];
    const results = byhand.judge(attempt.exercise, inputs.map((input) => input.value));
    results.forEach((result, place) => tell(boxes.children[place], result));
    const right = results.filter((result) => result.verdict === "right").length;
    const typingIn = inputs.indexOf(document.activeElement);
    if (right < inputs.length) {
      const untouched = results.every((result) => result.verdict === "blank");
      const soFar = `${right} of ${inputs.length} right so far.`;
      verdict.textContent = untouched ? "Type an answer first." : soFar;
      if (results[typingIn]?.verdict === "right") {
        inputs[results.findIndex((result) => result.verdict !== "right")].focus();
      }
      return;
    }
    if (!attempt.solved && !attempt.helped) {
      progress.add(topic, level, "solved");
      attempt.solved = true;
    }
    pass();
    showTally();
    verdict.textContent = attempt.solved
      ? `All right. That makes ${progress.count(topic, level, "solved")} solved at ${level}.`
      : "All right. To make it count, solve another one without seeing an answer.";
  }

  form.addEventListener("submit", check);
  byhand.onActions(root, {
    solution: () => showSolution(worked.hidden),
    another() {
      pass();
      set(attempt.number + 1);
      question.focus();
    },
  });
  for (const button of root.querySelectorAll("[data-level]")) {
    button.addEventListener("click", () => {
      if (button.dataset.level !== level || form.hidden) choose(button.dataset.level);
    });
  }

  const firstUnsolved = () => progress.levels.find((each) => !progress.count(topic, each, "solved"));
  new IntersectionObserver((entries) => {
    if (!level && entries.some((entry) => entry.isIntersecting)) choose(firstUnsolved() ?? "hard");
  }, { rootMargin: "0px 0px 300px" }).observe(root);
}
