package catalog

const (
	chat      = "openai-completions"
	anthropic = "anthropic-messages"

	qwenPlan      = "https://token-plan.maas.qwencloudapi.com/compatible-mode/v1"
	qwenPlanChina = "https://token-plan.maas.qianwenaiapi.com/compatible-mode/v1"
)

// builtins is in the order in which a default model is looked for.
var builtins = [...]struct{ id, name, api, baseURL, keyVariable string }{
	{"anthropic", "Anthropic", anthropic, "https://api.anthropic.com", "ANTHROPIC_API_KEY"},
	{"openai", "OpenAI", "openai-responses", "https://api.openai.com/v1", "OPENAI_API_KEY"},
	{"openai-codex", "ChatGPT (Codex)", "openai-codex-responses", "https://chatgpt.com/backend-api", ""},
	{"github-copilot", "GitHub Copilot", chat, "https://api.githubcopilot.com", "COPILOT_GITHUB_TOKEN"},
	{"google", "Google Gemini", "google-generative-ai", "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"},
	{"deepseek", "DeepSeek", chat, "https://api.deepseek.com", "DEEPSEEK_API_KEY"},
	{"xai", "xAI", "openai-responses", "https://api.x.ai/v1", "XAI_API_KEY"},
	{"openrouter", "OpenRouter", chat, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
	{"vercel-ai-gateway", "Vercel AI Gateway", anthropic, "https://ai-gateway.vercel.sh", "AI_GATEWAY_API_KEY"},
	{"mistral", "Mistral", "mistral-conversations", "https://api.mistral.ai", "MISTRAL_API_KEY"},
	{"groq", "Groq", chat, "https://api.groq.com/openai/v1", "GROQ_API_KEY"},
	{"cerebras", "Cerebras", chat, "https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"},
	{"zai", "Z.AI Coding Plan", chat, "https://api.z.ai/api/coding/paas/v4", "ZAI_API_KEY"},
	{"zai-coding-cn", "Z.AI Coding Plan (China)", chat, "https://open.bigmodel.cn/api/coding/paas/v4", "ZAI_CODING_CN_API_KEY"},
	{"minimax", "MiniMax", anthropic, "https://api.minimax.io/anthropic", "MINIMAX_API_KEY"},
	{"minimax-cn", "MiniMax (China)", anthropic, "https://api.minimaxi.com/anthropic", "MINIMAX_CN_API_KEY"},
	{"moonshotai", "Moonshot AI", chat, "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"},
	{"moonshotai-cn", "Moonshot AI (China)", chat, "https://api.moonshot.cn/v1", "MOONSHOT_API_KEY"},
	{"kimi-coding", "Kimi For Coding", chat, "https://api.kimi.com/coding/v1", "KIMI_API_KEY"},
	{"opencode", "OpenCode Zen", chat, "https://opencode.ai/inference/openai/v1", "OPENCODE_API_KEY"},
	{"opencode-go", "OpenCode Go", chat, "https://opencode.ai/inference/go/openai/v1", "OPENCODE_API_KEY"},
	{"fireworks", "Fireworks", chat, "https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"},
	{"together", "Together AI", chat, "https://api.together.xyz/v1", "TOGETHER_API_KEY"},
	{"baseten", "Baseten", chat, "https://inference.baseten.co/v1", "BASETEN_API_KEY"},
	{"nvidia", "NVIDIA NIM", chat, "https://integrate.api.nvidia.com/v1", "NVIDIA_API_KEY"},
	{"xiaomi", "Xiaomi MiMo", chat, "https://api.xiaomimimo.com/v1", "XIAOMI_API_KEY"},
	{"xiaomi-token-plan-ams", "Xiaomi MiMo Token Plan (Europe)", chat, "https://token-plan-ams.xiaomimimo.com/v1", "XIAOMI_TOKEN_PLAN_AMS_API_KEY"},
	{"xiaomi-token-plan-sgp", "Xiaomi MiMo Token Plan (Singapore)", chat, "https://token-plan-sgp.xiaomimimo.com/v1", "XIAOMI_TOKEN_PLAN_SGP_API_KEY"},
	{"xiaomi-token-plan-cn", "Xiaomi MiMo Token Plan (China)", chat, "https://token-plan-cn.xiaomimimo.com/v1", "XIAOMI_TOKEN_PLAN_CN_API_KEY"},
	{"qwen-token-plan", "Qwen Token Plan, Team", chat, qwenPlan, "QWEN_TOKEN_PLAN_TEAM_API_KEY"},
	{"qwen-token-plan-cn", "Qwen Token Plan, Team (China)", chat, qwenPlanChina, "QWEN_TOKEN_PLAN_TEAM_CN_API_KEY"},
	{"qwen-token-plan-individual", "Qwen Token Plan, Personal", chat, qwenPlan, "QWEN_TOKEN_PLAN_INDIVIDUAL_API_KEY"},
	{"qwen-token-plan-individual-cn", "Qwen Token Plan, Personal (China)", chat, qwenPlanChina, "QWEN_TOKEN_PLAN_INDIVIDUAL_CN_API_KEY"},
	{"meta", "Meta", "openai-responses", "https://api.meta.ai/v1", "META_API_KEY"},
	{"ant-ling", "Ant Ling", chat, "https://api.ant-ling.com/v1", "ANT_LING_API_KEY"},
	{"alibaba", "Alibaba Model Studio", chat, "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"},
	{"chutes", "Chutes", chat, "https://llm.chutes.ai/v1", "CHUTES_API_KEY"},
	{"cortecs", "Cortecs", chat, "https://api.cortecs.ai/v1", "CORTECS_API_KEY"},
	{"ionet", "io.net", chat, "https://api.intelligence.io.solutions/api/v1", "IONET_API_KEY"},
	{"nebius", "Nebius Token Factory", chat, "https://api.tokenfactory.nebius.com/v1", "NEBIUS_API_KEY"},
	{"synthetic", "Synthetic", chat, "https://api.synthetic.new/openai/v1", "SYNTHETIC_API_KEY"},
	{"venice", "Venice", chat, "https://api.venice.ai/api/v1", "VENICE_API_KEY"},
	{"azure", "Azure OpenAI", "azure-openai-responses", "", "AZURE_OPENAI_API_KEY"},

	// Servers of the user's own. Their models come from [Catalog.SetSource].
	{"llama.cpp", "llama.cpp", chat, "", "LLAMA_API_KEY"},
	{"ollama", "Ollama", chat, "", ""},
	{"lmstudio", "LM Studio", chat, "", "LMSTUDIO_API_KEY"},
	{"vllm", "vLLM", chat, "", "VLLM_API_KEY"},

	// People often have these credentials for other purposes, so they come last.
	{"huggingface", "Hugging Face", chat, "https://router.huggingface.co/v1", "HF_TOKEN"},
	{"scaleway", "Scaleway", chat, "https://api.scaleway.ai/v1", "SCW_SECRET_KEY"},
	{"cloudflare-workers-ai", "Cloudflare Workers AI", chat, "https://api.cloudflare.com/client/v4/accounts/{CLOUDFLARE_ACCOUNT_ID}/ai/v1", "CLOUDFLARE_API_KEY"},
	{"cloudflare-ai-gateway", "Cloudflare AI Gateway", chat, "https://gateway.ai.cloudflare.com/v1/{CLOUDFLARE_ACCOUNT_ID}/{CLOUDFLARE_GATEWAY_ID}/compat", "CLOUDFLARE_API_KEY"},
	{"google-vertex", "Google Vertex AI", "google-vertex", "", "GOOGLE_CLOUD_API_KEY"},
	{"amazon-bedrock", "Amazon Bedrock", "bedrock-converse-stream", "", "AWS_BEARER_TOKEN_BEDROCK"},
}

func builtin(id string) (Provider, bool) {
	for i := range builtins {
		if b := &builtins[i]; b.id == id {
			return Provider{ID: id, Name: b.name, API: b.api, BaseURL: b.baseURL, KeyVariable: b.keyVariable}, true
		}
	}
	return Provider{ID: id, Name: id}, false
}

// builtinAddress returns where a gateway serves a protocol other than its usual
// one, or "". Addresses are never taken from a list, so a list cannot send a key elsewhere.
func builtinAddress(provider, api string) string {
	const cloudflare = "https://gateway.ai.cloudflare.com/v1/{CLOUDFLARE_ACCOUNT_ID}/{CLOUDFLARE_GATEWAY_ID}"
	switch provider + " " + api {
	case "cloudflare-ai-gateway anthropic-messages":
		return cloudflare + "/anthropic"
	case "cloudflare-ai-gateway openai-responses":
		return cloudflare + "/openai"
	case "opencode anthropic-messages":
		return "https://opencode.ai/inference/anthropic"
	case "opencode google-generative-ai":
		return "https://opencode.ai/inference/google/v1beta"
	case "opencode-go anthropic-messages":
		return "https://opencode.ai/inference/go/anthropic"
	case "opencode-go google-generative-ai":
		return "https://opencode.ai/inference/go/google/v1beta"
	}
	return ""
}

// isOwnServer reports whether a provider is a server of the user's own, which lists all that it has.
func isOwnServer(provider string) bool {
	p, ok := builtin(provider)
	return ok && p.API == chat && p.BaseURL == ""
}
