// Draws a scene and shows frames in it. Both the live view and the web page use this.

const ARRAYS = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };

function decodeColumn(Bokeh, column) {
  if (column.text) return column.text;
  const text = atob(column.data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const values = new ARRAYS[column.dtype](bytes.buffer);
  const [length, ...shape] = column.shape;
  if (shape.length === 0) return values;
  // Each row is a line of multi_line, or an image, which needs its shape.
  const { ndarray } = Bokeh.require("core/util/ndarray");
  const size = values.length / length;
  return Array.from({ length }, (_, row) =>
    ndarray(values.slice(row * size, (row + 1) * size), { dtype: column.dtype, shape }),
  );
}

// Bokeh paints on a canvas, which does not inherit the page's text colour.
function followPageColour(element, document_) {
  const apply = () => {
    const ink = getComputedStyle(element).color;
    if (!ink) return;
    for (const model of document_.all_models) {
      for (const name of ["axis_label_text_color", "major_label_text_color", "title_text_color"]) {
        if (name in model.properties) model[name] = ink;
      }
    }
  };
  const observer = new MutationObserver(apply);
  observer.observe(document.documentElement, { attributes: true });
  observer.observe(document.body, { attributes: true });
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  scheme.addEventListener("change", apply);
  // A notebook attaches the element some time after it asks for the figure.
  const attached = new ResizeObserver(apply);
  attached.observe(element);
  apply();
  return () => {
    observer.disconnect();
    attached.disconnect();
    scheme.removeEventListener("change", apply);
  };
}

async function mountFigure(Bokeh, element, scene) {
  element.innerHTML = scene.html;
  Bokeh.logger.set_level("error"); // it warns that the sources are empty until the first frame
  const part = (selector) => element.querySelector(selector);
  const targets = element.querySelectorAll(".rcw-plot");
  const [views] = await Bokeh.embed.embed_items(scene.documents, [
    {
      docid: Object.keys(scene.documents)[0],
      root_ids: scene.panels,
      roots: Object.fromEntries(scene.panels.map((id, position) => [id, targets[position]])),
    },
  ]);
  const document_ = views.roots[0].model.document;
  const stopFollowing = followPageColour(element, document_);
  const source = (name) => document_.get_model_by_name(`table:${name}`);
  const shown = new Map();

  const figure = {
    source,
    show(frame, lookUp = (column) => column) {
      for (const [name, table] of Object.entries(frame.tables)) {
        const target = source(name);
        if (!target) continue; // the plot does not draw this table
        const text = JSON.stringify(table);
        if (shown.get(name) === text) continue; // a panel with no new data is not repainted
        shown.set(name, text);
        const columns = Object.entries(table);
        target.data = Object.fromEntries(
          columns.map(([key, column]) => [key, decodeColumn(Bokeh, lookUp(column))]),
        );
      }
      part(".rcw-summary").textContent = frame.summary;
      part(".rcw-python code").textContent = frame.code;
    },
    showError(message) {
      part(".rcw-error").textContent = message;
      part(".rcw-error").hidden = !message;
      element.classList.toggle("rcw-failed", Boolean(message));
    },
    showProgress(fraction) {
      const bar = part(".rcw-progress");
      bar.hidden = fraction === null;
      bar.classList.toggle("rcw-unknown", !fraction);
      bar.style.setProperty("--fraction", fraction);
      if (fraction) bar.setAttribute("aria-valuenow", Math.round(100 * fraction));
      else bar.removeAttribute("aria-valuenow");
    },
    remove() {
      stopFollowing();
      views.clear();
      Bokeh.documents.splice(Bokeh.documents.indexOf(document_), 1);
    },
  };
  element.figure = figure;
  return figure;
}
