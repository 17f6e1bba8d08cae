import assert from "node:assert";
import { call, test } from "tau/test";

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
