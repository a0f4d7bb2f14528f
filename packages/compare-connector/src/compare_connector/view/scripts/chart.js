const CHART = { height: 210, left: 54, right: 10, top: 10, bottom: 24 };

const seriesOf = (point) => (point.origin.startsWith("rynok_") ? point.origin : "site");
const originName = (point, history) => label(seriesOf(point), shopName(history));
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

// The ends of the points, from left to right. The reader picks among these.
function marksOf(history) {
  const marks = history.items.flatMap((point) => present([point.date, point.until]).map((date) => ({ date, point })));
  return marks.sort((one, other) => one.date.localeCompare(other.date));
}

function scales(history, marks, width) {
  const to = Date.parse(marks.at(-1).date);
  const from = Math.min(Date.parse(marks[0].date), to - 7 * DAY);
  const ticks = priceTicks(present([history.items.map((point) => point.price), history.history.usual]));
  const [right, floor] = [width - CHART.right, CHART.height - CHART.bottom];
  const x = (date) => CHART.left + ((new Date(date) - from) / (to - from)) * (right - CHART.left);
  const y = (price) => floor - ((price - ticks[0]) / (ticks.at(-1) - ticks[0])) * (floor - CHART.top);
  return { width, from, to, ticks, right, floor, x, y };
}

function plot(history, marks, { width, from, to, ticks, right, x, y }) {
  const rule = (kind, price) => svg("line", { class: kind, x1: CHART.left, x2: right, y1: y(price), y2: y(price) });
  const dot = ({ date, point }) => svg("circle", { cx: x(date), cy: y(point.price), r: 3 });
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${CHART.height}`, "aria-hidden": true },
    ticks.map((tick) => [
      rule("grid", tick),
      svg("text", { x: CHART.left - 6, y: y(tick) + 4, "text-anchor": "end" }, number(tick)),
    ]),
    ["start", "middle", "end"].map((anchor, index) => {
      const time = from + Math.round(((to - from) / DAY / 2) * index) * DAY;
      return svg("text", { x: x(time), y: CHART.height - 6, "text-anchor": anchor }, day(time));
    }),
    history.history.usual && rule("usual", history.history.usual),
    [...Map.groupBy(history.items, seriesOf)].map(([name, points]) => {
      const dots = marks.filter((mark) => points.includes(mark.point)).map(dot);
      return svg("g", { class: name }, seriesLines(points, name, x, y), dots);
    }),
  );
}

// A finger aims at a date, so height counts for little: it only tells apart the marks of one day.
function nearestMark(marks, { x, y }, left, top) {
  const distances = marks.map(({ date, point }) => Math.abs(x(date) - left) + Math.abs(y(point.price) - top) / 20);
  return distances.indexOf(Math.min(...distances));
}

function legend(history) {
  const names = new Map(history.items.map((point) => [seriesOf(point), originName(point, history)]));
  const usual = history.history.usual && el("span.rynok_listing", `┄ ${label("usualFigure")}`);
  return el(
    "figcaption.facts",
    [...names].map(([series, name]) => el(`span.${series}`, `● ${name}`)),
    usual,
  );
}

// Drawn at its real width, so that the text keeps its size on a phone. To a screen reader it is a slider of dates.
function chart(history) {
  const marks = marksOf(history);
  const slider = { tabindex: 0, role: "slider", "aria-label": label("chart"), "aria-valuemax": marks.length - 1 };
  const [frame, readout, marker] = [
    withAttributes(el("div.plot"), slider),
    el("p.facts.readout"),
    svg("g", { class: "marker" }),
  ];
  let [picked, scale] = [marks.length - 1, null];

  function pick(index) {
    picked = Math.min(Math.max(index, 0), marks.length - 1);
    const { date, point } = marks[picked];
    const said = [money(point.price, history.currency), day(date, "numeric"), originName(point, history)];
    const [x, y] = [scale.x(date), scale.y(point.price)];
    readout.replaceChildren(el("span.price", said[0]), el("span", said[1]), el("span.muted", said[2]));
    marker.replaceChildren(
      svg("line", { x1: x, x2: x, y1: CHART.top, y2: scale.floor }),
      svg("circle", { cx: x, cy: y, r: 6 }),
    );
    withAttributes(frame, { "aria-valuenow": picked, "aria-valuetext": said.join(", ") });
  }

  function draw() {
    if (!frame.clientWidth) return;
    scale = scales(history, marks, frame.clientWidth);
    frame.replaceChildren(plot(history, marks, scale));
    frame.firstChild.append(marker);
    pick(picked);
  }

  frame.onpointerdown = frame.onpointermove = ({ clientX, clientY }) => {
    const { left, top } = frame.getBoundingClientRect();
    if (scale) pick(nearestMark(marks, scale, clientX - left, clientY - top));
  };
  frame.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!step || !scale) return;
    event.preventDefault();
    pick(picked + step);
  };
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(frame);
  return el("figure.chart", readout, frame, legend(history));
}
