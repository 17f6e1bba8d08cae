package main

import "testing"

func TestSDKPackageManager(t *testing.T) {
	runScriptOnBoth(t, `import { mkdirSync, writeFileSync } from "node:fs";
		import { basename } from "node:path";
		mkdirSync("pack/prompts", { recursive: true });
		writeFileSync("pack/prompts/p.md", "text");
		const settingsManager = pi.SettingsManager.create();
		const packages = new pi.DefaultPackageManager({ cwd: process.cwd(), agentDir: pi.getAgentDir(), settingsManager });
		const prompts = (found) => found.prompts.map(({ path, enabled, metadata }) => [basename(path), enabled, metadata.origin].join()).join(";");
		packages.setProgressCallback(({ type, action }) => console.log(action, type));
		await packages.install("./absent").catch(() => undefined);
		await packages.install("./pack");
		console.log(packages.listConfiguredPackages().length, prompts(await packages.resolveExtensionSources(["./pack"])).split(",")[0]);
		console.log(packages.addSourceToSettings("./pack"), packages.addSourceToSettings("./pack"), packages.addSourceToSettings("npm:absent"));
		console.log(prompts(await packages.resolve(async (source) => (console.log("missing", source), "skip"))));
		console.log(packages.listConfiguredPackages().map(({ source, scope }) => basename(packages.getInstalledPath(source, scope) ?? "none")).join());
		console.log(await packages.removeAndPersist("./pack"), packages.removeSourceFromSettings("./pack"));`, nil, func(t *testing.T, w *world, got outcome) {
		wantPrinted(t, got, "install start", "install error", "install start", "install complete", "0 p.md", "true false true",
			"missing npm:absent", "p.md,true,package", "pack,none", "remove start", "remove complete", "true false")
		wantAll(t, w.run("list").stdout, "npm:absent")
	})
}
