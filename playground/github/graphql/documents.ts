import { schema as published } from "@octokit/graphql-schema";
import {
  buildClientSchema,
  type DocumentNode,
  type GraphQLSchema,
  type IntrospectionQuery,
  parse,
  validate,
} from "graphql";
import { LRUCache } from "lru-cache";

export const schema: GraphQLSchema = buildClientSchema(published.json as IntrospectionQuery, { assumeValid: true });

const documents = new LRUCache<string, DocumentNode>({ max: 200 });

/** Parses and validates a query once. It throws the first fault that it finds. */
export function documentOf(query: string): DocumentNode {
  const known = documents.get(query);
  if (known) return known;

  const document = parse(query);
  const [error] = validate(schema, document);
  if (error) throw error;
  documents.set(query, document);
  return document;
}
