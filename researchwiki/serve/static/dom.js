// Every element is made here, and a string only ever becomes a text node. So no paper's text can become markup.

const NAMESPACES = { html: "1999/xhtml", svg: "2000/svg", math: "1998/Math/MathML" };

function maker(kind) {
  return (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElementNS(`http://www.w3.org/${NAMESPACES[kind]}`, tag);
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (name.startsWith("--")) element.style.setProperty(name, value);
      else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
    }
    if (classes.length) element.classList.add(...classes);
    return fill(element, ...children);
  };
}

/** `h("a.chip", {href}, "text", ...)`. Children that are null, false or empty are left out. */
export const h = maker("html");
export const svg = maker("svg");
export const mathml = maker("math");

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function joined(items, separator) {
  return items.filter(Boolean).flatMap((item, number) => (number ? [separator, item] : [item]));
}

/** Whether a key is ours, and not the browser's or a field's. */
export function isShortcut(event) {
  return !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select"));
}
