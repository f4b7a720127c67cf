import type { ContentfulStatusCode } from "hono/utils/http-status";

interface Complaint {
  resource?: string;
  field?: string;
  code: "invalid" | "missing_field" | "already_exists" | "custom" | "unprocessable";
  message?: string;
}

interface Details {
  errors?: Complaint[];
  headers?: Record<string, string>;
}

/** An error that GitHub would answer with. */
export class Refusal extends Error {
  readonly status: ContentfulStatusCode;
  readonly details: Details;

  constructor(status: ContentfulStatusCode, message: string, details: Details = {}) {
    super(message);
    this.status = status;
    this.details = details;
  }
}

export function invalid(...errors: Complaint[]): Refusal {
  return new Refusal(422, "Validation Failed", { errors });
}

export function found<T>(value: T | null | undefined): T {
  if (value === undefined || value === null) throw new Refusal(404, "Not Found");
  return value;
}
