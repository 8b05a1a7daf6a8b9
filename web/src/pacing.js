const MOST_BLOCKING_MS = 8;

/** For a long loop: await the result in each turn, and the page gets to run now and then. */
export function pacer() {
  let lastPause = performance.now();
  return async () => {
    if (performance.now() - lastPause <= MOST_BLOCKING_MS) return;
    await nextTask();
    lastPause = performance.now();
  };
}

/** Not setTimeout, which a tab in the background slows to once a second. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}
