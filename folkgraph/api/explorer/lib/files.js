// Files that the browser makes and saves.

export function saveFile(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Rows of like objects. The mark at the start tells Excel that they are UTF-8. */
export function csvOf(rows) {
  const names = Object.keys(rows[0] ?? {});
  const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
  return `\ufeff${lines.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`;
}

/** A spreadsheet would run a text that starts like a formula. */
const cell = (value) =>
  typeof value === "string"
    ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`
    : (value ?? "");

/** A drawing as a file that needs nothing of this page. It is dark on white, as a paper wants it. */
export function svgOf(drawing) {
  const svg = drawing.cloneNode(true);
  svg.querySelectorAll("[aria-label=tip], style").forEach((part) => part.remove());
  svg.querySelectorAll("a").forEach((link) => link.replaceWith(...link.children));
  const stage = Object.assign(document.createElement("div"), { className: "chart on-paper" });
  document.body.appendChild(stage).append(svg);
  for (const part of [svg, ...svg.querySelectorAll("*")]) {
    for (const paint of ["fill", "stroke"].filter((name) => part.hasAttribute(name))) {
      part.setAttribute(paint, getComputedStyle(part)[paint]);
    }
  }
  stage.remove();
  svg.setAttribute("font-family", "Inter, Helvetica, Arial, sans-serif");
  svg.setAttribute("font-size", 12);
  svg.removeAttribute("aria-hidden");
  return new XMLSerializer().serializeToString(svg);
}
