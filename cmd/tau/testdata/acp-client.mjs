// Drives an agent with the protocol's TypeScript SDK: an edit, a refused permission and a cancel.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";

const [installedBeside, agentCommand] = process.argv.slice(2);
const acp = await import(pathToFileURL(createRequire(installedBeside).resolve("@agentclientprotocol/sdk")));
const agent = spawn(agentCommand, { stdio: ["pipe", "pipe", "inherit"] });

let onOutput = () => {};
await acp
	.client({ name: "test" })
	.onRequest("fs/read_text_file", async ({ params }) => ({ content: await readFile(params.path, "utf8") }))
	.onRequest("fs/write_text_file", async ({ params }) => {
		await writeFile(params.path, params.content);
		return {};
	})
	.onRequest("session/request_permission", ({ params }) => ({
		outcome: { outcome: "selected", optionId: params.options.find(({ kind }) => kind === "reject_once").optionId },
	}))
	.onNotification("session/update", ({ params }) => onOutput(JSON.stringify(params.update)))
	.connectWith(acp.ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout)), async (connection) => {
		const clientCapabilities = { fs: { readTextFile: true, writeTextFile: true } };
		await connection.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities });
		const { sessionId } = await connection.request("session/new", { cwd: process.cwd(), mcpServers: [] });
		onOutput = (update) => update.includes("so2far") && connection.notify("session/cancel", { sessionId });
		for (const text of ["edit", "remove", "wait"]) {
			await connection.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
		}
	});
agent.stdin.end();
await once(agent, "exit");
