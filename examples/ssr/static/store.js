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

// Reloading a page that answered a post, such as the cart, must not post again.
if (document.body.dataset.reload) history.replaceState(null, "", document.body.dataset.reload);
