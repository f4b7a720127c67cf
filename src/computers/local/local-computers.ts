import { readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import type { Checkout } from "../../core/checkout.ts";
import type { Computer, ComputerSpec, Computers } from "../computer.ts";
import { proxyPort } from "../egress.ts";
import { isName } from "../name.ts";
import { bubblewrap, computerMounts } from "./bubblewrap.ts";
import { checkOut, moveTo } from "./check-out.ts";
import { egressProxy } from "./egress-proxy.ts";
import { type EgressRule, publicWeb } from "./egress-rule.ts";
import { isFolder, makeFolder, readSpec } from "./folder.ts";
import { ifMissing } from "./if-missing.ts";
import { inside, type Layout, layoutOf } from "./layout.ts";
import { LocalComputer } from "./local-computer.ts";
import type { Owner } from "./manifest.ts";
import { canOverlay, layered } from "./overlay.ts";
import { recordRefusal } from "./refusals.ts";
import { relay } from "./relay.ts";
import { type Doors, type Sandbox, startSandbox } from "./sandbox.ts";
import { Sandboxes } from "./sandboxes.ts";
import { demandRoom, survey, vacate } from "./survey.ts";
import { type SystemView, systemView } from "./system-view.ts";
import { verify } from "./verify.ts";
import { copyWarmStart, WarmStore } from "./warm-store.ts";

export interface LocalOptions {
  /** Where computers live: a folder of their own, directly inside the data folder. */
  folder: string;
  /** Goes in each manifest. Only a computer with this very owner is ours. */
  owner?: Owner;
  /** The gateway's port on the host's 127.0.0.1, if this process serves one. */
  gatewayPort: number | undefined;
  /** Host folders that every computer has on its PATH, read-only. */
  programs: readonly string[];
  /** By default, ports 80 and 443 of public addresses. */
  egress?: EgressRule;
}

/** Computers on this machine, isolated by bubblewrap. Their files outlive this process; their processes do not. */
export function localComputers({
  owner,
  gatewayPort,
  programs,
  egress = publicWeb,
  ...options
}: LocalOptions): Computers {
  const folder = resolve(options.folder);
  const installation = dirname(createRequire(import.meta.url).resolve("#package"));
  const privateFolders = [dirname(folder), installation, homedir()];
  const sandboxes = new Sandboxes(start);
  const ground = { folder, owner, sandboxes };
  const warmStarts = new WarmStore(folder, sandboxes);
  let view: SystemView | undefined;
  let overlays: boolean | undefined;

  function system(): SystemView {
    view ??= systemView(programs, privateFolders);
    return view;
  }

  async function start(layout: Layout): Promise<Sandbox> {
    const { objects, allowedHosts } = await readSpec(layout);
    const proxy = egressProxy({
      allowedHosts,
      rule: egress,
      onRefusal: (host) => recordRefusal(layout.refusals, host),
    });
    const doors: Doors = new Map([
      [inside.gatewayPort, (socket) => (gatewayPort ? relay(socket, "127.0.0.1", gatewayPort) : socket.destroy())],
      [proxyPort, proxy],
    ]);
    const isolated = bubblewrap(system(), computerMounts(layout, objects));
    const warmStart = await warmStarts.lentTo(layout);
    return startSandbox(warmStart ? await layered(isolated, layout, warmStart) : isolated, doors);
  }

  async function warm(layout: Layout, key: string): Promise<void> {
    await warmStarts.lend(key, layout);
    const warmStart = await warmStarts.lentTo(layout);
    if (!warmStart) return;
    overlays ??= await canOverlay(system(), layout.overlays);
    if (!overlays) await copyWarmStart(warmStart, layout);
  }

  async function fill(computer: Computer, layout: Layout, checkout: Checkout): Promise<void> {
    if (await warmStarts.lentTo(layout)) return moveTo(computer, checkout);
    return checkOut(bubblewrap(system(), computerMounts(layout, resolve(checkout.objects))), layout, checkout);
  }

  /** A damaged warm start would otherwise stop all of a repository's work. Any other fault comes again. */
  function create(spec: ComputerSpec): Promise<Computer> {
    return spec.from ? make(spec).catch(() => make({ ...spec, from: undefined })) : make(spec);
  }

  async function make({ name, checkout, allowedHosts, from }: ComputerSpec): Promise<Computer> {
    const layout = layoutOf(folder, name);
    const computer = new LocalComputer(layout, sandboxes);
    const objects = checkout && resolve(checkout.objects);
    await demandRoom(folder, name);
    await vacate(ground, layout);
    try {
      const manifest = { name, owner, commit: checkout?.commit, objects };
      await makeFolder(layout, manifest, { objects, allowedHosts }, async () =>
        from ? warm(layout, from) : undefined,
      );
      const steps = [sandboxes.of(layout), checkout && fill(computer, layout, checkout)];
      await Promise.all(steps).finally(() => Promise.allSettled(steps));
      return computer;
    } catch (error) {
      await computer.release();
      throw error;
    }
  }

  async function open(name: string): Promise<Computer | undefined> {
    const layout = layoutOf(folder, name);
    return isFolder(layout.root) ? new LocalComputer(layout, sandboxes) : undefined;
  }

  async function list(): Promise<string[]> {
    const names = await readdir(folder).catch(ifMissing([]));
    return names.filter((name) => isName(name) && isFolder(resolve(folder, name)));
  }

  return {
    verify: async () => verify(system()),
    create,
    open,
    list,
    survey: () => survey(ground),
    close: () => sandboxes.close(),
    warmStarts,
  };
}
