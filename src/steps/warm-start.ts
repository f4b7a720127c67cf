import { createHash } from "node:crypto";
import { once } from "node:events";
import { LRUCache } from "lru-cache";
import { codexVersion } from "../agents/codex/programs.ts";
import type { ComputerSpec, Computers } from "../computers/computer.ts";
import { issueOfBranch } from "../core/address.ts";
import { Later } from "../core/later.ts";
import type { Outfit } from "../core/outfit.ts";
import { Fault } from "../core/problem.ts";
import type { Recipe } from "../core/recipe.ts";
import type { Target } from "../core/state.ts";
import { changesInputs, installsOf, isInput, warmKey, warmLimits } from "../core/warm-start.ts";
import { registryFiles } from "./connection-files.ts";
import { makeWarmStart } from "./make-warm-start.ts";
import { repositoryOf } from "./repository.ts";
import type { Conditions } from "./run-recipe.ts";
import type { Services } from "./services.ts";
import { borrowerOf, registriesOf, withRegistries } from "./with-registries.ts";

/** What a computer is wanted for. */
export interface Purpose {
  target: Target;
  baseHead: string;
  recipe: Recipe;
  outfit: Outfit;
  conditions: Conditions;
  /** Earlier work that will be put on the checkout. */
  patch?: Uint8Array;
}

/** This worker's account of the warm starts that it is making, and of those that it could not make. */
interface Workshop {
  making: Map<string, Promise<boolean>>;
  failed: LRUCache<string, true>;
}

const workshops = new WeakMap<Computers, Workshop>();
const retryMs = 10 * 60_000;

/**
 * The spec, with a warm start if there can be one. The first to need one makes it, under the name of the computer that
 * it is about to create. So that takes no other slot, and what a crash leaves is replaced or swept as that one would be.
 */
export async function warmed(services: Services, spec: ComputerSpec, purpose: Purpose): Promise<ComputerSpec> {
  const from = services.computers.warmStarts && (await keyOf(services, spec, purpose));
  if (!from) return spec;
  if (await isKept(services, from)) return { ...spec, from };

  const { making, failed } = workshopOf(services);
  // Its maker may be stopped half-way, so each that has waited looks for itself.
  for (let other = making.get(from); other; other = making.get(from)) await until(other, purpose.conditions.signal);
  if (failed.has(from)) return spec;
  const made = make(services, from, spec, purpose).finally(() => making.delete(from));
  making.set(from, made);
  return (await made) ? { ...spec, from } : spec;
}

async function isKept({ computers }: Services, key: string): Promise<boolean> {
  return Boolean((await computers.warmStarts?.list())?.some((kept) => kept.key === key));
}

function workshopOf({ computers }: Services): Workshop {
  return workshops.getOrInsertComputed(computers, () => ({
    making: new Map(),
    failed: new LRUCache({ max: 1000, ttl: retryMs }),
  }));
}

/** Waits for another job's work, however that ends. */
async function until(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  const over = new AbortController();
  signal.throwIfAborted();
  await Promise.race([work, once(signal, "abort", { signal: over.signal })]).catch(() => {});
  over.abort();
  signal.throwIfAborted();
}

/** Stands for all that shapes a warm start. Undefined if this computer should start cold. */
async function keyOf(services: Services, spec: ComputerSpec, purpose: Purpose): Promise<string | undefined> {
  const { target, recipe, outfit, patch } = purpose;
  const { checkout, image, allowedHosts } = spec;
  const installs = installsOf(recipe);
  const entries = (await checkout?.entries?.()) ?? [];
  if (installs.length === 0 && entries.length < warmLimits.filesWorthKeeping) return undefined;
  if (patch && changesInputs(Buffer.from(patch).toString("latin1"), installs)) return undefined;
  // The right to a submodule or a large file is asked anew for each computer.
  if (await checkout?.extras?.()) return undefined;

  const { config } = services;
  const borrower = borrowerOf(target, spec.name);
  const inputs = entries.filter(({ path }) => isInput(path, installs));
  const machine = config.OPEN_SANDBOX_URL
    ? [image, codexVersion(), config.FACTORY_GATEWAY_URL]
    : [process.version, process.arch];
  const network = [allowedHosts, borrower.wishes, registriesOf(config, borrower).map(({ name, url }) => [name, url])];
  const shape = JSON.stringify([target.base?.branch, installs, inputs, outfit, machine, network]);
  return warmKey(target.place.repositoryId, createHash("sha256").update(shape).digest("hex"));
}

/** Only from the base branch, and so only if the base has the same key. Without it, work is slower and no less right. */
async function make(services: Services, key: string, wanted: ComputerSpec, purpose: Purpose): Promise<boolean> {
  const { target, baseHead, recipe, outfit, conditions } = purpose;
  if (!target.base || issueOfBranch(target.base.branch)) return false;
  const checkout = repositoryOf(services, target.place).checkout(baseHead, target.base.branch);
  const spec = { ...wanted, checkout };
  try {
    if (await isKept(services, key)) return true;
    if ((await keyOf(services, spec, purpose)) !== key) return false;
    const borrower = borrowerOf(target, spec.name);
    const secrets = Object.keys(registryFiles(registriesOf(services.config, borrower), "", ""));
    const large = ((await checkout.entries?.()) ?? []).length >= warmLimits.filesWorthKeeping;
    const order = { key, spec, installs: installsOf(recipe), outfit, secrets, large, conditions };
    // It has a pass of its own, which dies before any computer begins with these files.
    await withRegistries(services, borrower, (computers) => makeWarmStart(computers, order));
    return true;
  } catch (err) {
    if (conditions.signal.aborted || err instanceof Later) throw err;
    workshopOf(services).failed.set(key, true);
    // The cold start meets the same fault, and tells the people concerned.
    services.log[err instanceof Fault ? "info" : "warn"](
      { err, key },
      "Could not make a warm start, so computers start cold for a while",
    );
    return false;
  }
}
