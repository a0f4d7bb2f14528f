const TONES = { lowest: "good", low: "good", high: "bad" };

function standing(judged, offer) {
  const sum = (value) => money(value, offer.currency);
  const figure = (name) => el("div", el("dt", label(`${name}Figure`)), el("dd", sum(judged[name])));
  const verdict = el(`span.tag.${TONES[judged.verdict] ?? "plain"}`, label(judged.verdict));
  const since = judged.since && el("span.muted", label("since", day(judged.since, "numeric")));
  const discount = judged.old_price_seen !== undefined && offer.old_price;
  return el(
    "div.stack.standing",
    inline("", el("h2", label("history")), verdict, since),
    judged.usual && el("dl.figures", ["lowest", "usual", "highest"].map(figure)),
    discount && el("p", label(judged.old_price_seen ? "oldSeen" : "oldUnseen", sum(offer.old_price))),
  );
}

function pointRow(point, history) {
  const when = el("div", dates(point), el("p.muted", originName(point, history)));
  return el("li.offer.brief", when, el("span.price", money(point.price, history.currency)));
}

function historyView(history) {
  const { items } = history;
  const rows = items.map((point) => pointRow(point, history)).reverse();
  return [
    inline(".muted", stamp(history), history.region),
    el("section.hero.stack", lead(history, history), standing(history.history, history)),
    items.length > 0 && chart(history),
    notes(history),
    items.length > 0 && el("details", el("summary", label("points", items.length)), el("ul", rows)),
  ];
}
