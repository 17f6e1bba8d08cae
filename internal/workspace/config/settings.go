package config

import (
	"os"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
)

// Settings is the part of settings.json that has an effect. A value from a [Store] is shared: do not change it.
// [Choices] gives the values that a setting with a fixed set of them takes.
type Settings struct {
	DefaultProvider      string                      `json:"defaultProvider"`
	DefaultModel         string                      `json:"defaultModel"`
	DefaultThinkingLevel ai.ThinkingLevel            `json:"defaultThinkingLevel"`
	ModelThinkingLevels  map[string]ai.ThinkingLevel `json:"modelThinkingLevels"` // by "provider/id"
	ThinkingBudgets      map[ai.ThinkingLevel]int    `json:"thinkingBudgets"`
	EnabledModels        []string                    `json:"enabledModels"`
	HideThinkingBlock    bool                        `json:"hideThinkingBlock"`
	Notices              Notices                     `json:"notices"`
	CacheWarming         string                      `json:"cacheWarming"`

	SteeringMode        string `json:"steeringMode"`
	FollowUpMode        string `json:"followUpMode"`
	ExternalEditor      string `json:"externalEditor"`
	DoubleEscapeAction  string `json:"doubleEscapeAction"`
	TreeFilterMode      string `json:"treeFilterMode"`
	DefaultProjectTrust string `json:"defaultProjectTrust"`

	// DefaultTools is the selection itself: the store has applied every +name and -name.
	DefaultTools []string `json:"defaultTools"`

	SessionDir    string        `json:"sessionDir"`
	Compaction    Compaction    `json:"compaction"`
	BranchSummary BranchSummary `json:"branchSummary"`

	Theme                      string   `json:"theme"`
	QuietStartup               Choice   `json:"quietStartup"`
	TUIMode                    string   `json:"tuiMode"`
	FullscreenExitOutput       string   `json:"fullscreenExitOutput"`
	FullscreenScrollbar        string   `json:"fullscreenScrollbar"`
	FullscreenCopyOnSelect     bool     `json:"fullscreenCopyOnSelect"`
	FullscreenWheelScrollLines Choice   `json:"fullscreenWheelScrollLines"` // "auto" or a number
	EditorPaddingX             int      `json:"editorPaddingX"`
	OutputPad                  int      `json:"outputPad"`
	AutocompleteMaxVisible     int      `json:"autocompleteMaxVisible"`
	ShowHardwareCursor         bool     `json:"showHardwareCursor"`
	Terminal                   Terminal `json:"terminal"`
	Images                     Images   `json:"images"`
	Markdown                   Markdown `json:"markdown"`

	HTTPProxy       string `json:"httpProxy"`
	HTTPIdleTimeout Millis `json:"httpIdleTimeoutMs"`
	Retry           Retry  `json:"retry"`

	ShellPath          string   `json:"shellPath"`
	ShellCommandPrefix string   `json:"shellCommandPrefix"`
	NPMCommand         []string `json:"npmCommand"`

	// Both scopes' resources load, each relative to its own folder: read these five from [Store.Scoped].
	Packages            []Package `json:"packages"`
	Extensions          []string  `json:"extensions"`
	Skills              []string  `json:"skills"`
	Prompts             []string  `json:"prompts"`
	Themes              []string  `json:"themes"`
	EnableSkillCommands bool      `json:"enableSkillCommands"`

	Tau Tau `json:"tau"`
}

// Notices says which costs the transcript points out.
type Notices struct {
	CacheMisses  bool `json:"cacheMisses"`
	CacheWarming bool `json:"cacheWarming"`
}

// Compaction says when history is summarized, and how much of it stays.
type Compaction struct {
	Enabled          bool                          `json:"enabled"`
	ReserveTokens    int                           `json:"reserveTokens"`
	KeepRecentTokens int                           `json:"keepRecentTokens"`
	ModelOverrides   map[string]CompactionOverride `json:"modelOverrides"` // by "provider/id"
}

// CompactionOverride replaces the token counts for one model.
type CompactionOverride struct {
	ReserveTokens    *int `json:"reserveTokens,omitempty"`
	KeepRecentTokens *int `json:"keepRecentTokens,omitempty"`
}

// For returns c with the overrides of the model "provider/id" applied.
func (c Compaction) For(ref string) Compaction {
	override := c.ModelOverrides[ref]
	if override.ReserveTokens != nil {
		c.ReserveTokens = *override.ReserveTokens
	}
	if override.KeepRecentTokens != nil {
		c.KeepRecentTokens = *override.KeepRecentTokens
	}
	return c
}

// BranchSummary tunes the summary of a branch that the user leaves.
type BranchSummary struct {
	ReserveTokens int  `json:"reserveTokens"`
	SkipPrompt    bool `json:"skipPrompt"`
}

// Terminal overrides what Tau detects of the terminal.
type Terminal struct {
	ShowImages           bool   `json:"showImages"`
	ImageWidthCells      int    `json:"imageWidthCells"`
	ShowTerminalProgress bool   `json:"showTerminalProgress"`
	Hyperlinks           Choice `json:"hyperlinks"`
	Images               Choice `json:"images"`
	TrueColor            Choice `json:"trueColor"`
}

// Images says what happens to images before a model gets them.
type Images struct {
	AutoResize  bool `json:"autoResize"`
	BlockImages bool `json:"blockImages"`
}

// Markdown tunes how replies are drawn.
type Markdown struct {
	CodeBlockIndent string `json:"codeBlockIndent"`
}

// Retry says how failed requests are repeated.
type Retry struct {
	Enabled       bool          `json:"enabled"`
	MaxRetries    int           `json:"maxRetries"`
	BaseDelay     Millis        `json:"baseDelayMs"`
	MaxAgentDelay Millis        `json:"maxAgentDelayMs"`
	Provider      ProviderRetry `json:"provider"`
}

// ProviderRetry holds the limits on one request.
type ProviderRetry struct {
	Timeout       Millis `json:"timeoutMs"`       // zero: HTTPIdleTimeout
	MaxRetryDelay Millis `json:"maxRetryDelayMs"` // the longest wait that a server may ask for; zero: any
}

// Defaults returns the settings that hold where no file says otherwise.
func Defaults() *Settings {
	return &Settings{
		DefaultThinkingLevel: ai.ThinkingMedium,
		CacheWarming:         "off",

		SteeringMode:        "one-at-a-time",
		FollowUpMode:        "one-at-a-time",
		DoubleEscapeAction:  "tree",
		TreeFilterMode:      "default",
		DefaultProjectTrust: "ask",
		DefaultTools:        []string{"read", "bash", "edit", "write"},

		Compaction:    Compaction{Enabled: true, ReserveTokens: 16384, KeepRecentTokens: 20000},
		BranchSummary: BranchSummary{ReserveTokens: 16384},

		Theme:                      "system",
		QuietStartup:               "false",
		TUIMode:                    "fullscreen",
		FullscreenExitOutput:       "transcript",
		FullscreenScrollbar:        "auto",
		FullscreenCopyOnSelect:     true,
		FullscreenWheelScrollLines: "auto",
		OutputPad:                  1,
		AutocompleteMaxVisible:     5,
		ShowHardwareCursor:         os.Getenv("PI_HARDWARE_CURSOR") == "1",
		Terminal: Terminal{
			ShowImages: true, ImageWidthCells: 60,
			Hyperlinks: "auto", Images: "auto", TrueColor: "auto",
		},
		Images:   Images{AutoResize: true},
		Markdown: Markdown{CodeBlockIndent: "  "},

		HTTPIdleTimeout: 300_000,
		Retry: Retry{
			Enabled: true, MaxRetries: 3, BaseDelay: 2000, MaxAgentDelay: 60_000,
			Provider: ProviderRetry{MaxRetryDelay: 60_000},
		},

		NPMCommand:          []string{"npm"},
		EnableSkillCommands: true,
		Tau:                 Tau{ExtensionRuntime: "auto", CommandYieldSeconds: 120, IdleExitMinutes: 30, Attention: true},
	}
}

// SelectTools applies a list such as defaultTools to a selection. Plain names,
// or an empty list, replace it; then each +name and -name changes it in turn.
func SelectTools(selection, entries []string) []string {
	isModifier := func(entry string) bool { return strings.HasPrefix(entry, "+") || strings.HasPrefix(entry, "-") }
	selected := slices.DeleteFunc(append([]string{}, entries...), isModifier)
	if len(selected) == 0 && len(entries) > 0 {
		selected = append(selected, selection...)
	}
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry, "+"); ok && !slices.Contains(selected, name) {
			selected = append(selected, name)
		} else if name, ok := strings.CutPrefix(entry, "-"); ok {
			selected = slices.DeleteFunc(selected, func(tool string) bool { return tool == name })
		}
	}
	return selected
}
