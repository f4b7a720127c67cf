/** What a person reads when something stops: why, and what to do next. Both are Markdown sentences. */
export interface Explanation {
  cause: string;
  fix: string;
}

export type Catalogue = Record<string, Explanation>;
