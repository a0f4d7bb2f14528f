function offerRow(offer, brief) {
  const about = el("div", link(".title", offer.url, offer.title), facts(offer));
  return el(brief ? "li.offer.brief" : "li.offer", !brief && photo(offer.image), about, el("div.cost", prices(offer)));
}

function offerList(heading, offers, brief = true) {
  const rows = present([offers]).map((offer) => offerRow(offer, brief));
  return rows.length > 0 && el("section", el("h2", heading), el("ul", rows));
}

function winnerCard(comparison, showChart) {
  const { cheapest, items, history, saving } = comparison;
  const pays = (offer) => offer.my_price ?? offer.price;
  const byUnit = items.some((offer) => pays(offer) < pays(cheapest));
  return el(
    "section.hero.winner.stack",
    lead(cheapest, el("p", el("span.tag.good", byUnit ? label("cheapestPer", label(cheapest.unit)) : label("cheapest")))),
    saving && el("p", label("saving", money(saving))),
    history && standing(history, cheapest),
    el("p.facts", openButton(cheapest), showChart && history && button(label("chart"), () => showChart(cheapest))),
  );
}

function failures(sources) {
  const rows = sources.filter((source) => !source.ok || source.cut_short).map(({ source, ok, error }) =>
    el("li", el("b", label(ok ? "cutShort" : "unheard", label(source))), error && el("p", `${error.message} ${error.next_step}`)),
  );
  return rows.length > 0 && el("ul.failures", rows);
}

function setAside(groups) {
  const total = groups.reduce((sum, group) => sum + group.count, 0);
  const lists = groups.map((group) => {
    const sample = !group.items && group.count > 1 ? ` · ${label("example")}` : "";
    return offerList(`${label(group.verdict)}: ${group.count}${sample}`, group.items ?? group.example);
  });
  return total > 0 && el("details.excluded", el("summary", label("excluded", total)), lists);
}

// `showChart` is given only where the host lets the page call price_history.
function comparisonView(comparison, showChart) {
  const { cheapest, unsure, items, sources } = comparison;
  const answered = sources.filter((source) => source.ok);
  const noWinner = unsure?.length ? "unconfirmed" : answered.length ? "nothing" : "silence";
  const regions = [...new Set(present(answered.map((source) => source.region)))].join(", ");
  const counts = [label("matches", comparison.matches), label("answered", answered.length, sources.length), regions];
  const about = el("p.facts.muted", sampleTag(comparison), present(counts).map((count) => el("span", count)));
  const isNew = (offer) => !items.some((item) => item.url === offer.url && item.price === offer.price);
  const aside = (key) => present([comparison[key]]).some(isNew) && offerList(label(key), comparison[key]);
  return [
    el("header", el("h1", comparison.query), about),
    cheapest ? winnerCard(comparison, showChart) : el("p.hero", label(noWinner)),
    offerList(label("unsure"), unsure, false),
    failures(sources),
    notes(comparison),
    offerList(label("others"), cheapest ? items.slice(1) : items, false),
    ["best_conditional", "by_variant", "nearest", "other_currency"].map(aside),
    setAside(comparison.excluded),
  ];
}
