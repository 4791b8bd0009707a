/** All that child.go gives the library. Scripts themselves cannot reach it. */
declare const native: {
  send(line: string): void;
  startTimer(id: number, ms: number): void;
  compile(code: string): (...args: unknown[]) => unknown;
  line(): number;
  glob(pattern: string): string;
  parseURL(text: string, base: string): string;
  encode(data: Uint8Array, encoding: string): string;
  decode(text: string, encoding: string): ArrayBuffer;
};
