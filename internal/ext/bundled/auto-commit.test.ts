import assert from "node:assert";
import { call, say, test } from "tau/test";

function repository(tau) {
	tau.sh("git init -q && git config user.name Test && git config user.email test@example.invalid");
	tau.sh("echo 1 | tee mine staged old gone >/dev/null && git add . && git commit -qm start");
}

test("commits the agent's changes and leaves the user's as they were", async (tau) => {
	repository(tau);
	tau.sh("echo 2 | tee mine staged >/dev/null && git add staged");
	tau.reply(call("bash", { command: "echo 2 | tee old 'new *' mine; git rm -q gone" }));
	await tau.prompt("--amend the thing\nin detail");
	assert.equal(tau.sh("git show --format=%s --name-only"), "--amend the thing\n\ngone\nnew *\nold");
	assert.equal(tau.sh("git status --porcelain"), "M mine\nM  staged");
	await tau.prompt("only talk");
	assert.equal(tau.sh("git rev-list --count HEAD"), "2");
});

test("a commit that a hook refuses leaves the changes unstaged, and says why", async (tau) => {
	repository(tau);
	tau.sh(
		"mkdir -p .git/hooks; printf '#!/bin/sh\\necho untidy; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit",
	);
	tau.expectErrors = true;
	await tau.call("write", { path: "new", content: "x" });
	assert.match((await tau.until(({ type }) => type === "extension_error")).error, /untidy/);
	assert.equal(tau.sh("git status --porcelain"), "?? new");
});

test("does nothing outside a repository", async (tau) => {
	await tau.call("write", { path: "new", content: "x" });
	assert.deepEqual(tau.notices, []);
});

const bash = (tau, command) => tau.call("bash", { command });
const committed = (tau) => tau.sh("git show --format= --name-status");

test("files that were ignored stay out when the agent changes the rules", async (tau) => {
	tau.sh("printf '.env\\ndata\\n' > .gitignore; mkdir data; echo secret | tee .env data/a");
	repository(tau);
	await bash(tau, "echo dist > .gitignore");
	assert.equal(committed(tau), "M\t.gitignore");
});

test("what the agent staged or untracked is committed that way, and the user's changes are not", async (tau) => {
	repository(tau);
	tau.sh("echo 2 > mine");
	await bash(
		tau,
		"printf '%s\\n' old forced > .gitignore; touch forced; git add -f forced mine; git rm -q --cached old",
	);
	assert.equal(committed(tau), "A\t.gitignore\nA\tforced\nD\told");
	assert.equal(tau.sh("git status --porcelain; cat old"), "M  mine\n1");
});

test("makes the first commit, without inner repositories and sessions", async (tau) => {
	tau.sh("git init -q && git config user.name Test && git config user.email test@example.invalid");
	tau.sh("touch mine && git add mine");
	tau.args = ["--session-dir", "sessions"];
	await bash(tau, "git init -q inner; touch inner/f new");
	assert.equal(committed(tau), "A\tnew");
	assert.equal(tau.sh("git status --porcelain"), "A  mine\n?? inner/\n?? sessions/");
});

test("a commit that the agent takes back is not made again, and conflicts are not committed", async (tau) => {
	repository(tau);
	await bash(tau, "echo 2 > old");
	await bash(tau, "git reset -q --soft HEAD~");
	assert.equal(tau.sh("git rev-list --count HEAD; git status --porcelain"), "1\nM  old");
	tau.sh("git stash -q; echo 3 > old; git commit -qam three");
	await bash(tau, "git stash pop");
	assert.equal(tau.sh("git status --porcelain"), "UU old");
});

test("odd names, and a file that becomes a folder or a link", async (tau) => {
	tau.write("dir/f", "");
	repository(tau);
	await bash(tau, "rm -r old dir; mkdir old; touch old/f 'a\nb' ./-n \"$(printf 'latin\\351')\"; ln -s old dir");
	assert.equal(tau.sh("git rev-list --count HEAD; git status --porcelain"), "2");
});

test("subagents leave the commit to their parent", async (tau) => {
	repository(tau);
	tau.args = ["-e", "builtin:subagent"];
	tau.reply(call("subagent", { tasks: ["write"] }), call("write", { path: "new", content: "x" }), say("written"));
	await tau.prompt("delegate");
	assert.equal(tau.sh("git log --format=%s"), "delegate\nstart");
});

test("a long list of changes is committed whole", async (tau) => {
	repository(tau);
	tau.sh("touch untracked");
	await tau.call("bash", { command: "seq 2500 | xargs touch" });
	assert.strictEqual(tau.sh("git show --format= --name-only | wc -l").trim(), "2500");
});

test("the user's work stays out when the agent moves, edits or copies it", async (tau) => {
	tau.sh("seq 50 > long; printf '.env\\ndata\\n' > .gitignore");
	repository(tau);
	tau.sh("echo draft >> long; echo a > notes; echo TOKEN=secret > .env; mkdir data; echo b > data/dump");
	await bash(
		tau,
		"git mv long moved; sed -i.bak 1d moved; rm moved.bak; mv notes data/dump .. ; mkdir docs; mv ../notes ../dump docs; cp .env copy; git mv old new",
	);
	assert.equal(tau.sh("git show --format= --name-status --no-renames"), "A\tnew\nD\told");
});

test("what changes while the model thinks, or through another agent, stays out", async (tau) => {
	repository(tau);
	tau.write(
		`${tau.agentDir}/extensions/meanwhile.ts`,
		`export default (pi) => pi.on("context", () => require("node:fs").appendFileSync("by-hand", "x"));`,
	);
	tau.args = ["--session-dir", "../shared"];
	const theirs = { type: "toolCall", id: "1", name: "write", arguments: { path: "theirs" } };
	const entry = { type: "message", timestamp: new Date(), message: { role: "assistant", content: [theirs] } };
	tau.write("../entry", JSON.stringify(entry));
	await bash(tau, "echo own > own; echo other > theirs; cp ../entry ../shared/other.jsonl");
	assert.equal(committed(tau), "A\town");
	assert.equal(tau.sh("git status --porcelain"), "?? by-hand\n?? theirs");
});

test("a file that is saved during a long command stays out, and the command's own do not", async (tau) => {
	repository(tau);
	tau.write("../user", "echo 2 > mine");
	await bash(tau, "sleep 2.2; sh ../user; touch named $(echo yarn).lock");
	assert.equal(committed(tau), "A\tnamed\nA\tyarn.lock");
	assert.match(JSON.stringify(tau.notices), /during the run: mine/);
	await bash(tau, "sleep 2.2; touch $(seq -f new%g 4)");
	assert.equal(tau.sh("git status --porcelain"), "M mine");
});

test("a run that ends in an error commits nothing", async (tau) => {
	repository(tau);
	tau.reply(call("write", { path: "half", content: "x" }), { error: "400 refused" });
	await tau.prompt("work");
	assert.equal(tau.sh("git rev-list --count HEAD; git status --porcelain"), "1\n?? half");
});

test("a run that a limit stops commits nothing", async (tau) => {
	repository(tau);
	tau.args = ["--max-turns", "1"];
	await tau.call("write", { path: "half", content: "x" });
	assert.equal(tau.sh("git rev-list --count HEAD"), "1");
});

test("changes that git skipped at the start are the user's", async (tau) => {
	repository(tau);
	tau.sh("echo 2 > mine; git update-index --skip-worktree mine");
	await bash(tau, "git update-index --no-skip-worktree mine; touch new");
	assert.equal(committed(tau), "A\tnew");
});

test("the subject is what the user typed, without attached files", async (tau) => {
	repository(tau);
	tau.reply(call("write", { path: "new", content: "x" }));
	await tau.prompt('<file name="/a">\nrules\n</file>\n\nFix the parser');
	assert.equal(tau.sh("git log -1 --format=%s"), "Fix the parser");
});

for (const hook of ["pre-commit", "post-commit"]) {
	test(`an end of Tau in the ${hook} hook leaves nothing staged`, async (tau) => {
		repository(tau);
		tau.expectErrors = true; // Tau reports the handler that it did not wait for
		tau.write(`.git/hooks/${hook}`, '#!/bin/sh\necho "$TAU_COMMIT_DIR" > ../inside\nexec sleep 600\n');
		tau.sh(`chmod +x .git/hooks/${hook}`);
		tau.reply(call("bash", { command: "echo 2 | tee old new" }));
		await tau.send({ type: "prompt", message: "work" });
		tau.sh("until [ -s ../inside ]; do sleep 0.02; done");
		await tau.stop();
		tau.sh('while [ -e "$(cat ../inside)" ]; do sleep 0.02; done');
		assert.equal(tau.sh("git status --porcelain"), hook === "pre-commit" ? "M old\n?? new" : "");
	});
}
