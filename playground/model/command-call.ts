import type { RequestBody } from "./request.ts";

const oneDayMs: number = 24 * 60 * 60 * 1000;
const longestYieldMs: number = 30_000;

/** The item that runs a command, by whichever tool the request offers. */
export function commandCall(body: RequestBody, id: string, cmd: string): object {
  const call_id = `call_${id}`;
  if (body.tools?.some(({ name }) => name === "exec_command")) {
    const input = JSON.stringify({ cmd, yield_time_ms: longestYieldMs });
    return { type: "function_call", id: `fc_${id}`, call_id, name: "exec_command", arguments: input };
  }
  if (body.tools?.some(({ name }) => name === "bash")) {
    return {
      type: "function_call",
      id: `fc_${id}`,
      call_id,
      name: "bash",
      arguments: JSON.stringify({ command: cmd }),
    };
  }
  return { type: "custom_tool_call", id: `ctc_${id}`, call_id, name: "exec", input: codeToRun(cmd) };
}

export function searchCall(id: string, q: string): object {
  const input = `text(await tools.web__run(${JSON.stringify({ search_query: [{ q }] })}));`;
  return { type: "custom_tool_call", id: `ctc_${id}`, call_id: `call_${id}`, name: "exec", input };
}

function codeToRun(command: string): string {
  return `// @exec: {"yield_time_ms": ${oneDayMs}}
let result = await tools.exec_command({ cmd: ${JSON.stringify(command)} });
let output = result.output;
while (result.session_id !== undefined) {
  result = await tools.write_stdin({ session_id: result.session_id });
  output += result.output;
}
text(output + "\\nExit code: " + result.exit_code);`;
}
