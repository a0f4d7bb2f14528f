// Outside text only ever becomes a text node, and an outside address only an https link or photo.
const present = (children) => children.flat(Infinity).filter(Boolean);

function el(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...present(children));
  return node;
}

const isHttps = (url) => /^https:\/\/\S+$/.test(url ?? "");

function link(classes, url, text) {
  if (!isHttps(url)) return el(`span${classes}`, text);
  return Object.assign(el(`a${classes}`, text), { href: url, target: "_blank", rel: "noopener noreferrer" });
}

function button(text, onclick) {
  return Object.assign(el("button.button", text), { onclick });
}

function photo(url) {
  const outline = "M12 2 3 7v10l9 5 9-5V7zM3 7l9 5 9-5M12 12v10";
  const parcel = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: outline }));
  if (!isHttps(url)) return el("div.photo", parcel);
  const image = Object.assign(el("img"), { alt: "", loading: "lazy", src: url });
  image.onerror = () => image.replaceWith(parcel);
  return el("div.photo", image);
}

// The large figure is what the reader pays. A conditional price never stands without its condition.
function prices(offer) {
  const sum = (value) => money(value, offer.currency);
  const condition = offer.price_condition ?? "conditional";
  const conditional = offer.conditional_price && el("span.muted", label(condition, sum(offer.conditional_price)));
  const perUnit = offer.unit_price && el("span.muted", `${sum(offer.unit_price)}/${label(offer.unit)}`);
  if (offer.my_price) {
    const perk = label(condition, "").trim();
    const ordinary = offer.price && el("span.muted", label("ordinary", sum(offer.price)));
    return [el("span.price", sum(offer.my_price)), el("span.muted", perk), ordinary, perUnit];
  }
  const missing = !offer.price && !conditional && el("span.muted", label("noPrice"));
  return [offer.price && el("span.price", sum(offer.price)), perUnit, conditional, missing];
}

function facts(offer) {
  const reviews = offer.review_count ? ` (${offer.review_count.toLocaleString(language)})` : "";
  const items = [
    offer.rating && `★ ${offer.rating.toLocaleString(language)}${reviews}`,
    offer.seller,
    offer.region,
    offer.variant,
    offer.in_stock === false && label("sold_out"),
    offer.delivery_fee && label("delivery", money(offer.delivery_fee, offer.currency)),
    offer.customs_duty && label("duty", money(offer.customs_duty, offer.currency)),
    offer.min_order > 1 && label("minOrder", offer.min_order),
    offer.question ?? (offer.verdict !== "match" && offer.reason),
  ];
  return el("p.facts.muted", el("span.shop", label(offer.source)), present(items).map((item) => el("span", item)));
}

function lead(offer, tag) {
  const struck = offer.old_price && el("s", money(offer.old_price, offer.currency));
  const [first, ...rest] = present(prices(offer));
  const title = link(".title", offer.url, offer.title ?? offer.id);
  const about = el("div.stack", tag, el("p.facts", first, struck, rest), title, facts(offer));
  return el("div.lead", photo(offer.image), about);
}

function openButton(offer) {
  return isHttps(offer.url) && link(".button", offer.url, label("open", label(offer.source)));
}

function sampleTag(result) {
  return result.sample_data && el("span.tag.warn", label("sample"));
}

function notes(result) {
  const shown = result.warnings ?? [];
  return shown.length > 0 && el("ul.notes", shown.map((warning) => el("li", warning)));
}
