const MAX_LANES = 40;
const MAX_ROWS = 25;
const $ = (id) => document.getElementById(id);

let state;
let paused = false;

// Strings become text nodes, so nothing from a request is ever read as HTML.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function placed(node, fraction) {
  node.style.left = `${fraction * 100}%`;
  return node;
}

function tone(r) {
  if (!r.done) return "pending";
  if (r.status === 429) return "refused";
  return r.status === 200 && !r.fault ? "accepted" : "failed";
}

function result(r) {
  const status = r.done ? r.status || "no answer" : "in progress";
  return [status, r.policy, r.fault, r.retryAfter && `Retry-After: ${r.retryAfter}`].filter(Boolean).join(" · ");
}

function fields(r) {
  return [...Map.groupBy(r.fields, (name) => name)]
    .map(([name, all]) => (all.length > 1 ? `${name} ×${all.length}` : name))
    .join(", ");
}

const address = (r) => [r.address, r.forwarded ? "" : el("span", "tag", "no X-Forwarded-For")];
const clock = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 });

function lane(requests, start, span) {
  const first = requests[0];
  const refused = requests.filter((r) => r.status === 429).length;
  const marks = requests.map((r) => {
    const mark = el("i", `mark ${tone(r)}${r.mutation ? " mutation" : ""}`);
    mark.title = `${clock.format(Date.parse(r.time))}  ${result(r)}\n${fields(r)}`;
    return placed(mark, (Date.parse(r.time) - start) / span);
  });
  const who = el("div", "who",
    el("div", "address", ...address(first)),
    el("div", "detail", `${requests.length} sent`, refused ? el("b", "", ` · ${refused} refused`) : ""),
    el("div", "detail", [...new Set(requests.flatMap((r) => r.fields))].join(", ")));
  return el("div", first.forwarded ? "lane" : "lane anonymous", who, el("div", "track", ...marks));
}

function drawTimeline() {
  const span = $("span").value * 1000;
  const start = Date.parse(state.now) - span;
  const recent = state.requests.filter((r) => Date.parse(r.time) >= start);
  // Trouble comes first, so that it is never among the lanes left out.
  const rank = (requests) => (!requests[0].forwarded ? 0 : requests.some((r) => r.status === 429) ? 1 : 2);
  const lanes = [...Map.groupBy(recent, (r) => `${r.forwarded} ${r.address}`).values()]
    .sort((a, b) => rank(a) - rank(b) || a[0].address.localeCompare(b[0].address, "en", { numeric: true }));

  $("axis").replaceChildren(...[5, 4, 3, 2, 1, 0].map((i) => placed(el("span", "", i ? `−${(i * span) / 5000} s` : "now"), 1 - i / 5)));
  $("lanes").replaceChildren(...lanes.slice(0, MAX_LANES).map((requests) => lane(requests, start, span)));
  const dropped = state.totals.requests > state.requests.length && recent.length === state.requests.length;
  $("note").textContent = [
    !lanes.length && "No requests in this period. POST one to /graphql and it appears here.",
    lanes.length > MAX_LANES && `${lanes.length - MAX_LANES} more addresses are not shown.`,
    dropped && `Only the latest ${recent.length} requests are drawn.`,
  ].filter(Boolean).join(" ");
}

function row(r) {
  return el("tr", tone(r),
    el("td", "", clock.format(Date.parse(r.time))),
    el("td", "", ...address(r)),
    el("td", "result", result(r)),
    el("td", "text", `${r.mutation ? "mutation " : ""}${r.operation}`),
    el("td", "text", fields(r)),
    el("td", "", r.done ? `${(r.durationNs / 1e6).toFixed(1)} ms` : ""));
}

function draw() {
  if (!state) return;
  $("policies").replaceChildren(...state.policies.map((text) => el("li", "", text)));
  for (const node of document.querySelectorAll("[data-total]")) {
    const total = state.totals[node.dataset.total];
    node.textContent = total.toLocaleString("en");
    node.classList.toggle("some", total > 0);
  }
  $("warning").hidden = !state.totals.withoutVisitor;
  drawTimeline();
  $("requests").replaceChildren(...state.requests.slice(-MAX_ROWS).reverse().map(row));
}

function showState(text, className) {
  Object.assign($("state"), { textContent: text, className });
}

async function refresh() {
  try {
    state = await (await fetch("_mock/live")).json();
  } catch {
    return showState("not answering", "refused");
  }
  showState(paused ? "paused" : "live", paused ? "pending" : "accepted");
  draw();
}

$("span").onchange = draw;
$("pause").onclick = () => {
  $("pause").ariaPressed = paused = !paused;
  refresh();
};
$("reset").onclick = () => fetch("_mock/reset", { method: "POST" }).finally(refresh);

for (;;) {
  if (!paused && !document.hidden) await refresh();
  await new Promise((resolve) => setTimeout(resolve, 500));
}
