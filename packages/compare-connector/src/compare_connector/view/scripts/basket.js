const lineName = (line) => `${line.line}. ${line.query ?? ""}`;

function purchaseRow(purchase, basket) {
  const { quantity, alternative: other } = purchase;
  const each = `${quantity} × ${money(purchase.price)}`;
  const about = el(
    "div.about",
    el("b", lineName(purchase)),
    link(".title", purchase.url, purchase.title),
    facts(purchase, basket),
    sentences(".notes", present([purchase.note])),
    other &&
      inline(
        ".muted",
        label("or", money(other.total), other.quantity),
        shopName(other),
        link("", other.url, other.title),
      ),
  );
  const detail = purchase.price_condition ? onCondition(each, purchase) : purchase.price !== purchase.total && each;
  const asides = present([detail, perUnit(purchase)]).map((content) => el("span.muted", content));
  return el("li.offer", photoOf(purchase), about, el("div.cost", el("span.price", money(purchase.total)), asides));
}

// A total says how many lines it is for, since some may be missing from it.
function totalCard(classes, tag, plan, bought, lines, ...more) {
  const delivered = plan.delivery && label("withDelivery", money(plan.delivery));
  const count = el(bought < lines ? "span.tag.warn" : "span", label("lines", bought, lines));
  const total = inline("", el("span.price.total", money(plan.total)), count, delivered);
  return el(`li.hero.stack${classes}`, el("p", tag), total, more);
}

function plans(basket, lines) {
  const { split, single } = basket;
  const cheapest = totalCard(".winner", el("span.tag.good", label("split")), split, split.items.length, lines);
  if (!single) return el("ul.alternatives", cheapest);
  const extra = single.extra_cost ? `+${money(single.extra_cost)}` : label("samePrice");
  const difference = el("p", single.missing ? label("lacks", single.missing.join(", ")) : extra);
  const tag = el("span.tag.own", label("single", shopName(single)));
  const bought = split.items.length - (single.missing?.length ?? 0);
  return el("ul.alternatives", cheapest, totalCard("", tag, single, bought, lines, difference));
}

function unbought(basket) {
  const rows = ["pending", "not_checked", "not_found"].flatMap((key) =>
    present([basket[key]]).map((line) =>
      el("li", el("b", `${lineName(line)}: ${label(key)}`), el("p", sentence(line.reason))),
    ),
  );
  return rows.length > 0 && el("ul.failures", rows);
}

function basketView(basket) {
  const { split, single, unsure = [] } = basket;
  const all = present([split?.items, unsure, basket.pending, basket.not_checked, basket.not_found]);
  const queries = new Map(all.map((line) => [line.line, line.query]));
  const instead = single?.instead.map((purchase) =>
    purchaseRow({ query: queries.get(purchase.line), ...purchase }, basket),
  );
  const doubts = (line) =>
    section(
      label("maySuit", lineName(line)),
      line.offers.map((offer) => unsureRow(offer, basket)),
    );
  return [
    heading(label("basket"), basket),
    split && plans(basket, queries.size),
    unbought(basket),
    notes(basket),
    section(
      label("purchases"),
      split?.items.map((purchase) => purchaseRow(purchase, basket)),
    ),
    unsure.map(doubts),
    instead?.length > 0 && el("details", el("summary", label("instead", shopName(single))), el("ul", instead)),
  ];
}
