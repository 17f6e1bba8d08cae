import assert from "node:assert";
import { call, say, test } from "tau/test";

const tools = (tau) => JSON.parse(tau.requests.at(-1)).tools.map((tool) => tool.function.name);

test("only reads while planning, also after a restart", async (tau) => {
	tau.args = ["--plan"];
	assert((await tau.call("write", { path: "f", content: "x" })).blocked);
	assert.deepEqual(tools(tau), ["read", "bash", "grep", "find", "ls"]);
	assert.deepEqual(tau.dialogs, []);
	await tau.stop();
	tau.args = ["--continue"];
	assert((await tau.call("bash", { command: "touch f" })).blocked);
	await tau.prompt("/plan");
	assert(!(await tau.call("bash", { command: "touch f" })).blocked);
	assert.doesNotMatch(tau.requests.at(-1), /You are planning/);
});

test("carries out a plan that the user accepts", async (tau) => {
	tau.reply(say("1. Write f"), call("write", { path: "f", content: "x" }));
	tau.answer("Carry out the plan");
	await tau.prompt("/plan make f");
	await tau.until(({ type }) => type === "tool_execution_end");
	assert.match(tau.requests[0], /You are planning.*make f/);
	assert.deepEqual(tools(tau), ["read", "bash", "edit", "write"]);
	assert.equal(tau.read("f"), "x");
});

test("runs commands that only read, and says why it blocks the others", async (tau) => {
	tau.args = ["--plan"];
	tau.sh("git init -q; echo 1 > f");
	assert.match((await tau.call("bash", { command: "git status --short | head -1" })).text, /\?\? f/);
	assert.match((await tau.call("bash", { command: "cat f > g" })).text, /did not run: it redirects to a file/);
	assert((await tau.call("bash", { command: "echo $(git add f)" })).blocked);
	assert.equal(tau.sh("git status --short"), "?? f");
});

test("gives no shell to a session that had none", async (tau) => {
	tau.args = ["--plan", "--tools", "-bash"];
	assert((await tau.call("bash", { command: "ls" })).blocked);
});

test("--plan counts once, and not again at a reload", async (tau) => {
	tau.args = ["--plan"];
	tau.write(
		`${tau.agentDir}/extensions/again.ts`,
		`export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`,
	);
	await tau.prompt("/plan");
	await tau.prompt("/again");
	assert(!(await tau.call("write", { path: "f", content: "x" })).blocked);
});

test("takes numbered steps for a plan, and numbered questions for none", async (tau) => {
	tau.args = ["--plan"];
	for (const [reply, isPlan] of [
		["1. Which database do you use?\n2. Should it be async?", false],
		["1. **Database.** Which one? I would take SQLite.\n2. **Scope**\n   - Tests too?", false],
		["Two questions first:\n\n1. Tell me the database.\n2. Tell me the version.", false],
		["Which do you prefer?\n1. SQLite\n2. Postgres", false],
		["The output is:\n```\n1. a\n2. b\n```", false],
		["1. Edit `a?`\n2. Test it\n\nShall I go on?", true],
		["## Plan\n### 1. Edit a\nIn detail.\n### 2. Test it\n\nOpen questions:\n1. Why?\n2. When?\n3. How?", true],
		["I have no questions. The plan:\n**Step 1:** Edit a\n**Step 2:** Test it", true],
	]) {
		const before = tau.dialogs.length;
		tau.reply(say(reply));
		await tau.prompt("plan it");
		await tau.prompt("and now no list"); // by its end, an offer has arrived
		assert.equal(tau.dialogs.length - before, Number(isPlan), reply);
	}
});
