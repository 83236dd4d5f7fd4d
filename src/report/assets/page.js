// Values on hover or touch. They are in each shape's <title>, which also serves without scripts.
const tip = document.getElementById("tip");
function showTip(event) {
  const shape = event.target.closest?.(".hover rect");
  tip.style.display = shape ? "block" : "none";
  if (!shape) return;
  const title = shape.querySelector("title");
  if (title) {
    shape.dataset.tip = title.textContent;
    title.remove();
  }
  tip.textContent = shape.dataset.tip;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.max(4, event.clientY - tip.offsetHeight - 12)}px`;
}
addEventListener("pointermove", showTip);
addEventListener("pointerdown", showTip);
addEventListener("scroll", () => (tip.style.display = "none"));
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));

const overview = document.getElementById("overview");
if (overview) {
  const body = overview.tBodies[0];
  const byAttention = [...body.rows];
  const { compare } = new Intl.Collator("en", { numeric: true });
  overview.tHead.addEventListener("click", (event) => {
    const head = event.target.closest("th");
    if (!head?.querySelector("button")) return;
    const descending = head.getAttribute("aria-sort") === "ascending";
    for (const cell of head.parentNode.cells) cell.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const keyed = byAttention.map((row) => [row.cells[head.cellIndex].textContent, row]);
    if (!("attention" in head.dataset)) keyed.sort((a, b) => compare(a[0], b[0]));
    if (descending) keyed.reverse();
    body.replaceChildren();
    for (const [, row] of keyed) body.append(row);
  });
  document.getElementById("more")?.addEventListener("click", (event) => {
    overview.classList.add("all");
    event.target.remove();
  });
}
