import { z } from "zod";

const Manifest = z.looseObject({
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
  packageManager: z.string().catch(""),
});
export type Manifest = z.infer<typeof Manifest>;

/** A `package.json`. One that cannot be read has nothing in it, and its package manager will say why. */
export function readManifest(text: string | undefined): Manifest {
  try {
    return Manifest.parse(JSON.parse(text?.replace(/^\uFEFF/, "") ?? "{}"));
  } catch {
    return Manifest.parse({});
  }
}

/** The commands, and the scripts that they may start, directly or not. */
export function withScripts(commands: readonly string[], scripts: Manifest["scripts"]): string[] {
  const all = new Set(commands);
  for (const command of all) {
    const words = command.split(/[\s;&|()"']+/).flatMap((word) => [word, `pre${word}`, `post${word}`]);
    for (const [name, script] of Object.entries(scripts)) if (words.includes(name)) all.add(script);
  }
  return [...all];
}
