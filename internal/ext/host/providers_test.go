package host_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/workspace/auth"
)

// withServer returns a world whose model an extension has to register. In it, `endpoint` describes the server.
func withServer(t *testing.T, runtime, model, body string, replies ...aitest.Reply) (*world, *aitest.Server) {
	server := aitest.NewServer(replies...)
	t.Cleanup(server.Close)
	w := newWorld(t, runtime)
	w.options.Provider, w.options.FixedModel, w.options.Model = nil, nil, model
	w.extension("a", fmt.Sprintf(`const endpoint = { baseUrl: %q, api: "openai-completions", apiKey: "key" };`, server.URL)+body)
	return w, server
}

func lastBody(server *aitest.Server) string {
	requests := server.Requests()
	return string(requests[len(requests)-1].Body)
}

func TestRequestHooksAndRefreshedModels(t *testing.T) {
	t.Parallel()
	w, server := withServer(t, "embedded", "mine/found", `
		pi.registerProvider("mine", { ...endpoint, headers: { "x-old": "1" }, refreshModels: async () => [{ id: "found" }] });
		pi.on("before_provider_headers", (e) => { Object.assign(e.headers, { "X-New": 2, "X-Old": null, Authorization: "mine" }) });
		pi.on("before_provider_request", (e) => { e.payload.seed = 7 });
		command("plain", async (ctx) => ai.contentText((await ai.complete(ctx.model, { systemPrompt: "terse", messages: [] }, { apiKey: "own" })).content));
		command("provider", ({ modelRegistry }) => [modelRegistry.getProvider("mine").getModels()[0].id, modelRegistry.getProvider("none")]);
		command("drop", (ctx) => { pi.unregisterProvider("mine"); return ctx.modelRegistry.find("mine", "found") });`)
	w.start().prompt("go")
	header := server.Requests()[0].Header
	equal(t, []string{header.Get("x-new"), header.Get("x-old"), header.Get("Authorization")}, "2", "", "mine")
	contains(t, lastBody(server), `"seed":7`)
	w.expect("/plain", `"done"`)
	contains(t, lastBody(server)+server.Requests()[1].Header.Get("Authorization"), "terse", "Bearer own")
	w.expect("/provider", `["found",null]`)
	w.expect("/drop", "undefined")
}

func TestAProviderStreamsFromJavaScript(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w, server := withServer(t, runtime, "mine/m", `
			pi.on("before_provider_request", (e) => ({ ...e.payload, seed: 7 }));
			pi.registerProvider("mine", { ...endpoint, api: "own", models: [{ id: "m" }], streamSimple(model, context, options) {
				if (ai.contentText(context.messages.at(-1).content) === "fail") throw new Error("no way");
				return ai.openAICompletionsApi().streamSimple(model, context, options);
			} });`, aitest.Say("several words in a row"))
		w.start().prompt("go")
		contains(t, lastBody(server), `"seed":7`)
		var joined string
		for _, update := range eventsOf[*agent.MessageUpdate](w) {
			if joined += update.Event.Delta; update.Event.Type == ai.EventTextDelta && update.Event.Message.Content.Text() != joined {
				t.Errorf("after %q the reply is %q", joined, update.Event.Message.Content.Text())
			}
		}
		equal(t, []string{joined}, "several words in a row")
		if _, err := w.Prompt(t.Context(), "fail"); err == nil || err.Error() != "no way" {
			t.Errorf("a provider that throws gave %v", err)
		}
	})
}

type typist struct{ shown []auth.Notice }

func (*typist) Ask(context.Context, auth.Prompt) (string, error) { return "typed", nil }
func (u *typist) Show(notice auth.Notice)                        { u.shown = append(u.shown, notice) }

func TestAProviderSignsInAndRefreshes(t *testing.T) {
	t.Parallel()
	w, server := withServer(t, "embedded", "mine/m", `
		pi.registerProvider("mine", { ...endpoint, apiKey: undefined, models: [{ id: "m" }], oauth: {
			name: "Mine",
			async login(user) { user.onAuth({ url: "https://mine.invalid" }); return { access: "", refresh: await user.onPrompt({ message: "Code" }), expires: 1 } },
			refreshToken: async (old) => ({ ...old, access: "fresh-" + old.refresh, expires: Date.now() + 3.6e6 }),
			getApiKey: ({ access }) => access.toUpperCase(),
		} });`)
	user := new(typist)
	if err := app.WorkspaceOf(w.start().Session).Auth.Login(t.Context(), "mine", auth.TypeOAuth, user); err != nil {
		t.Fatal(err)
	}
	w.prompt("go")
	equal(t, []string{user.shown[0].URL, server.Requests()[0].Header.Get("Authorization")}, "https://mine.invalid", "Bearer FRESH-TYPED")
}

func TestAProviderWrittenInCode(t *testing.T) {
	t.Parallel()
	w, server := withServer(t, "embedded", "coded/m", `
		pi.registerProvider(ai.createProvider({
			id: "coded", api: ai.openAICompletionsApi(), models: [{ id: "m", api: endpoint.api, baseUrl: endpoint.baseUrl }],
			auth: { apiKey: { name: "Key", resolve: async () => ({ auth: { apiKey: "!$odd" } }) } },
		}));`)
	w.start().prompt("go")
	equal(t, []string{server.Requests()[0].Header.Get("Authorization")}, "Bearer !$odd")
}

func TestAVirtualModelRoutesEachRequest(t *testing.T) {
	t.Parallel()
	w, server := withServer(t, "embedded", "router/auto", `const seen = [];
		pi.registerProvider("real", { ...endpoint, models: [{ id: "m1" }, { id: "m2" }, { id: "m3" }] });
		pi.registerVirtualModel({ provider: "router", id: "auto", name: "Auto", route({ reason, state = 0, previous, failed }, ctx) {
			seen.push([reason, (failed ?? previous)?.model.id]);
			return { model: ctx.modelRegistry.find("real", "m" + (state + 1)), thinkingLevel: "off", state: state + 1 };
		} });
		command("seen", (ctx) => [seen, ctx.model.id]);`, bash("true"), aitest.Fail("503 busy"))
	w.start().prompt("go")
	contains(t, lastBody(server), `"model":"m3"`)
	w.expect("/seen", `[[["user",null],["continuation","m1"],["retry","m2"]],"auto"]`)
}

func TestTheRegistrySaysWhatIsWrongWithTheFileOfModels(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.extension("a", `command("error", (ctx) => ctx.modelRegistry.getError()?.includes("models.json"));`)
		w.start().expect("/error", "undefined")
		w.write("agent/models.json", `{"providers": `)
		if err := w.Reload(t.Context()); err != nil {
			t.Fatal(err)
		}
		w.expect("/error", "true")
	})
}
