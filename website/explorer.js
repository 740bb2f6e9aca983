// Brings the explorers to life: each setting of the controls has a picture drawn in advance.
// The numbers come as a script rather than through fetch(), so that the site works from file://.
window.explorerNumbers = {};

for (const explorer of document.querySelectorAll(".explorer")) {
  const folder = explorer.dataset.frames;
  const controls = [...explorer.querySelectorAll("input, select")];
  const picture = explorer.querySelector("img");
  let numbers, latest = 0;

  const frame = () => controls.reduce(
    (k, c) => c.options ? k * c.length + c.selectedIndex : k * (+c.max + 1) + c.valueAsNumber, 0);

  const loadNumbers = () => numbers ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `${folder}/numbers.js` });
    script.onload = () => resolve(explorerNumbers[folder.split("/").pop()]);
    script.onerror = reject;
    document.head.append(script);
  });

  // The picture and its numbers change together, and a slow frame never replaces a newer one.
  let asked = 0;
  async function show() {
    const ticket = ++asked, k = frame();
    const readout = explorer.querySelector(".numbers > div");
    const next = Object.assign(new Image(), { src: `${folder}/${k}.webp` });
    try {
      const [all] = await Promise.all([loadNumbers(), next.decode()]);
      if (ticket < latest) return;
      latest = ticket;
      picture.src = next.src;
      readout.replaceChildren(...all[k].map(([name, value]) => {
        const item = document.createElement("span");
        item.append(`${name}: `, Object.assign(document.createElement("b"), { textContent: value }));
        return item;
      }));
    } catch {
      numbers = undefined;
      readout.textContent = "The picture for this setting could not be loaded.";
    }
  }

  explorer.addEventListener("input", ({ target }) => {
    if (target.dataset.texts) {
      const text = JSON.parse(target.dataset.texts)[target.value];
      target.nextElementSibling.textContent = text;
      target.setAttribute("aria-valuetext", text);
    }
    show();
  });
}
