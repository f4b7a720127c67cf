type Status = 400 | 403 | 404 | 422 | 429;

/** Why a read gets no answer. The agent is shown the message, so it holds no text from GitHub. */
export class ReadRefusal extends Error {
  readonly status: Status;

  constructor(status: Status, message: string) {
    super(message);
    this.name = "ReadRefusal";
    this.status = status;
  }
}
