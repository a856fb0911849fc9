// Chromium drops its pending requests whenever a network interface appears, as one does with every container.
// So a file of the page that fails to load gets a few more tries.
addEventListener(
  "error",
  (event) => {
    const tries = Number(history.state?.tries ?? 0);
    if ((event.target instanceof HTMLScriptElement || event.target instanceof HTMLLinkElement) && tries < 3) {
      history.replaceState({ tries: tries + 1 }, "");
      setTimeout(() => location.reload(), 300);
    }
  },
  true,
);
