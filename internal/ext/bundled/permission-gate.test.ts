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
	assert.deepEqual((await tau.until(({ method }) => method === "select")).options.slice(0, 2), ["No", "Yes"]);
});

test("remembers an exact command for its folder, also after a restart", async (tau) => {
	const blocked = async (command) => (await tau.call("bash", { command })).blocked;
	tau.write(`${tau.agentDir}/allowed-commands.json`, `{"/elsewhere": ["rm -rf src"]}`);
	tau.answer("Yes, always for this command");
	assert(!(await blocked("rm -rf build/*")));
	await tau.stop();
	assert(!(await blocked("rm -rf build/*")));
	assert.equal(tau.dialogs.length, 1);
	for (const other of ["rm -rf build/a", "cd sub; rm -rf build/*", "rm -rf src"]) assert(await blocked(other), other);
});

test("a damaged list of commands allows nothing, and is kept", async (tau) => {
	const [file, damaged] = [`${tau.agentDir}/allowed-commands.json`, `{"${tau.dir}": ["rm -rf a"`];
	tau.write(file, damaged);
	tau.answer("No", "Yes, always for this command");
	assert((await tau.call("bash", { command: "rm -rf a" })).blocked);
	assert(!(await tau.call("bash", { command: "rm -rf a" })).blocked);
	assert.equal(tau.read(file), damaged);
});

test("passes on the user's reason, and blocks without one too", async (tau) => {
	tau.answer("No, and tell the model why", "use make clean", "No, and tell the model why");
	assert.match((await tau.call("bash", { command: "rm -rf a" })).text, /did not allow.*says: use make clean$/);
	assert((await tau.call("bash", { command: "rm -rf a" })).blocked);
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
