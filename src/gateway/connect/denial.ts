/** A call that the gateway will not make, or could not. The computer reads the message. */
export class Denial extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}
