// `labels` has a table for each language that the page may speak: both, unless RYNOK_LANG names one.
const embedded = JSON.parse(document.getElementById("result").textContent);
const DAY = 864e5;
let language;

function setLanguage(locale) {
  const wanted = /^ru\b/i.test(locale ?? "") ? "ru" : "en";
  language = wanted in embedded.labels ? wanted : embedded.language;
  document.documentElement.lang = language;
}

const hasLabel = (key) => Object.hasOwn(embedded.labels[language], key);

function label(key, ...values) {
  const template = hasLabel(key) ? embedded.labels[language][key] : String(key);
  return template.replaceAll("%s", () => values.shift());
}

const number = (value) => value.toLocaleString(language);

function money(value, currency = "RUB") {
  const minimumFractionDigits = Number.isInteger(value) ? 0 : 2;
  const sign = { RUB: "₽", CNY: "¥" }[currency] ?? currency;
  return `${value.toLocaleString(language, { minimumFractionDigits })}\u00a0${sign}`;
}

function day(date, year) {
  return new Date(date).toLocaleDateString(language, { day: "numeric", month: "short", year, timeZone: "UTC" });
}

const moment = (time) => new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

// Nothing for the first day.
function age(time) {
  const days = Math.floor((Date.now() - Date.parse(time)) / DAY);
  return days > 0 && new Intl.RelativeTimeFormat(language).format(-days, "day");
}
