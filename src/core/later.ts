/** Not a failure: the job should run again after this long, with no retry spent. */
export class Later extends Error {
  readonly delayMs: number;

  constructor(reason: string, delayMs: number) {
    super(reason);
    this.name = "Later";
    this.delayMs = delayMs;
  }
}
