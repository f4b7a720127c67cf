/** Works a value out again only once one of the parts that it is made from has been replaced. */
export function remember<S, T>(
  partsOf: (source: S) => [object, ...unknown[]],
  make: (source: S) => T,
): (source: S) => T {
  const made = new WeakMap<object, { parts: unknown[]; value: T }>();
  return (source) => {
    const parts = partsOf(source);
    const last = made.get(parts[0]);
    if (last?.parts.every((part, index) => part === parts[index])) return last.value;
    const value = make(source);
    made.set(parts[0], { parts, value });
    return value;
  };
}
