import { type ExecutionResult, execute, GraphQLError, getOperationAST, getVariableValues } from "graphql";
import { z } from "zod";
import { accountOf } from "../access/caller.ts";
import { bodyOf, type Call } from "../rest/request.ts";
import { Refusal } from "../state/refusal.ts";
import { failure, type Viewer } from "./context.ts";
import { costOf } from "./cost.ts";
import { documentOf, schema } from "./documents.ts";
import { resolveField } from "./resolve-field.ts";
import { root } from "./root.ts";

const operationRequest = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

export async function answerGraphql(c: Call): Promise<Response> {
  const { hub, caller } = c.var;
  const request = await bodyOf(c, operationRequest);
  const { data, errors } = await run({ hub, caller }, request).catch((error: unknown): ExecutionResult => {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  });
  const headers = accountOf(caller) === hub.app.bot ? hub.rateLimits.graphql.headers("graphql") : {};
  return c.json({ data, errors: errors?.map(errorShape) }, 200, headers);
}

async function run(viewer: Viewer, request: z.infer<typeof operationRequest>): Promise<ExecutionResult> {
  const { rateLimits, app, installation } = viewer.hub;
  const isApp = accountOf(viewer.caller) === app.bot;
  const { query, variables, operationName } = request;
  const document = documentOf(query);
  const operation = getOperationAST(document, operationName);
  if (!operation) throw new GraphQLError("An operation name is required");
  const { variableValues, errors } = getVariableValues(schema, operation.variableDefinitions ?? [], variables ?? {});
  if (errors) return { errors };

  const cost = costOf(document, operation.selectionSet, variableValues.coerced);
  if (isApp && operation.operation === "mutation") rateLimits.spendWrite();
  if (!rateLimits.graphql.spend(isApp ? cost : 0)) {
    throw failure("RATE_LIMITED", `API rate limit exceeded for installation ID ${installation.id}.`);
  }
  const rootValue = root(viewer, cost);
  return execute({
    schema,
    document,
    operationName,
    variableValues: variables,
    rootValue,
    contextValue: viewer,
    fieldResolver: resolveField,
  });
}

function errorShape({ message, path, locations, extensions, originalError }: GraphQLError): object {
  if (!(originalError instanceof Refusal)) return { type: extensions.type, path, locations, message };
  return { type: originalError.status === 403 ? "FORBIDDEN" : "UNPROCESSABLE", path, locations, message };
}
