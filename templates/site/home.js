// Shows a student's progress along the learning path.
"use strict";
{
  const { progress } = byhand;
  const card = document.querySelector("#progress");
  const clearButton = card.querySelector("button");
  const items = [...document.querySelectorAll("#topics [data-topic]")];

  /** Put a dot for each difficulty beside a topic, and return how many of its problems are solved. */
  function mark(item) {
    const counts = progress.levels.map((level) => progress.count(item.dataset.topic, level, "solved"));
    const title = `Solved: ${progress.levels.map((level, place) => `${counts[place]} ${level}`).join(", ")}`;
    const dots = byhand.element("span", { className: "dots", title, role: "img", ariaLabel: title });
    dots.append(...counts.map((count) => byhand.element("i", { className: count ? "solved" : "" })));
    item.querySelector(".dots")?.remove();
    item.append(dots);
    const solved = counts.reduce((sum, count) => sum + count);
    item.classList.toggle("practised", solved > 0);
    return solved;
  }

  function show() {
    const counts = items.map(mark);
    const solved = counts.reduce((sum, count) => sum + count);
    const practised = counts.filter(Boolean).length;
    const next = counts.indexOf(practised < items.length ? 0 : Math.min(...counts));
    card.querySelector(".next").textContent = !solved ? "Start with" : counts[next] ? "Revise" : "Go on to";
    card.querySelector("a").replaceWith(items[next].querySelector("a").cloneNode(true));
    card.querySelector("progress").value = practised;
    card.querySelector(".total").textContent = solved
      ? `${practised} of ${items.length} topics practised, ${solved} problem${solved > 1 ? "s" : ""} solved.`
      : "Solve an easy, a medium and a hard problem to fill a topic's dots. Progress stays in this browser.";
    clearButton.hidden = !solved;
  }

  clearButton.addEventListener("click", () => {
    if (!confirm("Forget every problem that you have solved here?")) return;
    progress.clear();
    show();
  });
  show();
  addEventListener("pageshow", show); // the Back button may restore the page as it was
}
