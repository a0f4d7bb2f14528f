const ASIDE = ["unstated", "by_variant", "nearest", "other_currency"];

function perkOffer(comparison) {
  const offer = comparison.best_conditional;
  if (!offer) return null;
  const sum = money(offer.conditional_price, offer.currency);
  const figure = el("span.price", comparison.rank_by === "unit_price" ? label("perPack", sum) : sum);
  const isWinner = offer.url === comparison.cheapest?.url;
  const which = isWinner
    ? label("sameOffer")
    : [el("span.shop", shopName(offer)), link(".title", offer.url, offer.title)];
  return el("div.perk", el("h2", label("best_conditional")), inline("", onCondition(figure, offer), which));
}

function winnerCard(comparison, actions) {
  const { cheapest, history, saving } = comparison;
  const rank = comparison.rank_by === "unit_price" ? label("cheapestPer", label(cheapest.unit)) : label("cheapest");
  const chart = () => actions.visit("price_history", { ...productOf(cheapest), city: cheapest.region });
  return el(
    "section.hero.winner.stack",
    lead(cheapest, comparison, el("p", el("span.tag.good", rank))),
    saving && el("p", label("saving", money(saving))),
    inline("", openButton(cheapest), actions.visit && history && button(label("chart"), chart)),
    perkOffer(comparison),
    history && standing(history, cheapest),
  );
}

const productOf = (offer) => ({ product: offer.url ?? offer.id, source: offer.source });

// One offer may be both the fastest and the safest.
function alternatives(comparison) {
  const kinds = ["fastest", "safest"].filter((kind) => comparison[kind]);
  const groups = Map.groupBy(kinds, (kind) => `${comparison[kind].url} ${comparison[kind].price}`);
  const cards = [...groups.values()].map((same) => {
    const offer = comparison[same[0]];
    const unit = comparison.rank_by === "unit_price" ? `/${label(offer.unit)}` : "";
    const extra = offer.extra_cost
      ? `+${money(offer.extra_cost)}${unit}`
      : offer.extra_cost === 0 && label("samePrice");
    return el(
      "li.hero.stack",
      inline(
        "",
        same.map((kind) => el("span.tag.own", label(kind))),
        extra && el("b", extra),
      ),
      inline("", prices(offer, comparison)),
      link(".title", offer.url, offer.title),
      facts(offer, comparison),
      sentences(".muted", present(same.map((kind) => comparison[kind].basis))),
    );
  });
  return cards.length > 0 && el("ul.alternatives", cards);
}

function comparisonView(comparison, actions) {
  const { cheapest, unsure, items } = comparison;
  const isFiltered = comparison.excluded.some((group) => group.verdict === "filtered");
  const headline = unsure.length > 0 && !isFiltered ? "unconfirmed" : "nothing";
  const isNew = (offer) => !items.some((item) => item.url === offer.url && item.price === offer.price);
  const aside = (key) =>
    comparison[key]?.some(isNew) &&
    section(
      label(key),
      comparison[key].map((offer) => briefRow(offer, comparison)),
    );
  return [
    heading(comparison.query, comparison, label("matches", comparison.matches)),
    cheapest
      ? winnerCard(comparison, actions)
      : el("section.hero.stack", noAnswer(comparison, headline), perkOffer(comparison)),
    section(
      label("unsure"),
      unsure.map((offer) => unsureRow(offer, comparison, actions.answer)),
    ),
    failures(comparison),
    alternatives(comparison),
    notes(comparison),
    section(
      label("others"),
      items.slice(cheapest ? 1 : 0).map((offer) => offerRow(offer, comparison)),
    ),
    ASIDE.map(aside),
    setAside(comparison),
  ];
}
