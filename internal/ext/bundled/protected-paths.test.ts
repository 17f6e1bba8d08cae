import assert from "node:assert";
import { test } from "tau/test";

async function expect(tau, blocked, paths) {
	for (const path of paths) assert.equal((await tau.call("write", { path, content: "x" })).blocked, blocked, path);
}

test("guards .env and .git, and nothing that only looks like them", async (tau) => {
	await expect(tau, true, [
		".env",
		"app/.env.local",
		".git/hooks/pre-commit",
		"a/../.ENV",
		".envrc",
		"deploy/prod.env",
		".env-local",
		".git/.env.example",
		"@.env",
		`file://${tau.dir}/.env`,
	]);
	await expect(tau, false, ["environment.md", ".env.example", ".github/ci.yml", ".gitignore"]);
	await expect(tau, false, [".env.local.example", ".envrc.sample", ".env.dist", "example.env", "src/env.ts"]);
	assert((await tau.call("edit", { path: ".env", edits: [{ oldText: "a", newText: "b" }] })).blocked);
});

test("follows links of every kind, in both directions", async (tau) => {
	tau.sh(
		"mkdir .git vault; touch .env vault/prod; ln -s .env soft; ln .env hard; ln -s .git meta; ln -s .env.new dangling",
	);
	tau.sh("ln -s vault/prod .env.prod; ln -s loop loop");
	await expect(tau, true, ["soft", "hard", "meta/new/file", "dangling", "vault/prod"]);
	await expect(tau, false, ["vault/other", "loop"]);
});

test("takes the user's patterns", async (tau) => {
	tau.settings({ tau: { protectedPaths: ["*.pem", "db/migrations/", "~/.ssh", "!.env.test", "project"] } });
	await expect(tau, true, ["a/key.pem", "db/migrations/1.sql", "~/.ssh/config"]);
	await expect(tau, false, ["other/db/migrations/1.sql", ".env.test"]);
});
