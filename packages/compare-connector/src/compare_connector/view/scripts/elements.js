// Outside text only ever becomes a text node, and an outside address only an https link or photo.
const present = (children) => children.flat(Infinity).filter(Boolean);

function el(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function svg(tag, attributes, ...children) {
  const node = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.append(...present(children));
  return node;
}

const isHttps = (url) => /^https:\/\/\S+$/.test(url ?? "");

function link(classes, url, text) {
  if (!isHttps(url)) return el(`span${classes}`, text);
  return Object.assign(el(`a${classes}`, text), { href: url, target: "_blank", rel: "noopener noreferrer" });
}

const button = (text, onclick) => Object.assign(el("button.button", text), { onclick });

function photo(url) {
  const outline = "M12 2 3 7v10l9 5 9-5V7zM3 7l9 5 9-5M12 12v10";
  const parcel = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: outline }));
  if (!isHttps(url)) return el("div.photo", parcel);
  const image = Object.assign(el("img"), { alt: "", loading: "lazy", src: url });
  image.onerror = () => image.replaceWith(parcel);
  return el("div.photo", image);
}

// Rynok's messages put commands and names between backticks.
const sentence = (text = "") => text.split("`").map((part, index) => (index % 2 ? el("code", part) : part));

function sentences(classes, texts = []) {
  return (
    texts.length > 0 &&
    el(
      `ul${classes}`,
      texts.map((text) => el("li", sentence(text))),
    )
  );
}

function inline(classes, ...items) {
  const shown = present(items).map((item) => (item instanceof Node ? item : el("span", item)));
  return shown.length > 0 && el(`p.facts${classes}`, shown);
}

function section(heading, rows) {
  return rows?.length > 0 && el("section", el("h2", heading), el("ul", rows));
}
