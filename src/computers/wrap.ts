import type { Computer } from "./computer.ts";

/** The same computer, with its commands run and started in another way. */
export function wrap(computer: Computer, commands: Pick<Computer, "run" | "start">): Computer {
  return {
    ...commands,
    name: computer.name,
    gatewayUrl: computer.gatewayUrl,
    attach: (name) => computer.attach(name),
    write: (files) => computer.write(files),
    read: (path, maxBytes) => computer.read(path, maxBytes),
    refusedHosts: () => computer.refusedHosts(),
    halt: () => computer.halt(),
    release: () => computer.release(),
  };
}
