import assert from "node:assert";
import { test } from "tau/test";

const RESTORE = "Restore the files";
const bash = (tau, command) => tau.call("bash", { command });
const files = (tau) => tau.sh("grep -r '' --exclude-dir=.git . | sort");

async function userEntry(tau, index) {
	return (await tau.send({ type: "get_fork_messages" })).messages[index].entryId;
}

/** Adds /goto ID, which is what choosing an entry in /tree does. */
function withGoto(tau) {
	tau.write(
		`${tau.agentDir}/extensions/goto.ts`,
		`export default (pi) => pi.registerCommand("goto", { handler: (id, ctx) => ctx.navigateTree(id) });`,
	);
}

test("/tree restores what bash changed, after showing the diff, and that can be undone", async (tau) => {
	withGoto(tau);
	tau.write("kept", "one\r\n");
	tau.write(".gitattributes", "* text eol=lf\n");
	await bash(tau, "echo made > made");
	const middle = files(tau);
	await bash(tau, "echo two > kept; rm made; mkdir -p a/b; echo deep > a/b/c");
	tau.write("by-hand", "the user's\n");
	const end = files(tau);

	tau.answer("Show the whole diff", undefined, RESTORE);
	await tau.prompt(`/goto ${await userEntry(tau, 1)}`);
	assert.match(tau.dialogs[0], /by-hand/);
	assert.match((await tau.until(({ method }) => method === "editor")).prefill, /-two/);
	assert.equal(files(tau), middle);
	assert.equal(tau.read("kept"), "one\r\n");

	tau.answer(RESTORE);
	await tau.prompt("/undo-restore");
	assert.equal(files(tau), end);
});

test("/fork offers it too, and the user's repository is never touched", async (tau) => {
	tau.sh(
		"git init -q && git config user.name Test && git config user.email test@example.invalid && git init -q empty-inside",
	);
	tau.sh("echo 1 > f && git add f && git commit -qm 1 && echo 2 > f && git stash -q && echo 3 > f && git add f");
	const repository = () => tau.sh("find .git -type f | sort | xargs cksum");
	const before = repository();
	await bash(tau, "echo 4 > f");
	tau.answer(RESTORE);
	await tau.send({ type: "fork", entryId: await userEntry(tau, 0) });
	assert.equal(tau.read("f"), "3\n");
	assert.equal(repository(), before);
});

test("nothing changes unless the user agrees", async (tau) => {
	await bash(tau, "echo 1 > f");
	await tau.send({ type: "fork", entryId: await userEntry(tau, 0) });
	assert.equal(tau.dialogs.length, 1);
	assert.equal(tau.read("f"), "1\n");
});

test("ignored files stay, and the one that a restore overwrites can be had back", async (tau) => {
	withGoto(tau);
	tau.write("config", "old\n");
	tau.write(".gitignore", "cache\n");
	await bash(tau, "rm config; echo config >> .gitignore; echo x > cache");
	tau.write("config", "precious\n");
	tau.answer(RESTORE, RESTORE);
	await tau.prompt(`/goto ${await userEntry(tau, 0)}`);
	assert.equal(tau.read("config") + tau.read("cache"), "old\nx\n");
	await tau.prompt("/undo-restore");
	assert.equal(tau.read("config"), "precious\n");
});
