import { expect } from "vitest";
import { z } from "zod";
import type { ScriptedModel } from "../../playground/model/scripted-model.ts";
import { refuse, say, think } from "../../playground/model/steps.ts";
import { strictSchemaErrors } from "../../playground/model/strict-schema.ts";
import { DeliveryResult } from "../../src/core/result.ts";
import { test } from "../gateway/rig.ts";

function post(model: ScriptedModel, thread: string, body: object, key = model.key) {
  return fetch(`${model.url}/responses`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "thread-id": thread },
    body: JSON.stringify({ model: "m", stream: true, input: [], ...body }),
  });
}

async function reply(model: ScriptedModel, thread: string, prompt = "", history: object[] = []) {
  const response = await post(model, thread, { input: [{ role: "user", content: prompt }, ...history] });
  const [item] = JSON.parse((await response.text()).split("data: ").at(-1) ?? "").response.output;
  return { item, text: item.content[0].text };
}

test("each conversation gets its own script: a matching one, else the next, else the fallback", async ({ model }) => {
  model.script(say("queued"));
  model.scriptFor(/tabs/, say("matched"));
  model.otherwise((prompt) => [say(`about ${prompt}`)]);

  expect((await reply(model, "a", "use tabs")).text).toBe("matched");
  expect((await reply(model, "b", "use tabs")).text).toBe("queued");
  expect((await reply(model, "c", "spaces")).text).toBe("about spaces");
});

test("a script moves on only when its reply is in the history", async ({ model }) => {
  model.script(think(1), say("one"), say("two"));
  const first = await reply(model, "a");
  expect(await reply(model, "a")).toEqual(first);
  expect((await reply(model, "a", "", [first.item])).text).toBe("two");
});

test("a refusal is given once, unless it ends the script", async ({ model }) => {
  model.script(refuse(500), refuse(429));
  const statuses = [];
  for (let n = 0; n < 3; n++) statuses.push((await post(model, "a", {})).status);
  expect(statuses).toEqual([500, 429, 429]);
});

test("an unscripted request is an error, and is recorded", async ({ model }) => {
  expect((await post(model, "a", { input: [{ role: "user", content: "Who?" }] })).status).toBe(400);
  expect(model.unscripted).toMatchObject([{ text: "Who?" }]);
});

test("it refuses a wrong key, a loose schema and an unanswered tool call", async ({ model }) => {
  model.otherwise(() => [say("Hi")]);
  const text = { format: { type: "json_schema", strict: true, schema: { type: "object" } } };
  expect((await post(model, "a", {}, "wrong")).status).toBe(401);
  expect(await (await post(model, "a", { text })).text()).toContain("additionalProperties must be false");
  expect((await post(model, "a", { input: [{ type: "function_call", call_id: "c" }] })).status).toBe(400);
});

test.for([
  [DeliveryResult.required(), []],
  [z.object({ a: z.string().nullable() }), []],
  [z.array(z.string()), ['#: the root must have type "object"']],
  [z.object({ a: z.array(z.object({ b: z.int().optional() })) }), ["#/properties/a/items: b must be in required"]],
  [z.object({ a: z.unknown() }), ["#/properties/a: a schema must have a type"]],
] as const)("strict schema rules, case %$", ([schema, errors]) => {
  expect(strictSchemaErrors(z.toJSONSchema(schema))).toEqual(errors);
});
