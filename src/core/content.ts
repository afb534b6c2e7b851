/** Bytes that can be streamed any number of times. The preview and the applier transform them with the same code. */
export type Content = () => Iterable<Uint8Array>;

export function contentOf(bytes: Uint8Array = new Uint8Array()): Content {
  return () => [bytes];
}
