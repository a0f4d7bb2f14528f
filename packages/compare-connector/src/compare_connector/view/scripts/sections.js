// What several kinds of result have in common.
function citiesOf(result) {
  const placed = [result.sources, result.items, result.unsure, result.split?.items];
  return [...new Set(present(present(placed).map((each) => each.region)))];
}

// A page may be opened long after it was made.
function stamp(result) {
  const old = age(result.read_at);
  return [
    result.sample_data && el("span.tag.warn", label("sample")),
    result.read_at && el("span.stamp", label("readAt", moment(result.read_at))),
    old && el("span.tag.warn", label("outdated", old)),
  ];
}

const isWhole = (source) => source.ok && !source.partial;

function heading(title, result, ...counts) {
  const { sources } = result;
  const partial = present([sources]).filter((source) => source.ok && !isWhole(source)).length;
  const coverage = sources && [
    label("answered", sources.filter(isWhole).length, sources.length),
    partial > 0 && el("span.tag.warn", label("inPart", partial)),
  ];
  return el("header", el("h1", title), inline(".muted", stamp(result), counts, coverage, citiesOf(result).join(", ")));
}

function noAnswer(result, headline) {
  const anyone = result.sources.some((source) => source.ok);
  return [el("h2", label(anyone ? headline : "silence")), anyone && sentences(".causes", result.why_none)];
}

function failures({ sources }) {
  const rows = sources
    .filter((source) => !isWhole(source))
    .map(({ source, ok, error }) => {
      const cause = error && el("p", sentence(present([error.message, error.next_step]).join(" ")));
      return el("li", el("b", label(ok ? "cutShort" : "unheard", label(source))), cause);
    });
  return rows.length > 0 && el("ul.failures", rows);
}

const notes = (result) => sentences(".notes", result.warnings);

function setAside(result) {
  const total = result.excluded.reduce((sum, group) => sum + group.count, 0);
  const groups = result.excluded.map((group) => {
    const sample = group.example && group.count > 1 ? ` · ${label("example")}` : "";
    const rows = present([group.items ?? group.example]).map((offer) => briefRow(offer, result));
    return el("section", el("h2", `${label(group.verdict)}: ${group.count}${sample}`), el("ul", rows));
  });
  return total > 0 && el("details.excluded", el("summary", label("excluded", total)), groups);
}
