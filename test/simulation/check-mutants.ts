import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Mutant, mutants } from "./mutants.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Breaks a copy of the core in each way in turn. The first promise that the simulation reports must be the mutant's. */
export function checkMutants(seed: number, count: number) {
  const copy = mkdtempSync(join(tmpdir(), "factory-mutants-"));
  try {
    for (const path of ["package.json", "src", "test/core", "test/simulation"]) {
      cpSync(join(root, path), join(copy, path), { recursive: true });
    }
    symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
    const caught = mutants.filter((mutant) => {
      const verdict = tryMutant(copy, mutant, ["--seed", `${seed}`, "--count", `${count}`, "--no-shrink"]);
      const named = verdict.includes(`broke promise ${mutant.promise}:`);
      console.log(`${named ? "caught" : "MISSED"}  promise ${mutant.promise}, ${mutant.name}\n        ${verdict}`);
      return named;
    });
    console.log(`${caught.length} of ${mutants.length} mutants were caught, in ${Math.round(process.uptime())} s.`);
    return caught.length === mutants.length;
  } finally {
    rmSync(copy, { recursive: true });
  }
}

function tryMutant(copy: string, { file, from, to }: Mutant, flags: string[]) {
  const path = join(copy, "src/core", file);
  const source = readFileSync(path, "utf8");
  if (source.split(from).length !== 2) return `src/core/${file} does not hold this exactly once: ${from}`;
  writeFileSync(path, source.split(from).join(to));
  const args = ["test/simulation/main.ts", ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: copy, encoding: "utf8", maxBuffer: 2 ** 26 });
  writeFileSync(path, source);
  return stdout.trim().split("\n").at(-1) || stderr;
}
