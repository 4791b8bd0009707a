// Plays a video in a page, and tells its size, its length and the colours of its frames.
export async function play(base64) {
  const video = Object.assign(document.createElement('video'), { src: `data:video/webm;base64,${base64}` });
  const next = name =>
    new Promise((done, fail) => Object.assign(video, { [`on${name}`]: done, onerror: () => fail(Error(video.error.message)) }));
  await next('loadeddata');
  const { videoWidth: width, videoHeight: height, duration } = video;
  const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  const colors = { '200': 'red', '020': 'lime', '002': 'blue', '202': 'magenta', '010': 'dimmed' };
  const level = n => (n > 200 ? 2 : n > 48 && n < 90 ? 1 : n < 40 ? 0 : 9);
  const seen = new Set();
  for (let time = 0.05; time < duration; time += 0.1) {
    video.currentTime = time;
    await next('seeked');
    canvas.drawImage(video, 0, 0);
    const { data } = canvas.getImageData(0, 0, width, height);
    const counts = {};
    for (let i = 0; i < data.length; i += 28) {
      const name = colors[`${level(data[i])}${level(data[i + 1])}${level(data[i + 2])}`];
      counts[name] = (counts[name] ?? 0) + 1;
    }
    for (const name in counts) if (counts[name] > (name === 'dimmed' ? 5000 : 3)) seen.add(name);
  }
  return `${width} by ${height}, ${duration} s: ${[...seen]}`;
}
