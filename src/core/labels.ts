/** Each label by its role, under the name that it has unless the settings give another. */
export const labels = {
  factory: { name: "factory", color: "5319e7", description: "Opened by Factory" },
  agent: { name: "ready-for-agent", color: "0e8a16", description: "Assign yourself and Factory implements it" },
  human: { name: "ready-for-human", color: "d93f0b", description: "A task that a person does" },
} as const;

/** GitHub ignores letter case in the names of labels and people. */
export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function hasLabel(names: readonly string[], label: string): boolean {
  return names.some((name) => sameName(name, label));
}
