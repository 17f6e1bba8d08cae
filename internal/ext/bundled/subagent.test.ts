import assert from "node:assert";
import { call, say, test } from "tau/test";

test("a child works in a session of its own, and its cost counts", async (tau) => {
	tau.reply(call("subagent", { tasks: ["/look @around"] }), call("bash", { command: "echo private" }), say("found it"));
	const [result] = await tau.prompt("delegate");
	assert.match(result.text, /Task 1: done \(session .+\)\nfound it/);
	assert.equal(result.usage.input, 200);
	assert(result.usage.cost.total > 0);
	assert.match(tau.requests[1], /\/look @around/);
	assert.doesNotMatch(tau.requests[1], /"name":"subagent"/);
	assert.doesNotMatch(tau.requests.at(-1), /private/);
	assert(tau.records.some(({ partialResult }) => partialResult?.content[0].text.includes("echo private")));

	await tau.stop();
	tau.args = ["--session", result.details[0].sessionId];
	assert.equal((await tau.send({ type: "get_last_assistant_text" })).text, "found it");
});

test("tasks run at the same time, and one may fail alone", async (tau) => {
	const meet = (mine, theirs) =>
		call("bash", { command: `touch ${mine}; until [ -e ${theirs} ]; do sleep 0.02; done` });
	tau.reply(call("subagent", { tasks: ["one", "two"] }), meet("a", "b"), meet("b", "a"), { error: "400 refused" });
	const [result] = await tau.prompt("delegate");
	assert.deepEqual(result.details.map(({ state }) => state).sort(), ["done", "failed"]);
	assert.match(result.text, /refused/);
	assert.equal(result.isError, false);
});

test("--max-cost stops a child while it works", async (tau) => {
	tau.args = ["--max-cost", "0.0002"];
	tau.reply(call("subagent", { tasks: ["wait"] }), call("bash", { command: "sleep 600" }));
	const [result] = await tau.prompt("delegate");
	assert.match(result.text, /Task 1: stopped/);
	assert.match(JSON.stringify(tau.records), /The run was stopped: .*--max-cost/);
	assert.equal(tau.requests.length, 2);
	assert.equal((await tau.send({ type: "get_session_stats" })).tokens.input, 200);
});

test("a child ends with a parent that is killed, and --continue takes the parent's session", async (tau) => {
	tau.reply(call("subagent", { tasks: ["wait"] }), call("bash", { command: "echo $$ > pid; exec sleep 600" }));
	tau.write(
		`${tau.agentDir}/extensions/pid.ts`,
		`export default () => { if (!process.env.TAU_SUBAGENT) require("node:fs").writeFileSync("host", \`\${process.pid}\`); };`,
	);
	tau.expectErrors = true;
	const { sessionId } = await tau.send({ type: "get_state" });
	await tau.send({ type: "prompt", message: "delegate" });
	tau.sh("until [ -s pid ]; do sleep 0.02; done; kill -9 $(cat host)");
	tau.sh("while kill -0 $(cat pid) 2>/dev/null; do sleep 0.02; done");
	await tau.stop();
	tau.sh(`grep -rl tau.subagent '${tau.agentDir}/sessions' | xargs touch -t 209901010000`);
	tau.args = ["--continue"];
	assert.equal((await tau.send({ type: "get_state" })).sessionId, sessionId);
});

test("a child has its parent's gates", async (tau) => {
	tau.args = ["-e", "builtin:permission-gate"];
	tau.write("kept/file", "x");
	tau.reply(call("subagent", { tasks: ["tidy"] }), call("bash", { command: "rm -r kept" }));
	await tau.prompt("delegate");
	assert.match(tau.requests[2], /no user to ask/);
	assert.equal(tau.read("kept/file"), "x");
});

test("an abort ends the children and their commands", async (tau) => {
	tau.reply(call("subagent", { tasks: ["wait"] }), call("bash", { command: "echo $$ > pid; exec sleep 600" }));
	await tau.send({ type: "prompt", message: "delegate" });
	tau.sh("until [ -s pid ]; do sleep 0.02; done");
	await tau.send({ type: "abort" });
	tau.sh("for i in $(seq 500); do kill -0 $(cat pid) 2>/dev/null || exit 0; sleep 0.02; done; exit 1");
	assert.equal(tau.requests.length, 2);
});

test("a child gets the key of --api-key for that provider only, and its commands do not", async (tau) => {
	const path = `${tau.agentDir}/models.json`;
	const [provider] = Object.values(JSON.parse(tau.read(path)).providers);
	const keyless = { ...provider, apiKey: undefined, models: [{ id: "one" }] };
	tau.write(path, JSON.stringify({ providers: { mine: keyless, other: keyless } }));
	tau.args = ["--model", "mine/one", "--api-key", "given-key"];
	tau.reply(call("subagent", { tasks: ["look"] }), call("bash", { command: "env > variables" }), say("found it"));
	const [own] = await tau.prompt("delegate");
	assert.match(own.text, /Task 1: done/);
	assert.doesNotMatch(tau.read("variables"), /given-key/);
	assert.match((await tau.call("subagent", { tasks: ["look"], model: "other/one" })).text, /Task 1: failed/);
});

test("each task can have a worktree, which stays if it holds anything", async (tau) => {
	assert.match((await tau.call("subagent", { tasks: ["a"], worktrees: true })).text, /need a git repository/);
	tau.sh("git init -q; git config user.name Test; git config user.email test@example.invalid");
	tau.sh("echo old > f; echo cache > .gitignore; git add .; git commit -qm one");
	// Each child does its part by the number of its branch, and none ends before all have their command.
	const command = `n=$(git branch --show-current); n=\${n##*-}; touch ${tau.dir}/../at$n
		until [ $(ls ${tau.dir}/../at? | wc -l) = 4 ]; do sleep 0.02; done
		case $n in 1) echo new > f; git commit -qam two;; 2) echo draft > f;; 3) echo kept > cache;; esac`;
	tau.reply(call("subagent", { tasks: ["a", "b", "c", "d"], worktrees: true }));
	tau.reply(...Array(4).fill(call("bash", { command })));
	const [{ details, text }] = await tau.prompt("delegate");
	assert.match(text, /Commits: 1\..*: 0\..*Commits: 0\..*: 1\..*Commits: 0\..*: 0\..*is removed/s);
	assert.equal(tau.sh("cat f; git status --short; git branch --list 'subagent/*' | wc -l | tr -d ' '"), "old\n3");
	assert.equal(tau.sh(`cat ${details[1].cwd}/f ${details[2].cwd}/cache`), "draft\nkept");
	tau.sh(/git merge \S+/.exec(text)[0]);
	assert.equal(tau.read("f"), "new\n");
});

test("/skip-broken reaches a child, but not for a fault that only the child has", async (tau) => {
	tau.expectErrors = true;
	const gate = `${tau.agentDir}/extensions/gate.ts`;
	tau.write(gate, "export default () => {};");
	tau.write(
		`${tau.agentDir}/extensions/again.ts`,
		`export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`,
	);
	await tau.prompt("hello");
	tau.write(`${tau.agentDir}/extensions/typo.ts`, "export default (");
	tau.write(`${tau.agentDir}/extensions/throws.ts`, `export default () => { throw new Error("no"); };`);
	await tau.prompt("/again");
	await tau.prompt("/skip-broken");
	tau.reply(call("subagent", { tasks: ["make f"] }), call("write", { path: "f", content: "x" }));
	assert.match((await tau.prompt("delegate"))[0].text, /Task 1: done/);
	assert.equal(tau.read("f"), "x");
	tau.write(gate, "export default (");
	assert.match((await tau.call("subagent", { tasks: ["again"] })).text, /Task 1: failed.*gate\.ts/s);
});
