// The MCP Apps protocol: JSON-RPC over postMessage. A saved page has its result inside and needs no host.
const awaited = new Map();
let lastId = 0;
let abilities = {};

const callTool = (name, args) => request("tools/call", { name, arguments: args }).catch(() => ({ isError: true }));

// Otherwise the assistant would go on speaking of the answer that it was first given.
function tellAssistant({ content, structuredContent }) {
  if (!abilities.updateModelContext) return;
  const preface = { type: "text", text: "The person settled unsure offers in the view. The comparison is now:" };
  request("ui/update-model-context", { content: [preface, ...content], structuredContent }).catch(() => {});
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
    render();
  }
}

function receive({ id, method, params, result, error }) {
  if (!method) {
    awaited.get(id)?.[error ? "reject" : "resolve"](error ?? result);
    awaited.delete(id);
  } else if (method === "ui/notifications/tool-input") begin({ asked: params.arguments });
  else if (method === "ui/notifications/tool-result") begin({ asked: screens[0].asked, result: params });
  else if (method === "ui/notifications/tool-cancelled") begin({ status: "cancelled" });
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
begin({ data: embedded.result?.[language] });
if (!embedded.result) connect();
