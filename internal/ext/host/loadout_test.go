package host_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

func TestAToolPresentsTheOthers(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, use("inner"), use("unheard"), use("outer"), aitest.Say("done"))
		w.extension("outer", `let runs = 0;
			tool("inner", async () => text("inner ran"), { promptGuidelines: ["Mind the inner rule."] });
			tool("outer", async (_id, _args, _signal, _update, ctx) => (await ctx.executeTool("inner", {})).result, {
				prepareLoadout: (all) => ({ hiddenDeclarations: ["inner"],
					descriptions: { outer: ++runs + " " + all.callable.at(-1).name + " " + all.getPromptGuidelines("inner").length } }),
				directCallError: (name, all) => all.registered.some((t) => t.name === name) ? "Use outer." : undefined,
			});
			tool("broken", async () => text(""), { prepareLoadout() { throw new Error("no loadout"); } });`)
		w.start().prompt("go")
		results := w.toolResults()
		equal(t, []string{results[0], results[2]}, "Use outer.", "inner ran")
		contains(t, results[1], `there is no tool named "unheard"`)
		var declared []string
		for _, tool := range ai.CurrentSystem(w.model.Requests()[3].Messages).ToolsAdded[4:] {
			declared = append(declared, tool.Name+": "+tool.Description)
		}
		equal(t, declared, "outer: 1 broken 1", "broken: d")
		if strings.Contains(w.sent(), "inner rule") {
			t.Error("the prompt has the rule of a hidden tool")
		}
		if faults := w.faults(); len(faults) != 1 || !strings.Contains(faults[0], "no loadout") {
			t.Errorf("the faults are %q", faults)
		}
	})
}

func TestACallWaitsForTheToolsThatItReaches(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, use("outer"), aitest.Say("done"))
		w.extension("outer", `const late = Promise.withResolvers();
			pi.registerPendingNamespace({ name: "my-docs" }, late.promise.then(() => tool("my_docs__find", () => {}, { exposure: "deferred" })));
			pi.registerPendingNamespace({ name: "never" }, new Promise(() => {}));
			tool("outer", async () => text(pi.getAllTools().at(-1).name), {
				reachesTools() { setTimeout(late.resolve, 50); return ["tools.my_docs__find"]; },
			});
			command("reach", () => pi.getAllTools().flatMap((t) => t.reachesTools?.({}) ?? []));`)
		w.start().prompt("go")
		equal(t, w.toolResults(), "my_docs__find")
		w.expect("/reach", `["tools.my_docs__find"]`)
	})
}
