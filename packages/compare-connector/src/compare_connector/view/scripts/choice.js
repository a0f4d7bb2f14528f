function specs(model, names = []) {
  const spec = (name) => el("div", el("dt", name), el("dd", model.specs?.[name] ?? "—"));
  return model.specs && el("dl.specs", names.map(spec));
}

function modelCard(model, place, choice, actions) {
  const { cheapest, price_range: range } = model;
  const compare = () => actions.visit("compare_prices", { ...actions.shopper, query: cheapest.url });
  const offers = range && label("offers", model.offers, money(range[0]), money(range[1]));
  return el(
    `li.hero.stack.model${place === 1 && model.rating ? ".winner" : ""}`,
    inline("", el("h2", `${place}. ${model.model}`), el("b", rating(model) || label("unrated"))),
    el("ul", offerRow({ ...cheapest, rating: null }, choice)),
    sentences(".notes", model.warnings),
    specs(model, choice.spec_names),
    inline(".muted", actions.visit && cheapest.url && button(label("compare"), compare), offers),
  );
}

function choiceView(choice, actions) {
  const budget = [
    ["from", choice.price_min],
    ["upTo", choice.price_max],
  ].filter(([, sum]) => sum);
  const title = [choice.query, ...budget.map(([key, sum]) => label(key, money(sum)))].join(" ");
  const cards = choice.items.map((model, index) => modelCard(model, index + 1, choice, actions));
  return [
    heading(title, choice, label("models", choice.models)),
    cards.length > 0
      ? [el("p.muted", label("ranking")), el("ol.stack", cards)]
      : el("section.hero.stack", noAnswer(choice, "noModels")),
    failures(choice),
    notes(choice),
    setAside(choice),
  ];
}
