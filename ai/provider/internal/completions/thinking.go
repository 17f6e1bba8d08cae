package completions

import (
	"cmp"
	"strings"

	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// setThinking asks for the thinking level in the server's thinkingFormat.
func (r *request) setThinking(fields wire.Object, maxTokens int) {
	c, t := r.compat, tuning.ThinkingOf(r.Request)
	if t.Open {
		return
	}
	budget := t.Budget(maxTokens)
	if name := c.budgetField(); name != "" && budget > 0 {
		fields[name] = budget
	}
	switch c.ThinkingFormat {
	case "chat-template":
		setTemplate(fields, "chat_template_kwargs", c.TemplateKwargs, t, budget)
	case "baseten":
		setTemplate(fields, "chat_template_args", c.TemplateArgs, t, budget)
		c.setEffort(fields, t)
	case "qwen-chat-template":
		fields["chat_template_kwargs"] = wire.Object{"enable_thinking": t.On(), "preserve_thinking": true}
	default:
		if !t.Unsaid {
			r.setSwitch(fields, t)
		}
	}
}

func (r *request) setSwitch(fields wire.Object, t tuning.Thinking) {
	c := r.compat
	switch c.ThinkingFormat {
	case "openrouter":
		fields["reasoning"] = wire.Object{"effort": cmp.Or(t.Name, "none")}
		return
	case "string-thinking":
		fields["thinking"] = cmp.Or(t.Name, "none")
		return
	case "mistral":
		setMistralThinking(fields, r.Model.ID, t)
		return
	case "deepseek", "ant-ling":
		fields["thinking"] = wire.Object{"type": enabled(t)}
	case "zai":
		thinking := wire.Object{"type": enabled(t)}
		if fields["thinking"] = thinking; t.On() {
			thinking["clear_thinking"] = false // keep earlier reasoning, and with it the cache
		}
	case "together":
		fields["reasoning"] = wire.Object{"enabled": t.On()}
	case "qwen":
		fields["enable_thinking"] = t.On()
	default:
		c.setEffort(fields, t)
		return
	}
	if t.On() {
		c.setEffort(fields, t)
	}
}

func enabled(t tuning.Thinking) string {
	if t.On() {
		return "enabled"
	}
	return "disabled"
}

func (c *compat) setEffort(fields wire.Object, t tuning.Thinking) {
	if c.ReasoningEffort && t.Name != "" {
		fields["reasoning_effort"] = t.Name
	}
}

func (c *compat) budgetField() string {
	if c.BudgetField == "" && c.VLLMBudget {
		return "thinking_token_budget"
	}
	return c.BudgetField
}

// setMistralThinking allows for Magistral having only a switch, and later models only "none" and "high".
func setMistralThinking(fields wire.Object, modelID string, t tuning.Thinking) {
	switch {
	case t.Mapped:
		fields["reasoning_effort"] = t.Name
	case strings.Contains(modelID, "magistral"):
		if t.On() {
			fields["prompt_mode"] = "reasoning"
		}
	case t.On():
		fields["reasoning_effort"] = "high"
	default:
		fields["reasoning_effort"] = "none"
	}
}

// setTemplate sends the arguments of a chat template, with each {"$var": name} filled in.
func setTemplate(fields wire.Object, name string, arguments map[string]any, t tuning.Thinking, budget int) {
	filled := wire.Object{}
	for key, value := range arguments {
		variable, isVariable := value.(map[string]any)
		switch {
		case !isVariable:
			filled[key] = value
		case variable["omitWhenOff"] == true && !t.On():
		case variable["$var"] == "thinking.enabled":
			filled[key] = t.On()
		case variable["$var"] == "thinking.effort" && t.Name != "":
			filled[key] = t.Name
		case variable["$var"] == "thinking.budget" && budget > 0:
			filled[key] = budget
		}
	}
	if len(filled) > 0 {
		fields[name] = filled
	}
}
