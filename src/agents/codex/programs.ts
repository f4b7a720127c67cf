import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Fault } from "../../core/problem.ts";

/** The folders with the native `codex`, its code-mode host and `rg`, from the pinned npm package. */
export function codexPrograms(): string[] {
  const triple = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-musl`;
  const vendor = join(packageFolder(`@openai/codex-linux-${process.arch}`), "vendor", triple);
  return [join(vendor, "bin"), join(vendor, "codex-path")];
}

export function codexVersion(): string {
  return createRequire(import.meta.url)("@openai/codex/package.json").version;
}

function packageFolder(name: string): string {
  try {
    const wrapper = createRequire(import.meta.url).resolve("@openai/codex/package.json");
    return dirname(createRequire(wrapper).resolve(`${name}/package.json`));
  } catch (error) {
    throw new Fault("agent_missing", `The npm package ${name} is not installed.`, { cause: error });
  }
}
