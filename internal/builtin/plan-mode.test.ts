import assert from "node:assert";
import { call, say, test } from "tau/test";

const tools = (tau) => JSON.parse(tau.requests.at(-1)).tools.map((tool) => tool.function.name);

test("only reads while planning, also after a restart", async (tau) => {
	tau.args = ["--plan"];
	assert((await tau.call("write", { path: "f", content: "x" })).blocked);
	assert.deepEqual(tools(tau), ["read", "grep", "find", "ls"]);
	assert.deepEqual(tau.dialogs, []);
	await tau.stop();
	tau.args = ["--continue"];
	assert((await tau.call("bash", { command: "true" })).blocked);
	await tau.prompt("/plan");
	assert(!(await tau.call("bash", { command: "true" })).blocked);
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
