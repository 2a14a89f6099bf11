// The store works without this file, which only smooths it.

// Filters and the sort order apply as soon as they change.
addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit]")) target.form.requestSubmit();
});

// A form is posted once, and its page shows that it is waiting.
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.target.ariaBusy === "true") event.preventDefault();
  event.target.ariaBusy = "true";
  setTimeout(() => (event.target.ariaBusy = null), 5000); // The shopper may have stopped it.
});

// The cart is drawn in answer to a post. Reloading it must not post again.
const canonical = document.querySelector("[data-replace-url]");
if (canonical) history.replaceState(null, "", canonical.href);
