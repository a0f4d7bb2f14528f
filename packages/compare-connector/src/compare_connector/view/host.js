// The MCP Apps protocol: JSON-RPC over postMessage. A saved page has its result inside and needs no host.
const main = document.querySelector("main");
const awaited = new Map();
let lastId = 0;
let abilities = {};
let view = () => el("p.muted", label("waiting"));

function show(next = view) {
  view = next;
  main.replaceChildren(...present([view()]));
}

function resultView(data) {
  if (!data.sources) return historyView(data);
  return comparisonView(data, abilities.serverTools && showChart);
}

function toolView(result) {
  const worded = result._meta?.["rynok/view"]?.[language];
  // A host that drops `_meta` leaves only the server's own sentences, so the labels follow those.
  if (!worded && result.structuredContent) setLanguage(serversLanguage);
  let body = worded ?? result.structuredContent;
  try {
    body ??= JSON.parse(result.content[0].text);
    if (!result.isError) return resultView(body);
  } catch {
    // A host may put its own words in place of a result.
  }
  return el("div.failures", el("b", body?.message ?? label("failed")), el("p", body?.next_step));
}

async function showChart(offer) {
  const previous = view;
  const back = () => el("p", button(label("back"), () => show(previous)));
  const waiting = () => [back(), el("p.muted", label("waiting"))];
  const city = offer.region;
  const call = { name: "price_history", arguments: { product: offer.url ?? offer.id, source: offer.source, city } };
  show(waiting);
  const result = await request("tools/call", call).catch(() => ({ isError: true }));
  if (view === waiting) show(() => [back(), toolView(result)]);
}

function send(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function request(method, params) {
  send({ id: ++lastId, method, params });
  return new Promise((resolve, reject) => awaited.set(lastId, { resolve, reject }));
}

function adopt({ theme, locale } = {}) {
  if (theme) document.documentElement.dataset.theme = theme;
  if (locale) {
    setLanguage(locale);
    show();
  }
}

function receive({ id, method, params, result, error }) {
  if (!method) {
    awaited.get(id)?.[error ? "reject" : "resolve"](error ?? result);
    awaited.delete(id);
  } else if (method === "ui/notifications/tool-result") show(() => toolView(params));
  else if (method === "ui/notifications/tool-cancelled") show(() => el("p.muted", label("cancelled")));
  else if (method === "ui/notifications/host-context-changed") adopt(params);
  else if (method === "ping" || method === "ui/resource-teardown") send({ id, result: {} });
  else if (id !== undefined) send({ id, error: { code: -32601, message: "Method not found" } });
}

// A sandboxed frame cannot open a tab by itself.
function openThroughHost(event) {
  const anchor = event.target.closest("a");
  if (!anchor || !abilities.openLinks) return;
  event.preventDefault();
  request("ui/open-link", { url: anchor.href }).catch(() => {});
}

async function connect() {
  addEventListener("message", ({ source, data }) => source === parent && data?.jsonrpc === "2.0" && receive(data));
  addEventListener("click", openThroughHost);
  const hello = { appInfo: { name: "Rynok", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" };
  const host = await request("ui/initialize", hello);
  abilities = host.hostCapabilities ?? {};
  adopt(host.hostContext);
  send({ method: "ui/notifications/initialized", params: {} });
  const size = () => ({ height: Math.ceil(main.getBoundingClientRect().height) });
  new ResizeObserver(() => send({ method: "ui/notifications/size-changed", params: size() })).observe(main);
}

setLanguage(navigator.language);
show(saved ? () => resultView(saved[language]) : view);
if (!saved) connect();
