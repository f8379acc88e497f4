// Connects a page's controls to its precomputed frames. It follows figure.js.

function connectPlay(button, input, interval, update) {
  let timer = null;
  const stop = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  const advance = () => {
    input.value = (input.valueAsNumber + 1) % (Number(input.max) + 1);
    update();
    if (input.value === input.max) stop();
  };
  button.addEventListener("click", () => {
    if (timer !== null) return stop();
    timer = setInterval(advance, interval);
    button.textContent = "Pause";
    advance();
  });
  input.addEventListener("input", stop);
  return stop;
}

async function mountExplorer(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const figure = await mountFigure(window.Bokeh, root.querySelector(".rcw-view"), data.scene);
  const inputs = [...root.querySelectorAll(".rcw-control :is(input, select)")];

  // It reads the controls as they are now, so there is never an older setting left to draw.
  const update = () => {
    let number = 0;
    inputs.forEach((input, position) => {
      const texts = data.texts[position];
      number = number * texts.length + Number(input.value);
      if (input.type !== "range") return;
      input.setAttribute("aria-valuetext", texts[input.value]);
      input.nextElementSibling.textContent = texts[input.value];
    });
    figure.show(data.frames[number], (column) => data.columns[column]);
  };
  inputs.forEach((input) => input.addEventListener("input", update));

  const stops = [...root.querySelectorAll(".rcw-play")].map((button) => {
    const input = button.closest(".rcw-control").querySelector("input");
    return connectPlay(button, input, data.interval, update);
  });
  for (const button of root.querySelectorAll("[data-positions]")) {
    button.addEventListener("click", () => {
      stops.forEach((stop) => stop());
      JSON.parse(button.dataset.positions).forEach((value, i) => (inputs[i].value = value));
      update();
    });
  }
  update();
  root.dataset.ready = "";
}

document.querySelectorAll(".rcw-static").forEach(mountExplorer);
