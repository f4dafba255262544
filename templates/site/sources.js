// Pointing at or focusing a substituted number highlights the given or the step that it came from.
"use strict";
{
  const note = byhand.element("div", { id: "source-note", role: "tooltip", hidden: true });
  document.querySelector("main").append(note);

  function clear() {
    note.hidden = true;
    for (const element of document.querySelectorAll(".source")) element.classList.remove("source");
    document.querySelector('[aria-describedby="source-note"]')?.removeAttribute("aria-describedby");
  }

  function placeNote(number) {
    const box = number.getBoundingClientRect();
    const line = number.closest("math").getBoundingClientRect();
    const widest = document.documentElement.clientWidth - note.offsetWidth - 8;
    const left = Math.max(8, Math.min(box.left + box.width / 2 - note.offsetWidth / 2, widest));
    note.style.translate = `${left + scrollX}px ${line.bottom + scrollY + 2}px`;
  }

  for (const example of document.querySelectorAll(".example")) {
    const { sources } = JSON.parse(example.querySelector("script").textContent);
    const given = example.querySelector(".given");
    const keyed = [...example.querySelectorAll("[data-key]:not(.answer *)")];

    const explain = (number) => {
      clear();
      const [keys, html, isGiven] = sources[number.dataset.from];
      const found = keyed.filter((element) => keys.includes(element.dataset.key));
      if (isGiven && !found.length) found.push(given); // it is in a sentence, a figure or a plain table
      for (const element of [number, ...found]) element.classList.add("source");
      note.innerHTML = html;
      note.hidden = false;
      number.setAttribute("aria-describedby", note.id);
      placeNote(number);
    };

    for (const equation of example.querySelectorAll(".equation:has([data-from])")) {
      // One tab stop an equation; the arrow keys move along its numbers.
      const numbers = [...equation.querySelectorAll("[data-from]")];
      numbers.forEach((number, place) => {
        number.tabIndex = place ? -1 : 0;
        for (const type of ["mouseenter", "focus"]) number.addEventListener(type, () => explain(number));
        for (const type of ["mouseleave", "blur"]) number.addEventListener(type, clear);
        byhand.onArrows(number, (by) => numbers[place + by]?.focus());
      });
    }
  }
  document.addEventListener("keydown", (event) => event.key === "Escape" && clear());
}
