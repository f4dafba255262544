// What the other scripts share. All are classic scripts, because modules do not load under file://.
"use strict";
document.documentElement.classList.add("js");

const byhand = {
  course: document.currentScript.dataset.course,
  banks: {},

  element(tag, properties = {}) {
    return Object.assign(document.createElement(tag), properties);
  },

  /** Run each action when the button that names it in data-action is pressed. */
  onActions(root, actions) {
    for (const [name, action] of Object.entries(actions)) {
      root.querySelector(`[data-action="${name}"]`).addEventListener("click", action);
    }
  },

  /** Call move(-1) or move(1) for the left and right arrow keys. */
  onArrows(root, move) {
    root.addEventListener("keydown", (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      move(by);
    });
  },

  /** Dim a button. A disabled one would drop the keyboard's focus. */
  dim(button, dimmed) {
    button.setAttribute("aria-disabled", dimmed);
  },
};
