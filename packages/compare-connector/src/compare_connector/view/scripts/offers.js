// One offer, in a row or at the head of a page. `result` is the answer that it is part of.
const isAnySite = (offer) => embedded.anySite.includes(offer.source);
const shopName = (offer) => (isAnySite(offer) && offer.site) || label(offer.source);
const photoOf = (offer) => photo(!isAnySite(offer) && offer.image); // a stranger's site is not told of the visit
const perUnit = (offer) => offer.unit_price && `${money(offer.unit_price, offer.currency)}/${label(offer.unit)}`;

// A conditional price never stands apart from its condition.
function onCondition(figure, offer) {
  const condition = offer.price_condition ?? "conditional";
  const own = `${offer.source}.${condition}`;
  return el("span.conditional", figure, " ", el("span.condition", label(hasLabel(own) ? own : condition)));
}

// The bold figure is the one that ranks.
function prices(offer, result) {
  const sum = (value) => value && money(value, offer.currency);
  const aside = (content) => content && el("span.muted", content);
  const pays = sum(offer.my_price ?? offer.price);
  const byUnit = result.rank_by === "unit_price" && perUnit(offer);
  const bold = pays && el("span.price", byUnit || pays);
  const others = aside(byUnit ? pays && label("perPack", pays) : perUnit(offer));
  if (offer.my_price)
    return [onCondition(bold, offer), others, aside(offer.price && label("ordinary", sum(offer.price)))];
  const conditional = offer.conditional_price && onCondition(sum(offer.conditional_price), offer);
  return [bold, others, aside(conditional), aside(!pays && label(conditional ? "noOrdinary" : "noPrice"))];
}

function rating({ rating, review_count }) {
  return rating && `★\u00a0${number(rating)}${review_count ? `\u00a0(${number(review_count)})` : ""}`;
}

const seller = (offer) =>
  offer.seller_rating
    ? label("ratedSeller", offer.seller ?? label("seller"), number(offer.seller_rating))
    : offer.seller;

function delivery(offer) {
  const days = offer.delivery_days === 0 ? label("sameDay") : offer.delivery_days && label("days", offer.delivery_days);
  const fee = offer.delivery_fee && money(offer.delivery_fee, offer.currency);
  return (days || fee) && label("delivery", present([days, fee]).join(", "));
}

function facts(offer, result) {
  const colour = !offer.title?.toLowerCase().includes(offer.colour?.toLowerCase()) && offer.colour;
  return inline(
    ".muted",
    el("span.shop", shopName(offer)),
    citiesOf(result).length > 1 && offer.region && el("span.tag.plain", offer.region),
    colour || offer.chosen?.title,
    offer.variant,
    rating(offer),
    seller(offer),
    delivery(offer),
    offer.customs_duty && label("duty", money(offer.customs_duty, offer.currency)),
    offer.min_order > 1 && label("minOrder", offer.min_order),
    offer.in_stock === false && label("sold_out"),
    offer.original && el("span.tag.good", label("original")),
    offer.sponsored && el("span.tag.plain", label("advert")),
    !offer.question && offer.verdict !== "match" && offer.reason,
  );
}

function offerRow(offer, result, ...more) {
  const about = el("div.about", link(".title", offer.url, offer.title), facts(offer, result), more);
  return el("li.offer", photoOf(offer), about, el("div.cost", prices(offer, result)));
}

function briefRow(offer, result) {
  const about = el("div.about", link(".title", offer.url, offer.title), facts(offer, result));
  return el("li.offer.brief", about, el("div.cost", prices(offer, result)));
}

function lead(offer, result, tag) {
  const struck = offer.old_price && !result.rank_by && el("s", money(offer.old_price, offer.currency));
  const [first, ...rest] = present(prices(offer, result));
  const cautions = sentences(".notes.cautions", result.cautions);
  const about = el("div.stack", tag, inline("", first, struck, rest), cautions);
  const title = el("div.stack.name", link(".title", offer.url, offer.title ?? offer.id), facts(offer, result));
  return el("div.lead", photoOf(offer), about, title);
}

const openButton = (offer) => isHttps(offer.url) && link(".button", offer.url, label("open", shopName(offer)));

// `answer` is given only where the page can call the tool again.
function unsureRow(offer, result, answer) {
  const choice = (key) => button(label(key), () => answer(offer, key));
  const buttons = answer && offer.url && inline("", choice("accept"), choice("reject"));
  return offerRow(offer, result, el("p.question", sentence(offer.question)), buttons);
}
