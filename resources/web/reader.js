// One page of the book: its text with pictures and tables, or a PDF's sheets as printed.

import { make } from "./dom.js";

/**
 * @param {string} kind
 * @param {number[]} edges As shares of the sheet.
 */
function drawMark(kind, [left, top, right, bottom]) {
  const mark = make("div", { className: kind });
  mark.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return mark;
}

/**
 * @param {HTMLElement} box
 * @param {Page} page
 * @param {View} view
 */
export function drawPage(box, page, view) {
  const folder = `${view.pictures}${page.id}/`;
  box.classList.toggle("printed", page.sheets.length > 0);
  if (page.sheets.length) {
    box.replaceChildren();
    for (const { name, shape, context, terms } of page.sheets) {
      const marks = [
        ...context.map((edges) => drawMark("context", edges)),
        ...terms.map((edges) => drawMark("term", edges)),
      ];
      const sheet = box.appendChild(make("div", { className: "sheet" }, ...marks));
      sheet.style.aspectRatio = String(1 / shape);
      const src = `${folder}${name}?width=${Math.round(sheet.clientWidth * devicePixelRatio)}`;
      sheet.prepend(make("img", { src, alt: view.labels.printed_page }));
    }
  } else {
    // The server makes `html`, and escapes the book's text in it. A template loads no picture.
    const { content } = make("template", { innerHTML: page.html });
    for (const image of content.querySelectorAll("img")) {
      image.setAttribute("src", folder + image.getAttribute("src"));
      if (image.width) image.style.width = `calc(${image.width}px * var(--scale))`;
    }
    box.replaceChildren(content);
  }
  box.scrollTo((box.scrollWidth - box.clientWidth) / 2, 0);
  const top = box.querySelector(".context")?.getBoundingClientRect().top;
  if (top) box.scrollTop = top - box.getBoundingClientRect().top - box.clientHeight / 4;
}
