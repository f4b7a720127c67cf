// Keeps the page up to date. The server sends each new version whole, and only what differs is changed here,
// so scrolling, focus, typed text and open panels stay as they are.

const connection = document.getElementById("connection");
const retryMs = 3000;
let stream;
let retry;

function follow() {
  stream?.close();
  clearTimeout(retry);
  // A browser allows few connections to one server, so a hidden tab gives its own back.
  if (document.hidden) return;
  stream = new EventSource(location.origin + location.pathname + location.search);
  stream.onmessage = ({ data }) => show(new DOMParser().parseFromString(data, "text/html"));
  stream.onerror = () => {
    report("offline", "Reconnecting");
    retry = setTimeout(follow, retryMs);
    stream.close();
  };
}

function report(state, words) {
  connection.dataset.is = state;
  if (connection.textContent !== words) connection.textContent = words;
}

function show(next) {
  const readBack = outputs().filter((output) => output.scrollHeight - output.scrollTop - output.clientHeight > 8);
  document.title = next.title;
  update(document.querySelector("main"), next.querySelector("main"));
  for (const output of outputs()) if (!readBack.includes(output)) toEnd(output);
  report("online", "Live");
}

function update(node, next) {
  if (node.nodeType !== Node.ELEMENT_NODE) return updateText(node, next.data);

  const names = new Set([...node.getAttributeNames(), ...next.getAttributeNames()]);
  names.delete("open");
  for (const name of names) {
    const value = next.getAttribute(name);
    if (value === null) node.removeAttribute(name);
    else if (value !== node.getAttribute(name)) node.setAttribute(name, value);
  }

  const unused = new Set(node.childNodes);
  const children = [...next.childNodes].map((wanted) => {
    const kept = [...unused].find((child) => child.nodeName === wanted.nodeName && child.id === wanted.id);
    if (!kept) return wanted;
    unused.delete(kept);
    update(kept, wanted);
    return kept;
  });
  for (const child of unused) child.remove();
  // Moving an element resets its scrolling, so loose text gives way to it.
  let place = node.firstChild;
  for (const child of children) {
    while (child.nodeType === Node.ELEMENT_NODE && child.parentNode === node && place.nodeType === Node.TEXT_NODE) {
      place = place.nextSibling;
    }
    if (child === place) place = place.nextSibling;
    else node.insertBefore(child, place);
  }
}

/** Appending keeps a selection. */
function updateText(node, text) {
  if (text === node.data) return;
  if (text.startsWith(node.data)) node.appendData(text.slice(node.data.length));
  else node.data = text;
}

function outputs() {
  return [...document.querySelectorAll(".output")];
}

function toEnd(output) {
  output.scrollTop = output.scrollHeight;
}

document.addEventListener("visibilitychange", follow);
document.addEventListener("toggle", ({ target }) => target.querySelectorAll(":scope > .output").forEach(toEnd), true);
outputs().forEach(toEnd);
follow();
