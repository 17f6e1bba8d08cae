import type { ImageContent } from "../types/messages.ts";
import type { AgentEvent } from "./events.ts";
import type { AgentSessionRuntime } from "./runtime.ts";

interface PrintModeOptions {
	mode: "text" | "json";
	initialMessage?: string;
	initialImages?: ImageContent[];
	/** Prompts to send after the first. */
	messages?: string[];
}

function printLine(record: object): void {
	process.stdout.write(`${JSON.stringify(record)}\n`);
}

/** Leaves the reply so far out of each update, as `--mode json` does. */
function printEvent(event: AgentEvent): void {
	if (event.type !== "message_update") printLine(event);
	else
		printLine({
			type: event.type,
			assistantMessageEvent: { ...Object(event.assistantMessageEvent), partial: undefined },
		});
}

/** Sends the prompts, prints the last reply or every event, disposes of the runtime and returns an exit code. */
export async function runPrintMode(runtime: AgentSessionRuntime, options: PrintModeOptions): Promise<number> {
	const { mode, initialMessage, initialImages: images, messages = [] } = options;
	const { session } = runtime;
	try {
		if (mode === "json") {
			printLine(session.sessionManager.getHeader());
			session.subscribe(printEvent);
		}
		if (initialMessage) await session.prompt(initialMessage, { images });
		for (const message of messages) await session.prompt(message);
		const reply = session.messages.findLast((message) => message.role === "assistant");
		if (reply?.stopReason === "error" || reply?.stopReason === "aborted")
			throw new Error(reply.errorMessage ?? "The request was aborted");
		if (mode === "text" && reply) process.stdout.write(`${session.getLastAssistantText() ?? ""}\n`);
		return 0;
	} catch (error) {
		console.error((error as Error).message);
		return 1;
	} finally {
		await runtime.dispose();
	}
}
