"""All the JavaScript that runs in a page. It moves bytes and reads nothing; arguments arrive as JSON."""

FETCH = """async ({url, method, headers, body, storageHeaders, limit}) => {
  for (const [header, key] of Object.entries(storageHeaders)) {
    const stored = localStorage.getItem(key);
    if (stored) headers[header] = stored;
  }
  const control = window[Symbol.for("abort")] = new AbortController();
  const own = new URL(url).origin === location.origin;
  try {
    const answer = await fetch(url, {
      method, headers, body, signal: control.signal, credentials: "include",
      mode: own ? "same-origin" : "cors", redirect: own ? "follow" : "error",
    });
    const decoder = new TextDecoder(), reader = answer.body?.getReader();
    let text = "", size = 0;
    for (let part; reader && !(part = await reader.read()).done;) {
      if ((size += part.value.length) > limit) {
        control.abort();
        return {tooLarge: true};
      }
      text += decoder.decode(part.value, {stream: true});
    }
    const {status, redirected} = answer;
    return {url: answer.url, status, redirected, headers: Object.fromEntries(answer.headers), text};
  } catch {
    return {failed: true};
  }
}"""

ABORT = """window[Symbol.for("abort")]?.abort()"""

# Frames of the same origin are appended, since a site may keep its list in one.
SNAPSHOT = """({limit}) => {
  const documents = [document, ...[...document.querySelectorAll("iframe")].map(frame => frame.contentDocument)];
  const text = documents.map(page => page?.documentElement?.outerHTML ?? "").join("");
  return text.length > limit ? {tooLarge: true} : {
    url: location.href,
    status: performance.getEntriesByType("navigation")[0]?.responseStatus,
    loading: document.readyState === "loading",
    text,
  };
}"""

# A screen at a time, so that whatever loads more rows comes into view. A page that has grown is gone through again:
# its new rows may have arrived above a tall footer, out of sight.
SCROLL = """async () => {
  const known = Symbol.for("height"), height = () => document.documentElement.scrollHeight, from = scrollY;
  window[known] ??= height();
  for (let top, end = performance.now() + 1000; top !== scrollY && performance.now() < end;) {
    top = scrollY;
    scrollBy({top: innerHeight * 0.9, behavior: "instant"});
    await new Promise(done => { requestAnimationFrame(() => setTimeout(done, 30)); setTimeout(done, 1500) });
  }
  if (scrollY !== from) return {moved: true};
  if (window[known] === height()) return {moved: false};
  window[known] = height();
  scrollTo({top: 0, behavior: "instant"});
  return {moved: true};
}"""
