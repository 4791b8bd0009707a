// What the driver asks of a page for its own sake, where BiDi has no command.

export const glance = () => ({ title: document.title, visible: !document.hidden });

export const stopLoading = () => window.stop();

export const loadedAddress = () => (document.readyState === 'complete' ? location.href : '');

export function layout() {
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? document.documentElement ?? {};
  return { x: scrollX, y: scrollY, width: scrollWidth, height: scrollHeight };
}

export function whereInHistory() {
  const { currentEntry, activation } = navigation;
  return {
    entries: currentEntry ? Array.from(navigation.entries(), ({ key, url }) => ({ key, url })) : [{ url: location.href }],
    current: currentEntry?.index ?? 0,
    arrival: activation?.navigationType,
    length: history.length,
  };
}
