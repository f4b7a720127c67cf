import type { Computer, ComputerSpec, Computers, Exit } from "../computers/computer.ts";
import { wrap } from "../computers/wrap.ts";
import { remedyOf } from "../core/missing-tool.ts";
import type { Outfit } from "../core/outfit.ts";
import { outfitFiles, profilePath, programsFolder } from "./outfit-files.ts";

/**
 * The computer as the repository's commands and the agent use it. Factory's own scripts keep to the bare one.
 * The variables travel in a file that only shells inside read, so the agent's own process never has them.
 */
export async function equip(computer: Computer, outfit: Outfit): Promise<Computer> {
  const files = outfitFiles(outfit);
  const any = Object.keys(files).length > 0;
  if (any) {
    await computer.write(files);
    await computer.run(`chmod --silent +x ${programsFolder}/*`);
  }
  const [beforeCommand, beforeAgent] = any ? [`. ${profilePath}; `, `export BASH_ENV=${profilePath}; `] : ["", ""];
  return wrap(computer, {
    run: (command, options) => computer.run(beforeCommand + command, options).then(withRemedy),
    start: (name, command, env) => computer.start(name, beforeAgent + command, env),
  });
}

/** The same computers, each equipped as it is created. */
export function equipping(computers: Computers, outfit: Outfit): Computers {
  async function create(spec: ComputerSpec): Promise<Computer> {
    const computer = await computers.create(spec);
    try {
      return await equip(computer, outfit);
    } catch (error) {
      await computer.release();
      throw error;
    }
  }
  return { ...computers, create };
}

function withRemedy({ code, output }: Exit): Exit {
  const remedy = code !== 0 && remedyOf(output.slice(-2000));
  return { code, output: remedy ? `${output.trimEnd()}\n[${remedy}]` : output };
}
