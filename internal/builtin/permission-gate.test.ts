import assert from "node:assert";
import { test } from "tau/test";

test("asks git whether a checkout is of a path or of a branch", async (tau) => {
	tau.sh("git init -q; mkdir src docs; touch src/a docs/b; git add .");
	tau.sh("git -c user.name=Test -c user.email=test@example.invalid commit -qm one; git branch docs");
	for (const [command, blocked] of [
		["git checkout src", true],
		["cd src && git checkout a", true],
		["git checkout docs", false],
	]) {
		assert.equal((await tau.call("bash", { command })).blocked, blocked, command);
	}
});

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
