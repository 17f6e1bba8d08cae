import assert from "node:assert";
import { test } from "tau/test";

const prompt = (tau) => JSON.parse(tau.requests.at(-1)).messages[0].content;

test("notes reach the next session, and leave this one's prompt as it is", async (tau) => {
	await tau.call("memory", { action: "remember", note: "Tests run\nwith make check" });
	await tau.call("memory", { action: "remember", note: "Prefers tabs", scope: "global" });
	assert.doesNotMatch(prompt(tau), /make check/);
	assert.equal(tau.read(`${tau.agentDir}/memory/global.md`), "- Prefers tabs\n");
	await tau.send({ type: "new_session" });
	assert((await tau.call("memory", { action: "forget", note: "absent" })).isError);
	await tau.call("memory", { action: "forget", note: "tabs", scope: "global" });
	assert.match(prompt(tau), /- Tests run with make check.*- Prefers tabs/s);
	assert.equal(tau.read(`${tau.agentDir}/memory/global.md`), "");
});

test("reads notes as Windows saves them, and the user can edit them", async (tau) => {
	tau.write(`${tau.agentDir}/memory/global.md`, Buffer.from("\ufeff- Größe\r\n- zwei\r\n", "utf16le"));
	await tau.prompt("hello");
	assert.match(prompt(tau), /:\n- Größe\n- zwei\n/);
	tau.answer("- edited\n");
	await tau.prompt("/memory global");
	await tau.prompt("hello");
	assert.match(prompt(tau), /- edited/);
});

test("refuses a note that does not fit", async (tau) => {
	assert.match((await tau.call("memory", { action: "remember", note: "x".repeat(20_000) })).text, /full/);
});

test("leaves notes alone that it cannot read", async (tau) => {
	const file = `${tau.agentDir}/memory/global.md`;
	tau.write(file, Buffer.from("- Größe\n", "latin1"));
	tau.expectErrors = true;
	assert.match((await tau.call("memory", { action: "remember", note: "x", scope: "global" })).text, /save it as UTF-8/);
	assert.equal(tau.sh(`wc -c < ${file}`), "8");
});
