/** All that child.go gives the library. Scripts themselves cannot reach it. */
declare const native: {
  send(line: string): void;
  startTimer(id: number, ms: number): void;
  parseURL(text: string, base: string): string;
};
