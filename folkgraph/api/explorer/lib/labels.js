/** Gives each row's `text` in turn a free place beside its dot, if there is one, in the chart's units. */
export function labelsOf(rows, text, x, y) {
  const [least, most] = x.range();
  const taken = rows.map((row) => ({ left: x(row.x), top: y(row.y), width: 4, height: 4 }));
  const apart = (a, b) =>
    2 * Math.abs(a.left - b.left) >= a.width + b.width || 2 * Math.abs(a.top - b.top) >= a.height + b.height;
  const fits = (box) =>
    box.left - box.width / 2 > least &&
    box.left + box.width / 2 < most &&
    taken.every((other) => apart(box, other));
  return rows.flatMap((row) => {
    const width = 6.2 * row[text].length + 4;
    const aside = width / 2 + (row === rows[0] ? 10 : 6);
    const box = [
      [aside, 0],
      [-aside, 0],
      [0, -11],
      [0, 11],
    ]
      .map(([right, down]) => ({ left: x(row.x) + right, top: y(row.y) + down, width, height: 12 }))
      .find(fits);
    if (!box) return [];
    taken.push(box);
    return [{ ...row, x: x.invert(box.left), y: y.invert(box.top) }];
  });
}
