import { randomUUID } from "node:crypto";
import { type Computer, type Environment, type Process, places } from "../../computers/computer.ts";
import { claudeEffort } from "../../core/model.ts";
import { Fault } from "../../core/problem.ts";
import type { Agent, AgentEvent, Brief, Conversation, Past } from "../agent.ts";
import { ghEnvironment, wrapGh } from "../gh.ts";
import { readLine } from "./protocol.ts";
import { lineOf, Session } from "./session.ts";

export const claude: Agent = { name: "claude", sessions: ".claude/projects", start, resume, attach };

// `--setting-sources user` shuts out the repository's .claude, which could run hooks and name another gateway.
// It shuts out the repository's instructions too, so the user's own file imports them.
// Its commands ignore BASH_ENV, which holds the repository's `env`, and read CLAUDE_ENV_FILE.
const command: string = `
command -v claude > /dev/null || { echo '{"type":"missing"}'; exit 127; }
${wrapGh}
mkdir -p "$CLAUDE_CONFIG_DIR" && echo '{"disableAllHooks":true}' > "$CLAUDE_CONFIG_DIR/settings.json" &&
printf '@${places.workspace}/%s\\n' AGENTS.md CLAUDE.md .claude/CLAUDE.md > "$CLAUDE_CONFIG_DIR/CLAUDE.md" &&
CLAUDE_ENV_FILE=$BASH_ENV exec claude --print --verbose --input-format stream-json --output-format stream-json --include-partial-messages \\
  --setting-sources user --strict-mcp-config --disable-slash-commands "$FACTORY_SESSION" \\
  --dangerously-skip-permissions --tools Bash,Read,Edit,Write \\
  --model "$FACTORY_MODEL" --effort "$FACTORY_EFFORT" --json-schema "$FACTORY_RESULT_SCHEMA"`;

const settings: Environment = {
  CLAUDE_CONFIG_DIR: `${places.home}/.claude`,
  // The computer is the sandbox.
  IS_SANDBOX: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  // A task that ended in the background would open a turn that nobody asked for.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  // The gateway serves only streams.
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: "1",
  ENABLE_TOOL_SEARCH: "false",
  BASH_DEFAULT_TIMEOUT_MS: "600000",
  BASH_MAX_TIMEOUT_MS: "3600000",
};

async function start(computer: Computer, brief: Brief): Promise<Conversation> {
  const session = randomUUID();
  const program = await launch(computer, brief, `--session-id=${session}`);
  // Claude Code attaches a file that is mentioned, and shrinks an image to fit the model.
  const text = [brief.prompt, ...(brief.images ?? []).map((path) => `@${path}`)].join("\n");
  // A send fails if Claude Code has already ended, and then its output tells why.
  const sendError = await program.send(lineOf({ id: "factory:prompt", text })).catch((error: unknown) => error);
  await untilAwake(program, brief.signal, sendError);
  return attach(computer, { ...brief, session, said: [] });
}

async function resume(computer: Computer, brief: Brief, session: string): Promise<Conversation> {
  await launch(computer, brief, `--resume=${session}`);
  return attach(computer, { ...brief, session, said: [] });
}

function attach(computer: Computer, past: Past): Conversation {
  const program = computer.attach("agent");
  const session = new Session(past.said);
  return {
    session: past.session,
    say: (message) => session.say(message, (line) => program.send(line)),
    events: events(program, session, past.signal),
  };
}

function launch(computer: Computer, brief: Brief, sessionFlag: string): Promise<Process> {
  // Claude Code's validator does not know the draft that `$schema` names.
  const { $schema: _draft, ...schema } = brief.resultSchema;
  return computer.start("agent", command, {
    ...settings,
    ANTHROPIC_BASE_URL: computer.gatewayUrl,
    ANTHROPIC_AUTH_TOKEN: brief.token,
    FACTORY_SESSION: sessionFlag,
    FACTORY_MODEL: brief.model,
    FACTORY_EFFORT: claudeEffort(brief.effort),
    FACTORY_RESULT_SCHEMA: JSON.stringify(schema),
    ...ghEnvironment(computer.gatewayUrl, brief),
  });
}

async function untilAwake(program: Process, signal: AbortSignal, cause: unknown): Promise<void> {
  for await (const { text } of program.lines(0, signal)) {
    if (readLine(text)?.type === "missing") throw new Fault("agent_missing", "There is no claude on the PATH.");
    if (!cause) return;
  }
  signal.throwIfAborted();
  throw new Fault("agent_died", await program.errors(), { cause });
}

async function* events(program: Process, session: Session, signal: AbortSignal): AsyncGenerator<AgentEvent> {
  for await (const { text } of program.lines(0, signal)) yield* session.read(readLine(text));
  if (!signal.aborted) yield { type: "failed", problem: { code: "agent_died", detail: await program.errors() } };
}
