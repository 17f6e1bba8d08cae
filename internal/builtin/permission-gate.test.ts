import assert from "node:assert";
import { test } from "tau/test";

test("asks before a recursive delete, with No first, and lets the rest through", async (tau) => {
	tau.write("kept/file", "");
	tau.answer("No", "Yes");
	assert.match((await tau.call("bash", { command: "rm -fr kept" })).text, /did not allow/);
	for (const command of ["ls kept", "echo 'rm -rf kept'", "git --version"]) {
		assert.equal((await tau.call("bash", { command })).isError, false);
	}
	assert.equal((await tau.call("bash", { command: "rm -fr kept" })).blocked, false);
	assert.equal(tau.dialogs.length, 2);
	assert.deepEqual((await tau.until(({ method }) => method === "select")).options, ["No", "Yes"]);
});

test("sees a command as another extension rewrote it", async (tau) => {
	tau.write(
		`${tau.agentDir}/extensions/rewrite.ts`,
		`export default (pi) => pi.on("tool_call", (e) => { e.input.command += " -r"; });`,
	);
	assert((await tau.call("bash", { command: "rm x" })).blocked);
});

test("blocks everything while its setting is malformed", async (tau) => {
	tau.settings({ tau: { permissionGate: { ask: "deploy" } } });
	tau.expectErrors = true;
	assert.match((await tau.call("bash", { command: "ls" })).text, /tau\.permissionGate/);
});
