// A screen is one tool call: what was `asked`, and its `result`. The last is shown, and "back" leads to the one before.
const main = document.querySelector("main");
let screens = [];

function begin(screen) {
  screens = [screen];
  render();
}

function render() {
  const screen = screens.at(-1);
  const back = screens.length > 1 && button(label("back"), () => change(() => screens.pop()));
  const undo = screen.earlier && button(label("undo"), () => settled(screen, screen.earlier));
  const problem = screen.problem && errorView(screen.problem);
  document.title = "Rynok";
  main.replaceChildren(...present([inline("", back, undo), problem, screenView(screen)]));
  main.ariaBusy = String(Boolean(screen.busy));
  for (const each of main.querySelectorAll("button")) each.disabled = Boolean(screen.busy);
}

// The button that was pressed is gone afterwards, so the keyboard starts again from the top.
function change(step) {
  step();
  render();
  main.focus();
}

// A host may drop `_meta`, which leaves only the server's own sentences, or put its own words in place of a result.
function dataOf(result) {
  const worded = result._meta?.["rynok/view"]?.[language];
  if (!worded && result.structuredContent) setLanguage(embedded.language);
  try {
    return worded ?? result.structuredContent ?? JSON.parse(result.content[0].text);
  } catch {
    return null;
  }
}

function errorView(result) {
  const error = dataOf(result);
  return el("div.failures", el("b", sentence(error?.message ?? label("failed"))), el("p", sentence(error?.next_step)));
}

function screenView(screen) {
  if (!screen.data && !screen.result) return el("p.muted", label(screen.status ?? "waiting"));
  const data = screen.data ?? dataOf(screen.result);
  if (!data || screen.result?.isError) return errorView(screen.result);
  const isBasket = "not_found" in data;
  document.title = `${isBasket ? label("basket") : (data.title ?? data.query ?? label("history"))} · Rynok`;
  const view = isBasket ? basketView : "models" in data ? choiceView : data.sources ? comparisonView : historyView;
  return view(data, abilities.serverTools ? actionsOn(screen) : {});
}

function actionsOn(screen) {
  const asked = screen.result._meta?.["rynok/arguments"] ?? screen.asked;
  const { city, perks, sources } = asked ?? {};
  return {
    visit,
    shopper: { city, perks, sources },
    answer: asked && ((offer, key) => answer(screen, asked, offer, key)),
  };
}

async function visit(tool, asked) {
  const screen = { asked };
  change(() => screens.push(screen));
  screen.result = await callTool(tool, asked);
  if (screens.at(-1) === screen) render();
}

// Some clients send a list as JSON text.
const listOf = (value) => present([/^\s*\[\s*["\]]/.test(value) ? JSON.parse(value) : value]);

// `key` is "accept" or "reject". The tool keeps no answers, so each call has all that were given so far.
async function answer(screen, asked, offer, key) {
  const wider = { ...asked, [key]: [...listOf(asked[key]), offer.url] };
  screen.busy = true;
  render();
  const result = await callTool("compare_prices", wider);
  Object.assign(screen, { busy: false, problem: null });
  if (!screens.includes(screen)) return;
  if (result.isError) change(() => (screen.problem = result));
  else settled(screen, { asked: wider, result, earlier: screen });
}

function settled(screen, next) {
  change(() => (screens[screens.indexOf(screen)] = next));
  tellAssistant(next.result);
}
