import { z } from "zod";

export const whoFragment = `
fragment Who on Actor { __typename login ... on User { databaseId } }`;

export const Time = z.string().transform(Date.parse);

/** Null for an account that was deleted. */
export const Who = z.object({ __typename: z.string(), login: z.string(), databaseId: z.int().optional() }).nullable();
export type Who = z.infer<typeof Who>;

export const Deed = z.object({ createdAt: Time, actor: Who });
export type Deed = z.infer<typeof Deed>;
