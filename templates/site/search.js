// Searches the topics as a student types. The words to search are in the page itself.
"use strict";
{
  const input = document.querySelector("#search");
  const results = document.querySelector("#results");
  const topics = document.querySelector("#topics");
  const unaccented = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "");
  const wordsOf = (text) => unaccented(text).toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const entries = [...topics.querySelectorAll("[data-topic]")].map((item) => {
    const name = `${item.querySelector("a").textContent} ${item.dataset.topic}`;
    const section = item.closest("section").querySelector("h2").textContent;
    return {
      item,
      name: wordsOf(`${name} ${name.replaceAll("-", "")}`), // "kmeans" finds k-means
      text: wordsOf(`${item.dataset.words} ${section}`),
    };
  });

  function match(words, word) {
    return words.includes(word) ? 2 : Number(words.some((other) => other.startsWith(word)));
  }

  /** 0 unless every word is found. A topic's name counts for more than its text. */
  function score({ name, text }, wanted) {
    const scores = wanted.map((word) => 10 * match(name, word) + match(text, word));
    return scores.includes(0) ? 0 : scores.reduce((sum, each) => sum + each, 0);
  }

  function search() {
    const wanted = wordsOf(input.value);
    const found = entries.map((entry) => [score(entry, wanted), entry.item]).filter(([points]) => points);
    found.sort(([a], [b]) => b - a);
    results.replaceChildren(...found.map(([, item]) => item.cloneNode(true)));
    results.hidden = !found.length;
    topics.hidden = wanted.length > 0;
    const count = found.length ? `${found.length} found. Enter opens the first.` : "No topic matches.";
    input.form.querySelector("[role=status]").textContent = wanted.length ? count : "";
  }

  input.addEventListener("input", search);
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    results.querySelector("a")?.click();
  });
  addEventListener("pageshow", search);
  if (location.hash === "#search") input.focus();
}
