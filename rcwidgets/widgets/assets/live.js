// The anywidget view. It follows figure.js.

async function loadBokeh(compressed) {
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip"));
  // A private scope keeps this copy apart from any other BokehJS in the notebook.
  const scope = {};
  new Function(await new Response(stream).text()).call(scope);
  return scope.Bokeh;
}

// ipywidgets gives its slider handles no name, and positions for values.
function nameSliders(element) {
  for (const slider of element.closest(".rcw")?.querySelectorAll(".widget-slider") ?? []) {
    const handle = slider.querySelector("[role=slider]");
    handle?.setAttribute("aria-label", slider.querySelector(".widget-label").textContent);
    handle?.setAttribute("aria-valuetext", slider.querySelector(".widget-readout").textContent);
  }
}

async function render({ model, el }) {
  globalThis.rcwidgetsBokeh ??= loadBokeh(model.get("bokeh"));
  el.classList.add("rcw-view");
  const figure = await mountFigure(await globalThis.rcwidgetsBokeh, el, model.get("scene"));
  const handlers = { frame: figure.show, error: figure.showError, progress: figure.showProgress };
  for (const [name, handler] of Object.entries(handlers)) {
    model.on(`change:${name}`, () => handler(model.get(name)));
    handler(model.get(name));
  }
  const attached = new ResizeObserver(() => nameSliders(el));
  attached.observe(el);
  model.on("change:frame", () => nameSliders(el));
  return () => {
    attached.disconnect();
    figure.remove();
  };
}

export default { render };
