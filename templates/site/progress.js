// How many problems a student has solved, and which comes next, for each topic and difficulty.
// Where storage is blocked, this lasts for as long as the page is open.
"use strict";
{
  const key = `byhand:${byhand.course}`;
  let state = {};
  let stored = true;

  function load() {
    try {
      if (stored) state = { ...JSON.parse(localStorage.getItem(key)) };
    } catch {
      // Blocked or damaged storage leaves what this page knows.
    }
  }

  function save() {
    try {
      localStorage.setItem(key, JSON.stringify(state));
    } catch {
      stored = false;
    }
  }

  byhand.progress = {
    levels: ["easy", "medium", "hard"],

    /** `what` is "solved" or "seen". Storage is read each time, as another tab may have added to it. */
    count(topic, level, what) {
      load();
      const count = state[`${topic}/${level}/${what}`];
      return Number.isInteger(count) && count > 0 ? count : 0;
    },

    add(topic, level, what) {
      const count = this.count(topic, level, what);
      state[`${topic}/${level}/${what}`] = count + 1;
      save();
    },

    clear() {
      state = {};
      save();
    },
  };
}
