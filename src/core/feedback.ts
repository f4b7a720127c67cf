/** What reviewers and CI say of the open pull request. CI may speak before there is one. */
export interface Feedback {
  /** Writers' requests for changes that still stand, oldest first. */
  reviews: Review[];
  ci: Ci;
}

export interface Review {
  id: number;
  author: string;
  at: number;
  body: string;
  /** Its inline comments, without any that a non-writer edited. */
  remarks: Remark[];
}

export interface Remark {
  /** The id of the comment that began its thread. */
  thread: number;
  path: string;
  /** Null for a whole file. */
  line: number | null;
  body: string;
}

/** The check runs and statuses that have failed on one commit, Factory's own aside. */
export interface Ci {
  head: string;
  failures: CiFailure[];
}

export interface CiFailure {
  /** For an Actions job, `workflow / job`. */
  name: string;
  /** Untrusted. */
  output: string;
  /** Whether the one of this name has failed on the base too. */
  onBase: boolean;
}

/** What a follow-up was made to answer. */
export interface Answers {
  pullRequest: number;
  reviews: number[];
  reviewers: string[];
  threads: number[];
  steers: number[];
}
