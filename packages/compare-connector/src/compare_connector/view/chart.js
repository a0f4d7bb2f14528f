const CHART = { height: 210, left: 54, right: 10, top: 10, bottom: 24 };
const DAY = 864e5;

const seriesOf = (point) => (point.origin.startsWith("rynok_") ? point.origin : "site");
const originName = (point, history) => label(seriesOf(point), label(history.source));
const dates = (point) => day(point.date, "numeric") + (point.until ? ` – ${day(point.until, "numeric")}` : "");

// Round steps that cover the prices, with some room around a price that never moved.
function priceTicks(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max(high - low, high * 0.04) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
  const [first, last] = [Math.ceil(low / step) - 1, Math.floor(high / step) + 1];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

// Solid where the price was seen, dashed across the days between our own sightings.
function seriesLines(points, name, x, y) {
  const start = (point) => `${x(point.date)} ${y(point.price)}`;
  const end = (point) => `${x(point.until ?? point.date)} ${y(point.price)}`;
  if (name === "site") return svg("path", { d: `M${points.map(start).join("L")}` });
  const gaps = points.slice(1).map((point, index) => `M${end(points[index])}L${start(point)}`);
  return [
    svg("path", { class: "gap", d: gaps.join("") }),
    svg("path", { d: points.map((point) => `M${start(point)}L${end(point)}`).join("") }),
  ];
}

function plot(history, width) {
  const { items } = history;
  const times = items.flatMap((point) => [point.date, point.until ?? point.date]).map(Date.parse);
  const to = Math.max(...times);
  const from = Math.min(...times, to - 7 * DAY);
  const ticks = priceTicks(present([items.map((point) => point.price), history.history.usual]));
  const [right, floor] = [width - CHART.right, CHART.height - CHART.bottom];
  const x = (date) => CHART.left + ((new Date(date) - from) / (to - from)) * (right - CHART.left);
  const y = (price) => floor - ((price - ticks[0]) / (ticks.at(-1) - ticks[0])) * (floor - CHART.top);
  const rule = (kind, price) => svg("line", { class: kind, x1: CHART.left, x2: right, y1: y(price), y2: y(price) });
  const dot = (point) => (date) => {
    const hint = `${money(point.price, history.currency)} · ${dates(point)} · ${originName(point, history)}`;
    return svg("circle", { cx: x(date), cy: y(point.price), r: 3 }, svg("title", {}, hint));
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${CHART.height}`, role: "img", "aria-label": label("chart") },
    ticks.map((tick) => [
      rule("grid", tick),
      svg("text", { x: CHART.left - 6, y: y(tick) + 4, "text-anchor": "end" }, tick.toLocaleString(language)),
    ]),
    ["start", "middle", "end"].map((anchor, index) => {
      const time = from + Math.round(((to - from) / DAY / 2) * index) * DAY;
      return svg("text", { x: x(time), y: CHART.height - 6, "text-anchor": anchor }, day(time));
    }),
    history.history.usual && rule("usual", history.history.usual),
    [...new Set(items.map(seriesOf))].map((name) => {
      const points = items.filter((point) => seriesOf(point) === name);
      const dots = points.map((point) => present([point.date, point.until]).map(dot(point)));
      return svg("g", { class: name }, seriesLines(points, name, x, y), dots);
    }),
    history.price &&
      history.in_stock !== false &&
      svg("text", { class: "today", x: right + 4, y: y(history.price) + 17, "text-anchor": "end" }, label("today")),
  );
}

// Drawn at its real width, so that the text keeps its size on a phone.
function chart(history) {
  const frame = el("div");
  const draw = () => frame.clientWidth && frame.replaceChildren(plot(history, frame.clientWidth));
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(frame);
  const names = new Map(history.items.map((point) => [seriesOf(point), originName(point, history)]));
  const legend = [...names].map(([series, name]) => el(`span.${series}`, `● ${name}`));
  const usual = history.history.usual && el("span.rynok_listing", `┄ ${label("usual")}`);
  return el("figure.chart", frame, el("figcaption.facts", legend, usual));
}
