// Joins the table to a notebook's kernel. It follows table.js in one module.

const PATIENCE = 3000; // milliseconds without an answer, after which the table says what to do

function render({ model, el }) {
  // A reload makes a new view, and with a new name it is sent nobody's secrets.
  const view = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let silence;
  let version = -1;

  // A page cannot tell a kernel that runs another cell from one that has gone.
  const sayLost = () =>
    table.warn(`No answer. If a cell is running, the table waits for it. If the kernel was
      restarted, this table has ended. ${model.get("way_on")}`);

  const table = mountTable(el, (action) => {
    clearTimeout(silence);
    silence = setTimeout(sayLost, PATIENCE);
    try {
      model.send({ view, action });
    } catch {
      sayLost(); // JupyterLab has closed the line to a kernel that is gone
    }
  });

  function draw(page) {
    if (page.version < version) return;
    version = page.version;
    table.draw(page);
  }

  // Python says at once that it has heard, and sends the page when that is ready.
  function receive(message) {
    if (message.view !== view) return;
    clearTimeout(silence);
    table.warn("");
    if (message.page) draw(message.page);
  }

  // A cell or another view has moved on, and left a page that anyone may see.
  function catchUp() {
    const page = model.get("public_page");
    if (page.version > version) draw(page);
  }

  const hideStill = document.createElement("style");
  hideStill.textContent = `.${model.get("still")} { display: none !important; }`;
  el.append(hideStill);
  model.on("msg:custom", receive);
  model.on("change:public_page", catchUp);
  catchUp();
  return () => {
    table.stop();
    clearTimeout(silence);
    model.off("msg:custom", receive);
    model.off("change:public_page", catchUp);
  };
}

export default { render };
