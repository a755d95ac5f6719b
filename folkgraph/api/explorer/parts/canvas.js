// Draws a network with Cytoscape. d3's forces place it, since they give the same picture every time.

import cytoscape from "../vendor/cytoscape.js";
import "../vendor/d3.js";
import { shortened } from "../lib/format.js";
import { html, useEffect, useLayoutEffect, useRef } from "../lib/html.js";
import { Save } from "./save.js";

const { d3 } = globalThis;
const LETTER = 7.2; // about how wide one is
const WRAP = 110;
const READABLE = 0.7; // the least zoom to start at; the rest is reached by dragging

const lines = (label) => Math.ceil((LETTER * label.length) / (WRAP + 10));
const breadth = (label) => Math.min(LETTER * label.length, WRAP);

export function Canvas({ network, chosen, onPick }) {
  const holder = useRef(null);
  const drawing = useRef(null);
  const pick = useRef(null);
  pick.current = onPick;

  useLayoutEffect(() => {
    const container = holder.current;
    const cy = (drawing.current = cytoscape({
      container,
      style: styles(container),
      minZoom: 0.2,
      maxZoom: 1.25,
      autounselectify: true,
    }));
    cy.on("tap", "node", (event) => pick.current(event.target.id()));
    cy.on("mouseover mouseout", "node", ({ type, target }) => {
      container.style.cursor = type === "mouseover" ? "pointer" : "";
      container.title = type === "mouseover" ? target.data("name") : "";
    });
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => cy.style(styles(container));
    return () => ((scheme.onchange = null), cy.destroy());
  }, []);

  useLayoutEffect(() => draw(drawing.current, network, chosen), [JSON.stringify(network)]);

  useEffect(() => {
    const cy = drawing.current;
    cy.elements().removeClass("chosen near");
    cy.getElementById(chosen ?? "")
      .addClass("chosen")
      .connectedEdges()
      .addClass("near");
  }, [chosen, network]);

  const names = new Map(network.nodes.map((node) => [node.key, node.name]));
  const links = network.edges.map(({ source, target, kind, voices }) => ({
    from: names.get(source),
    to: names.get(target),
    kind,
    voices,
  }));
  return html`
    <div
      class="canvas"
      role="img"
      aria-label="The graph. Its nodes are listed beside it."
      ref=${holder}
    ></div>
    <${Save} rows=${() => links} draw=${() => figureOf(drawing.current)} />
  `;
}

/** Nodes that were drawn before start where they are, so that an expansion does not reshuffle the picture. */
function draw(cy, { nodes, edges }, chosen) {
  const before = new Map(cy.nodes().map((node) => [node.id(), { ...node.position() }]));
  const points = nodes.map((node) => ({
    ...node,
    label: shortened(node.label ?? node.name, 42),
    ...before.get(node.key),
  }));
  const wide = cy.width() / cy.height();
  d3.forceSimulation(points)
    .force(
      "links",
      d3
        .forceLink(edges.map((edge) => ({ ...edge })))
        .id((point) => point.key)
        .distance(85)
        .strength(0.6),
    )
    .force("apart", d3.forceManyBody().strength(-320))
    .force("x", d3.forceX().strength(0.08 / wide))
    .force("y", d3.forceY().strength(0.08 * wide))
    .alpha(before.size ? 0.4 : 1)
    .stop()
    .tick(120)
    // Nodes get their size only now, or they could not pass each other to untangle.
    .force(
      "room",
      d3.forceCollide((point) => breadth(point.label) / 2 + (point.kind === "claim" ? 14 : 20)).iterations(2),
    )
    .tick(130);
  cy.elements().remove();
  cy.add(
    points.map(({ key, kind, name, label, sentiment = "", voices = 1, shared, x, y }) => ({
      data: { id: key, name, label, size: Math.min(8 + 3 * Math.sqrt(voices), 26) },
      classes: [kind, sentiment, shared > 1 ? "shared" : ""].filter(Boolean),
      position: { x, y },
    })),
  );
  cy.add(
    edges.map(({ source, target, kind, voices = 1 }) => ({
      data: { source, target, width: Math.min(0.4 + 0.8 * Math.sqrt(voices), 7) },
      classes: kind,
    })),
  );
  cy.fit(24);
  if (cy.zoom() < READABLE) cy.zoom(READABLE).center(chosen ? cy.getElementById(chosen) : cy.nodes());
}

/** The drawing as SVG, since a canvas has only pixels. */
async function figureOf(cy) {
  const { Plot: plotting } = await import("./chart.js");
  const { w, h } = cy.nodes().boundingBox();
  const at = { x: (node) => node.position("x"), y: (node) => node.position("y") };
  const [nodes, edges] = [cy.nodes().toArray(), cy.edges().toArray()];
  const strokes = (dashed) =>
    plotting.link(
      edges.filter((edge) => edge.hasClass("contradicts") === dashed),
      {
        x1: (edge) => at.x(edge.source()),
        y1: (edge) => at.y(edge.source()),
        x2: (edge) => at.x(edge.target()),
        y2: (edge) => at.y(edge.target()),
        strokeWidth: (edge) => edge.data("width"),
        stroke: dashed ? "var(--negative)" : "var(--neutral)",
        strokeDasharray: dashed ? "5 4" : null,
      },
    );
  const fill = (node) => (node.hasClass("entity") ? "var(--accent)" : "var(--ink)");
  return plotting.plot({
    width: w + 140,
    height: h + 80,
    margin: 70,
    axis: null,
    y: { reverse: true },
    marks: [
      strokes(false),
      strokes(true),
      plotting.text(nodes, {
        ...at,
        text: (node) => node.data("label"),
        lineWidth: 10,
        fill,
        stroke: "var(--card)",
        strokeWidth: 8,
      }),
    ],
  });
}

function styles(container) {
  // A canvas cannot read CSS variables, so the browser resolves each one first.
  function colour(name) {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  }
  const boxed = {
    shape: "round-rectangle",
    width: (node) => breadth(node.data("label")),
    height: (node) => 13 * lines(node.data("label")),
    padding: 8,
    "text-valign": "center",
    "background-opacity": 0.85, // an edge that runs underneath must not seem to end there
  };
  const rules = {
    node: {
      label: "data(label)",
      color: colour("ink"),
      "font-family": "Inter, sans-serif",
      "font-size": 13,
      "text-wrap": "wrap",
      "text-max-width": WRAP + 10,
    },
    ".entity": {
      ...boxed,
      padding: 12,
      "font-weight": 600,
      "font-size": 14,
      "background-color": colour("accent"),
      color: colour("card"),
    },
    ".concept, .trait": {
      ...boxed,
      "background-color": colour("card"),
      "border-width": 1,
      "border-color": colour("neutral"),
    },
    ".shared": { "border-width": 2, "border-color": colour("second") },
    ".claim": {
      width: "data(size)",
      height: "data(size)",
      "font-size": 12,
      color: colour("soft"),
      "text-valign": "bottom",
      "text-margin-y": 3,
      "text-outline-color": colour("page"),
      "text-outline-width": 2,
    },
    ...Object.fromEntries(
      ["negative", "neutral", "positive"].map((name) => [`.${name}`, { "background-color": colour(name) }]),
    ),
    ".chosen": { "outline-width": 2, "outline-offset": 3, "outline-color": colour("ink") },
    edge: {
      "curve-style": "bezier", // straight, unless two join the same nodes
      width: "data(width)",
      "line-color": colour("neutral"),
      opacity: 0.55,
      events: "no",
    },
    ".near": { opacity: 1, "line-color": colour("accent") },
    ".contradicts": { "line-style": "dashed", "line-color": colour("negative"), opacity: 1 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
