export function isName(name: string): boolean {
  return /^(?!-)[a-z0-9-]{1,63}(?<!-)$/.test(name);
}

/** The names of computers and processes become file names and labels. */
export function checkedName(name: string): string {
  if (isName(name)) return name;
  throw new RangeError(`${JSON.stringify(name)} is not a name: use 1 to 63 of a-z, 0-9 and, between those, "-".`);
}
