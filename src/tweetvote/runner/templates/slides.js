// Shrink the type of each slide until all of it shows.
function fit() {
  for (const slide of document.querySelectorAll("section")) {
    const isCut = () =>
      slide.scrollHeight > slide.clientHeight ||
      [...slide.querySelectorAll("pre, .output_html")].some((e) => e.scrollWidth > e.clientWidth);
    for (let scale = 1; scale > 0.3; scale -= 0.03) {
      slide.style.setProperty("--scale", scale);
      if (!isCut()) break;
    }
  }
}

addEventListener("load", () => Promise.resolve(MathJax.startup?.promise).then(fit));
addEventListener("resize", fit);
addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (step && !event.altKey && !event.metaKey) scrollBy(0, step * innerHeight);
});
