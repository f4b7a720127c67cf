const maxLength = 5_000_000;

/** What the agent did and said, for people. Past the cap, its beginning is dropped. */
export class Transcript {
  #text = "";
  #entries = 0;

  get entries(): number {
    return this.#entries;
  }

  add(text: string): void {
    this.#entries++;
    this.#text += text.endsWith("\n") ? text : `${text}\n`;
    if (this.#text.length > 2 * maxLength) this.#text = this.toString();
  }

  toString(): string {
    return this.#text.slice(-maxLength);
  }
}
