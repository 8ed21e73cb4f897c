// A key presses the button or link that names it in `data-key`.

// Until the next pair is on screen, a second answer would land on the old one.
let leaving = false;
addEventListener("pageshow", () => (leaving = false));

addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (leaving || modified || event.repeat || event.target.closest("input, select, textarea")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  leaving = true;
  control.classList.add("pressed");
  control.click();
});

// A form with `data-updates` replaces only that element, so that its chosen file stays chosen.
addEventListener("submit", async (event) => {
  const form = event.target;
  const results = document.getElementById(form.dataset.updates);
  if (!results) return;
  event.preventDefault();
  results.ariaBusy = true;
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const answer = page.getElementById(results.id) ?? page.querySelector("main") ?? page.body;
    results.replaceChildren(...answer.childNodes);
  } catch {
    results.textContent = "The server did not answer. Is the file over 20 MB?";
  }
  results.ariaBusy = false;
});
