// `labels` has a table for each language that the page may speak: both, unless RYNOK_LANG names one.
const { labels, language: serversLanguage, result: saved } = JSON.parse(document.getElementById("result").textContent);
let language;

function setLanguage(locale) {
  const wanted = /^ru\b/i.test(locale ?? "") ? "ru" : "en";
  language = wanted in labels ? wanted : serversLanguage;
  document.documentElement.lang = language;
}

function label(key, ...values) {
  const template = Object.hasOwn(labels[language], key) ? labels[language][key] : String(key);
  return template.replaceAll("%s", () => values.shift());
}

function money(value, currency) {
  const minimumFractionDigits = Number.isInteger(value) ? 0 : 2;
  return `${value.toLocaleString(language, { minimumFractionDigits })}\u00a0${currency === "CNY" ? "¥" : "₽"}`;
}

function day(date, year) {
  return new Date(date).toLocaleDateString(language, { day: "numeric", month: "short", year, timeZone: "UTC" });
}
