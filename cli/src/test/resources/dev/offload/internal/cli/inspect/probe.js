// Goes into a report before its own scripts. Uses the page as a reader does, and leaves only question()'s result in it.

const errors = [];
addEventListener('error', event => errors.push(event.message ?? `cannot load ${event.target.tagName}`), true);
addEventListener('securitypolicyviolation', event => errors.push(`the page asked for ${event.blockedURI}`));

addEventListener('load', () => {
  let found = {};
  try {
    found = question();
  } catch (error) {
    errors.push(error.stack);
  }
  document.documentElement.replaceChildren(`answer:${encodeURIComponent(JSON.stringify({...found, errors}))}`);
});

function mouseAt(lane, seconds) {
  const box = canvas.getBoundingClientRect();
  return {clientX: box.left + xOf(seconds * 1e9), clientY: box.top + middleOf(lane), bubbles: true, cancelable: true};
}

function tipAt(lane, seconds) {
  canvas.dispatchEvent(new PointerEvent('pointermove', mouseAt(lane, seconds)));
  return tip.hidden ? '' : tip.textContent;
}

function turnWheel(seconds, deltaY) {
  canvas.dispatchEvent(new WheelEvent('wheel', {...mouseAt(0, seconds), deltaY}));
}

function drag(fromSeconds, toSeconds) {
  const [from, to] = [mouseAt(0, fromSeconds), mouseAt(0, toSeconds)];
  canvas.dispatchEvent(new PointerEvent('pointerdown', from));
  canvas.dispatchEvent(new PointerEvent('pointermove', to));
  canvas.dispatchEvent(new PointerEvent('pointerup', to));
}

// Which of the page's colors are at this time, or just after it. It is read above the bar's text.
function colorsAt(lane, seconds) {
  paint();
  const pixels = pen.getImageData(xOf(seconds * 1e9), bandOf(lane, 0).top + 6, 2, 1).data;
  const found = [0, 4].map(at => `#${[...pixels.slice(at, at + 3)].map(part => part.toString(16).padStart(2, '0')).join('')}`);
  const names = [...Object.entries(TROUBLE).map(([name, look]) => [name, look.color]), ...colorOfMethod];
  return names.filter(([, color]) => found.includes(color)).map(([name]) => name).join();
}

function rectanglesInAPaint() {
  let count = 0;
  pen.fillRect = () => count++;
  paint();
  delete pen.fillRect;
  return count;
}
