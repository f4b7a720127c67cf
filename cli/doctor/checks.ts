import { setTimeout } from "node:timers/promises";

const usualSeconds = 30;

/** Prints one line for each check, as it ends. */
export class Checks {
  #failures = 0;

  get passed(): boolean {
    return this.#failures === 0;
  }

  /** Gives what the check found, or undefined if it failed. */
  async run<T>(name: string, check: () => T | Promise<T>, seconds: number = usualSeconds): Promise<T | undefined> {
    try {
      const found = await Promise.race([check(), giveUpAfter(seconds)]);
      print("ok", name);
      return found;
    } catch (error) {
      this.#failures++;
      print("FAIL", `${name}: ${error instanceof Error ? error.message : error}`);
      return undefined;
    }
  }

  pass(text: string): void {
    print("ok", text.trim());
  }

  note(text: string): void {
    print("note", text);
  }

  /** Only for a check that needs one which failed. */
  skip(name: string, needs: string): void {
    print("skip", `${name}: needs ${needs}`);
  }
}

async function giveUpAfter(seconds: number): Promise<never> {
  await setTimeout(seconds * 1000, undefined, { ref: false });
  throw new Error(`There was no answer in ${seconds} s. Check its address, and any firewall on the way.`);
}

/** The text may quote a server or a model, which must not steer the terminal. */
function print(verdict: string, text: string): void {
  console.log(`${verdict.padEnd(4)}  ${text.replace(/[\s\p{Cc}]+/gu, " ")}`);
}
