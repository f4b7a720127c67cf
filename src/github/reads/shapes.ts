import { z } from "zod";

// Every field that an agent can be shown. Parsing drops the rest, so a field that GitHub adds stays hidden.

const Text = z.string().nullish();
const Time = z.string().nullish();
const Count = z.int().nullish();

const User = z.object({ id: z.number(), login: z.string(), type: z.string() }).nullable();

const Writing = z.object({
  id: z.number(),
  html_url: z.string().optional(),
  user: User,
  body: Text,
  created_at: Time,
  updated_at: Time,
});
export type Writing = z.infer<typeof Writing> & { submitted_at?: string | null };

const Topic = Writing.extend({
  number: z.int(),
  title: z.string(),
  state: z.string(),
  draft: z.boolean().optional(),
  labels: z.array(z.object({ name: z.string() })),
  comments: Count,
  closed_at: Time,
});
export type Topic = z.infer<typeof Topic>;

export const Issue = Topic.extend({
  repository_url: z.string(),
  state_reason: Text,
  pull_request: z.object({ merged_at: Time }).optional(),
});
export type Issue = z.infer<typeof Issue>;

const End = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: z.number() }).nullable() });

export const Pull = Topic.extend({
  head: End,
  base: End,
  merged_at: Time,
  merge_commit_sha: Text,
  mergeable: z.boolean().nullish(),
  additions: Count,
  deletions: Count,
  changed_files: Count,
});
export type Pull = z.infer<typeof Pull>;

export const Comment = Writing;

export const Review = Writing.extend({ state: z.string(), commit_id: Text, submitted_at: Time });

export const ReviewComment = Writing.extend({
  pull_request_review_id: z.number().nullable(),
  in_reply_to_id: z.number().nullish(),
  commit_id: z.string(),
  path: z.string(),
  diff_hunk: Text,
  start_line: Count,
  line: Count,
  side: Text,
});

export const ChangedFile = z.object({
  filename: z.string(),
  previous_filename: Text,
  status: z.string(),
  additions: Count,
  deletions: Count,
  patch: Text,
});

export const Commit = z.object({ sha: z.string(), commit: z.object({ message: z.string() }) });

export const CheckRun = z.object({
  id: z.number(),
  head_sha: z.string(),
  name: z.string(),
  status: z.string(),
  conclusion: Text,
  started_at: Time,
  completed_at: Time,
  output: z.object({ title: Text, summary: Text, text: Text, annotations_count: Count }),
});
export type CheckRun = z.infer<typeof CheckRun>;

export const CheckRuns = z.object({ total_count: z.int(), check_runs: z.array(CheckRun) });

export const Annotation = z.object({
  path: z.string(),
  start_line: Count,
  end_line: Count,
  annotation_level: Text,
  title: Text,
  message: Text,
  raw_details: Text,
});

export const Repository = z.object({
  id: z.number(),
  name: z.string(),
  full_name: z.string(),
  private: z.boolean(),
  default_branch: z.string(),
  html_url: z.string(),
});
