// Each label is [Russian, English]. The shops' titles come with the page.
const LABELS = {
  waiting: ["Сравниваем цены…", "Looking at prices…"],
  cancelled: ["Запрос отменён.", "The request was cancelled."],
  failed: ["Не получилось.", "That did not work."],
  sample: ["Демо-данные", "Sample data"],
  matches: ["Подходит: {}", "Matches: {}"],
  answered: ["Ответили: {} из {}", "Answered: {} of {}"],
  cheapest: ["Дешевле всего", "Cheapest"],
  cheapestPer: ["Дешевле всего за {}", "Cheapest per {}"],
  today: ["сегодня", "today"],
  nothing: ["Точного совпадения с известной ценой нет.", "No exact match with a known price."],
  unconfirmed: ["Точное совпадение не подтверждено, но есть похожие предложения.", "No offer is confirmed, but some may be it."],
  unsure: ["Возможно, тот же товар: проверьте", "May be the same product: check it"],
  silence: ["Ни один магазин не ответил. Это не значит, что товара нет.", "No shop answered. It may still be on sale."],
  open: ["Открыть: {}", "Open at {}"],
  chart: ["График цены", "Price chart"],
  back: ["← К сравнению", "← Back to the comparison"],
  saving: ["На {} дешевле, чем по вашей ссылке", "{} less than at your link"],
  others: ["Другие предложения", "Other offers"],
  best_conditional: ["Дешевле при условии", "Cheaper on a condition"],
  by_variant: ["Самое дешёвое в каждом варианте", "Cheapest of each variant"],
  nearest: ["Ближайшее", "Nearest"],
  other_currency: ["В другой валюте, вне сравнения", "In another currency, not ranked"],
  excluded: ["Отсеяно: {}", "Set aside: {}"],
  example: ["самое дешёвое из них", "the cheapest of them"],
  unheard: ["{}: нет ответа, там может быть дешевле", "{}: no answer, it may be cheaper there"],
  cutShort: ["{}: ответ неполный, там может быть дешевле", "{}: not read in full, it may be cheaper there"],
  delivery: ["доставка {}", "delivery {}"],
  duty: ["пошлина {}", "duty {}"],
  minOrder: ["от {} шт.", "at least {}"],
  noPrice: ["цена неизвестна", "price unknown"],
  ordinary: ["без условий {}", "{} for anyone"],

  kg: ["кг", "kg"],
  l: ["л", "l"],
  piece: ["шт.", "piece"],

  card: ["{} по карте", "{} with the card"],
  wallet: ["{} с кошельком", "{} with the wallet"],
  club: ["{} в клубе", "{} for members"],
  promo_code: ["{} с промокодом", "{} with a code"],
  online_payment: ["{} онлайн", "{} paid online"],
  bonus: ["{} с бонусами", "{} with bonuses"],
  subsidy: ["{} с субсидией", "{} subsidised"],
  conditional: ["{} при условии", "{} on a condition"],

  variant: ["Другой вариант", "Another variant"],
  accessory: ["Аксессуары", "Accessories"],
  used: ["Б/у и восстановленные", "Used or refurbished"],
  replica: ["Копии", "Replicas"],
  other: ["Другие товары", "Other goods"],
  delisted: ["Сняты с продажи", "No longer listed"],
  sold_out: ["Нет в наличии", "Sold out"],
  unpriced: ["Без цены", "No price"],
  filtered: ["Не прошли фильтр", "Filtered out"],
  no_quantity: ["Не указано количество", "No quantity"],

  lowest: ["Самая низкая цена", "The lowest price seen"],
  low: ["Ниже обычной", "Lower than usual"],
  usual: ["Обычная цена", "The usual price"],
  high: ["Выше обычной", "Higher than usual"],
  too_little_data: ["Мало данных для оценки", "Too little data to judge"],
  no_price_today: ["Сегодня цены нет", "No price today"],
  since: ["по данным с {}", "since {}"],
  lowestFigure: ["Минимум", "Lowest"],
  usualFigure: ["Обычно", "Usually"],
  highestFigure: ["Максимум", "Highest"],
  oldSeen: ["Зачёркнутая цена {} действительно была.", "The struck-out {} really was charged."],
  oldUnseen: ["Зачёркнутая цена {} за это время не встречалась.", "The struck-out {} was not seen in that time."],
  points: ["Все точки: {}", "All points: {}"],
  rynok_card: ["Карточка товара", "The product's page"],
  rynok_listing: ["Поиск", "Search results"],
  site: ["{}: средняя за неделю, без региона", "{}: weekly average, no region"],
};

let language = "en";

function setLanguage(locale) {
  language = /^ru\b/i.test(locale ?? "") ? "ru" : "en";
  document.documentElement.lang = language;
}

function label(key, ...values) {
  const template = Object.hasOwn(LABELS, key) ? LABELS[key][language === "ru" ? 0 : 1] : String(key);
  return template.replaceAll("{}", () => values.shift());
}

function money(value, currency) {
  const minimumFractionDigits = Number.isInteger(value) ? 0 : 2;
  return `${value.toLocaleString(language, { minimumFractionDigits })}\u00a0${currency === "CNY" ? "¥" : "₽"}`;
}

function day(date, year) {
  return new Date(date).toLocaleDateString(language, { day: "numeric", month: "short", year, timeZone: "UTC" });
}
